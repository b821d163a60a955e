// Gathers what a pass may know about the draw, besides its own part of the state.
import { failField } from "../base/error.ts";
import { didYouMean } from "../base/nearest.ts";
import type { PassContext } from "../builder/pass.ts";
import { isFloatScalar, partCount } from "../ir/types.ts";
import type { Linked } from "../link/link.ts";
import type { Plan } from "../state/plan.ts";
import { drawsAs, planRaster } from "../state/raster.ts";
import type { State } from "../state/state.ts";
import type { Settings } from "./api.ts";

const clipDistanceFeatures = { wgsl: "clip-distances", glsl: "WEBGL_clip_cull_distance", spirv: "clip-distances" };

function checkPointSizeOutput({ vertex }: Linked, name: string | undefined): void {
  if (name === undefined || !vertex) return;
  const output = vertex.outputs.find((part) => part.name === name);
  if (!output) {
    const hint = didYouMean(
      name,
      vertex.outputs.map((part) => part.name),
    );
    failField("options", "pointSizeOutput", `The vertex shader has no output "${name}".${hint}`);
  }
  if (output.type.size > 1 || !isFloatScalar(output.type.scalar)) {
    failField("options", "pointSizeOutput", `The output "${name}" is not a single float.`);
  }
}

const fail: PassContext["fail"] = (field, message) => failField("state", field, message);

export function passContextOf(
  linked: Linked,
  state: State,
  builtInState: State,
  settings: Settings,
  plan: Plan,
): PassContext {
  const { vertex, fragment, drawsBitmaps } = linked;
  const { target, topology, sampleCount, features } = settings;
  const primitive = drawsBitmaps ? "bitmap" : (topology.slice(0, topology.indexOf("-")) as PassContext["primitive"]);
  const pointSizeOutput = drawsBitmaps ? undefined : settings.pointSizeOutput;
  checkPointSizeOutput(linked, pointSizeOutput);

  const raster = planRaster(
    drawsBitmaps ? { targets: [] } : builtInState,
    primitive === "bitmap" ? "triangle" : primitive,
    settings.cullMode,
    sampleCount,
  );

  // WebGPU's own points serve as long as they are one pixel and need no coordinate.
  const sized =
    state.pointSize ??
    (raster.pointShape === "smooth" || undefined) ??
    pointSizeOutput ??
    vertex?.builtinOutputs.get("point-size") ??
    fragment?.builtinInputs.get("point-coord");
  const distances = vertex?.builtinOutputs.get("clip-distances");
  return {
    state,
    targets: state.targets,
    plan,
    target,
    primitive,
    raster,
    pointsAsQuads:
      drawsAs(raster, "point") &&
      (raster.expands || settings.pointsAsQuads || (target === "wgsl" && sized !== undefined)),
    sampleCount,
    hasClipDistances: features.includes(clipDistanceFeatures[target]),
    ownClipDistances: distances ? partCount(distances.place.type) : 0,
    fail,
  };
}
