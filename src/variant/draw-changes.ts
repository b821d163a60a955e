import type { Decision } from "../state/plan.ts";
import type { DrawChanges } from "./api.ts";
import type { Lowering } from "./lowering.ts";
import { VERTICES_PER_QUAD, type VertexEntry } from "./vertex-entry.ts";

/** Rotations that keep the winding, by where the target looks for the provoking vertex. */
const indexOrders = {
  first: { triangle: [2, 0, 1], line: [1, 0] },
  last: { triangle: [1, 2, 0], line: [1, 0] },
};

/** OpenGL takes flat values from a primitive's last vertex, and WebGPU and Vulkan from its first. */
function indexOrderOf({ linked, settings, context, varyings }: Lowering): readonly number[] | undefined {
  const { primitive } = context;
  if (primitive !== "triangle" && primitive !== "line") return undefined;
  if ((linked.language === "glsl") === (settings.target === "glsl")) return undefined;
  const hasFlat = [...varyings.carried.values()].some(({ io, added }) => io.interpolation === "flat" && !added);
  return hasFlat ? indexOrders[settings.target === "glsl" ? "last" : "first"][primitive] : undefined;
}

export function drawChangesOf(lowering: Lowering, vertex: VertexEntry | undefined): DrawChanges {
  const { settings, context, orientation, added } = lowering;
  const { pointsAsQuads, primitive, plan } = context;
  const indexOrder = indexOrderOf(lowering);
  return {
    topology: pointsAsQuads
      ? "triangle-list"
      : indexOrder
        ? (`${primitive}-list` as GPUPrimitiveTopology)
        : settings.topology,
    verticesPerVertex: pointsAsQuads ? VERTICES_PER_QUAD : 1,
    buffers: vertex?.puller?.remaining,
    indexOrder,
    swapFrontFace: orientation.mirrored,
    cullMode: pointsAsQuads || primitive === "bitmap" ? "none" : undefined,
    firstRowIsTop: orientation.firstRowIsTop,
    alphaToCoverage: plan.alphaToCoverage === "hardware",
    clipDistances: vertex?.hardwareClipDistances.length ?? 0,
    overlapNeedsCare: added.resources.some(({ role }) => role === "destination"),
  };
}

/** What the caller must do about those changes, in words. */
export function callerDecisions(draw: DrawChanges, { settings, linked }: Lowering): Decision[] {
  const copies = "The shader reads a copy of the target, so a draw is exact only if its primitives do not overlap.";
  const attachment = "The shader reads an input attachment, so primitives that overlap need a barrier between them.";
  const duties: [unknown, string, string][] = [
    [draw.overlapNeedsCare, "targets", settings.destination === "texture" ? copies : attachment],
    [
      draw.verticesPerVertex > 1,
      "topology",
      "Points are quads: draw six vertices for each, and bind the vertices as storage.",
    ],
    [
      draw.indexOrder,
      "topology",
      "The target takes flat values from another vertex: reorder each primitive's corners.",
    ],
    [draw.swapFrontFace, "flipY", "The picture is mirrored in memory: swap the front face."],
  ];
  for (const stage of settings.target === "wgsl" ? (["vertex", "fragment"] as const) : []) {
    for (const { name } of linked[stage]?.usage.singleLevel ?? []) {
      duties.push([true, stage, `WGSL makes a lookup in "${name}" at level 0 only: bind a texture with one level.`]);
    }
  }
  return duties.filter(([applies]) => applies).map(([, field, reason]) => ({ field, where: "caller", reason }));
}
