// Pixel transfer (OpenGL 2.1, section 3.6.5): for pixels that pass through the CPU, and for those that stay on the device.
import { clamp } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { unchanged, type Change } from "../pictures/copies.ts";
import { scratchOf } from "../pictures/picture.ts";
import { converted, type Conversion } from "./convert.ts";
import { DEPTH_LANE, INDEX_LANE, rgbaBytes, type Kind } from "./encodings.ts";
import { boxOf, tightPixels } from "./pixels.ts";

/** The ten maps, in the order of their enums. */
export class PixelMaps {
  readonly all = Array.from({ length: 10 }, () => [0]);
}

export const STENCIL_MAP = 1;
export const FIRST_INDEX_TO_COLOR_MAP = 2;
export const FIRST_COLOR_MAP = 6;

type RowStep = Conversion["step"];

/** For the four lanes, or nothing if they change nothing. */
function scaleAndBias(gl: Context, isDepth: boolean): { scale: number[]; bias: number[] } | undefined {
  const t = gl.state.transfer;
  const scale = isDepth ? [t.depthScale, 1, 1, 1] : [t.redScale, t.greenScale, t.blueScale, t.alphaScale];
  const bias = isDepth ? [t.depthBias, 0, 0, 0] : [t.redBias, t.greenBias, t.blueBias, t.alphaBias];
  return scale.some((factor, lane) => factor !== 1 || bias[lane] !== 0) ? { scale, bias } : undefined;
}

const byIndex = (map: readonly number[], index: number): number => map[index & (map.length - 1)];

function colorMapper(gl: Context): ((value: number, lane: number) => number) | undefined {
  const maps = gl.part(PixelMaps).all.slice(FIRST_COLOR_MAP);
  return gl.state.transfer.mapColor
    ? (value, lane) => maps[lane][Math.round(clamp(value) * (maps[lane].length - 1))]
    : undefined;
}

function shifted(gl: Context, index: number): number {
  const { indexShift, indexOffset } = gl.state.transfer;
  return Math.floor(index * 2 ** indexShift) + indexOffset;
}

function stencilMapper(gl: Context): ((index: number) => number) | undefined {
  const { indexShift, indexOffset, mapStencil } = gl.state.transfer;
  if (mapStencil) return (index) => byIndex(gl.part(PixelMaps).all[STENCIL_MAP], shifted(gl, index));
  return indexShift || indexOffset ? (index) => shifted(gl, index) : undefined;
}

/** What the state does to a row of pixels, if anything. Colour indices become colours. */
export function transferStep(gl: Context, kind: Kind): RowStep {
  if (kind === "index") {
    const maps = gl.part(PixelMaps).all.slice(FIRST_INDEX_TO_COLOR_MAP, FIRST_COLOR_MAP);
    return (row) => {
      for (let i = 0; i < row.length; i += 4) {
        const index = shifted(gl, row[i + INDEX_LANE]);
        for (let lane = 0; lane < 4; lane++) row[i + lane] = byIndex(maps[lane], index);
      }
    };
  }
  const linear = kind === "stencil" ? undefined : scaleAndBias(gl, kind !== "color");
  const mapColor = kind === "color" ? colorMapper(gl) : undefined;
  const mapStencil = kind.endsWith("stencil") ? stencilMapper(gl) : undefined;
  if (!linear && !mapColor && !mapStencil) return undefined;
  return (row) =>
    row.forEach((value, i) => {
      const lane = i & 3;
      if (linear) value = value * linear.scale[lane] + linear.bias[lane];
      if (kind !== "color") row[i] = lane === DEPTH_LANE ? clamp(value) : (mapStencil?.(value) ?? value);
      else row[i] = mapColor?.(value, lane) ?? value;
    });
}

/** A change that replaces each component, as a byte, by what `map` makes of it. */
function lookingUp(gl: Context, map: (byte: number, lane: number) => number): Change {
  const table = converted(tightPixels(rgbaBytes, boxOf(0, 0, 256, 1)), rgbaBytes, {
    step: (row) => row.forEach((_, i) => (row[i] = map(i >> 2, i & 3))),
  });
  return { steps: ["lookUp"], other: scratchOf(gl, table).picture.view(gl) };
}

/** The same on the device, as part of the painter's work. */
export function transferChange(gl: Context, kind: "color" | "depth" | "stencil"): Change {
  if (kind === "stencil") {
    const map = stencilMapper(gl);
    return map ? lookingUp(gl, (index) => (map(index) & 0xff) / 255) : unchanged;
  }
  const linear = scaleAndBias(gl, kind === "depth");
  const map = kind === "color" && colorMapper(gl);
  const lookUp = map ? lookingUp(gl, (byte, lane) => map(byte / 255, lane)) : unchanged;
  if (!linear) return lookUp;
  return {
    ...lookUp,
    ...linear,
    steps: kind === "depth" ? ["scaleAndBias", "saturate"] : ["scaleAndBias", ...lookUp.steps],
  };
}
