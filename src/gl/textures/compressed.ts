// Compressed images. A device that has S3TC samples their blocks, until something else needs or changes their texels.
import { invalidValue } from "../api/errors.ts";
import type { Context } from "../context.ts";
import { isSrgb } from "../pictures/internal-formats.ts";
import { Picture } from "../pictures/picture.ts";
import {
  blockBytes,
  compressedLength,
  compressionOf,
  decompress,
  hasBlackChoice,
  type Compression,
} from "../pictures/s3tc.ts";
import { checkSize } from "../pixels/memory.ts";
import { tightPixels, type Box, type Size } from "../pixels/pixels.ts";

export function checkBlocks(compression: Compression, size: Size, length: number): void {
  const needed = compressedLength(compression, checkSize(size));
  if (length !== needed) invalidValue(`The image has ${needed} bytes, not ${length}.`);
}

/** Puts blocks in part of a picture, which keeps them if it has all the others. */
export function writeBlocks(gl: Context, picture: Picture, box: Box, given: Uint8Array | undefined): void {
  if (!given) return;
  const compression = compressionOf(picture.format.id)!;
  const length = compressedLength(compression, picture);
  const isWhole = given.length === length;
  const isDecoded = !!(picture.place ?? picture.texels);
  const blocks = picture.blocks ?? (isWhole || !isDecoded ? new Uint8Array(length) : undefined);
  // A picture that changes in parts while it is in use would otherwise be sent whole each time.
  if (isDecoded || (picture.compressed && !isWhole)) picture.write(gl, box, decompress(compression, box, given));
  const [rowBytes, stride] = [box, picture].map(({ width }) =>
    compressedLength(compression, { width, height: 1, depth: 1 }),
  );
  for (let row = 0; row * 4 < box.height; row++) {
    blocks?.set(
      given.subarray(row * rowBytes, (row + 1) * rowBytes),
      (box.y / 4 + row) * stride + (box.x / 4) * blockBytes(compression),
    );
  }
  picture.blocks = blocks;
}

const deviceFormats = { none: "bc1", "cut-out": "bc1", explicit: "bc2", interpolated: "bc3" } as const;

/** Both APIs want whole blocks, but for the smallest mipmaps. Their DXT1 always makes the fourth choice transparent. */
function canStayCompressed(
  { hasOnlyBlocks, compressed, blocks, format, width, height }: Picture,
  level: number,
): boolean {
  const fits = [width, height].every((side) => side % 4 === 0 || (level > 0 && side < 3));
  return hasOnlyBlocks && fits && (!!compressed || compressionOf(format.id) !== "none" || !hasBlackChoice(blocks!));
}

function compressedTwin(picture: Picture): Picture {
  const { format, blocks } = picture;
  const device = `${deviceFormats[compressionOf(format.id)!]}-rgba-unorm${isSrgb(format) ? "-srgb" : ""}` as const;
  return Object.assign(new Picture({ ...format, device }, picture), {
    texels: tightPixels(format.encoding, picture, blocks),
  });
}

/** The pictures to sample for some complete levels: those that hold their blocks if that will do, or else themselves. */
export function compressedOrNot(gl: Context, levels: Picture[][]): Picture[][] {
  const stays =
    gl.device.capabilities.hasS3tc &&
    levels.every((faces, level) => faces.every((face) => canStayCompressed(face, level)));
  return stays
    ? levels.map((faces) => faces.map((picture) => (picture.compressed ??= compressedTwin(picture))))
    : levels;
}
