import { expect, test } from "vitest";
import { createProgram, UnfixedError } from "../../src/index.ts";
import { allApis, expectCases } from "./cases.ts";

const texel = (value: number) => ({ width: 1, height: 1, data: [value, value, value, value] });

test.each(allApis)("functions take textures, samplers and places in buffers on %s", (api) =>
  expectCases(
    api,
    [
      ["difference(dark, light, nearest)", -0.8],
      ["difference(light, dark, nearest)", 0.8],
      ["sum(&pairs[zero + 1])", [22, 24, 26, 28]],
      ["calls = 0; let x = sum(&pairs[next()]); return x.xyz, f32(calls);", [6, 8, 10, 1]],
      ["bump(&counts[zero + 1]); bump(&counts[1]); return counts[0], counts[1], 0, 0;", [0, 2, 0, 0]],
    ],
    {
      declarations: `struct Pair { a: vec4f, b: vec4f }
        @group(0) @binding(0) var dark: texture_2d<f32>;
        @group(0) @binding(1) var light: texture_2d<f32>;
        @group(0) @binding(2) var nearest: sampler;
        @group(0) @binding(3) var<uniform> pairs: array<Pair, 2>;
        var<private> calls: i32;
        var<private> counts: array<i32, 2>;
        fn next() -> i32 { calls++; return calls - 1; }
        fn read(t: texture_2d<f32>, s: sampler) -> vec4f { return textureSampleLevel(t, s, vec2f(), 0); }
        fn difference(a: texture_2d<f32>, b: texture_2d<f32>, s: sampler) -> vec4f { return read(a, s) - read(b, s); }
        fn get_row(row: ptr<uniform, vec4f>) -> vec4f { return *row; }
        fn sum(pair: ptr<uniform, Pair>) -> vec4f { return get_row(&pair.a) + get_row(&pair.b); }
        fn bump(n: ptr<private, i32>) { *n += 1; }`,
      textures: { dark: texel(51), light: texel(255) },
      buffers: { pairs: Float32Array.from({ length: 16 }, (_, i) => i + 1) },
    },
  ),
);

test("copies that double at each level of calls are refused", () => {
  const names = Array.from({ length: 24 }, (_, i) => `t${i}`);
  const parameters = names.map((name) => `${name}: texture_2d<f32>`).join();
  const callWith = (level: number, first: string) => `f${level}(${first}, ${names.slice(0, -1)})`;
  const levels = names.map(
    (_, i) => `fn f${i + 1}(${parameters}) -> u32 { return ${callWith(i, "a")} + ${callWith(i, "b")}; }`,
  );
  const fragment = `@group(0) @binding(0) var a: texture_2d<f32>;
    @group(0) @binding(1) var b: texture_2d<f32>;
    fn f0(${parameters}) -> u32 { return textureDimensions(t0).x; }
    ${levels.join("\n")}
    @fragment fn main() -> @location(0) vec4f { return vec4f(f32(f24(${names.map(() => "a")}))); }`;
  const lower = () => createProgram({ fragment }).lower({ targets: [{ format: "rgba8unorm" }] }, { target: "glsl" });
  expect(lower).toThrow(UnfixedError);
  expect(lower).toThrow("too many combinations of resources");
});
