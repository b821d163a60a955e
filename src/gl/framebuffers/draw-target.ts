// Which framebuffers are bound, and the device's target for the one that is drawn to.
import { invalidOperation } from "../api/errors.ts";
import type { Context } from "../context.ts";
import type { DrawTarget } from "../draw/stages.ts";
import { Names } from "../names.ts";
import { copyPicture } from "../pictures/copies.ts";
import { isSrgb, rgba8 } from "../pictures/internal-formats.ts";
import { Painter } from "../pictures/painter.ts";
import { Picture, regionOf, type Drawing, type Region } from "../pictures/picture.ts";
import type { Box } from "../pixels/pixels.ts";
import { Dirty } from "../state/dirty.ts";
import { DEPTH_POINT, STENCIL_POINT, type Framebuffer, type Renderbuffer } from "./framebuffer.ts";
import { Window } from "./window.ts";

const channelsOf = (components: string): number =>
  (/[rl]/.test(components) ? 7 : 0) | (components.includes("a") ? 8 : 0);

/**
 * A framebuffer while it is drawn to. A device wants attachments of one size and sample count, would encode what it
 * draws to sRGB, and cannot keep the components of a luminance equal. So draws to such an image go to a stand-in, which
 * is copied from the image at the start and back to it at the end.
 */
class OpenFramebuffer implements Drawing {
  readonly target: DrawTarget;
  readonly pictures: Picture[] = [];
  readonly #standIns: [standIn: Region, own: Region][] = [];
  readonly end: () => void;

  constructor(gl: Context, framebuffer: Framebuffer, end: () => void) {
    this.end = end;
    const { bounds, sampleCount, targeted } = framebuffer.checkComplete(gl);
    const [depth, stencil] = [framebuffer.at(DEPTH_POINT), framebuffer.at(STENCIL_POINT)];
    const isIdle = !framebuffer.drawn.some(Boolean);
    const [depthStencil, ...colors] = targeted.map((own) => {
      if (!own) return undefined;
      const { picture, z } = this.#drawnFor(gl, own, bounds, sampleCount);
      const channels = isIdle ? 0 : channelsOf(own.picture.format.components);
      return { image: picture.imageToChange(gl, z), place: picture.place, format: picture.format.device, channels };
    });
    for (const picture of this.pictures) picture.drawing = this;

    const parts = [
      !depth,
      !stencil,
      ...[depthStencil, ...colors].flatMap((one) => [one?.place, one?.image.layer, one?.channels]),
    ];
    const { made } = framebuffer;
    if (made?.parts.length === parts.length && made.parts.every((part, i) => part === parts[i])) {
      this.target = made.target;
      return;
    }
    if (made) gl.recorder.destroy(made.target.target);
    this.target = {
      target: gl.device.createTarget({
        colors: colors.map((color) => color?.image ?? null),
        depthStencil: depthStencil?.image,
      }),
      colors: colors.map((color) => (color ? { format: color.format, channels: color.channels } : null)),
      depthStencil: depthStencil?.image,
      hasDepth: !!depth,
      hasStencil: !!stencil,
    };
    framebuffer.made = { parts, target: this.target };
  }

  #drawnFor(gl: Context, own: Region, { width, height }: Box, sampleCount: number): Region {
    const { picture } = own;
    const { format } = picture;
    this.pictures.push(picture);
    const fits = own.width === width && own.height === height && picture.sampleCount === sampleCount;
    if (fits && !isSrgb(format) && !format.components.includes("l")) return own;
    const plain = format.name
      ? { ...format, device: isSrgb(format) ? rgba8.device : format.device, stored: rgba8.stored, components: "rgba" }
      : format;
    const pair: [Region, Region] = [
      regionOf(new Picture(plain, { width, height, sampleCount })),
      { ...own, width, height },
    ];
    gl.part(Painter).work(() => copyPicture(gl, pair[1], pair[0]));
    picture.imageToChange(gl);
    this.#standIns.push(pair);
    return pair[0];
  }

  get hasStandIns(): boolean {
    return this.#standIns.length > 0;
  }

  close(gl: Context): void {
    for (const picture of this.pictures) picture.drawing = undefined;
    for (const [standIn, own] of this.#standIns) {
      gl.part(Painter).work(() => copyPicture(gl, standIn, own));
      standIn.picture.free(gl);
    }
  }
}

export class Framebuffers {
  readonly names = new Names<Framebuffer>();
  readonly renderbuffers = new Names<Renderbuffer>();
  readonly window: Window;
  draw: Framebuffer;
  read: Framebuffer;
  renderbuffer: Renderbuffer | undefined;
  /** How often a copy of what is drawn to has gone out of date, by `change` or by a clear. */
  changes = 0;
  readonly #gl: Context;
  #open: OpenFramebuffer | undefined;

  constructor(gl: Context) {
    this.#gl = gl;
    this.window = gl.part(Window);
    this.draw = this.read = this.window.framebuffer;
  }

  /** Call this before changing the draw framebuffer, or any image that may be attached to it. */
  readonly change = (): void => {
    this.#gl.change(Dirty.framebuffer | Dirty.textures);
    const open = this.#open;
    this.changes++;
    this.#open = undefined;
    open?.close(this.#gl);
  };

  /** Call this after a clear, so that whatever samples an attachment next takes a new copy of it. */
  noteClear(): void {
    if (this.draw.name === 0) return;
    this.#gl.change(Dirty.textures);
    this.changes++;
  }

  get target(): DrawTarget {
    const { window, draw } = this;
    if (draw.name === 0) window.beforeDrawing();
    if (!this.#open) {
      this.#open = new OpenFramebuffer(this.#gl, draw, this.change);
      this.#gl.dirty |= Dirty.framebuffer;
    }
    return this.#open.target;
  }
}

/** Throws OpenGL's error if the draw framebuffer is not complete. */
export const drawTarget = (gl: Context): DrawTarget => gl.part(Framebuffers).target;

/** A framebuffer, complete and of the canvas's present size. */
export function ready(gl: Context, use: "draw" | "read"): Framebuffer {
  const framebuffers = gl.part(Framebuffers);
  framebuffers.window.followCanvas();
  return framebuffers[use].checkComplete(gl);
}

/**
 * The part of an image that can be read. `components` are a format's: with depth or stencil among them it is that
 * attachment, and otherwise the read buffer.
 */
export function readImage(gl: Context, components: string): Region {
  const framebuffer = ready(gl, "read");
  if (framebuffer.name !== 0 && framebuffer.sampleCount > 1)
    invalidOperation("A multisampled framebuffer must be blitted before it is read.");
  const images = [...components].map((one) =>
    one === "d" ? framebuffer.at(DEPTH_POINT) : one === "s" ? framebuffer.at(STENCIL_POINT) : framebuffer.read,
  );
  if (!images.every((image) => !!image)) invalidOperation("The read framebuffer has no such buffer.");
  return { ...images[0], ...framebuffer.bounds, z: images[0].z };
}
