// Does the work of three.js's vertex shaders on the CPU, to find the pixels that a draw can reach.
import {
  Box3,
  DynamicDrawUsage,
  Matrix4,
  Vector3,
  Vector4,
  type BufferAttribute,
  type InstancedMesh,
  type InterleavedBufferAttribute,
  type LineBasicMaterial,
  type MeshBasicMaterial,
  type PointsMaterial,
  type Sprite,
  type SpriteMaterial,
} from "three";
import type { Rect } from "../../draw/overlap/levels.ts";
import { hasOwnCallback, type Installed } from "./material.ts";
import type { Draw, Surface } from "./surface.ts";

type Positions = BufferAttribute | InterleavedBufferAttribute;

/** The level scheduler takes this to cover the whole target. */
export const EVERYWHERE: Rect = [NaN, NaN, NaN, NaN];

/** In pixels: how far a rasteriser may move a vertex, and a little more. No sample is nearer to a pixel's edge. */
const SNAP = 1 / 20;

export const has = (owner: object, ...names: string[]): boolean => names.some((name) => Reflect.get(owner, name));

const knownMaterials =
  /^(Mesh(Basic|Lambert|Phong|Standard|Physical|Toon|Matcap|Normal)|Line(Basic|Dashed)|Sprite|Points|Shadow)(Node)?Material$/;
const moversOfVertices = "positionNode vertexNode geometryNode scaleNode rotationNode sizeNode displacementMap".split(
  " ",
);

const bufferOf = (positions: Positions): Pick<BufferAttribute, "version" | "usage"> =>
  "data" in positions ? positions.data : positions;

/** Whether the positions and the matrices alone say where an object lands. */
export function isPredictable({ object, geometry, material }: Draw, blend: Installed, surface: Surface): boolean {
  const { position } = geometry.attributes;
  const isNodeSubclass = has(material, "isNodeMaterial") && !Object.hasOwn(material.constructor, "type");
  return (
    knownMaterials.test(material.type) &&
    has(object, "isSprite") === material.type.startsWith("Sprite") &&
    !isNodeSubclass &&
    !hasOwnCallback(blend, "onBeforeCompile") &&
    !has(material, ...moversOfVertices) &&
    !has(object, "isSkinnedMesh", "isBatchedMesh") &&
    !has(surface.camera, "isArrayCamera") &&
    !(surface.misplacesSprites && has(object, "isSprite")) &&
    !geometry.morphAttributes.position &&
    position?.itemSize === 3 &&
    !!position.array &&
    ![position, (object as InstancedMesh).instanceMatrix ?? {}].some((attribute) =>
      has(attribute, "isStorageBufferAttribute", "isStorageInstancedBufferAttribute"),
    )
  );
}

const boxes = new WeakMap<Positions, { version: number; box: Box3 }>();

/** A geometry's own `boundingBox` is not kept up to date. WebGPURenderer uploads a dynamic buffer unasked. */
export function localBox({ geometry }: Draw): Box3 {
  const { position } = geometry.attributes;
  const { version, usage } = bufferOf(position);
  const known = boxes.get(position);
  if (known?.version === version && usage !== DynamicDrawUsage) return known.box;
  const box = new Box3().setFromBufferAttribute(position as BufferAttribute);
  boxes.set(position, { version, box });
  return box;
}

/** A sprite faces the camera, and takes only its place and its scale from its matrix. */
function spriteToView({ object, material }: Draw, toView: Matrix4, isPerspective: boolean): Matrix4 {
  const { center, matrixWorld } = object as Sprite;
  const { rotation, sizeAttenuation } = material as SpriteMaterial;
  const place = new Vector3().setFromMatrixPosition(toView);
  const scale = new Vector3().setFromMatrixScale(matrixWorld).setZ(0);
  if (isPerspective && !sizeAttenuation) scale.multiplyScalar(-place.z);
  const centered = new Matrix4().makeTranslation(0.5 - center.x, 0.5 - center.y, 0);
  return new Matrix4().makeRotationZ(rotation).scale(scale).setPosition(place).multiply(centered);
}

/** Gives how far past a vertex its primitive reaches, in pixels, from the vertex's `w`. */
function reachOf({ object, material }: Draw, { points }: Surface, isPerspective: boolean): (w: number) => number {
  const { size = 1, sizeAttenuation } = material as PointsMaterial;
  const { linewidth = 1 } = material as LineBasicMaterial;
  const { wireframe, wireframeLinewidth } = material as MeshBasicMaterial;
  const pixelRatio = points?.pixelRatio ?? 1;
  if (has(object, "isPoints")) {
    if (!points) return () => 1;
    const shrinks = sizeAttenuation && isPerspective;
    return (w) => Math.max(1, size * pixelRatio * (shrinks ? points.height / 2 / w : 1)) / 2 + SNAP;
  }
  const width = has(object, "isLine") ? linewidth : wireframe ? wireframeLinewidth : 0;
  // Triangles that only touch a pixel's edge take none of its samples.
  return () => (width ? (width * pixelRatio) / 2 + 1 : -SNAP / 2);
}

const point = new Vector4();
const toClipOfInstance = new Matrix4();

/** Finds the boxes on the surface of a predictable draw and of its parts. */
export class Projector {
  readonly #draw: Draw;
  readonly #viewport: Rect;
  readonly #toClip: Matrix4;
  readonly #reach: (w: number) => number;

  constructor(draw: Draw, surface: Surface) {
    const { projectionMatrix, matrixWorldInverse } = surface.camera;
    const isPerspective = projectionMatrix.elements[11] === -1;
    const toView = matrixWorldInverse.clone().multiply(draw.object.matrixWorld);
    const placed = has(draw.object, "isSprite") ? spriteToView(draw, toView, isPerspective) : toView;
    this.#draw = draw;
    this.#viewport = surface.viewport;
    this.#toClip = placed.premultiply(projectionMatrix);
    this.#reach = reachOf(draw, surface, isPerspective);
  }

  /** An object that is not an InstancedMesh has all its instances in one place. */
  instance(number: number): Rect {
    const { object } = this.#draw;
    let toClip = this.#toClip;
    if (has(object, "isInstancedMesh")) {
      (object as InstancedMesh).getMatrixAt(number, toClipOfInstance);
      toClip = toClipOfInstance.premultiply(toClip);
    }
    const { min, max } = localBox(this.#draw);
    return this.#enclose(8, toClip, (at) =>
      point.set((at & 1 ? max : min).x, (at & 2 ? max : min).y, (at & 4 ? max : min).z, 1),
    );
  }

  primitive(start: number, size: number): Rect {
    const { index, attributes } = this.#draw.geometry;
    const { position } = attributes;
    return this.#enclose(size, this.#toClip, (at) => {
      const vertex = index ? index.getX(start + at) : start + at;
      return point.set(position.getX(vertex), position.getY(vertex), position.getZ(vertex), 1);
    });
  }

  #enclose(count: number, toClip: Matrix4, pointAt: (at: number) => Vector4): Rect {
    const [originX, originY, width, height] = this.#viewport;
    let [left, bottom, right, top, behind] = [Infinity, Infinity, -Infinity, -Infinity, 0];
    for (let at = 0; at < count; at++) {
      const { x, y, w } = pointAt(at).applyMatrix4(toClip);
      if (w <= 0) behind++;
      const [column, row] = [originX + (width * (x / w + 1)) / 2, originY + (height * (y / w + 1)) / 2];
      const reach = this.#reach(w);
      left = Math.min(left, column - reach);
      right = Math.max(right, column + reach);
      bottom = Math.min(bottom, row - reach);
      top = Math.max(top, row + reach);
    }
    if (behind > 0) return behind === count ? [0, 0, 0, 0] : EVERYWHERE;
    return [left, bottom, right - left, top - bottom];
  }
}
