// Copies, resolves and reads. WebGL2 does each from a framebuffer, so images are attached to two spare ones meanwhile.

import type { Image, Rect, Texture } from "../device.ts";
import type { ContextState } from "./context-state.ts";
import { asPixels, formats, hasStencil, isColor } from "./formats.ts";
import type { GlTarget } from "./target.ts";
import { attach, attachmentFor, faceOf, type GlTexture } from "./textures.ts";

export class Copier {
  readonly #state: ContextState;
  readonly #source: WebGLFramebuffer;
  readonly #destination: WebGLFramebuffer;

  constructor(state: ContextState) {
    this.#state = state;
    this.#source = state.gl.createFramebuffer();
    this.#destination = state.gl.createFramebuffer();
  }

  /** The image is taken off again afterwards, so that destroying its texture frees it. */
  #whileAttached(side: GLenum, image: Image, work: () => void): void {
    const { gl, readFramebuffer, drawFramebuffer } = this.#state;
    if (side === gl.READ_FRAMEBUFFER) readFramebuffer.set(this.#source);
    else drawFramebuffer.set(this.#destination);
    const point = attachmentFor(gl, image.texture.format);
    attach(gl, side, point, image);
    work();
    gl.framebufferRenderbuffer(side, point, gl.RENDERBUFFER, null);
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
      return this.#whileAttached(gl.DRAW_FRAMEBUFFER, to, () => this.#blit(region, format, x, y));
    }
    this.#state.editTexture(target, texture.handle);
    if (target === gl.TEXTURE_3D) gl.copyTexSubImage3D(target, level, x, y, layer, ...region);
    else gl.copyTexSubImage2D(faceOf(gl, texture, layer), level, x, y, ...region);
  }

  copyImage(from: Image, region: Rect, to: Image, x: number, y: number): void {
    const resolves = from.texture.sampleCount > 1;
    this.#whileAttached(this.#state.gl.READ_FRAMEBUFFER, from, () => this.#copy(region, to, x, y, resolves));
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
    this.#whileAttached(gl.READ_FRAMEBUFFER, from, () =>
      gl.readPixels(...region, layout, type, asPixels(format, into)),
    );
    if (gl.isContextLost()) into.fill(0);
  }

  /** The canvas has no alpha, so it shows the texture opaque. */
  present(texture: Texture): void {
    const { gl, drawFramebuffer } = this.#state;
    drawFramebuffer.set(null);
    const whole: Rect = [0, 0, texture.width, texture.height];
    this.#whileAttached(gl.READ_FRAMEBUFFER, { texture }, () => this.#blit(whole, texture.format, 0, 0));
  }

  close(): void {
    for (const framebuffer of [this.#source, this.#destination]) this.#state.gl.deleteFramebuffer(framebuffer);
  }
}
