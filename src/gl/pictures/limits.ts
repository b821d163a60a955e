// How large a picture may be, and how many a framebuffer may have.
import * as GL from "../api/enums.ts";
import { raise } from "../api/errors.ts";
import type { Context } from "../context.ts";
import type { Size } from "../pixels/pixels.ts";
import { isFloat, type InternalFormat } from "./internal-formats.ts";

export const MAX_COLOR_ATTACHMENTS = 8;
export const MAX_SAMPLES = 4;
/** WebGPU's default limit on one upload. */
const MAX_PICTURE_BYTES = 1 << 28;

/** What WebGPU counts for a colour attachment, against its limit on the bytes of a sample. */
export const drawnBytes = (bits: number): number => (bits === 32 ? 16 : 8);

export function mostDrawBuffers({ device }: Context): number {
  const { maxColorAttachments, maxColorAttachmentBytesPerSample } = device.capabilities.limits;
  return Math.min(
    MAX_COLOR_ATTACHMENTS,
    maxColorAttachments,
    Math.floor(maxColorAttachmentBytesPerSample / drawnBytes(8)),
  );
}

export function largestSide({ device }: Context, isVolume = false): number {
  const { maxTextureDimension2D, maxTextureDimension3D } = device.capabilities.limits;
  return isVolume ? Math.min(maxTextureDimension3D, 2048) : Math.min(maxTextureDimension2D, 8192);
}

/** What keeps the device from holding a picture whose sides are legal, if anything does. */
export function whyNoRoom(gl: Context, format: InternalFormat, { width, height, depth }: Size): string | undefined {
  if (isFloat(format) && !gl.device.capabilities.canRender(format.device))
    return `The device cannot draw to ${format.device}.`;
  const isLarge =
    width * height * depth * format.encoding.pixelBytes > MAX_PICTURE_BYTES ||
    Math.max(width, height) > largestSide(gl);
  return isLarge ? `An image has at most ${MAX_PICTURE_BYTES} bytes, and sides of ${largestSide(gl)}.` : undefined;
}

export function checkRoom(gl: Context, format: InternalFormat, size: Size): void {
  const reason = whyNoRoom(gl, format, size);
  if (reason) raise(GL.OUT_OF_MEMORY, reason);
}
