// The shapes that the Shaders tab draws. All have one layout of vertex.

/** What a vertex holds, in floats. Each has room for a `vec4`, so that any attribute can read any of them. */
export const vertexFields = ["position", "normal", "color", "uv", "size"];
export const FIELD_BYTES = 16;

export interface Geometry {
  topology: GPUPrimitiveTopology;
  count: number;
  data: Float32Array<ArrayBuffer>;
}

interface Vertex {
  position: number[];
  normal?: number[];
  uv?: number[];
  hue: number;
  size?: number;
}

/** The place in the image that lies under a position, when the image fills the picture. */
export const uvUnder = ([x, y]: number[]) => [0.5 + x / 2, 0.5 - y / 2];

export const colorOf = (hue: number) =>
  [0, 1, 2].map((channel) => 0.55 + 0.45 * Math.cos(2 * Math.PI * (hue - channel / 3)));

function geometryOf(topology: GPUPrimitiveTopology, count: number, vertexAt: (i: number) => Vertex): Geometry {
  const vertices = Array.from({ length: count }, (_, i) => {
    const { position, normal = [0, 0, 1], uv = uvUnder(position), hue, size = 1 } = vertexAt(i);
    return [...position, 1, ...normal, 1, ...colorOf(hue), 1, ...uv, 0, 1, size, 0, 0, 1];
  });
  return { topology, count, data: new Float32Array(vertices.flat()) };
}

const [RIBBON_STEPS, SPHERE_STEPS, POINTS] = [24, 24, 70];

/** The corners of a square's two triangles, with x in bit 0 and y in bit 1. */
const twoTriangles = [0, 1, 2, 2, 1, 3];
const corner = (i: number): Vertex => ({ position: [2 * (i & 1) - 1, (i & 2) - 1, 0], hue: i / 4 });

export const geometries: Record<string, Geometry> = {
  quad: geometryOf("triangle-strip", 4, corner),

  // The same square, for shaders that place six vertices by their numbers.
  triangles: geometryOf("triangle-list", 6, (i) => corner(twoTriangles[i])),

  // Only the half that faces the viewer, since there is no depth test.
  sphere: geometryOf("triangle-list", 6 * SPHERE_STEPS ** 2, (i) => {
    const [cell, bits] = [Math.floor(i / 6), twoTriangles[i % 6]];
    const u = ((cell % SPHERE_STEPS) + (bits & 1)) / SPHERE_STEPS;
    const v = (Math.floor(cell / SPHERE_STEPS) + (bits >> 1)) / SPHERE_STEPS;
    const ring = Math.sin(Math.PI * v);
    const normal = [-ring * Math.cos(Math.PI * u), -Math.cos(Math.PI * v), ring * Math.sin(Math.PI * u)];
    return { position: normal.map((part) => 0.8 * part), normal, uv: [u, 1 - v], hue: u };
  }),

  // A strip that twists, so that both its sides show.
  ribbon: geometryOf("triangle-strip", 2 * RIBBON_STEPS + 2, (i) => {
    const [along, side] = [(i >> 1) / RIBBON_STEPS, 1 - 2 * (i & 1)];
    const [sine, cosine] = [Math.sin(3 * Math.PI * along), Math.cos(3 * Math.PI * along)];
    const position = [1.8 * along - 0.9, 0.5 * side * cosine + 0.4 * along - 0.2, 0.5 * side * sine];
    return { position, normal: [0, -sine, cosine], uv: [along, i & 1], hue: along };
  }),

  points: geometryOf("point-list", POINTS, (i) => {
    const [radius, angle] = [0.85 * Math.sqrt(i / POINTS), 2.39996 * i];
    return { position: [radius * Math.cos(angle), radius * Math.sin(angle), 0], hue: i / POINTS, size: 2 + i };
  }),
};

/** A bitmap has no vertices of its own. */
export const geometryNamed = (name: string) => (Object.hasOwn(geometries, name) ? geometries[name] : undefined);

export const topologyOf = (name: string) => geometryNamed(name)?.topology ?? "triangle-list";
