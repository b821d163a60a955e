// A copy of the target does not see the draw that reads it, so an object that overlaps itself is drawn in pieces.
import {
  Vector2,
  Vector3,
  type GeometryGroup,
  type InstancedBufferAttribute,
  type InstancedBufferGeometry,
  type InstancedMesh,
  type Object3D,
} from "three";
import { failField } from "../../base/error.ts";
import { encloseBoxes, scheduleLevels, type Rect } from "../../draw/overlap/levels.ts";
import type { Blend } from "./blend.ts";
import { EVERYWHERE, has, isPredictable, localBox, Projector } from "./bounds.ts";
import { hardwareBlending, type Blending } from "./hardware.ts";
import type { Installed } from "./material.ts";
import { regionsFor } from "./regions.ts";
import type { Draw, Surface } from "./surface.ts";

export interface Piece {
  /** What to copy first. Nothing where the hardware blends, or an earlier copy serves. */
  readonly regions: readonly Rect[];
  /** From the first instance to before the last. The vertex shader drops the others. */
  readonly instances: Vector2;
  /** Counts the object's different `instances`, from 0. */
  readonly run: number;
  /** The ranges of vertices to draw. */
  readonly groups: readonly (GeometryGroup | null)[];
}

export const ALL_INSTANCES = new Vector2(0, 2 ** 32);

/** Bounds the cost of testing an instance against the others in its run. */
const LONGEST_RUN = 256;

export const wholePiece = ({ group }: Draw, regions: readonly Rect[]): Piece => ({
  regions,
  instances: ALL_INSTANCES,
  run: 0,
  groups: [group],
});

export function countInstances({ object, geometry }: Draw): number {
  if (has(object, "isInstancedMesh") || !has(geometry, "isInstancedBufferGeometry")) {
    return (object as Partial<InstancedMesh>).count ?? 1;
  }
  const { instanceCount } = geometry as InstancedBufferGeometry;
  if (Number.isFinite(instanceCount)) return instanceCount;
  const capacities = Object.values(geometry.attributes).map((attribute) => {
    const { count, meshPerAttribute = 0 } = (
      "data" in attribute ? attribute.data : attribute
    ) as InstancedBufferAttribute;
    return count * meshPerAttribute;
  });
  return Math.max(1, ...capacities);
}

/** Each point is a thing of its own. The instances of a wide line are its segments, which overlap at every joint. */
export function splitOf({ object, material }: Draw, { split }: Blend): NonNullable<Blend["split"]> {
  if (split) return split;
  if (has(material, "isLineMaterial", "isLine2NodeMaterial")) return "none";
  return has(object, "isPoints") ? "primitives" : "instances";
}

/** Whether no triangle of one instance can lie over another. */
function isFlat(draw: Draw, blend: Installed, surface: Surface): boolean {
  const { object, geometry, material } = draw;
  if (has(object, "isSprite")) return true;
  if (!has(object, "isMesh") || has(material, "wireframe")) return false;
  if (!/^(Plane|Circle|Ring)Geometry$/.test(geometry.type)) return false;
  if (geometry.index?.count === 6) return true;
  return (
    isPredictable(draw, blend, surface) &&
    localBox(draw)
      .getSize(new Vector3())
      .toArray()
      .some((side) => side < 1e-9)
  );
}

/** The hardware blends every primitive in turn, so it serves only where that is what the split comes to. */
export function blendingOf(draw: Draw, blend: Installed, surface: Surface): Blending | undefined {
  const blending = hardwareBlending(blend, surface);
  const split = splitOf(draw, blend);
  if (!blending || split === "primitives") return blending;
  return (split === "instances" || countInstances(draw) === 1) && isFlat(draw, blend, surface) ? blending : undefined;
}

interface Run {
  readonly instances: Vector2;
  readonly boxes: Rect[];
}

const overlap = (a: Rect, b: Rect): boolean =>
  a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];

/** Runs of instances in each of which none overlaps another. Only consecutive instances can be drawn together. */
function instanceRuns(draw: Draw, isSplit: boolean, projector: Projector | undefined, area: Rect): Run[] {
  const count = countInstances(draw);
  const boxOf = (instance: number): Rect => encloseBoxes(projector?.instance(instance) ?? EVERYWHERE, area);
  if (!isSplit || count === 1) {
    return [{ instances: ALL_INSTANCES, boxes: Array.from({ length: projector ? count : 1 }, (_, at) => boxOf(at)) }];
  }
  const runs: Run[] = [];
  for (let instance = 0; instance < count; instance++) {
    const box = boxOf(instance);
    let run = runs.at(-1);
    if (!run || run.boxes.length === LONGEST_RUN || run.boxes.some((other) => overlap(other, box))) {
      runs.push((run = { instances: new Vector2(instance, instance), boxes: [] }));
    }
    run.boxes.push(box);
    run.instances.y++;
  }
  return runs;
}

/** How many vertices a primitive has, and how far on the next one starts. */
function primitiveOf(object: Object3D): [size: number, step: number] {
  if (has(object, "isBatchedMesh", "isLineLoop")) {
    failField("options", "split", "A BatchedMesh or a LineLoop cannot be split into primitives.");
  }
  if (has(object, "isPoints")) return [1, 1];
  if (has(object, "isLine")) return [2, has(object, "isLineSegments") ? 2 : 1];
  return [3, 3];
}

function primitiveGroups({ object, geometry: { index, attributes, drawRange }, group }: Draw): GeometryGroup[] {
  const [size, step] = primitiveOf(object);
  const ranges = [{ start: 0, count: (index ?? attributes.position).count }, drawRange, group ?? drawRange];
  const first = Math.max(...ranges.map(({ start }) => start));
  const end = Math.min(...ranges.map(({ start, count }) => start + count));
  const groups = [];
  for (let start = first; start + size <= end; start += step) groups.push({ ...group, start, count: size });
  return groups;
}

/** Joins the groups of a list that follow one another. Those of a strip share a vertex, so they stay apart. */
function joined(groups: readonly GeometryGroup[]): GeometryGroup[] {
  const ranges: GeometryGroup[] = [];
  for (const group of groups) {
    const last = ranges.at(-1);
    if (last && last.start + last.count === group.start) last.count += group.count;
    else ranges.push({ ...group });
  }
  return ranges;
}

/** One piece for each level of primitives that do not overlap. */
function primitiveLevels(draw: Draw, projector: Projector, area: Rect): Piece[] {
  const groups = primitiveGroups(draw);
  const boxes = groups.map(({ start, count }) => projector.primitive(start, count));
  const [size, step] = primitiveOf(draw.object);
  return scheduleLevels(boxes.flat(), area).map(({ items }) => {
    const inLevel = Array.from(items, (item) => groups[item]);
    const regions = regionsFor(
      Array.from(items, (item) => boxes[item]),
      area,
    );
    return { ...wholePiece(draw, regions), groups: size === step ? joined(inLevel) : inLevel };
  });
}

const warnedOf = new WeakSet<Blend>();

function warnOfPoints(blend: Blend): void {
  if (warnedOf.has(blend)) return;
  warnedOf.add(blend);
  console.warn(
    "unfixed/three: A shader may move these points, so they are drawn together and do not blend with each other. " +
      'Pass split: "primitives" for a copy of the target before each point, or split: "none" to accept this.',
  );
}

/** The pieces of a draw that the shader blends, in drawing order. */
export function piecesOf(draw: Draw, blend: Installed, surface: Surface): Piece[] {
  const { area } = surface;
  const projector = isPredictable(draw, blend, surface) ? new Projector(draw, surface) : undefined;
  let split = splitOf(draw, blend);
  if (split === "primitives" && projector && countInstances(draw) === 1 && !has(draw.object, "isInstancedMesh")) {
    return primitiveLevels(draw, projector, area);
  }
  if (split === "primitives" && !blend.split) {
    warnOfPoints(blend);
    split = "instances";
  }
  const groups = split === "primitives" ? primitiveGroups(draw) : [draw.group];
  return instanceRuns(draw, split !== "none", projector, area).flatMap(({ instances, boxes }, run) => {
    const regions = regionsFor(boxes, area);
    return groups.map((group) => ({ regions, instances, run, groups: [group] }));
  });
}
