import { construct, index } from "../ir/expressions.ts";
import type { TargetLanguage } from "../ir/module.ts";
import { arrayType, vec2f } from "../ir/types.ts";
import { toNode, toValue } from "./arithmetic.ts";
import type { Arithmetic, Value } from "./pass.ts";

/** WebGPU's four sample positions, from the pixel's centre. */
const SAMPLE_OFFSETS = [
  [-0.125, -0.375],
  [0.375, -0.125],
  [-0.375, 0.125],
  [0.125, 0.375],
];

/**
 * Moves the inputs of a shader that runs for each sample back to the pixel's centre. Depth, 1/w, and a varying
 * times 1/w are all linear on the screen, so their derivatives take them there exactly.
 */
export class PixelCentre {
  readonly position: Value;
  readonly #b: Arithmetic;
  readonly #fromSample: Value;
  readonly #inverseWAtSample: Value;

  /** Vulkan gives the sample's position. WebGPU's devices give that or the centre. */
  constructor(b: Arithmetic, target: TargetLanguage, position: Value, sample: Value) {
    this.#b = b;
    const given = b.swizzle(position, "xy");
    const centre = b.add(b.math("floor", given), 0.5);
    const fromGiven = b.subtract(centre, given);
    const table = construct(
      arrayType(vec2f, 4),
      SAMPLE_OFFSETS.map(([x, y]) => toNode(b.vector(-x, -y))),
    );

    this.#fromSample = target === "wgsl" ? toValue(index(table, toNode(sample))) : fromGiven;
    this.position = b.vector(centre, this.#move(b.swizzle(position, "zw"), fromGiven));
    this.#inverseWAtSample = this.#move(b.swizzle(position, "w"), b.subtract(fromGiven, this.#fromSample));
  }

  #move(value: Value, offset: Value): Value {
    const b = this.#b;
    const across = b.multiply(b.math("dpdx", value), b.swizzle(offset, "x"));
    return b.add(value, b.add(across, b.multiply(b.math("dpdy", value), b.swizzle(offset, "y"))));
  }

  /** `value` was interpolated at the sample. */
  varying(value: Value, linear: boolean): Value {
    const b = this.#b;
    const wide = b.convert(value, "f32");
    const moved = linear
      ? this.#move(wide, this.#fromSample)
      : b.divide(this.#move(b.multiply(wide, this.#inverseWAtSample), this.#fromSample), b.swizzle(this.position, "w"));
    return b.convert(moved, value.type.scalar);
  }
}
