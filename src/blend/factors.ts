import { isSame, mentions, type Component, type Factors } from "../state/factors.ts";
import type { Factor } from "../state/state.ts";
import { isValue, type BlendArithmetic, type Operand, type Value } from "./arithmetic.ts";
import { difference, join, product, sum, type Color } from "./terms.ts";

/** What factors are made of. One that is absent is 0. */
export interface FactorInputs {
  readonly src: Color;
  readonly dst: Color;
  readonly src1?: Color;
  readonly constant?: Color;
}

type Part = keyof Color;

const ONE_MINUS = "one-minus-";

function factorValue(b: BlendArithmetic, factor: Factor, inputs: FactorInputs, part: Part): Operand {
  if (factor === "zero") return 0;
  if (factor === "one") return 1;
  if (factor === "src-alpha-saturated") {
    return part === "a" ? 1 : b.math("min", inputs.src.a, difference(b, 1, inputs.dst.a));
  }
  if (factor.startsWith(ONE_MINUS)) {
    return difference(b, 1, factorValue(b, factor.slice(ONE_MINUS.length) as Factor, inputs, part));
  }
  const [input, alpha] = factor.split("-");
  return inputs[input as keyof FactorInputs]?.[alpha ? "a" : part] ?? 0;
}

function blendPart(
  b: BlendArithmetic,
  { operation, srcFactor, dstFactor }: Component,
  inputs: FactorInputs,
  part: Part,
): Operand {
  const { src, dst } = inputs;
  if (operation === "min" || operation === "max") return b.math(operation, src[part], dst[part]);
  const s = product(b, src[part], factorValue(b, srcFactor, inputs, part));
  const d = product(b, dst[part], factorValue(b, dstFactor, inputs, part));
  if (operation === "add") return sum(b, s, d);
  return operation === "subtract" ? difference(b, s, d) : difference(b, d, s);
}

/** OpenGL 4.6, section 17.3.6.1. The inputs are already clamped, and the factors are not clamped again. */
export function blendFactors(b: BlendArithmetic, { color, alpha }: Factors, inputs: FactorInputs): Value {
  const like = inputs.src.rgba;
  if (!isSame(color, alpha) || mentions(color, "saturated")) {
    return join(b, like, blendPart(b, color, inputs, "rgb"), blendPart(b, alpha, inputs, "a"));
  }
  const rgba = blendPart(b, color, inputs, "rgba");
  return isValue(rgba) ? rgba : b.constant(like.type, rgba);
}
