// glReadPixels (OpenGL 2.1, section 4.3.2), and its counterpart that waits for the device.
import { unlisted, type Feature } from "../api/commands.ts";
import { invalidOperation } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import { clamp } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { readImage } from "../framebuffers/draw-target.ts";
import { isFloat } from "../pictures/internal-formats.ts";
import type { Region } from "../pictures/picture.ts";
import { readLater, readNow, type Aspects } from "../pictures/read.ts";
import { convert, ONE, ZERO, type Conversion } from "./convert.ts";
import { encodingOf, type Encoding, type Kind } from "./encodings.ts";
import { checkSize, wantedPixels } from "./memory.ts";
import { clipped, isEmpty, layOut, partOf, type Box, type Pixels } from "./pixels.ts";
import { transferStep } from "./transfer.ts";

export const aspectsOf = (kind: Kind): Aspects =>
  kind === "depth" ? "d" : kind === "stencil" ? "s" : kind === "color" ? "r" : "ds";

/** The part of a box that the read framebuffer has. The rest of the caller's memory stays as it is. */
function sourceOf(gl: Context, box: Box, { kind }: Encoding): Region {
  checkSize(box);
  if (kind === "index") invalidOperation("A framebuffer has no colour indices.");
  const image = readImage(gl, aspectsOf(kind));
  return { ...image, ...clipped(box, image), z: image.z };
}

function deliver(read: Pixels, { picture, x, y }: Region, box: Box, to: Pixels, transfer?: Conversion["step"]): void {
  const { format } = picture;
  const { isLuminance, kind } = to.encoding;
  const isOneColor = format.components.includes("l");
  const step = (row: Float64Array): void => {
    if (isOneColor)
      row.forEach((_, i) => (row[i] = format.read[i & 3] === ONE ? 1 : format.read[i & 3] === ZERO ? 0 : row[i]));
    transfer?.(row);
    for (let i = 0; isLuminance && i < row.length; i += 4) row[i] += row[i + 1] + row[i + 2];
    if (kind === "color" && !isFloat(format)) row.forEach((value, i) => (row[i] = clamp(value)));
  };
  convert(
    read,
    partOf(to, { ...read, x: x - box.x, y: y - box.y, z: 0 }),
    transfer || isLuminance || isOneColor ? { step } : {},
  );
}

function readPixels(gl: Context, box: Box, format: number, type: number, out: Pointer): void {
  const encoding = encodingOf(format, type);
  const from = sourceOf(gl, box, encoding);
  const to = wantedPixels(gl, out, encoding, box);
  if (!isEmpty(from))
    deliver(readNow(gl, from, aspectsOf(encoding.kind)), from, box, to, transferStep(gl, encoding.kind));
}

/** Packs tightly into the caller's memory, whatever the state. */
export async function readPixelsLater(
  gl: Context,
  box: Box,
  format: number,
  type: number,
  out: Pointer,
): Promise<void> {
  const encoding = encodingOf(format, type);
  const from = sourceOf(gl, box, encoding);
  // The array is checked before the wait and again after it, when its memory may have gone.
  const find = (): Pixels => layOut(encoding, box, (length) => out.bytes(length));
  find();
  if (!isEmpty(from)) deliver(await readLater(gl, from, aspectsOf(encoding.kind)), from, box, find());
}

export const readPixelsFeature: Feature = {
  commands: {
    readPixels: unlisted(
      (gl, x: number, y: number, width: number, height: number, format: number, type: number, out: Pointer) =>
        readPixels(gl, { x, y, z: 0, width, height, depth: 1 }, format, type, out),
    ),
  },
};
