// Copies, resolves and reads. WebGL2 does each from a framebuffer, so images are attached to two spare ones.

import type { Image, Rect, Texture } from "../device.ts";
import type { ContextState } from "./context-state.ts";
import { asPixels, formats, hasStencil, isColor } from "./formats.ts";
import type { Setting } from "./setting.ts";
import type { GlTarget } from "./target.ts";
import { attach, attachmentFor, faceOf, type GlTexture } from "./textures.ts";

/** A framebuffer for one image at a time. Attaching makes the driver check it again, so the last image stays on. */
class SpareFramebuffer {
  readonly handle: WebGLFramebuffer;
  readonly #gl: WebGL2RenderingContext;
  readonly #side: GLenum;
  readonly #binding: Setting<WebGLFramebuffer | null>;
  #image: Image | undefined;

  constructor(gl: WebGL2RenderingContext, side: GLenum, binding: Setting<WebGLFramebuffer | null>) {
    this.handle = gl.createFramebuffer();
    this.#gl = gl;
    this.#side = side;
    this.#binding = binding;
  }

  bindWith({ texture, level = 0, layer = 0 }: Image): void {
    const old = this.#image;
    this.#binding.set(this.handle);
    if (old?.texture === texture && old.level === level && old.layer === layer) return;
    if (old) this.letGoOf(old.texture);
    this.#image = { texture, level, layer };
    attach(this.#gl, this.#side, attachmentFor(this.#gl, texture.format), this.#image);
  }

  /** A texture that is still attached somewhere is not freed when it is deleted. */
  letGoOf(texture: Texture): void {
    const gl = this.#gl;
    if (this.#image?.texture !== texture) return;
    this.#binding.set(this.handle);
    gl.framebufferRenderbuffer(this.#side, attachmentFor(gl, texture.format), gl.RENDERBUFFER, null);
    this.#image = undefined;
  }
}

export class Copier {
  readonly #state: ContextState;
  readonly #source: SpareFramebuffer;
  readonly #destination: SpareFramebuffer;

  constructor(state: ContextState) {
    const { gl } = (this.#state = state);
    this.#source = new SpareFramebuffer(gl, gl.READ_FRAMEBUFFER, state.readFramebuffer);
    this.#destination = new SpareFramebuffer(gl, gl.DRAW_FRAMEBUFFER, state.drawFramebuffer);
  }

  letGoOf(texture: Texture): void {
    this.#source.letGoOf(texture);
    this.#destination.letGoOf(texture);
  }

  #blit([left, bottom, width, height]: Rect, format: string, x: number, y: number): void {
    const { gl, enabled } = this.#state;
    const depthAndStencil = gl.DEPTH_BUFFER_BIT | (hasStencil(format) ? gl.STENCIL_BUFFER_BIT : 0);
    const aspects = isColor(format) ? gl.COLOR_BUFFER_BIT : depthAndStencil;
    enabled(gl.SCISSOR_TEST).set(false);
    gl.blitFramebuffer(left, bottom, left + width, bottom + height, x, y, x + width, y + height, aspects, gl.NEAREST);
  }

  /** From the framebuffer that is bound for reading. Only a blit takes several samples, depth, stencil or snorm. */
  #copy(region: Rect, to: Image, x: number, y: number, resolves: boolean): void {
    const { gl } = this.#state;
    const { level = 0, layer = 0 } = to;
    const texture = to.texture as GlTexture;
    const { format, target } = texture;
    if (resolves || !isColor(format) || format.endsWith("snorm")) {
      this.#destination.bindWith(to);
      return this.#blit(region, format, x, y);
    }
    this.#state.editTexture(target, texture.handle);
    if (target === gl.TEXTURE_3D) gl.copyTexSubImage3D(target, level, x, y, layer, ...region);
    else gl.copyTexSubImage2D(faceOf(gl, texture, layer), level, x, y, ...region);
  }

  copyImage(from: Image, region: Rect, to: Image, x: number, y: number): void {
    this.#source.bindWith(from);
    this.#copy(region, to, x, y, from.texture.sampleCount > 1);
  }

  copyTarget(from: GlTarget, index: number, region: Rect, texture: Texture): void {
    this.#state.readFramebuffer.set(from.handle);
    from.readBuffer.set(from.attachment(index));
    // The browser resolves a multisampled canvas by itself.
    this.#copy(region, { texture }, region[0], region[1], from.sampleCount > 1 && from.handle !== null);
  }

  read(from: Image, region: Rect, into: Uint8Array): void {
    const { gl } = this.#state;
    const { format } = from.texture;
    const [, layout, type] = formats[format] as readonly GLenum[];
    this.#source.bindWith(from);
    gl.readPixels(...region, layout, type, asPixels(format, into));
    if (gl.isContextLost()) into.fill(0);
  }

  /** The canvas has no alpha, so it shows the texture opaque. */
  present(texture: Texture): void {
    this.#state.drawFramebuffer.set(null);
    this.#source.bindWith({ texture });
    this.#blit([0, 0, texture.width, texture.height], texture.format, 0, 0);
  }

  close(): void {
    for (const { handle } of [this.#source, this.#destination]) this.#state.gl.deleteFramebuffer(handle);
  }
}
