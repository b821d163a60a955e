// What bitmaps and images share: their pixels become fragments, which have the raster position's depth, colours and
// texture coordinates, and go through the present fragment stage and tests.
import type { Recorder } from "../../draw/api.ts";
import type { Context } from "../context.ts";
import type { FragmentRequest } from "../draw/renderer.ts";
import { Shaded } from "../draw/stages.ts";
import { RasterPosition } from "../feedback/raster-position.ts";
import { drawTarget } from "../framebuffers/draw-target.ts";
import type { PixelStages } from "../shaders/pixel-stages.ts";
import { Shaders } from "../shaders/shaders.ts";
import { Dirty } from "../state/dirty.ts";

/** Lays the raster position out as `Shaded`, with only the depth of the position itself. */
export function readRaster(gl: Context, into: Float32Array): void {
  const { position, color, secondaryColor, texCoords, distance } = gl.part(RasterPosition);
  into[Shaded.position + 2] = position[2];
  into[Shaded.fogCoord] = distance;
  into.set(color, Shaded.color);
  into.set(secondaryColor, Shaded.secondaryColor);
  texCoords.forEach((coordinates, unit) => into.set(coordinates, Shaded.texCoord + 4 * unit));
}

const requests = new WeakMap<object, FragmentRequest>();

/** Checks that fragments can be drawn. The result draws some, and is good until the state changes. */
export function prepareFragments(gl: Context, stages: PixelStages): (draw: (recorder: Recorder) => void) => void {
  gl.change(Dirty.recorder);
  const chosen = gl.part(Shaders).selectForPixels(stages);
  drawTarget(gl);
  if (!requests.has(chosen))
    requests.set(chosen, { program: chosen.program, fog: chosen.fogMode ?? chosen.hasFixedFragmentStage });
  return (draw) =>
    gl.renderer.drawFragments(requests.get(chosen)!, (recorder) => {
      chosen.bind(recorder, Dirty.all);
      draw(recorder);
    });
}
