// A framebuffer, be it the window or an object: its attachments, which of them are drawn and read, and its completeness.
import * as GL from "../api/enums.ts";
import { hex, raise } from "../api/errors.ts";
import type { Context } from "../context.ts";
import type { DrawTarget } from "../draw/stages.ts";
import { drawnBytes, MAX_COLOR_ATTACHMENTS } from "../pictures/limits.ts";
import { regionOf, type Picture, type Region } from "../pictures/picture.ts";
import { boxOf, isEmpty, type Box } from "../pixels/pixels.ts";
import { compressionOf } from "../pictures/s3tc.ts";

/** The attachment points are the colours and then these two. The window's colours are its front and its back. */
export const DEPTH_POINT = MAX_COLOR_ATTACHMENTS;
export const STENCIL_POINT = DEPTH_POINT + 1;

/** A texture or a renderbuffer. One that is deleted lives on for as long as it is attached. */
export abstract class PictureOwner {
  readonly name: number;
  /** By face, and then by level. */
  readonly pictures: (Picture | undefined)[][] = [[]];
  /** Its name, and each attachment. */
  users = 1;

  constructor(name: number) {
    this.name = name;
  }

  release(gl: Context): void {
    if (--this.users === 0) for (const picture of this.pictures.flat()) picture?.free(gl);
  }
}

export class Renderbuffer extends PictureOwner {}

export interface Attachment {
  readonly owner: PictureOwner;
  readonly face: number;
  readonly level: number;
  readonly layer: number;
}

export const wholly = (owner: PictureOwner): Attachment => ({ owner, face: 0, level: 0, layer: 0 });

// prettier-ignore
const windowBuffers: Partial<Record<number, readonly number[]>> = {
  [GL.NONE]: [], [GL.FRONT]: [0], [GL.FRONT_LEFT]: [0], [GL.BACK]: [1], [GL.BACK_LEFT]: [1],
  [GL.LEFT]: [0, 1], [GL.FRONT_AND_BACK]: [0, 1],
};

export class Framebuffer {
  readonly name: number;
  readonly attachments: (Attachment | undefined)[] = [];
  drawBuffers: readonly number[];
  readBuffer: number;
  /** The last target that was made for it, and what that was made of. */
  made: { readonly parts: readonly unknown[]; readonly target: DrawTarget } | undefined;

  constructor(name: number, buffer: number = GL.COLOR_ATTACHMENT0) {
    this.name = name;
    this.drawBuffers = [buffer];
    this.readBuffer = buffer;
  }

  /** The colour attachment points that an enum names, among those that this framebuffer has. */
  pointsOf(buffer: number): readonly number[] {
    if (this.name === 0) return windowBuffers[buffer]?.filter((point) => this.attachments[point]) ?? [];
    const point = buffer - GL.COLOR_ATTACHMENT0;
    return point >= 0 && point < MAX_COLOR_ATTACHMENTS ? [point] : [];
  }

  /** The image at an attachment point. */
  at(point: number | undefined): Region | undefined {
    const attachment = this.attachments[point ?? -1];
    const picture = attachment?.owner.pictures[attachment.face][attachment.level];
    return picture && regionOf(picture, boxOf(0, 0, picture.width, picture.height, attachment.layer));
  }

  /** What each colour output of a fragment goes to. */
  get drawn(): (Region | undefined)[] {
    return this.drawBuffers.flatMap((buffer) =>
      buffer === GL.NONE ? [undefined] : this.pointsOf(buffer).map((point) => this.at(point)),
    );
  }

  /** The images of its target: depth and stencil, and then the colours. It has one even if nothing is drawn. */
  get targeted(): (Region | undefined)[] {
    const images = [this.at(DEPTH_POINT) ?? this.at(STENCIL_POINT), ...this.drawn];
    return images.some(Boolean) ? images : [undefined, this.images[0]];
  }

  get read(): Region | undefined {
    return this.at(this.pointsOf(this.readBuffer)[0]);
  }

  get images(): Region[] {
    return this.attachments.flatMap((_, point) => this.at(point) ?? []);
  }

  /** The pixels that every attachment has. */
  get bounds(): Box {
    const { images } = this;
    return boxOf(0, 0, Math.min(...images.map(({ width }) => width)), Math.min(...images.map(({ height }) => height)));
  }

  get sampleCount(): number {
    return Math.max(1, ...this.images.map(({ picture }) => picture.sampleCount));
  }

  #isUsable(point: number): boolean {
    const image = this.at(point);
    if (!image || isEmpty(image.picture) || image.z >= image.picture.depth) return false;
    const { name, id, components } = image.picture.format;
    return point < DEPTH_POINT ? !!name && !compressionOf(id) : components.includes(point === DEPTH_POINT ? "d" : "s");
  }

  /** As in Mesa, a draw or read buffer with nothing attached does not make it incomplete. */
  status(gl: Context): number {
    if (this.name === 0) return GL.FRAMEBUFFER_COMPLETE;
    if (this.attachments.some((attachment, point) => attachment && !this.#isUsable(point)))
      return GL.FRAMEBUFFER_INCOMPLETE_ATTACHMENT;
    const { images, sampleCount } = this;
    if (images.length === 0) return GL.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
    if (images.some(({ picture }) => picture.sampleCount !== sampleCount)) return GL.FRAMEBUFFER_INCOMPLETE_MULTISAMPLE;

    const [depth, stencil] = [this.at(DEPTH_POINT), this.at(STENCIL_POINT)];
    const drawn = this.drawn.filter((image) => !!image);
    const isRepeated = drawn.some((one) =>
      drawn.some((other) => one !== other && one.picture === other.picture && one.z === other.z),
    );
    const bytes = drawn.reduce((sum, { picture }) => sum + drawnBytes(picture.format.bits), 0);
    const isSplit = depth && stencil && depth.picture !== stencil.picture;
    const isTooWide = bytes > gl.device.capabilities.limits.maxColorAttachmentBytesPerSample;
    // Blending would need an intensity's alpha to follow its red at each fragment.
    const hasIntensity = images.some(({ picture }) => picture.format.components === "i");
    return isSplit || isRepeated || isTooWide || hasIntensity ? GL.FRAMEBUFFER_UNSUPPORTED : GL.FRAMEBUFFER_COMPLETE;
  }

  checkComplete(gl: Context): this {
    const status = this.status(gl);
    if (status === GL.FRAMEBUFFER_COMPLETE) return this;
    raise(GL.INVALID_FRAMEBUFFER_OPERATION, `Framebuffer ${this.name} is not complete: its status is ${hex(status)}.`);
  }
}
