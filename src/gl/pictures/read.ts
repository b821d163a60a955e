// Brings a picture's texels to the CPU. A device reads only RGBA8, so everything else is first packed into that.
import type { Rect } from "../../device/device.ts";
import { invalidOperation } from "../api/errors.ts";
import type { Context } from "../context.ts";
import { partOf, tightPixels, type Pixels } from "../pixels/pixels.ts";
import { copyColor, flattened, packDepthStencil, unchanged } from "./copies.ts";
import { isFloat, isSrgb, rgba8 } from "./internal-formats.ts";
import { Painter } from "./painter.ts";
import { regionOf, scratch, type Region } from "./picture.ts";

/** Which of depth and stencil to read, where a picture has both. "r" stands for colour. */
export type Aspects = "r" | "d" | "s" | "ds";

/** The RGBA8 regions that hold one slice: one for each component of a float format, and otherwise one in all. */
function planesOf(gl: Context, region: Region, aspects: Aspects): Region[] {
  const { format } = region.picture;
  if (!format.name)
    return [
      packDepthStencil(gl, region, aspects === "s" ? undefined : unchanged, aspects === "d" ? undefined : unchanged),
    ];
  const from = flattened(gl, region);
  if (!isFloat(format) && !isSrgb(format)) return [from];
  return (isFloat(format) ? [0, 1, 2, 3] : [0]).map((lane) => {
    const plane = scratch(gl, rgba8, from);
    copyColor(gl, from, plane, { steps: isFloat(format) ? [[lane, lane, lane, lane], "packFloat"] : [] });
    return plane;
  });
}

const rectOf = ({ x, y, width, height }: Region): Rect => [x, y, width, height];

/** Puts the planes of a slice together in `bytes`. */
function interleave(planes: readonly Uint8Array[], bytes: Uint8Array): void {
  if (planes.length === 1) return bytes.set(planes[0]);
  for (let i = 0; i < planes.length * planes[0].length; i++) bytes[i] = planes[(i >> 2) & 3][((i >> 4) << 2) + (i & 3)];
}

function fetchNow(gl: Context, region: Region, aspects: Aspects): Pixels {
  const { picture, depth } = region;
  const pixels = tightPixels(picture.format.encoding, region);
  if (!gl.device.capabilities.readsNow) {
    gl.warn(
      "WebGPU can read pixels before a call returns only with the help of a browser's WebGL2. Use readPixelsAsync.",
    );
    invalidOperation("The device cannot read pixels synchronously.");
  }
  gl.part(Painter).work((recorder) => {
    for (let z = 0; z < depth; z++) {
      const planes = planesOf(gl, { ...region, z: region.z + z, depth: 1 }, aspects).map((plane) => {
        const bytes = new Uint8Array(plane.width * plane.height * 4);
        recorder.readNow(plane.picture.image(gl), rectOf(plane), bytes);
        return bytes;
      });
      interleave(planes, pixels.bytes.subarray(z * pixels.imageStride));
    }
  });
  return pixels;
}

/** A picture that is read this often without changing, and is no larger than this, is fetched whole. */
const PROBES = 6;
const MOST_PROBED_TEXELS = 1 << 21;

/** The texels of a region that lies inside its picture, as the CPU holds its format. */
export function readNow(gl: Context, region: Region, aspects: Aspects = "ds"): Pixels {
  const { picture } = region;
  // The next draw to it then counts as a change.
  picture.drawing?.end();
  const isSmall = picture.width * picture.height * picture.depth <= MOST_PROBED_TEXELS;
  if (picture.place && !picture.texels && isSmall && ++picture.readCount >= PROBES) {
    picture.texels = fetchNow(gl, regionOf(picture), picture.format.components === "d" ? "d" : "ds");
  }
  const known = picture.knownTexels();
  return known ? partOf(known, region) : fetchNow(gl, region, aspects);
}

/** The same for one slice, on any device. It gives the texels as they are now. */
export async function readLater(gl: Context, region: Region, aspects: Aspects): Promise<Pixels> {
  const pixels = tightPixels(region.picture.format.encoding, region);
  const reads = gl
    .part(Painter)
    .work((recorder) =>
      planesOf(gl, region, aspects).map((plane) => recorder.read(plane.picture.image(gl), rectOf(plane))),
    );
  interleave(await Promise.all(reads), pixels.bytes);
  return pixels;
}
