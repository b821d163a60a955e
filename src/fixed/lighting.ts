// Lighting (OpenGL 2.1, section 2.14.1). The sums over the lights come first, so that each material colour is
// multiplied in once, and may as well come from the vertex as from a uniform.
import type { ShaderBuilder } from "../builder/shader-builder.ts";
import { f32, vec3f, vec4f, type Type } from "../ir/types.ts";
import type { Value } from "../pass.ts";
import { get } from "./bits.ts";
import { BITS_PER_LIGHT, LightBits, LightKind, materialParts, UNITS, VertexBits, type VertexKey } from "./keys.ts";
import type { Vertex } from "./vertex-values.ts";

/** A light as the vertex sees it, which is the same for both sides. */
interface Light {
  readonly color: (name: string) => Value;
  /** The normal's products with the direction of the light, and with the direction halfway from that to the viewer. */
  readonly towards: Value;
  readonly halfway: Value;
  /** Attenuation and the spotlight together, or nothing where that is 1. */
  readonly strength: Value | undefined;
}

/** A base that is not positive counts as 0, and 0 to the power 0 is 1. */
const power = (b: ShaderBuilder, base: Value, exponent: Value): Value =>
  b.select(b.compare("greater", base, 0), b.math("pow", base, exponent), b.math("step", exponent, 0));

function lightAt(v: Vertex, index: number, bits: number, hasLocalViewer: boolean): Light {
  const { b } = v;
  const parameter = (name: string, type: Type): Value => b.uniform(`gl_LightSource[${index}].${name}`, type);
  const kind = get(bits, LightBits.kind);
  let direction = parameter("unitPosition", vec3f);
  let strength: Value | undefined;

  if (kind !== LightKind.directional) {
    const offset = b.subtract(parameter("point", vec3f), b.swizzle(v.eye, "xyz"));
    const squared = b.math("max", b.dot(offset, offset), 1e-37);
    const inverse = b.math("inverseSqrt", squared);
    direction = b.multiply(offset, inverse);
    const powers = b.vector(1, b.multiply(squared, inverse), squared);
    // Factors that are all 0 make a light very bright, and must not make its black parts NaN.
    if (kind === LightKind.attenuated)
      strength = b.divide(1, b.math("max", b.dot(powers, parameter("attenuation", vec3f)), 1e-20));
  }
  if (bits & LightBits.spot) {
    const cosine = b.negate(b.dot(direction, parameter("unitSpotDirection", vec3f)));
    const isInside = b.compare("greater-equal", cosine, parameter("spotCosCutoff", f32));
    strength = b.product(b.select(isInside, power(b, cosine, parameter("spotExponent", f32)), 0), strength);
  }

  const half = hasLocalViewer
    ? v.unit(b.subtract(direction, v.sight))
    : kind === LightKind.directional
      ? b.swizzle(parameter("halfVector", vec4f), "xyz")
      : v.unit(b.add(direction, b.vector(0, 0, 1)));
  return {
    color: (name) => b.swizzle(parameter(name, vec4f), "rgb"),
    towards: b.dot(v.normal, direction),
    halfway: b.dot(v.normal, half),
    strength,
  };
}

function sideColors(
  v: Vertex,
  { bits, materials }: VertexKey,
  lights: readonly Light[],
  side: "Front" | "Back",
): Value[] {
  const { b } = v;
  const tracked = bits & VertexBits[`tracks${side}`] ? get(bits, VertexBits.tracked) : 0;
  const varying = side === "Front" ? materials : materials >> materialParts.length;
  const [emission, ambient, diffuse, specular, shininess] = materialParts.map((part, i) => {
    if (tracked & (1 << i)) return b.input("gl_Color", vec4f);
    const [name, type] = [`gl_${side}Material.${part}`, part === "shininess" ? f32 : vec4f];
    return varying & (1 << i) ? b.input(name, type) : b.uniform(name, type);
  });
  const facing = (product: Value): Value => (side === "Front" ? product : b.negate(product));
  const reflected = (material: Value, [first, ...rest]: Value[]): Value | undefined =>
    first && b.multiply(b.swizzle(material, "rgb"), b.sum(first, ...rest));

  const ambientTerms = lights.map(({ color, strength }) => b.product(color("ambient"), strength));
  const diffuseTerms = lights.map(({ color, towards, strength }) =>
    b.multiply(color("diffuse"), b.product(b.math("max", facing(towards), 0), strength)),
  );
  const specularTerms = (bits & VertexBits.specular ? lights : []).map(({ color, towards, halfway, strength }) => {
    const highlight = b.select(b.compare("greater", facing(towards), 0), power(b, facing(halfway), shininess), 0);
    return b.multiply(color("specular"), b.product(highlight, strength));
  });

  const matte = b.sum(
    b.swizzle(emission, "rgb"),
    reflected(ambient, [b.swizzle(b.uniform("gl_LightModel.ambient", vec4f), "rgb"), ...ambientTerms]),
    reflected(diffuse, diffuseTerms),
  );
  const shine = reflected(specular, specularTerms);
  const isSeparate = bits & VertexBits.separateSpecular;
  return [
    b.vector(isSeparate ? matte : b.sum(matte, shine), b.swizzle(diffuse, "a")),
    isSeparate && shine ? b.vector(shine, 1) : b.vector(0, 0, 0, 1),
  ];
}

/** The primary and secondary colour of the front, and then of the back if that is lit apart. They are not clamped. */
export function litColors(v: Vertex, key: VertexKey): Value[][] {
  const lights: Light[] = [];
  for (let i = 0; i < UNITS; i++) {
    const bits = key.lights >> (i * BITS_PER_LIGHT);
    if (bits & LightBits.kind) lights.push(lightAt(v, i, bits, !!(key.bits & VertexBits.localViewer)));
  }
  const sides = key.bits & VertexBits.twoSided ? (["Front", "Back"] as const) : (["Front"] as const);
  return sides.map((side) => sideColors(v, key, lights, side));
}
