// Copies between pictures on the device, whatever their formats, sizes and samples. All of it is the painter's work.
import type { Context } from "../context.ts";
import type { DrawTarget } from "../draw/stages.ts";
import { unswizzled } from "../pixels/convert.ts";
import { boxOf, clipped, isEmpty, wholeOf, type Box } from "../pixels/pixels.ts";
import { isSrgb, rgba8 } from "./internal-formats.ts";
import type { Step } from "./paint-steps.ts";
import { Painter, type Inputs } from "./painter.ts";
import { regionOf, scratch, type Region } from "./picture.ts";

const RED = 1;
const stencilBits = [1, 2, 4, 8, 16, 32, 64, 128];

/** Steps that change a value on its way, and what they read. */
export interface Change extends Inputs {
  readonly steps: readonly Step[];
}

export const unchanged: Change = { steps: [] };

/** Stretches one box over another. A negative width or height mirrors it. */
export function mappingOf(from: Box, to: Box): number[] {
  const [across, up] = [from.width / to.width, from.height / to.height];
  return [across, up, from.x - to.x * across, from.y - to.y * up];
}

/** A copy of a region of a single-sampled picture. */
export function duplicate(gl: Context, from: Region): Region {
  const { picture } = from;
  // The device copies depth only whole.
  const part = picture.format.name ? clipped(from, wholeOf(picture)) : wholeOf(picture);
  const copy = scratch(gl, picture.format, part).picture;
  gl.recorder.copyTexture(
    picture.image(gl, from.z),
    [part.x, part.y, part.width, part.height],
    copy.imageToChange(gl),
    0,
    0,
  );
  return regionOf(copy, boxOf(from.x - part.x, from.y - part.y, from.width, from.height));
}

/** The same pixels in a single-sampled 2D picture, which a shader can read. */
export function flattened(gl: Context, from: Region): Region {
  const { picture } = from;
  const { texture } = picture.image(gl);
  if (picture.sampleCount === 1) return texture.dimension === "2d" ? from : duplicate(gl, from);
  const resolved = picture.ownCopy();
  gl.recorder.resolve(texture, resolved.imageToChange(gl));
  return regionOf(resolved, from);
}

export interface ColorPaint extends Change {
  /** The part of the target that may change. */
  readonly within?: Box;
  readonly colorMask?: number;
  readonly isLinear?: boolean;
}

/** Draws a region over a box of a target. Colours keep their encoding, as they do in OpenGL 2.1. */
export function paintColor(gl: Context, from: Region, to: DrawTarget, box: Box, paint: ColorPaint): void {
  const { within = box, colorMask = 15, isLinear } = paint;
  let source = flattened(gl, from);
  if (to.target.textures.includes(source.picture.image(gl).texture))
    source = regionOf(duplicate(gl, regionOf(source.picture)).picture, source);
  const steps: Step[] = [
    isLinear ? "linear" : "nearest",
    ...(isSrgb(from.picture.format) ? ["toSrgb" as const] : []),
    ...paint.steps,
  ];
  if (to.colors[0]?.format === "rgba8unorm-srgb") steps.push("fromSrgb");
  const inputs = { ...paint, source: source.picture.view(gl), mapping: mappingOf(source, box) };
  gl.part(Painter).paint(to, within, { steps: [...steps, "storeColor"], colorMask }, inputs);
}

/** Copies between regions of one size, and keeps of each colour what the destination's format has. */
export function copyColor(gl: Context, from: Region, to: Region, change = unchanged): void {
  const [source, { format, sampleCount }] = [from.picture.format, to.picture];
  const keepsAll = format.stored === unswizzled || format.components === source.components;
  if (
    change.steps.length > 0 ||
    !keepsAll ||
    format.device !== source.device ||
    sampleCount > 1 ||
    from.picture === to.picture
  ) {
    return paintColor(gl, from, to.picture.target(gl, to.z), to, {
      ...change,
      steps: [...change.steps, format.stored],
    });
  }
  const { picture, x, y, z, width, height } = from.picture.sampleCount > 1 ? flattened(gl, from) : from;
  gl.recorder.copyTexture(picture.image(gl, z), [x, y, width, height], to.picture.imageToChange(gl, to.z), to.x, to.y);
}

/** Finds each bit of the stencil with a test of its own, since no shader can read it. */
function packStencil(gl: Context, { picture }: Region, to: Region): void {
  const painter = gl.part(Painter);
  const found = picture.sampleCount > 1 ? scratch(gl, rgba8, picture, picture.sampleCount).picture : to.picture;
  const depthStencil = picture.image(gl);
  const target = gl.device.createTarget({ colors: [found.imageToChange(gl)], depthStencil });
  for (const bit of stencilBits) {
    const brush = { steps: ["constant", "storeColor"] as const, colorMask: RED, adds: true, stencilTest: bit };
    painter.paint({ ...found.target(gl), target, depthStencil }, to, brush, {
      bias: [bit / 255, 0, 0, 0],
      stencilReference: bit,
    });
  }
  gl.recorder.destroy(target);
  if (found === to.picture) return;
  const inputs = { source: found.view(gl), mapping: mappingOf(to, to) };
  painter.paint(to.picture.target(gl), to, { steps: ["firstSample", "storeColor"], colorMask: RED }, inputs);
}

/** A scratch whose bytes are a region's depth and stencil, as `GL_UNSIGNED_INT_24_8`. What is not asked for is 0. */
export function packDepthStencil(
  gl: Context,
  region: Region,
  depth: Change | undefined,
  stencil: Change | undefined,
): Region {
  const from = gl.device.capabilities.readsSamples && region.picture.sampleCount > 1 ? region : flattened(gl, region);
  // The attachments of a target have one size.
  let to = stencil ? regionOf(scratch(gl, rgba8, from.picture).picture, from) : scratch(gl, rgba8, from);
  if (stencil) packStencil(gl, from, to);
  if (stencil?.steps.length) copyColor(gl, to, (to = scratch(gl, rgba8, to)), stencil);
  if (depth) {
    const steps: Step[] = [
      from.picture.sampleCount > 1 ? "firstDepthSample" : "depth",
      ...depth.steps,
      "packDepth",
      "storeColor",
    ];
    const inputs = { ...depth, source: from.picture.view(gl), mapping: mappingOf(from, to) };
    gl.part(Painter).paint(to.picture.target(gl), to, { steps, colorMask: 15 - RED }, inputs);
  }
  return to;
}

export interface DepthStencilPaint {
  readonly depth: boolean;
  readonly stencilMask: number;
  readonly within?: Box;
}

/** Draws what `packDepthStencil` made over a box of a target. */
export function unpackDepthStencil(
  gl: Context,
  packed: Region,
  to: DrawTarget,
  box: Box,
  paint: DepthStencilPaint,
): void {
  const { depth, stencilMask, within = box } = paint;
  if (isEmpty(within) || (!depth && !stencilMask)) return;
  const inputs = { source: packed.picture.view(gl), mapping: mappingOf(packed, box) };
  // The stencil becomes 0 here, and then each bit is set where it should be.
  gl.part(Painter).paint(
    to,
    within,
    { steps: depth ? ["nearest", "unpackDepth", "storeDepth"] : [], writesDepth: depth, stencilMask },
    inputs,
  );
  for (const bit of stencilBits.filter((bit) => bit & stencilMask)) {
    gl.part(Painter).paint(
      to,
      within,
      { steps: ["nearest", "keepBit"], stencilMask: bit },
      { ...inputs, bias: [bit, 0, 0, 0], stencilReference: bit },
    );
  }
}

/** Copies between regions of one size, both of colour or both not. A change applies to colour or to depth. */
export function copyPicture(gl: Context, from: Region, to: Region, change = unchanged): void {
  const { name, components } = to.picture.format;
  if (isEmpty(to)) return;
  if (name) return copyColor(gl, from, to, change);
  const isWhole = ({ picture, width, height }: Region): boolean =>
    picture.sampleCount === 1 && picture.width === width && picture.height === height;
  const isPlain = change.steps.length === 0 && from.picture !== to.picture;
  if (isPlain && isWhole(from) && isWhole(to)) {
    return gl.recorder.copyTexture(
      from.picture.image(gl),
      [0, 0, to.width, to.height],
      to.picture.imageToChange(gl),
      0,
      0,
    );
  }
  const [depth, stencil] = [components.includes("d"), components.includes("s")];
  const packed = packDepthStencil(gl, from, depth ? change : undefined, stencil ? unchanged : undefined);
  unpackDepthStencil(gl, packed, to.picture.target(gl), to, { depth, stencilMask: stencil ? 0xff : 0 });
}
