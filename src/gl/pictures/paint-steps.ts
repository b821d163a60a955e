// The shaders that move and change pixels. Each is a chain of steps, from one that makes a value to one that stores it.
import type { Image } from "../../builder/formula-builder.ts";
import { buildShader, type ShaderBuilder } from "../../builder/shader-builder.ts";
import type { Module } from "../../ir/module.ts";
import { vec4f } from "../../ir/types.ts";
import type { Value } from "../../pass.ts";
import { ZERO, type Swizzle } from "../pixels/convert.ts";

const LARGEST_DEPTH = 2 ** 24 - 1;

/** The place in the source, in texels, of this pixel's centre. */
export function sourcePlace(b: ShaderBuilder, uniform = "mapping"): Value {
  const mapping = b.uniform(uniform, vec4f);
  return b.add(
    b.multiply(b.swizzle(b.builtin("frag-coord"), "xy"), b.swizzle(mapping, "xy")),
    b.swizzle(mapping, "zw"),
  );
}

const sourceOf = (b: ShaderBuilder, shape?: Parameters<ShaderBuilder["texture"]>[1]): Image =>
  b.texture("source", { isUnfilterable: true, ...shape });

export const nearest = (b: ShaderBuilder, image: Image, place = sourcePlace(b)): Value =>
  b.load(image, b.math("clamp", place, 0, b.subtract(b.size(image), 1)));

/** By hand, since a device need not filter floats. */
function linear(b: ShaderBuilder, image: Image, place: Value): Value {
  const texel = b.subtract(place, 0.5);
  const along = (offsets: number[]): Value =>
    offsets.length === place.type.size
      ? nearest(b, image, b.add(b.math("floor", texel), b.vector(...offsets)))
      : b.math(
          "mix",
          along([...offsets, 0]),
          along([...offsets, 1]),
          b.element(b.math("fract", texel), offsets.length),
        );
  return along([]);
}

const bytesOf = (b: ShaderBuilder, color: Value): Value => b.math("round", b.multiply(color, 255));

/** The four bytes of a word, lowest first. */
function spread(b: ShaderBuilder, word: Value): Value {
  const shifted = b.shiftRight(word, b.vector(0, 8, 16, 24));
  return b.divide(b.convert(b.and(shifted, 0xff), "f32"), 255);
}

/** Changes red, green and blue by one rule up to a limit, and by another above it. */
const piecewise =
  (limit: number, rules: (b: ShaderBuilder, rgb: Value) => [Value, Value]) => (b: ShaderBuilder, color: Value) => {
    const rgb = b.swizzle(color, "rgb");
    return b.vector(b.select(b.compare("less-equal", rgb, limit), ...rules(b, rgb)), b.swizzle(color, "a"));
  };

/** A colour texture stands in for depth and stencil with the bytes of `GL_UNSIGNED_INT_24_8`, so red is the stencil. */
export const packedDepth = (b: ShaderBuilder, color: Value): Value =>
  b.divide(b.dot(bytesOf(b, color), b.vector(0, 1, 0x100, 0x10000)), LARGEST_DEPTH);

const steps = {
  constant: (b) => b.uniform("bias", vec4f),
  nearest: (b) => nearest(b, sourceOf(b)),
  linear: (b) => linear(b, sourceOf(b), sourcePlace(b)),
  volume: (b) =>
    linear(b, sourceOf(b, { dimension: "3d" }), b.vector(sourcePlace(b), b.swizzle(b.uniform("bias", vec4f), "x"))),
  firstSample: (b) => nearest(b, sourceOf(b, { multisampled: true })),
  depth: (b) => b.swizzle(nearest(b, sourceOf(b, { sampled: "depth" })), "xxxx"),
  linearDepth: (b) => b.swizzle(linear(b, sourceOf(b, { sampled: "depth" }), sourcePlace(b)), "xxxx"),
  firstDepthSample: (b) => b.swizzle(nearest(b, sourceOf(b, { sampled: "depth", multisampled: true })), "xxxx"),

  scaleAndBias: (b, value) => b.add(b.multiply(value, b.uniform("scale", vec4f)), b.uniform("bias", vec4f)),
  saturate: (b, value) => b.saturate(value),
  cutOut: (b, value) => b.multiply(b.vector(b.swizzle(value, "rgb"), 1), b.math("step", 0.5, b.swizzle(value, "a"))),
  addOther: (b, value) =>
    b.add(value, b.load(b.texture("other", { isUnfilterable: true }), b.swizzle(b.builtin("frag-coord"), "xy"))),
  /** Each component chooses among the 256 texels of the other texture. */
  lookUp(b, value) {
    const entry = (lane: string): Value => b.vector(b.swizzle(bytesOf(b, b.saturate(value)), lane), 0);
    return b.vector(
      ...[..."rgba"].map((lane) => b.swizzle(b.load(b.texture("other", { isUnfilterable: true }), entry(lane)), lane)),
    );
  },
  toSrgb: piecewise(0.0031308, (b, rgb) => [
    b.multiply(rgb, 12.92),
    b.subtract(b.multiply(b.math("pow", rgb, 1 / 2.4), 1.055), 0.055),
  ]),
  fromSrgb: piecewise(0.04045, (b, rgb) => [
    b.divide(rgb, 12.92),
    b.math("pow", b.divide(b.add(rgb, 0.055), 1.055), 2.4),
  ]),
  packFloat: (b, value) => spread(b, b.bitcast(b.swizzle(value, "x"), "u32")),
  packDepth: (b, value) =>
    spread(b, b.shiftLeft(b.convert(b.math("round", b.multiply(b.swizzle(value, "x"), LARGEST_DEPTH)), "u32"), 8)),
  unpackDepth: (b, value) => b.swizzle(packedDepth(b, value), "xxxx"),

  storeColor: (b, value) => b.output("gl_FragColor", value),
  storeDepth: (b, value) => b.output("gl_FragDepth", b.swizzle(value, "x")),
  /** Keeps the pixels whose stencil has the bit that the bias names. */
  keepBit(b, value) {
    const [stencil, bit] = [bytesOf(b, value), b.uniform("bias", vec4f)].map((part) =>
      b.convert(b.swizzle(part, "x"), "u32"),
    );
    b.discardIf(b.compare("equal", b.and(stencil, bit), 0));
  },
} satisfies Record<string, (b: ShaderBuilder, value: Value) => Value | void>;

export type Step = keyof typeof steps | Swizzle;

export function paintShaders(chain: readonly Step[]): { vertex: Module; fragment: Module } {
  const vertex = buildShader("vertex", (b) => {
    // One triangle covers the target.
    const corner = b.convert(b.compare("equal", b.convert(b.builtin("vertex-index"), "f32"), b.vector(1, 2)), "f32");
    b.output("gl_Position", b.vector(b.subtract(b.multiply(corner, 4), 1), 0, 1));
  });
  const fragment = buildShader("fragment", (b) => {
    let value = b.value(0);
    for (const step of chain) {
      if (typeof step === "string") value = steps[step](b, value) ?? value;
      else value = b.vector(...step.map((lane) => (lane >= ZERO ? lane - ZERO : b.element(value, lane))));
    }
  });
  return { vertex, fragment };
}
