// Works out what the caller must change about a draw to use a variant, and says why in words.
import { deviceConventions } from "../ir/conventions.ts";
import type { Decision } from "../state/plan.ts";
import type { DrawChanges } from "./api.ts";
import type { Draft } from "./draft.ts";
import { VERTICES_PER_QUAD, verticesPerPrimitive, verticesPerStep } from "./expander.ts";
import type { VertexEntry } from "./vertex-entry.ts";

/** Rotations that keep the winding, by where the target looks for the provoking vertex. */
const indexOrders = {
  first: { triangle: [2, 0, 1], line: [1, 0] },
  last: { triangle: [1, 2, 0], line: [1, 0] },
};

/** OpenGL takes flat values from a primitive's last vertex, and WebGPU and Vulkan from its first. */
function indexOrderOf({ linked, settings, context, varyings }: Draft): readonly number[] | undefined {
  const { primitive, raster } = context;
  if (raster.expands || (primitive !== "triangle" && primitive !== "line")) return undefined;
  const { provokingVertex } = deviceConventions[settings.target];
  if (linked.conventions.provokingVertex === provokingVertex) return undefined;
  let hasFlat = false;
  varyings.carried.forEach(({ io, added }) => (hasFlat ||= io.interpolation === "flat" && !added));
  return hasFlat ? indexOrders[provokingVertex][primitive] : undefined;
}

export function drawChangesOf(draft: Draft, vertex: VertexEntry | undefined): DrawChanges {
  const { settings, context, orientation, addedResources } = draft;
  const { pointsAsQuads, primitive, plan, raster } = context;
  const perPrimitive = raster.expands ? verticesPerPrimitive(raster, primitive) : undefined;
  const makesTriangles = pointsAsQuads || raster.expands;
  const indexOrder = indexOrderOf(draft);
  return {
    topology: makesTriangles
      ? "triangle-list"
      : indexOrder
        ? (`${primitive}-list` as GPUPrimitiveTopology)
        : settings.topology,
    verticesPerVertex: perPrimitive
      ? perPrimitive / verticesPerStep(settings.topology)
      : pointsAsQuads
        ? VERTICES_PER_QUAD
        : 1,
    verticesPerPrimitive: perPrimitive,
    buffers: vertex?.puller?.remaining,
    indexOrder,
    swapFrontFace: orientation.mirrored,
    cullMode: makesTriangles || primitive === "bitmap" ? "none" : undefined,
    firstRowIsTop: orientation.firstRowIsTop,
    alphaToCoverage: plan.alphaToCoverage === "hardware",
    clipDistances: vertex?.hardwareClipDistances.length ?? 0,
    overlapNeedsCare: addedResources.resources.some(({ role }) => role === "destination"),
  };
}

const copies = "The shader reads a copy of the target, so a draw is exact only if its primitives do not overlap.";
const attachment = "The shader reads an input attachment, so primitives that overlap need a barrier between them.";

/** Adds what the caller must do about those changes, in words. */
export function addCallerDecisions(decisions: Decision[], draw: DrawChanges, { settings, linked }: Draft): void {
  const add = (field: string, reason: string): number => decisions.push({ field, where: "caller", reason });
  if (draw.overlapNeedsCare) add("targets", settings.destination === "texture" ? copies : attachment);
  if (draw.verticesPerPrimitive) {
    add(
      "topology",
      `The shader makes triangles: draw ${draw.verticesPerPrimitive} vertices for each primitive, and bind the vertices for it to pull.`,
    );
  } else if (draw.verticesPerVertex > 1) {
    add("topology", "Points are quads: draw six vertices for each, and bind the vertices as storage.");
  }
  if (draw.indexOrder)
    add("topology", "The target takes flat values from another vertex: reorder each primitive's corners.");
  if (draw.swapFrontFace) add("flipY", "The picture is mirrored in memory: swap the front face.");
  for (const stage of settings.target === "wgsl" ? [linked.vertex, linked.fragment] : []) {
    stage?.usage.singleLevel.forEach(({ name }) =>
      add(stage.module.stage, `WGSL makes a lookup in "${name}" at level 0 only: bind a texture with one level.`),
    );
  }
}
