// The raster position (OpenGL 2.1, section 2.13): one vertex, shaded and clipped on the CPU.
import type { Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { forms } from "../api/forms.ts";
import { clamp } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { Shaded } from "../draw/stages.ts";
import { MAX_TEXTURE_UNITS } from "../limits.ts";
import { Shaders } from "../shaders/shaders.ts";
import { coordinateUnit, currentOf, ofNumbers } from "../vertices/attributes.ts";
import { Slot } from "../vertices/slots.ts";
import { boundariesOf, isInside, toWindow } from "./clipping.ts";
import { RenderMode } from "./render-mode.ts";

/** A new raster position replaces these arrays, so whoever holds the old ones may keep them. */
export class RasterPosition {
  /** x, y and z in the window, and clip w. A bitmap moves it in place. */
  position = [0, 0, 0, 1];
  isValid = true;
  /** What fog reads. */
  distance = 0;
  index = 1;
  color = [1, 1, 1, 1];
  secondaryColor = [0, 0, 0, 1];
  texCoords = Array.from({ length: MAX_TEXTURE_UNITS }, () => [0, 0, 0, 1]);
}

const four = (values: Float32Array, at: number): number[] => [
  values[at],
  values[at + 1],
  values[at + 2],
  values[at + 3],
];

/** `offsets` says where the colour, the secondary colour and the texture coordinates are in `values`. */
function place(
  gl: Context,
  position: number[],
  distance: number,
  values: Float32Array,
  offsets: readonly number[],
): void {
  const raster = gl.part(RasterPosition);
  const [color, secondaryColor] = offsets.map((at) => four(values, at).map((value) => clamp(value)));
  const texCoords = raster.texCoords.map((_, unit) => four(values, offsets[2] + 4 * unit));
  Object.assign(raster, { position, isValid: true, distance, color, secondaryColor, texCoords });
  if (gl.sink !== gl.renderer && gl.part(RenderMode).mode === GL.SELECT) gl.part(RenderMode).noteHit(position[2]);
}

const shaded = new Float32Array(Shaded.size);

function rasterPos(gl: Context, position: Float64Array): void {
  gl.current.set(position, 4 * Slot.position);
  gl.part(Shaders).vertexRunner()(gl.current, shaded);
  if (!isInside(shaded, boundariesOf(gl.state))) gl.part(RasterPosition).isValid = false;
  else
    place(gl, toWindow(gl.state, shaded), shaded[Shaded.fogCoord], shaded, [
      Shaded.color,
      Shaded.secondaryColor,
      Shaded.texCoord,
    ]);
}

function windowPos(gl: Context, [x, y, z]: Float64Array): void {
  const [near, far] = gl.state.view.depthRange;
  const distance = gl.state.fog.source === GL.FOG_COORD ? currentOf(gl, Slot.fogCoord)[0] : 0;
  place(gl, [x, y, near + clamp(z) * (far - near), 1], distance, gl.current, [
    4 * Slot.color,
    4 * Slot.secondaryColor,
    4 * Slot.texCoord,
  ]);
}

const raster = (gl: Context): RasterPosition => gl.part(RasterPosition);

export const rasterFeature: Feature = {
  commands: { ...forms("rasterPos#", ofNumbers(rasterPos)), ...forms("windowPos#", ofNumbers(windowPos)) },
  queries: {
    [GL.CURRENT_RASTER_POSITION]: (gl) => raster(gl).position,
    [GL.CURRENT_RASTER_POSITION_VALID]: (gl) => raster(gl).isValid,
    [GL.CURRENT_RASTER_DISTANCE]: (gl) => raster(gl).distance,
    [GL.CURRENT_RASTER_INDEX]: (gl) => raster(gl).index,
    [GL.CURRENT_RASTER_COLOR]: (gl) => ({ fractions: raster(gl).color }),
    [GL.CURRENT_RASTER_SECONDARY_COLOR]: (gl) => ({ fractions: raster(gl).secondaryColor }),
    [GL.CURRENT_RASTER_TEXTURE_COORDS]: (gl) => raster(gl).texCoords[coordinateUnit(gl)],
  },
  saved: [
    {
      bit: GL.CURRENT_BIT,
      save(gl) {
        const saved = { ...raster(gl), position: [...raster(gl).position] };
        return () => void Object.assign(raster(gl), saved);
      },
    },
  ],
};
