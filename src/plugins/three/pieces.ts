// A copy of the target does not see the draw that reads it, so an object that overlaps itself is drawn in pieces.
import {
  Box2,
  Box3,
  Matrix4,
  Vector2,
  Vector4,
  type BufferAttribute,
  type BufferGeometry,
  type Camera,
  type GeometryGroup,
  type InstancedBufferAttribute,
  type InstancedBufferGeometry,
  type InstancedMesh,
  type Material,
  type Object3D,
} from "three";
import { failField } from "../../base/error.ts";
import type { Installed } from "./material.ts";

export interface Draw {
  readonly object: Object3D;
  readonly geometry: BufferGeometry;
  readonly material: Material;
  readonly camera: Camera;
  readonly group: GeometryGroup | null;
}

export interface Piece {
  /** From the first instance to before the last. The vertex shader drops the others. */
  readonly instances: Vector2;
  /** Counts the object's different `instances`, from 0. */
  readonly run: number;
  readonly group: GeometryGroup | null;
}

/** Bounds the cost of testing an instance against the others in its run. */
const LONGEST_RUN = 256;

const has = (owner: object, ...names: string[]): boolean => names.some((name) => Reflect.get(owner, name));

function countInstances({ object, geometry }: Draw): number {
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

/** Whether the matrices alone say where each instance lands. */
const isPredictable = ({ object, geometry, material, camera }: Draw, blend: Installed): boolean =>
  has(object, "isInstancedMesh") &&
  material.type.startsWith("Mesh") &&
  !blend.editsShader &&
  !has(material, "positionNode", "vertexNode", "geometryNode", "displacementMap", "wireframe") &&
  !has((object as InstancedMesh).instanceMatrix, "isStorageInstancedBufferAttribute") &&
  !has(camera, "isArrayCamera") &&
  !geometry.morphAttributes.position;

const everywhere = new Box2(new Vector2(-Infinity, -Infinity), new Vector2(Infinity, Infinity));

function project({ min, max }: Box3, toClip: Matrix4): Box2 {
  const bounds = new Box2();
  const [point, onScreen] = [new Vector4(), new Vector2()];
  for (let corner = 0; corner < 8; corner++) {
    point.set(corner & 1 ? max.x : min.x, corner & 2 ? max.y : min.y, corner & 4 ? max.z : min.z, 1);
    point.applyMatrix4(toClip);
    if (point.w <= 0) return everywhere;
    bounds.expandByPoint(onScreen.set(point.x / point.w, point.y / point.w));
  }
  return bounds;
}

/** Gives each instance's bounds on the screen. */
function boundsOf({ object, geometry, camera }: Draw): (instance: number) => Box2 {
  const box = new Box3().setFromBufferAttribute(geometry.attributes.position as BufferAttribute);
  const toClip = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).multiply(object.matrixWorld);
  const matrix = new Matrix4();
  return (instance) => {
    (object as InstancedMesh).getMatrixAt(instance, matrix);
    return project(box, matrix.premultiply(toClip));
  };
}

/** Runs of consecutive instances, in each of which none overlaps another. */
function instanceRuns(draw: Draw, blend: Installed): Vector2[] {
  const count = blend.split === "none" ? 1 : countInstances(draw);
  if (count === 1) return [new Vector2(0, 2 ** 32)];
  const bounds = isPredictable(draw, blend) ? boundsOf(draw) : () => everywhere;
  const runs: Vector2[] = [];
  let inRun: Box2[] = [];
  for (let instance = 0; instance < count; instance++) {
    const box = bounds(instance);
    if (instance === 0 || inRun.length === LONGEST_RUN || inRun.some((other) => other.intersectsBox(box))) {
      runs.push(new Vector2(instance, instance));
      inRun = [];
    }
    inRun.push(box);
    runs.at(-1)!.y++;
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

/** In drawing order. Each piece needs a new copy of the target. */
export function piecesOf(draw: Draw, blend: Installed): Piece[] {
  const groups = blend.split === "primitives" ? primitiveGroups(draw) : [draw.group];
  return instanceRuns(draw, blend).flatMap((instances, run) => groups.map((group) => ({ instances, run, group })));
}
