// The window: pictures of the canvas's size, one of which is shown whenever the page regains control.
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

  readonly #show = (): void => {
    const gl = this.#gl;
    const { canvas } = gl.setup.window;
    if (!(gl.mode & (Mode.lost | Mode.inPrimitive))) {
      this.followCanvas();
      if (this.#hasNews && canvas?.width === this.#size.width && canvas.height === this.#size.height) {
        gl.part(Painter).work((recorder) =>
          recorder.present(flattened(gl, this.framebuffer.at(this.#shown)!).picture.image(gl).texture),
        );
      }
      gl.recorder.flush();
      this.#hasNews = false;
    }
    this.#isWaiting = false;
  };

  swapBuffers(): void {
    const gl = this.#gl;
    if (!this.isDoubleBuffered) return;
    this.followCanvas();
    gl.part(Painter).work(() => copyColor(gl, this.framebuffer.at(BACK)!, this.framebuffer.at(FRONT)!));
    this.#shown = FRONT;
    this.#await(true);
  }

  async readPixelsAsync(
    x: number,
    y: number,
    width: number,
    height: number,
    format: number,
    type: number,
    pixels: unknown,
  ): Promise<void> {
    const gl = this.#gl;
    try {
      await readPixelsLater(
        gl,
        boxOf(x | 0, y | 0, width | 0, height | 0),
        format,
        type,
        new ArrayPointer(byte).aim(pixels),
      );
    } catch (error) {
      gl.report(error, "readPixelsAsync", [x, y, width, height, format, type, pixels]);
    }
  }
}
