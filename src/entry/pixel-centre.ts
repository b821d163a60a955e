// Hides from the user's shader that a blend of single samples has made it run for each sample.
import type { Arithmetic, Value } from "../builder/pass.ts";
import { toNode, toValue } from "../builder/values.ts";
import { construct, index } from "../ir/expressions.ts";
import type { TargetLanguage } from "../ir/module.ts";
import { arrayType, vec2f } from "../ir/types.ts";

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
  readonly #b: Arithmetic;
  readonly #given: Value;
  readonly #centre: Value;
  readonly #fromGiven: Value;
  readonly #fromSample: Value;
  readonly #readWeights: () => Value;
  #weights: { readonly divisor: Value; readonly inverseW: Value } | undefined;

  /**
   * Vulkan's position is the sample's; WebGPU's devices give that or the centre. Devices also differ in where they take
   * the 1/w of the position, and that which divides a varying. So `readWeights` gives a varying of clip w and 1.
   */
  constructor(b: Arithmetic, target: TargetLanguage, position: Value, sample: Value, readWeights: () => Value) {
    const table = construct(
      arrayType(vec2f, 4),
      SAMPLE_OFFSETS.map(([x, y]) => toNode(b.vector(-x, -y))),
    );
    this.#b = b;
    this.#given = position;
    this.#centre = b.add(b.math("floor", b.swizzle(position, "xy")), 0.5);
    this.#fromGiven = b.subtract(this.#centre, b.swizzle(position, "xy"));
    this.#fromSample = target === "wgsl" ? toValue(index(table, toNode(sample))) : this.#fromGiven;
    this.#readWeights = readWeights;
  }

  #move(value: Value, offset = this.#fromSample): Value {
    const b = this.#b;
    const across = b.multiply(b.math("dpdx", value), b.swizzle(offset, "x"));
    return b.add(value, b.add(across, b.multiply(b.math("dpdy", value), b.swizzle(offset, "y"))));
  }

  /** What the device divided each varying by, and 1/w at the centre. */
  #perspective(): { readonly divisor: Value; readonly inverseW: Value } {
    if (!this.#weights) {
      const [b, weights] = [this.#b, this.#readWeights()];
      const divisor = b.divide(1, b.swizzle(weights, "x"));
      this.#weights = { divisor, inverseW: this.#move(b.multiply(b.swizzle(weights, "y"), divisor)) };
    }
    return this.#weights;
  }

  position(): Value {
    const depth = this.#move(this.#b.swizzle(this.#given, "z"), this.#fromGiven);
    return this.#b.vector(this.#centre, depth, this.#perspective().inverseW);
  }

  /** `value` was interpolated at the sample. */
  varying(value: Value, linear: boolean): Value {
    const b = this.#b;
    const wide = b.convert(value, "f32");
    if (linear) return b.convert(this.#move(wide), value.type.scalar);
    const { divisor, inverseW } = this.#perspective();
    return b.convert(b.divide(this.#move(b.multiply(wide, divisor)), inverseW), value.type.scalar);
  }
}
