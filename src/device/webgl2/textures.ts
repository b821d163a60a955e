// Textures, their views, and samplers.

import type { Image, Rect, Sampler, Texture, TextureDescriptor, TextureView } from "../device.ts";
import type { ContextState } from "./context-state.ts";
import { addressModes, comparisons, EXT, textureTargets } from "./enums.ts";
import { asPixels, formats, hasStencil, isColor } from "./formats.ts";

/** WebGL2 has no views: the texture itself is told which levels to show, whenever a draw needs others. */
export interface GlView extends TextureView {
  readonly texture: GlTexture;
  readonly baseLevel: number;
  readonly maxLevel: number;
  /** For an imported texture: the sampler to use where none is bound. */
  readonly sampler: GlSampler | undefined;
}

export class GlTexture implements Texture {
  readonly kind = "texture";
  readonly format: GPUTextureFormat;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly dimension: Texture["dimension"];
  readonly levelCount: number;
  readonly sampleCount: number;
  readonly view: GlView;
  /** A renderbuffer, if the texture is multisampled. */
  readonly handle: WebGLTexture | WebGLRenderbuffer;
  readonly target: GLenum;
  /** The levels that the texture shows now. */
  shown: GlView;
  usedIn = 0;

  constructor(handle: WebGLTexture | WebGLRenderbuffer, descriptor: TextureDescriptor) {
    const { depth = 1, dimension = "2d", levelCount = 1, sampleCount = 1 } = descriptor;
    this.format = descriptor.format;
    this.width = descriptor.width;
    this.height = descriptor.height;
    this.depth = depth;
    this.dimension = dimension;
    this.levelCount = levelCount;
    this.sampleCount = sampleCount;
    this.handle = handle;
    this.target = textureTargets[dimension]!;
    this.shown = this.view = viewOf(this, 0, levelCount);
  }
}

export const viewOf = (texture: GlTexture, baseLevel: number, levelCount: number): GlView => ({
  kind: "view",
  texture,
  baseLevel,
  maxLevel: baseLevel + levelCount - 1,
  sampler: undefined,
});

export function createTexture(state: ContextState, descriptor: TextureDescriptor): GlTexture {
  const { gl } = state;
  const isMultisampled = (descriptor.sampleCount ?? 1) > 1;
  const texture = new GlTexture(isMultisampled ? gl.createRenderbuffer() : gl.createTexture(), descriptor);
  const { handle, target, width, height, levelCount } = texture;
  const [internal] = formats[texture.format];
  if (isMultisampled) {
    state.renderbuffer.set(handle);
    gl.renderbufferStorageMultisample(gl.RENDERBUFFER, texture.sampleCount, internal, width, height);
    return texture;
  }
  state.editTexture(target, handle);
  if (target === gl.TEXTURE_3D) gl.texStorage3D(target, levelCount, internal, width, height, texture.depth);
  else gl.texStorage2D(target, levelCount, internal, width, height);
  // These apply where no sampler is bound.
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  for (const axis of wrapAxes(gl)) gl.texParameteri(target, axis, gl.CLAMP_TO_EDGE);
  return texture;
}

const wrapAxes = (gl: WebGL2RenderingContext): GLenum[] => [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R];

/** The texture must be bound to `unit`. */
export function showLevels(state: ContextState, view: GlView, unit: number): void {
  const { gl } = state;
  const { texture, baseLevel, maxLevel } = view;
  const { shown, target } = texture;
  texture.shown = view;
  if (baseLevel === shown.baseLevel && maxLevel === shown.maxLevel) return;
  state.activeUnit.set(gl.TEXTURE0 + unit);
  gl.texParameteri(target, gl.TEXTURE_BASE_LEVEL, baseLevel);
  gl.texParameteri(target, gl.TEXTURE_MAX_LEVEL, maxLevel);
}

/** What `texSubImage2D` and its like call a 2D texture, or one face of a cube. */
export const faceOf = (gl: WebGL2RenderingContext, { target }: GlTexture, layer: number): GLenum =>
  target === gl.TEXTURE_CUBE_MAP ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer : target;

/** Makes uploads take tightly packed pixels from a buffer, or with `null` from the caller's array. */
export function unpackFrom(state: ContextState, buffer: WebGLBuffer | null): void {
  const { gl } = state;
  state.buffer(gl.PIXEL_UNPACK_BUFFER).set(buffer);
  state.pixelStore(gl.UNPACK_ALIGNMENT).set(1);
  for (const count of [gl.UNPACK_ROW_LENGTH, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_PIXELS])
    state.pixelStore(count).set(0);
  for (const flag of [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL]) state.pixelStore(flag).set(false);
}

export function writeTexture(
  state: ContextState,
  to: Image,
  region: Rect,
  bytes: Uint8Array,
  layerCount: number,
): void {
  const { gl } = state;
  const { level = 0, layer = 0 } = to;
  const texture = to.texture as GlTexture;
  const [x, y, width, height] = region;
  const [internal, layout, type] = formats[texture.format] as readonly GLenum[];
  unpackFrom(state, null);
  state.editTexture(texture.target, texture.handle);

  if (texture.format.startsWith("bc")) {
    return gl.compressedTexSubImage2D(faceOf(gl, texture, layer), level, x, y, width, height, internal, bytes);
  }
  if (texture.target === gl.TEXTURE_3D) {
    const pixels = asPixels(texture.format, bytes);
    return gl.texSubImage3D(gl.TEXTURE_3D, level, x, y, layer, width, height, layerCount, layout, type, pixels);
  }
  for (let i = 0; i < layerCount; i++) {
    const pixels = asPixels(texture.format, bytes.subarray((i * bytes.length) / layerCount));
    gl.texSubImage2D(faceOf(gl, texture, layer + i), level, x, y, width, height, layout, type, pixels);
  }
}

/** Where an image of this format is attached, if it is a framebuffer's only one or its depth and stencil. */
export function attachmentFor(gl: WebGL2RenderingContext, format: string): GLenum {
  if (isColor(format)) return gl.COLOR_ATTACHMENT0;
  return hasStencil(format) ? gl.DEPTH_STENCIL_ATTACHMENT : gl.DEPTH_ATTACHMENT;
}

/** Attaches an image to the framebuffer that is bound to `side`. */
export function attach(gl: WebGL2RenderingContext, side: GLenum, point: GLenum, image: Image): void {
  const { level = 0, layer = 0 } = image;
  const texture = image.texture as GlTexture;
  if (texture.sampleCount > 1) gl.framebufferRenderbuffer(side, point, gl.RENDERBUFFER, texture.handle);
  else if (texture.target === gl.TEXTURE_3D) gl.framebufferTextureLayer(side, point, texture.handle, level, layer);
  else gl.framebufferTexture2D(side, point, faceOf(gl, texture, layer), texture.handle, level);
}

export interface GlSampler extends Sampler {
  readonly handle: WebGLSampler;
}

export function createSampler(
  gl: WebGL2RenderingContext,
  given: GPUSamplerDescriptor,
  maxAnisotropy: number,
): GlSampler {
  const handle = gl.createSampler();
  const set = (parameter: GLenum, value: number): void => gl.samplerParameteri(handle, parameter, value);
  const isLinear = (filter: GPUFilterMode | undefined): number => Number(filter === "linear");
  set(gl.TEXTURE_MAG_FILTER, gl.NEAREST + isLinear(given.magFilter));
  set(gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST + isLinear(given.minFilter) + 2 * isLinear(given.mipmapFilter));
  const modes = [given.addressModeU, given.addressModeV, given.addressModeW];
  wrapAxes(gl).forEach((axis, i) => set(axis, addressModes[modes[i] ?? "clamp-to-edge"]));
  gl.samplerParameterf(handle, gl.TEXTURE_MIN_LOD, given.lodMinClamp ?? 0);
  gl.samplerParameterf(handle, gl.TEXTURE_MAX_LOD, given.lodMaxClamp ?? 32);
  if (given.compare) {
    set(gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    set(gl.TEXTURE_COMPARE_FUNC, comparisons[given.compare]);
  }
  const anisotropy = Math.min(given.maxAnisotropy ?? 1, maxAnisotropy);
  if (anisotropy > 1) gl.samplerParameterf(handle, EXT.TEXTURE_MAX_ANISOTROPY, anisotropy);
  return { kind: "sampler", handle };
}
