// What a pass draws to: a framebuffer, or the canvas.

import type { Clear, Target, TargetDescriptor, Texture } from "../device.ts";
import type { ContextState } from "./context-state.ts";
import type { Setting } from "./setting.ts";
import { attach, attachmentFor } from "./textures.ts";

export interface TargetShape {
  readonly width: number;
  readonly height: number;
  readonly sampleCount: number;
  /** By attachment. An adapter may fill it in as it learns them. */
  readonly formats: readonly (string | undefined)[];
  readonly textures: readonly Texture[];
}

export class GlTarget implements Target {
  readonly kind = "target";
  /** `null` is the canvas. */
  readonly handle: WebGLFramebuffer | null;
  readonly width: number;
  readonly height: number;
  readonly sampleCount: number;
  readonly textures: readonly Texture[];
  /** A bit for each attachment that is drawn to. Like `readBuffer`, it is the framebuffer's state, not the context's. */
  readonly drawBuffers: Setting<number>;
  readonly readBuffer: Setting<GLenum>;
  readonly #state: ContextState;
  readonly #formats: TargetShape["formats"];

  constructor(state: ContextState, handle: WebGLFramebuffer | null, shape: TargetShape) {
    const { gl } = state;
    this.#state = state;
    this.#formats = shape.formats;
    this.handle = handle;
    this.width = shape.width;
    this.height = shape.height;
    this.sampleCount = shape.sampleCount;
    this.textures = shape.textures;
    this.drawBuffers = state.selected(
      () => state.drawFramebuffer.set(handle),
      () => {
        const count = handle ? (gl.getParameter(gl.MAX_DRAW_BUFFERS) as number) : 1;
        const bits = Array.from({ length: count }, (_, i) => (gl.getParameter(gl.DRAW_BUFFER0 + i) ? 1 << i : 0));
        return bits.reduce((all, bit) => all | bit, 0);
      },
      (bits) => {
        const length = 32 - Math.clz32(bits | 1);
        gl.drawBuffers(Array.from({ length }, (_, i) => (bits & (1 << i) ? this.attachment(i) : gl.NONE)));
      },
    );
    this.readBuffer = state.selected(
      () => state.readFramebuffer.set(handle),
      () => gl.getParameter(gl.READ_BUFFER),
      (attachment) => gl.readBuffer(attachment),
    );
  }

  attachment(index: number): GLenum {
    const { gl } = this.#state;
    return this.handle ? gl.COLOR_ATTACHMENT0 + index : gl.BACK;
  }

  colorFormat(index: number): GPUTextureFormat {
    return this.#formats[index] as GPUTextureFormat;
  }

  /** The target must be bound. WebGL's clears obey the scissor and the masks, so those are opened first. */
  clear({ colors = [], depth, stencil }: Clear): void {
    const state = this.#state;
    const { gl } = state;
    state.enabled(gl.SCISSOR_TEST).set(false);
    let cleared = 0;
    for (let i = 0; i < colors.length; i++) if (colors[i] && this.#formats[i]) cleared |= 1 << i;
    if (cleared) this.drawBuffers.set(cleared);
    for (let i = 0; i < colors.length; i++) {
      const color = colors[i];
      const format = this.#formats[i];
      if (!color || !format) continue;
      state.blending(state.indexed ? i : 0).mask.set(true, true, true, true);
      if (format.endsWith("uint")) gl.clearBufferuiv(gl.COLOR, i, color);
      else if (format.endsWith("sint")) gl.clearBufferiv(gl.COLOR, i, color);
      else gl.clearBufferfv(gl.COLOR, i, color);
    }
    if (depth !== undefined) state.depthWrites.set(true);
    if (stencil !== undefined) for (const { writeMask } of state.stencil) writeMask.set(0xff);
    if (depth !== undefined && stencil !== undefined) gl.clearBufferfi(gl.DEPTH_STENCIL, 0, depth, stencil);
    else if (depth !== undefined) gl.clearBufferfv(gl.DEPTH, 0, [depth]);
    else if (stencil !== undefined) gl.clearBufferiv(gl.STENCIL, 0, [stencil]);
  }
}

export function createTarget(state: ContextState, { colors, depthStencil }: TargetDescriptor): GlTarget {
  const { gl } = state;
  const handle = gl.createFramebuffer();
  state.drawFramebuffer.set(handle);
  colors.forEach((image, i) => image && attach(gl, gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + i, image));
  if (depthStencil) attach(gl, gl.DRAW_FRAMEBUFFER, attachmentFor(gl, depthStencil.texture.format), depthStencil);

  const images = [...colors, depthStencil].filter((image) => !!image);
  const [{ texture, level = 0 }] = images;
  return new GlTarget(state, handle, {
    width: Math.max(texture.width >> level, 1),
    height: Math.max(texture.height >> level, 1),
    sampleCount: texture.sampleCount,
    formats: colors.map((image) => image?.texture.format),
    textures: images.map((image) => image.texture),
  });
}
