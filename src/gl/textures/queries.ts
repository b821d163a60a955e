// Reading a texture's images and their properties back (OpenGL 2.1, sections 6.1.3 and 6.1.4).
import { unlisted, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidOperation } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { bitsOf, isFloat } from "../pictures/internal-formats.ts";
import { regionOf, type Picture } from "../pictures/picture.ts";
import { readNow } from "../pictures/read.ts";
import { convert } from "../pixels/convert.ts";
import { encodingOf } from "../pixels/encodings.ts";
import { wantedPixels } from "../pixels/memory.ts";
import { isEmpty } from "../pixels/pixels.ts";
import { aspectsOf } from "../pixels/read-pixels.ts";
import { pixelBytes } from "../vertices/buffers.ts";
import { compress, compressedLength, compressionOf, type Compression } from "../pictures/s3tc.ts";
import { imageName } from "./targets.ts";
import { pictureOf } from "./texture.ts";

/** The queries of each component's size, in the order of `components`. The queries of their types are a run. */
// prettier-ignore
const sizes: number[] = [
  GL.TEXTURE_RED_SIZE, GL.TEXTURE_GREEN_SIZE, GL.TEXTURE_BLUE_SIZE, GL.TEXTURE_ALPHA_SIZE,
  GL.TEXTURE_LUMINANCE_SIZE, GL.TEXTURE_INTENSITY_SIZE, GL.TEXTURE_DEPTH_SIZE, GL.TEXTURE_STENCIL_SIZE,
];
const components = "rgbalids";

const compressionIn = (picture: Picture | undefined): Compression =>
  compressionOf(picture?.format.id ?? 0) ?? invalidOperation("There is no compressed image at this level.");

function levelParameter(gl: Context, target: number, level: number, pname: number): number {
  const name = imageName(gl, 0, target, level, true);
  const picture = pictureOf(gl, name);
  const { width = 0, height = 0, depth = 0, border = 0, format } = picture ?? {};
  if (sizes.includes(pname)) return bitsOf(format, components[sizes.indexOf(pname)]);
  if (pname >= GL.TEXTURE_RED_TYPE_ARB && pname <= GL.TEXTURE_DEPTH_TYPE_ARB) {
    return !bitsOf(format, components[pname - GL.TEXTURE_RED_TYPE_ARB])
      ? GL.NONE
      : isFloat(format!)
        ? GL.FLOAT
        : GL.UNSIGNED_NORMALIZED;
  }
  if (pname === GL.TEXTURE_COMPRESSED_IMAGE_SIZE)
    return compressedLength(compressionIn(name.isProxy ? undefined : picture), picture!);
  const answers: Record<number, number | undefined> = {
    [GL.TEXTURE_WIDTH]: width,
    [GL.TEXTURE_HEIGHT]: height,
    [GL.TEXTURE_DEPTH]: depth,
    [GL.TEXTURE_BORDER]: border,
    [GL.TEXTURE_INTERNAL_FORMAT]: format?.id ?? GL.RGBA,
    [GL.TEXTURE_COMPRESSED]: Number(!!format && !!compressionOf(format.id)),
  };
  return answers[pname] ?? invalidEnum(pname, "a parameter of an image");
}

const getTexLevelParameter: Command = unlisted((gl, target: number, level: number, pname: number, out: Pointer) =>
  out.write([levelParameter(gl, target, level, pname)]),
);

function getTexImage(gl: Context, target: number, level: number, format: number, type: number, out: Pointer): void {
  const picture = pictureOf(gl, imageName(gl, 0, target, level));
  const encoding = encodingOf(format, type);
  if (encoding.kind === "index" || encoding.kind === "stencil")
    invalidEnum(format, "a format that a texture can be read as");
  if (!picture || isEmpty(picture)) return;
  const aspects = aspectsOf(encoding.kind);
  if (aspects === "r" ? !picture.format.name : !picture.format.components.includes(aspects))
    invalidOperation("The image has no such components.");
  const to = wantedPixels(gl, out, encoding, picture, picture.isVolume);
  convert(readNow(gl, regionOf(picture), aspects), to, { swizzle: picture.format.read });
}

/** An image that was given uncompressed is compressed only here. */
function getCompressedTexImage(gl: Context, target: number, level: number, out: Pointer): void {
  const picture = pictureOf(gl, imageName(gl, 0, target, level))!;
  const compression = compressionIn(picture);
  const bytes = pixelBytes(gl, "pack", out, compressedLength(compression, picture));
  if (!isEmpty(picture)) bytes.set(picture.blocks ?? compress(compression, readNow(gl, regionOf(picture))));
}

/** The formats that are fit for general use, as EXT_texture_compression_s3tc lists them. */
const compressedFormats = [
  GL.COMPRESSED_RGB_S3TC_DXT1_EXT,
  GL.COMPRESSED_RGBA_S3TC_DXT3_EXT,
  GL.COMPRESSED_RGBA_S3TC_DXT5_EXT,
];

export const textureQueryFeature: Feature = {
  queries: {
    [GL.NUM_COMPRESSED_TEXTURE_FORMATS]: () => compressedFormats.length,
    [GL.COMPRESSED_TEXTURE_FORMATS]: () => compressedFormats,
  },
  commands: {
    getTexLevelParameterfv: getTexLevelParameter,
    getTexLevelParameteriv: getTexLevelParameter,
    getTexImage: unlisted(getTexImage),
    getCompressedTexImage: unlisted(getCompressedTexImage),
  },
};
