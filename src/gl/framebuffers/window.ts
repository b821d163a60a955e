// The window: pictures of the canvas's size, one of which is shown whenever the page regains control.
import { failField } from "../../base/error.ts";
import { refuseInPrimitive } from "../api/entry-points.ts";
import { ArrayPointer, byte } from "../api/pointer.ts";
import * as GL from "../api/enums.ts";
import type { Context } from "../context.ts";
import { Mode } from "../mode.ts";
import { copyColor, flattened } from "../pictures/copies.ts";
import { depth24Stencil8, internalFormats, rgba32Float, type InternalFormat } from "../pictures/internal-formats.ts";
import { MAX_SAMPLES } from "../pictures/limits.ts";
import { Painter } from "../pictures/painter.ts";
import { Picture, regionOf, type Region } from "../pictures/picture.ts";
import { boxOf, clipped, wholeOf, type Box } from "../pixels/pixels.ts";
import { readPixelsLater } from "../pixels/read-pixels.ts";
import { Dirty } from "../state/dirty.ts";
import { DEPTH_POINT, Framebuffer, Renderbuffer, STENCIL_POINT, wholly } from "./framebuffer.ts";

const FRONT = 0;
const BACK = 1;

export class Window {
  readonly framebuffer: Framebuffer;
  readonly isDoubleBuffered: boolean;
  readonly #gl: Context;
  /** Each buffer, which holds one picture. None takes memory until it is used. */
  readonly #buffers: Renderbuffer[] = [];
  readonly #accumulation: Renderbuffer;
  #size: Box;
  /** The attachment point that the canvas shows. */
  #shown: number;
  #isWaiting = false;
  #hasNews = false;
  #hasShownInTask = false;

  constructor(gl: Context) {
    const { antialias, alpha = true, depth = true, stencil = true, doubleBuffer = true } = gl.setup.window;
    this.#gl = gl;
    this.#size = this.#wantedSize();
    this.isDoubleBuffered = doubleBuffer;
    this.#shown = doubleBuffer ? BACK : FRONT;
    this.framebuffer = new Framebuffer(0, doubleBuffer ? GL.BACK : GL.FRONT);

    const { attachments } = this.framebuffer;
    const color = internalFormats.get(alpha ? GL.RGBA8 : GL.RGB8)!;
    const sampleCount = antialias ? MAX_SAMPLES : 1;
    attachments[FRONT] = wholly(this.#addBuffer(color, doubleBuffer ? 1 : sampleCount));
    if (doubleBuffer) attachments[BACK] = wholly(this.#addBuffer(color, sampleCount));
    const depthStencil = wholly(this.#addBuffer(depth24Stencil8, sampleCount));
    if (depth) attachments[DEPTH_POINT] = depthStencil;
    if (stencil) attachments[STENCIL_POINT] = depthStencil;
    const hasFloats = gl.device.capabilities.canRender(rgba32Float.device);
    this.#accumulation = this.#addBuffer(hasFloats ? rgba32Float : internalFormats.get(GL.RGBA16F_ARB)!, 1);

    for (const box of [gl.state.view.viewport, gl.state.scissor.box])
      box.set([0, 0, this.#size.width, this.#size.height]);
  }

  #addBuffer(format: InternalFormat, sampleCount: number): Renderbuffer {
    const buffer = new Renderbuffer(0);
    buffer.pictures[0][0] = new Picture(format, { ...this.#size, sampleCount });
    this.#buffers.push(buffer);
    return buffer;
  }

  #wantedSize(): Box {
    const { window } = this.#gl.setup;
    const { width = 300, height = 150 } = window.canvas ?? window;
    const limit = this.#gl.device.capabilities.limits.maxTextureDimension2D;
    for (const [name, side] of Object.entries(window.canvas ? {} : { width, height })) {
      if (!Number.isInteger(side) || side < 1 || side > limit)
        failField("options", name, `Expected a whole number from 1 to ${limit}.`);
    }
    return boxOf(0, 0, Math.min(width || 1, limit), Math.min(height || 1, limit));
  }

  get accumulation(): Region {
    return regionOf(this.#accumulation.pictures[0][0]!);
  }

  /** A window that changes its size keeps the colours that still fit. */
  followCanvas(): void {
    const gl = this.#gl;
    const { canvas } = gl.setup.window;
    if (!canvas || (canvas.width === this.#size.width && canvas.height === this.#size.height)) return;
    const size = this.#wantedSize();
    if (size.width === this.#size.width && size.height === this.#size.height) return;
    // What is pending must not come back here.
    this.#size = size;
    gl.part(Painter).work(() => {
      for (const { pictures } of this.#buffers) {
        const old = pictures[0][0]!;
        const picture = new Picture(old.format, { ...size, sampleCount: old.sampleCount });
        const kept = clipped(wholeOf(old), size);
        if (old.place && old.format.name) copyColor(gl, regionOf(old, kept), regionOf(picture, kept));
        old.free(gl);
        pictures[0][0] = picture;
      }
    });
    gl.change(Dirty.framebuffer | Dirty.viewport);
    this.#hasNews = true;
  }

  /** Reading the canvas's size is slow, so a draw does it only as the first of a task or after a new viewport. */
  beforeDrawing(): void {
    if (!this.#isWaiting || this.#gl.dirty & Dirty.viewport) this.followCanvas();
    // Only a draw to the back buffer alone, after a swap, cannot be seen.
    this.#await(this.#shown === BACK || this.framebuffer.drawBuffers[0] !== GL.BACK);
  }

  #await(isNews: boolean): void {
    this.#hasNews ||= isNews;
    if (!this.#isWaiting) queueMicrotask(this.#show);
    this.#isWaiting = true;
  }

  /** Runs one of the window's own functions as an entry point would. */
  #call<T>(name: string, args: unknown[], run: (gl: Context) => T): T | undefined {
    const gl = this.#gl;
    try {
      if (gl.mode & Mode.lost) return undefined;
      return gl.mode & Mode.inPrimitive ? refuseInPrimitive() : run(gl);
    } catch (error) {
      gl.report(error, name, args);
      return undefined;
    }
  }

  #present(gl: Context): void {
    const { canvas } = gl.setup.window;
    this.followCanvas();
    if (this.#hasNews && canvas?.width === this.#size.width && canvas.height === this.#size.height) {
      const shown = this.framebuffer.at(this.#shown)!;
      gl.part(Painter).work((recorder) => recorder.present(flattened(gl, shown).picture.image(gl).texture));
    }
    gl.recorder.flush();
    this.#hasNews = false;
  }

  /**
   * Runs when the caller's code returns or awaits. The page can only be painted between tasks, so code that draws and
   * awaits many times in one task has its later pictures shown once, when that task ends.
   */
  readonly #show = (): void => {
    this.#isWaiting = false;
    // A primitive that is still open is shown with the next draw.
    if (this.#hasShownInTask || this.#gl.mode & Mode.inPrimitive) return;
    if (this.#hasNews && this.#gl.setup.window.canvas) {
      this.#hasShownInTask = true;
      setTimeout(this.#endTask);
    }
    this.#call("flush", [], (gl) => this.#present(gl));
  };

  readonly #endTask = (): void => {
    this.#hasShownInTask = false;
    if (this.#hasNews) this.#show();
  };

  readonly swapBuffers = (): void =>
    this.#call("swapBuffers", [], (gl) => {
      if (!this.isDoubleBuffered) return;
      this.followCanvas();
      gl.part(Painter).work(() => copyColor(gl, this.framebuffer.at(BACK)!, this.framebuffer.at(FRONT)!));
      this.#shown = FRONT;
      this.#await(true);
    });

  readonly readPixelsAsync = async (
    ...args: [number, number, number, number, number, number, unknown]
  ): Promise<void> => {
    const [x, y, width, height, format, type, pixels] = args;
    const box = boxOf(x | 0, y | 0, width | 0, height | 0);
    const reading = this.#call("readPixelsAsync", args, (gl) =>
      readPixelsLater(gl, box, format, type, new ArrayPointer(byte).aim(pixels)),
    );
    await reading?.catch((error) => this.#gl.report(error, "readPixelsAsync", args));
  };
}
