// Putting images into a texture, and making its mipmaps from its base level (OpenGL 2.1, section 3.8.8).
import type { Context } from "../context.ts";
import { Framebuffers } from "../framebuffers/draw-target.ts";
import { flattened, mappingOf } from "../pictures/copies.ts";
import type { InternalFormat } from "../pictures/internal-formats.ts";
import { Painter, type Brush } from "../pictures/painter.ts";
import { Picture, regionOf } from "../pictures/picture.ts";
import { compressionOf, isCutOut } from "../pictures/s3tc.ts";
import { isEmpty, wholeOf, type Size } from "../pixels/pixels.ts";
import { Dirty } from "../state/dirty.ts";
import { gather, isSameSize, shrunk, type Texture } from "./texture.ts";

/** The picture for a new image. One that is given again in the same shape keeps its place on the device. */
export function pictureFor(texture: Texture, face: number, level: number, format: InternalFormat, size: Size): Picture {
  const old = texture.pictures[face][level];
  return old?.format === format && isSameSize(old, size)
    ? old
    : new Picture(format, { ...wholeOf(size), isVolume: texture.kind.axes === 3 });
}

function resample(gl: Context, texture: Texture): void {
  gl.change(Dirty.textures);
  texture.sampled = undefined;
}

export function install(
  gl: Context,
  texture: Texture,
  face: number,
  level: number,
  picture: Picture | undefined,
): void {
  const old = texture.pictures[face][level];
  if (old === picture) return;
  resample(gl, texture);
  if (texture.users > 1) gl.part(Framebuffers).change();
  old?.free(gl);
  texture.pictures[face][level] = picture;
}

/** Each texel is a linear sample of the level above, which for even sides is the mean of the texels that it covers. */
function shrink(gl: Context, from: Picture, to: Picture): void {
  const source = (from.isVolume ? from : flattened(gl, regionOf(from)).picture).view(gl);
  const cut = isCutOut(from.format) ? (["cutOut"] as const) : [];
  const brush: Brush = from.format.name
    ? { steps: [from.isVolume ? "volume" : "linear", ...cut, "storeColor"], colorMask: 15 }
    : { steps: ["linearDepth", "storeDepth"], writesDepth: true };
  for (let z = 0; z < to.depth; z++) {
    const inputs = {
      source,
      mapping: mappingOf(wholeOf(from), wholeOf(to)),
      bias: [((z + 0.5) * from.depth) / to.depth, 0, 0, 0],
    };
    gl.part(Painter).paint(to.target(gl, z), wholeOf(to), brush, inputs);
  }
}

export function makeMipmaps(gl: Context, texture: Texture, face: number): void {
  const { baseLevel } = texture.record;
  const base = texture.pictures[face][baseLevel];
  if (!base || isEmpty(base) || base.format.components.includes("s")) return;
  gl.part(Painter).work(() => {
    const chain = [base];
    for (let i = 1; i < texture.mipmapCount(gl, base); i++) {
      chain[i] = pictureFor(texture, face, baseLevel + i, base.format, shrunk(base, i));
      install(gl, texture, face, baseLevel + i, chain[i]);
    }
    const levels = texture.completeLevels(gl, true);
    if (levels) gather(gl, texture.kind, levels);
    resample(gl, texture);
    for (let i = 1; i < chain.length; i++) shrink(gl, chain[i - 1], chain[i]);
  });
}

/** Call this when an image's texels have changed. */
export function afterChange(gl: Context, texture: Texture, face: number, level: number): void {
  const picture = texture.pictures[face][level]!;
  // What is sampled may be another form of the picture.
  if (compressionOf(picture.format.id) || (texture.sampled?.attachedAt ?? -1) >= 0) resample(gl, texture);
  picture.dropCompressed(gl);
  if (texture.record.generatesMipmaps && level === texture.record.baseLevel) makeMipmaps(gl, texture, face);
}
