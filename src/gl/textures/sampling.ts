// What a draw needs in order to sample a unit's texture: a view, a sampler, and what the shader must do besides.
import type { Sampler, TextureView } from "../../device/device.ts";
import { comparisons, samplingKey, type BaseFormat, type Edge, type Target } from "../../fixed/sampling-key.ts";
import * as GL from "../api/enums.ts";
import { clamp } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { Framebuffers } from "../framebuffers/draw-target.ts";
import { copyPicture } from "../pictures/copies.ts";
import { internalFormats, isFloat, type InternalFormat } from "../pictures/internal-formats.ts";
import { Painter } from "../pictures/painter.ts";
import { Picture, regionOf } from "../pictures/picture.ts";
import { ZERO } from "../pixels/convert.ts";
import { wholeOf } from "../pixels/pixels.ts";
import { compressedOrNot } from "./compressed.ts";
import { kinds, kindsByName, type Kind } from "./targets.ts";
import { gather, Texture, Textures } from "./texture.ts";

export const MAX_LOD_BIAS = 15;

/** What it depends on besides the texture. */
interface Circumstances {
  readonly unitBias: number;
  readonly mayCompare: boolean;
  /** The count of the framebuffers' changes if the texture is attached to the one that is drawn to, and otherwise -1. */
  readonly attachedAt: number;
}

/** It never changes. The same state gives the same object. */
export interface Sampled extends Circumstances {
  /** A `samplingKey`. */
  readonly key: number;
  readonly view: TextureView;
  readonly sampler: Sampler;
  /** The border colour, as a texel of the texture would give it. */
  readonly border: Float32Array;
  /** The bias, the least and greatest level of detail, and the last level of the view. */
  readonly detail: Float32Array;
}

const wraps: Record<number, readonly [GPUAddressMode, Edge]> = {
  [GL.REPEAT]: ["repeat", "device"],
  [GL.MIRRORED_REPEAT]: ["mirror-repeat", "device"],
  [GL.CLAMP_TO_EDGE]: ["clamp-to-edge", "device"],
  [GL.CLAMP]: ["clamp-to-edge", "clamp"],
  [GL.CLAMP_TO_BORDER]: ["clamp-to-edge", "border"],
};

// The filters' enums say in their lowest bit whether texels are mixed, and in the next whether levels are.
const isLinear = (filter: number): boolean => (filter & 1) === 1;
const mipmapsOf = (filter: number): "none" | GPUMipmapFilterMode =>
  filter <= GL.LINEAR ? "none" : filter & 2 ? "linear" : "nearest";

function borderOf(color: Float32Array, format: InternalFormat): Float32Array {
  return color.map((_, lane) => {
    const source = format.stored[lane];
    return source >= ZERO ? source - ZERO : isFloat(format) ? color[source] : clamp(color[source]);
  });
}

function describe(gl: Context, { record, kind }: Texture, levels: Picture[][], circumstances: Circumstances): Sampled {
  const { device } = gl;
  const { unitBias, mayCompare, attachedAt } = circumstances;
  const { minFilter, magFilter, minLod, maxLod } = record;
  const [[base]] = levels;
  const { format } = base;
  const isDepth = !format.name;
  // A cube has no coordinate left to compare with.
  const compares = isDepth && mayCompare && kind.name !== "cube" && record.compareMode !== GL.NONE;
  const comparison = compares ? comparisons[record.compareFunc - GL.NEVER] : undefined;
  const mipmaps = mipmapsOf(minFilter);
  const canFilter = isDepth ? !!comparison : device.capabilities.canFilter(format.device);
  const [s, t, r] = [record.wrapS, record.wrapT, record.wrapR].map(
    (wrap, axis) => wraps[axis < kind.axes ? wrap : GL.CLAMP_TO_EDGE],
  );
  const bias = clamp(record.lodBias + unitBias, -MAX_LOD_BIAS, MAX_LOD_BIAS);

  const mixesLevels = mipmaps === "linear" || (record.anisotropy > 1 && isLinear(magFilter & minFilter));
  const filters = [isLinear(magFilter), isLinear(minFilter), mixesLevels].map((is) =>
    is && canFilter ? "linear" : "nearest",
  );
  const sampler = device.createSampler({
    addressModeU: s[0],
    addressModeV: t[0],
    addressModeW: r[0],
    magFilter: filters[0],
    minFilter: filters[1],
    mipmapFilter: filters[2],
    lodMinClamp: clamp(Math.min(minLod, maxLod), 0, 32),
    lodMaxClamp: clamp(Math.max(minLod, maxLod), 0, 32),
    compare: comparison,
    // WebGPU has anisotropy only where every filter is linear.
    maxAnisotropy: filters.includes("nearest")
      ? 1
      : Math.min(Math.round(record.anisotropy), device.capabilities.maxAnisotropy),
  });
  const key = samplingKey({
    target: kind.name,
    format: format.name ?? (internalFormats.get(record.depthMode)!.name as BaseFormat),
    edges: [s[1], t[1], r[1]],
    magnifiesLinearly: isLinear(magFilter),
    minifiesLinearly: isLinear(minFilter),
    mipmaps,
    isBiased: bias !== 0,
    isDepth,
    comparison,
    isUnfilterable: !canFilter,
  });
  const { texture, level } = base.image(gl);
  const view = levels.length === texture.levelCount ? texture.view : device.createView(texture, level, levels.length);
  const detail = Float32Array.of(bias, minLod, maxLod, levels.length - 1);
  return { key, view, sampler, border: borderOf(record.borderColor, format), detail, unitBias, mayCompare, attachedAt };
}

/** Neither API may sample an image that it draws to. OpenGL leaves the result open, and here it is the image as it was. */
function copied(gl: Context, kind: Kind, levels: Picture[][]): Picture[][] {
  const copies = levels.map((faces) => faces.map((picture) => picture.ownCopy()));
  gather(gl, kind, copies);
  gl.part(Painter).work(() => {
    for (const picture of levels.flat()) {
      for (let z = 0; z < picture.depth; z++) {
        const slice = { ...wholeOf(picture), z, depth: 1 };
        copyPicture(gl, regionOf(picture, slice), regionOf(picture.ownCopy(), slice));
      }
    }
  });
  return copies;
}

function sample(gl: Context, texture: Texture, unitBias: number, mayCompare: boolean): Sampled | null {
  const { sampled, kind, record } = texture;
  const framebuffers = texture.users > 1 ? gl.part(Framebuffers) : undefined;
  const isAttached = framebuffers?.draw.attachments.some((attachment) => attachment?.owner === texture);
  const attachedAt = isAttached ? framebuffers!.changes : -1;
  if (sampled === null) return null;
  if (sampled?.unitBias === unitBias && sampled.mayCompare === mayCompare && sampled.attachedAt === attachedAt)
    return sampled;

  const levels = texture.completeLevels(gl, mipmapsOf(record.minFilter) !== "none");
  if (!levels) return (texture.sampled = null);
  const isDrawnTo =
    isAttached && framebuffers!.draw.targeted.some((image) => image && levels.flat().includes(image.picture));
  const sources = isDrawnTo ? copied(gl, kind, levels) : compressedOrNot(gl, levels);
  gather(gl, kind, sources);
  return (texture.sampled = describe(gl, texture, sources, { unitBias, mayCompare, attachedAt }));
}

/** The texture that is bound to a target of a unit, or null if it is incomplete. Without `mayCompare`, depths are depths. */
function sampledTexture(gl: Context, unit: number, target: Target, mayCompare = true): Sampled | null {
  const texture = gl.part(Textures).bound[unit][kindsByName[target].index];
  return sample(gl, texture, gl.state.units[unit].filterControl.lodBias, mayCompare);
}

/** What fixed-function texturing samples on a unit. As in Mesa, an incomplete texture gives way to the next that is enabled. */
export function sampledByUnit(gl: Context, unit: number): Sampled | undefined {
  const { enabled } = gl.state.units[unit];
  for (const { enabledBy, name } of kinds) {
    const sampled = enabled[enabledBy] && sampledTexture(gl, unit, name);
    if (sampled) return sampled;
  }
  return undefined;
}

function blackOf(kind: Kind): Texture {
  const texture = new Texture(0, kind);
  const shape = { width: 1, height: 1, isVolume: kind.axes === 3 };
  for (const face of texture.pictures) face[0] = new Picture(internalFormats.get(GL.RGB)!, shape);
  return texture;
}

/** What a shader's sampler gives, which is opaque black if the texture is incomplete. */
export function sampledByShader(gl: Context, unit: number, target: Target, compares: boolean): Sampled {
  const kind = kindsByName[target];
  return (
    sampledTexture(gl, unit, target, compares) ??
    sample(gl, (gl.part(Textures).blacks[kind.index] ??= blackOf(kind)), 0, false)!
  );
}
