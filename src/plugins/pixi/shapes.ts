// Turns what Pixi would draw with its own texture shader into one plain form.
import {
  BatchableGraphics,
  BatchableMesh,
  Container,
  Matrix,
  MeshGeometry,
  type BatchableElement,
  type BatchableMeshElement,
  type BatchableQuadElement,
  type DefaultBatchableMeshElement,
  type DefaultBatchableQuadElement,
  type Graphics,
  type IParticle,
  type Mesh,
  type ParticleContainer,
  type Texture,
  type TextureSource,
  type Topology,
} from "pixi.js";
import type { Renderer } from "./renderer.ts";

/** A sprite, a particle, a mesh, or one fill or stroke. */
export interface Shape {
  readonly source: TextureSource;
  readonly topology: "triangle-list" | "line-list" | "point-list";
  readonly positions: ArrayLike<number>;
  readonly uvs: ArrayLike<number>;
  readonly indices: ArrayLike<number>;
  readonly transform: Matrix;
  /** Not premultiplied, with red in the lowest byte. */
  readonly color: number;
  readonly roundPixels?: boolean;
  /** Triangles that overlap blend one after another. In other shapes, a pixel blends once. */
  readonly mayFold?: boolean;
  /** It may be a stroke, whose triangles can overlap. */
  readonly isGraphics?: boolean;
  readonly cutOut?: boolean;
}

/** Pixi's own elements say what they belong to. */
export type Element = BatchableElement & { readonly renderable?: Container };

export type Drawable = Element | Container;

export type Box = BatchableQuadElement["bounds"];

// Told by their pipe, because `instanceof` would put each class in the user's bundle.
const isGraphics = (view?: Container): view is Graphics => view?.renderPipeId === "graphics";
const isMesh = (view?: Container): view is Mesh => view?.renderPipeId === "mesh";
const isParticles = (view: Container): view is ParticleContainer => view.renderPipeId === "particle";

export const hasStrokes = (view?: Container): boolean =>
  isGraphics(view) && view.context.instructions.some(({ action }) => action === "stroke");

const QUAD_INDICES = [0, 1, 2, 0, 2, 3];

const cornersOf = ({ minX, minY, maxX, maxY }: Box): number[] => [minX, minY, maxX, minY, maxX, maxY, minX, maxY];

function quad(texture: Texture, box: Box, transform: Matrix, color: number, roundPixels: boolean): Shape {
  const { x0, y0, x1, y1, x2, y2, x3, y3 } = texture.uvs;
  return {
    source: texture.source,
    topology: "triangle-list",
    positions: cornersOf(box),
    uvs: [x0, y0, x1, y1, x2, y2, x3, y3],
    indices: QUAD_INDICES,
    transform,
    color,
    roundPixels,
  };
}

/** The part of a texture inside `box`, where it lies. */
export function patch({ source }: Texture, box: Box, cutOut: boolean): Shape {
  const positions = cornersOf(box);
  const uvs = positions.map((value, at) => value / (at % 2 ? source.height : source.width));
  const transform = Matrix.IDENTITY;
  return { source, topology: "triangle-list", positions, uvs, indices: QUAD_INDICES, transform, color: -1, cutOut };
}

/** Strips become lists, so that shapes can share a draw. */
function asList(topology: Topology, indices: number[]): Pick<Shape, "topology" | "indices"> {
  const windows = (size: number): number[] => indices.slice(size - 1).flatMap((_, at) => indices.slice(at, at + size));
  if (topology === "triangle-strip") return { topology: "triangle-list", indices: windows(3) };
  if (topology === "line-strip") return { topology: "line-list", indices: windows(2) };
  if (topology === "triangle-list") indices.length -= indices.length % 3;
  return { topology, indices };
}

function elementShape(element: Element): Shape {
  const { texture, transform, color, roundPixels } = element as unknown as DefaultBatchableQuadElement;
  if (element.packAsQuad) {
    return quad(texture, (element as BatchableQuadElement).bounds, transform, color, !!roundPixels);
  }
  const { positions, uvs } = element as unknown as DefaultBatchableMeshElement;
  const { indices, indexOffset, indexSize } = element as BatchableMeshElement;
  const list = asList(element.topology, Array.from(indices.slice(indexOffset, indexOffset + indexSize)));
  const shape = { source: texture.source, ...list, positions, uvs, transform, color, roundPixels: !!roundPixels };
  if (list.topology !== "triangle-list") return shape;
  return { ...shape, mayFold: isMesh(element.renderable), isGraphics: isGraphics(element.renderable) };
}

function graphicsShapes(graphics: Graphics, renderer: Renderer): Shape[] {
  const { batches } = renderer.graphicsContext.updateGpuContext(graphics.context);
  return batches.map((part) => {
    const element = new BatchableGraphics();
    part.copyTo(element);
    element.renderable = graphics;
    element.roundPixels = renderer.roundPixels || graphics.roundPixels ? 1 : 0;
    return elementShape(element);
  });
}

function meshShape(mesh: Mesh, renderer: Renderer): Shape {
  const element = new BatchableMesh();
  element.renderable = mesh;
  element.geometry = mesh.geometry;
  element.transform = mesh.groupTransform;
  element.roundPixels = renderer.roundPixels || mesh.roundPixels ? 1 : 0;
  element.texture = mesh.texture;
  return elementShape(element);
}

/** The product of two packed colours. */
function modulate(a: number, b: number): number {
  let product = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    product |= Math.round((((a >>> shift) & 255) * ((b >>> shift) & 255)) / 255) << shift;
  }
  return product;
}

function particleShape(particle: IParticle, container: ParticleContainer, renderer: Renderer): Shape {
  const { x, y, anchorX, anchorY, scaleX, scaleY, rotation, texture } = particle;
  const { orig, trim } = texture;
  const minX = (trim?.x ?? 0) - anchorX * orig.width;
  const minY = (trim?.y ?? 0) - anchorY * orig.height;
  const box = { minX, minY, maxX: minX + (trim ?? orig).width, maxY: minY + (trim ?? orig).height };
  const transform = new Matrix().scale(scaleX, scaleY).rotate(rotation).translate(x, y);
  const color = modulate(particle.color, container.groupColorAlpha);
  const roundPixels = renderer.roundPixels || container.roundPixels;
  return quad(texture, box, transform.prepend(container.groupTransform), color, roundPixels);
}

/** False for an object with a shader or a state of its own, which only Pixi can draw. */
export function hasShapes(view: Container): boolean {
  if (isGraphics(view)) return !view.context.customShader;
  if (isParticles(view)) return !view.shader;
  if (!isMesh(view)) return false;
  return !view.shader && view.geometry instanceof MeshGeometry && !view.state.culling && !view.state.depthTest;
}

/** In drawing order. A container must pass `hasShapes`. */
export function shapesOf(drawable: Drawable, renderer: Renderer): Shape[] {
  if (!(drawable instanceof Container)) return [elementShape(drawable)];
  if (!drawable.isRenderable) return [];
  if (isGraphics(drawable)) return graphicsShapes(drawable, renderer);
  if (isMesh(drawable)) return [meshShape(drawable, renderer)];
  const container = drawable as ParticleContainer;
  return container.particleChildren.map((particle) => particleShape(particle, container, renderer));
}
