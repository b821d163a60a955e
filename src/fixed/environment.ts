// Texture environments and combiners (OpenGL 2.1, section 3.8.13).
import type { ShaderBuilder } from "../builder/shader-builder.ts";
import type { Value } from "../pass.ts";
import { get } from "./bits.ts";
import { ArgumentBits, argumentCounts, argumentFields, combineFunctions, CombinerBits } from "./keys.ts";
import { environments, Source, UnitBits, type UnitKey } from "./keys.ts";
import { baseFormats, type BaseFormat } from "./sampling-key.ts";

type Environment = (typeof environments)[number];

/** The colour of each `Source`. */
type Sources = readonly Value[];

const lacksAlpha = (format: BaseFormat): boolean => format === "rgb" || format === "luminance";

/** A format that gives the same code. A texel holds 1 for an alpha that it lacks, which a product can use as it is. */
export function equivalentFormat(environment: Environment, format: BaseFormat): BaseFormat {
  if (environment === "combine") return "rgba";
  if (environment === "decal") return format === "rgb" || format === "rgba" ? "rgba" : "luminance";
  if (environment === "replace" && lacksAlpha(format)) return "rgb";
  const mixesAlpha = format === "intensity" && (environment === "blend" || environment === "add");
  return format === "alpha" || mixesAlpha ? format : "rgba";
}

/** Tables 3.22 and 3.23. As in Mesa, a decal does nothing with the formats for which it is undefined. */
function apply(b: ShaderBuilder, environment: Environment, format: BaseFormat, texel: Value, sources: Sources): Value {
  const previous = sources[Source.previous];
  if (environment === "decal" && format !== "rgba") return previous;
  const product = b.multiply(previous, texel);
  let color = environment === "replace" ? texel : product;
  let alpha = environment === "replace" ? (lacksAlpha(format) ? previous : texel) : product;

  if (environment === "decal") [color, alpha] = [b.math("mix", previous, texel, b.swizzle(texel, "a")), previous];
  if (environment === "blend") color = b.math("mix", previous, sources[Source.constant], texel);
  if (environment === "add") color = b.saturate(b.add(previous, texel));
  if (format === "intensity") alpha = color;
  if (format === "alpha") color = previous;
  return color === alpha ? color : b.vector(b.swizzle(color, "rgb"), b.swizzle(alpha, "a"));
}

const dot3 = (b: ShaderBuilder, x: Value, y: Value): Value =>
  b.swizzle(b.multiply(b.dot(b.subtract(x, 0.5), b.subtract(y, 0.5)), 4), "xxx");

/** Table 3.24. */
const functions: Record<(typeof combineFunctions)[number], (b: ShaderBuilder, ...args: Value[]) => Value> = {
  replace: (_, x) => x,
  modulate: (b, x, y) => b.multiply(x, y),
  add: (b, x, y) => b.add(x, y),
  "add-signed": (b, x, y) => b.subtract(b.add(x, y), 0.5),
  interpolate: (b, x, y, weight) => b.math("mix", y, x, weight),
  subtract: (b, x, y) => b.subtract(x, y),
  "dot3-rgb": dot3,
  "dot3-rgba": dot3,
};

/** These keep their result between 0 and 1 by themselves. */
const staysInRange = new Set(["replace", "modulate", "interpolate"]);

function combine(b: ShaderBuilder, combiner: number, lanes: "rgb" | "a", sources: Sources): Value {
  const which = get(combiner, CombinerBits.function);
  const args = argumentFields.slice(0, argumentCounts[which]).map((field) => {
    const bits = get(combiner, field);
    const source = sources[get(bits, ArgumentBits.source)];
    const operand = b.swizzle(source, bits & ArgumentBits.alpha ? "a".repeat(lanes.length) : lanes);
    return bits & ArgumentBits.complement ? b.subtract(1, operand) : operand;
  });
  const name = combineFunctions[which];
  const result = functions[name](b, ...args);
  const scale = 1 << get(combiner, CombinerBits.scale);
  if (scale > 1) return b.saturate(b.multiply(result, scale));
  return staysInRange.has(name) ? result : b.saturate(result);
}

/** The colour that a texture unit passes on. */
export function textureEnvironment(b: ShaderBuilder, unit: number, key: UnitKey, sources: Sources): Value {
  const environment = environments[get(key.bits, UnitBits.environment)];
  if (environment !== "combine") {
    return apply(b, environment, baseFormats[get(key.bits, UnitBits.format)], sources[unit], sources);
  }
  const rgb = combine(b, key.rgb, "rgb", sources);
  const fillsAlpha = combineFunctions[get(key.rgb, CombinerBits.function)] === "dot3-rgba";
  return b.vector(rgb, fillsAlpha ? b.swizzle(rgb, "r") : combine(b, key.alpha, "a", sources));
}
