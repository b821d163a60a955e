// Uniforms, textures and state, as they change from draw to draw.
import { expect, test } from "vitest";
import { expectNear } from "../../support/near.ts";
import { blended, boxes, colorShaders, fill, plain, red } from "../sketch.ts";
import type { Backend } from "./backends.ts";

const vertex = `@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(i & 1, i >> 1)) * 4 - 1, 0, 1);
}`;

/** Its red, in fifteenths, is the sum of two uniforms. */
const summing = {
  vertex,
  fragment: `@group(0) @binding(0) var<uniform> a: f32; @group(1) @binding(0) var<uniform> b: f32;
    @fragment fn sum() -> @location(0) vec4f { return vec4f((a + b) / 15, 0, 0, 1); }`,
};

/** Makes some calls, and then draws column `x`. */
const column = (x: number, ...calls) => [...calls, ["setScissorRect", x, 0, 1, 1], ["draw", 3]];
// prettier-ignore
const cover = [[-1, -1], [3, -1], [-1, 3]];
const byConstant = (dstFactor) => {
  const part = { srcFactor: "constant", dstFactor };
  return blended({ color: part, alpha: part });
};

export function inputs({ draw }: Backend) {
  test("uniforms take effect draw by draw, and last from pass to pass", async () => {
    const calls = [
      ...column(0, ["setUniform", "a", 1]),
      ...column(1, ["setUniform", "b", 2]),
      ...column(2, ["setUniform", "a", 4]),
    ];
    const first = await draw({ size: [3, 1], strokes: [{ ...summing, state: plain, uniforms: { b: 0 }, calls }] });
    const second = await draw({ size: [1, 1], strokes: [{ ...summing, state: plain, calls: column(0) }] });
    expect([...first.text, ...second.text]).toEqual(["136", "6"]);
  });

  test.each([true, false])("a new reference or constant compiles nothing, with native %s", async (native) => {
    const state = { ...byConstant("one"), alphaTest: { compare: "greater", reference: 0 } };
    const calls = [
      ...column(0, ["setBlendConstant", { r: 0.2, g: 0, b: 0, a: 0 }]),
      ...column(1, ["setState", { blendConstant: [0.4, 0, 0, 0] }]),
      ...column(2, ["setState", { alphaTest: { compare: "greater", reference: 1 } }]),
    ];
    const strokes = [
      { ...summing, state, uniforms: { a: 15 }, calls },
      { ...summing, state, calls: column(3) },
    ];
    const { text, counters } = await draw({ size: [4, 1], options: { native }, fresh: true, strokes });
    expect(text).toEqual(["36.3"]);
    expect(counters.pipelines).toBe(1);
  });

  test("uniforms, the constant and the state change together, and a second frame compiles nothing", async () => {
    const calls = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((x) => [
      ["setUniform", "instanceStep", [x, 0]],
      ["setBlendConstant", { r: (x + 1) / 15, g: 0, b: 0, a: 0 }],
      ["setState", { alphaTest: { compare: "greater", reference: x % 4 === 3 ? 0.9 : x / 20 } }],
      ["draw", 6, 1, 0, 1],
    ]);
    const state = { ...byConstant("zero"), alphaTest: { compare: "greater", reference: 0 } };
    const strokes = [boxes([[0, 0, 1, 8]], [1, 0, 0, 0.5], { state, calls })];
    await draw({ strokes });
    const { text, counters } = await draw({ strokes });
    expect(text[0]).toBe("123.567.");
    expect(counters.pipelines).toBe(0);
  });

  test("textures and samplers are set by name", async () => {
    const image = { texture: [2, 6].map((level) => red(level).map((value) => Math.round(255 * value))) };
    const glsl = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(1.25, 0.5)); }";
    const wgsl = `@group(0) @binding(0) var image: texture_2d<f32>;
      @group(0) @binding(1) var clamped: sampler;
      @group(0) @binding(2) var repeated: sampler;
      @fragment fn look(@builtin(position) at: vec4f) -> @location(0) vec4f {
        let past = vec2f(1.25, 0.5);
        return select(textureSample(image, clamped, past), textureSample(image, repeated, past), at.x > 3);
      }`;
    const combined = [
      ...column(0, ["setTexture", "image", image, { sampler: "clamp-to-edge" }]),
      ...column(1, ["setTexture", "image", image, { sampler: "repeat" }]),
    ];
    const separate = [
      ["setSampler", "clamped", { sampler: "clamp-to-edge" }],
      ["setSampler", "repeated", { sampler: "repeat" }],
      ...column(2),
      ...column(3),
    ];
    const strokes = [
      { vertex, fragment: glsl, state: plain, calls: combined },
      { vertex, fragment: wgsl, state: plain, calls: separate },
    ];
    expect((await draw({ size: [4, 1], strokes })).text).toEqual(["6262"]);
  });

  test("state is copied when it is given", async () => {
    const paint = (calls) => ({
      ...fill([0.2, 0.45, 0.6, 1], blended({ mode: "multiply" }), cover),
      calls,
      spoilsArguments: true,
    });
    const screen = { targets: [{ format: "rgba8unorm", blend: { mode: "screen" } }] };
    const strokes = [
      paint(column(0)),
      { ...paint(column(1, ["setState", blended({ mode: "multiply" })])), state: screen },
    ];
    const { picture } = await draw({ size: [2, 1], clear: [0.5, 0.5, 0.5, 1], strokes });
    expectNear(picture[0], Array(2).fill([26, 58, 76, 255]), 1);
  });

  test.each([true, false])("a constant in the state wins over setBlendConstant, with native %s", async (native) => {
    const [own, set] = [
      [1, 0, 0, 1],
      [0, 0, 1, 1],
    ];
    const paint = (state, calls) => ({ ...fill([1, 1, 1, 1], { ...byConstant("zero"), ...state }, cover), calls });
    const strokes = [paint({ blendConstant: own }, column(0, ["setBlendConstant", set])), paint({}, column(1))];
    const { picture } = await draw({ size: [2, 1], options: { native }, strokes });
    expect(picture[0]).toEqual([own, set].map((color) => color.map((value) => 255 * value)));
  });

  test("a constant colour on one target goes with a constant alpha on another", async () => {
    const by = (srcFactor) => ({ format: "rgba8unorm", blend: { color: { srcFactor }, alpha: {} } });
    const state = { targets: [by("constant-alpha"), by("constant")], blendConstant: [0.6, 0.6, 0.6, 0.2] };
    const { pictures } = await draw({ strokes: [boxes([[0, 0, 8, 8]], [1, 1, 1, 1], { state })] });
    expect(pictures.map(([[[red]]]) => red)).toEqual([51, 153]);
  });

  test("the same sources in ten pipelines are compiled once", async () => {
    const stroke = { ...fill([1, 1, 1, 1], plain), pipeline: { program: colorShaders } };
    expect((await draw({ fresh: true, strokes: Array(10).fill(stroke) })).counters.pipelines).toBe(1);
  });
}
