const fields = [
  { names: ["position", "gl_Vertex"], size: 3 },
  { names: ["normal", "gl_Normal"], size: 3 },
  { names: ["color", "gl_Color"], size: 4 },
  { names: ["uv", "gl_MultiTexCoord0"], size: 2 },
  { names: ["size"], size: 1 },
];

const floatsBefore = (field: number) => fields.slice(0, field).reduce((sum, { size }) => sum + size, 0);

/** One buffer feeds every attribute that a shader may ask for, under each of its names. */
export const vertexLayout = {
  arrayStride: 4 * floatsBefore(fields.length),
  attributes: fields.flatMap(({ names, size }, i) =>
    names.map((name) => ({
      name,
      offset: 4 * floatsBefore(i),
      format: `float32${size > 1 ? `x${size}` : ""}` as GPUVertexFormat,
    })),
  ),
};

export interface Geometry {
  topology: GPUPrimitiveTopology;
  count: number;
  data: Float32Array<ArrayBuffer>;
}

type Vertex = Partial<Record<"position" | "normal" | "uv", number[]>> & { hue: number; size?: number };

function geometryOf(topology: GPUPrimitiveTopology, count: number, vertexAt: (i: number) => Vertex): Geometry {
  const vertices = Array.from({ length: count }, (_, i) => {
    const { position, normal = [0, 0, 1], uv = [0, 0], hue, size = 1 } = vertexAt(i);
    const color = [0, 1, 2].map((channel) => 0.55 + 0.45 * Math.cos(2 * Math.PI * (hue - channel / 3)));
    return [...position, ...normal, ...color, 1, ...uv, size];
  });
  return { topology, count, data: new Float32Array(vertices.flat()) };
}

const [RIBBON_STEPS, POINTS] = [24, 70];

export const geometries: Record<string, Geometry> = {
  quad: geometryOf("triangle-strip", 4, (i) => ({
    position: [2 * (i & 1) - 1, (i & 2) - 1, 0],
    uv: [i & 1, 1 - (i >> 1)],
    hue: i / 4,
  })),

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
