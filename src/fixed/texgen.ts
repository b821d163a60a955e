// Generated texture coordinates and the texture matrix (OpenGL 2.1, sections 2.11.2 and 2.11.4).
import { vec4f } from "../ir/types.ts";
import type { Value } from "../pass.ts";
import { get } from "./bits.ts";
import { CoordinateBits, generators } from "./keys.ts";
import { mat4, type Vertex } from "./vertex-values.ts";

export function textureCoordinates(v: Vertex, unit: number, bits: number): Value {
  const { b } = v;
  const given = b.input(`gl_MultiTexCoord${unit}`, vec4f);
  const reflection = b.math("reflect", v.sight, v.normal);
  const sphere = b.add(b.multiply(v.unit(b.add(reflection, b.vector(0, 0, 1))), 0.5), 0.5);
  const vectors = { none: given, sphere, reflection, normal: v.normal };

  const generated = (["s", "t", "r", "q"] as const).map((coordinate, lane) => {
    const generator = generators[get(bits, CoordinateBits[coordinate])];
    if (generator !== "object" && generator !== "eye") return b.element(vectors[generator], lane);
    const plane = `gl_${generator === "eye" ? "Eye" : "Object"}Plane${coordinate.toUpperCase()}[${unit}]`;
    return b.dot(b.uniform(plane, vec4f), v[generator]);
  });
  const coordinates = bits & ~CoordinateBits.matrix ? b.vector(...generated) : given;
  if (!(bits & CoordinateBits.matrix)) return coordinates;
  return b.multiply(b.uniform(`gl_TextureMatrix[${unit}]`, mat4), coordinates);
}
