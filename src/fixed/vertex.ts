// The fixed-function vertex stage (OpenGL 2.1, sections 2.11 to 2.14, 3.3 and 3.10).
import { ShaderBuilder } from "../builder/shader-builder.ts";
import type { Module } from "../ir/module.ts";
import { f32, vec3f, vec4f } from "../ir/types.ts";
import type { Value } from "../pass.ts";
import { VertexBits, type VertexKey } from "./keys.ts";
import { litColors } from "./lighting.ts";
import { textureCoordinates } from "./texgen.ts";
import { mat4, Vertex } from "./vertex-values.ts";

/** The varying by which a point's alpha fades. */
export const POINT_FADE = "gl_PointFade";

/** The fragment inputs that a vertex stage must feed, each with its number of components. */
export type Wanted = ReadonlyMap<string, number>;

/** As Mesa does, a point's distance from the eye is taken to be its depth. */
function pointSize({ b, eye }: Vertex, bits: number): void {
  const distance = b.math("abs", b.swizzle(eye, "z"));
  const powers = b.vector(1, distance, b.multiply(distance, distance));
  const attenuation = b.math("inverseSqrt", b.dot(powers, b.uniform("gl_Point.attenuation", vec3f)));
  const [size, least, most, threshold] = ["size", "sizeMin", "sizeMax", "fadeThresholdSize"].map((name) =>
    b.uniform(`gl_Point.${name}`, f32),
  );
  const derived = b.math("min", b.math("max", b.multiply(size, attenuation), least), most);
  if (!(bits & VertexBits.pointFade)) return b.output("gl_PointSize", derived);

  const shown = b.math("max", derived, threshold);
  const ratio = b.divide(derived, shown);
  b.output("gl_PointSize", shown);
  b.output(POINT_FADE, b.multiply(ratio, ratio));
}

function fogCoordinate(v: Vertex, bits: number): Value {
  const { b } = v;
  return b.math("abs", bits & VertexBits.fogFromCoordinate ? b.input("gl_FogCoord", f32) : b.swizzle(v.eye, "z"));
}

export function fixedVertexStage(key: VertexKey, wanted: Wanted): Module {
  const { bits } = key;
  const b = new ShaderBuilder("vertex");
  const v = new Vertex(b, bits);
  const send = (output: string, value: Value, size: number | undefined): void => {
    if (size) b.output(output, b.swizzle(value, "xyzw".slice(0, size)));
  };

  b.output("gl_Position", b.multiply(b.uniform("gl_ModelViewProjectionMatrix", mat4), v.object));
  if (bits & VertexBits.clipVertex) b.output("gl_ClipVertex", v.eye);
  if (bits & VertexBits.pointAttenuation) pointSize(v, bits);
  if (bits & (VertexBits.fogFromDepth | VertexBits.fogFromCoordinate)) {
    b.output("gl_FogFragCoord", fogCoordinate(v, bits));
  }

  const unlit = [b.input("gl_Color", vec4f), b.input("gl_SecondaryColor", vec4f)];
  const sides = bits & VertexBits.lighting ? litColors(v, key) : [unlit];
  sides.forEach(([primary, secondary], isBack) => {
    const side = isBack ? "Back" : "Front";
    send(`gl_${side}Color`, primary, wanted.get("gl_Color"));
    send(`gl_${side}SecondaryColor`, secondary, wanted.get("gl_SecondaryColor"));
  });

  for (let unit = 0; unit < key.coordinates.length; unit++) {
    const name = `gl_TexCoord[${unit}]`;
    if (wanted.has(name)) send(name, textureCoordinates(v, unit, key.coordinates[unit]), wanted.get(name));
  }
  return b.finish();
}
