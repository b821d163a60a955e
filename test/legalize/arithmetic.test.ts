import { describe, expect, test } from "vitest";
import { createProgram } from "../../src/index.ts";
import { allApis, expectCases } from "./cases.ts";

const INT_MIN = -(2 ** 31);

// WebGPU's own results show that the expected values are WGSL's.
describe.each(allApis)("WGSL's arithmetic on %s", (api) => {
  test("integer division, remainders and shifts are defined", () =>
    expectCases(
      api,
      [
        ["7 / zero", 7],
        ["7 % zero", 0],
        ["7u / u32(zero)", 7],
        ["7u % u32(zero)", 0],
        ["(zero - 2147483647 - 1) / (zero - 1)", INT_MIN],
        ["(zero - 2147483647 - 1) % (zero - 1)", 0],
        ["(zero - 2147483647 - 1) / -1", INT_MIN],
        ["(vec4(7, -7, 7, -7) + zero) % vec4(3, 3, -3, -3)", [1, -1, 1, -1]],
        ["vec4(7, -7, 7, -7) % (vec4(3, 3, -3, 0) + zero)", [1, -1, 1, 0]],
        ["-9 / (vec4(2, -2, 0, 1) + zero)", [-4, 4, -9, -9]],
        ["vec4(1, 2, 3, 4) / zero", [1, 2, 3, 4]],
        ["1 << u32(zero + 33)", 2],
        ["vec4(-64) >> vec4u(vec4(0, 32, 33, 66) + zero)", [-64, -64, -32, -16]],
        ["var x = 9; x /= zero; x <<= u32(zero + 33); x %= zero - 5; return x;", 3],
        ["var a = array(-7, 8); calls = 0; a[next()] %= 4; return a[0], a[1], calls, 0;", [-3, 8, 1, 0]],
        ["calls = 5; let x = next() % next(); return x, calls, 0, 0;", [5, 7, 0, 0]],
        ["clamp(5, zero + 9, zero + 2)", 2],
      ],
      { integers: true, declarations: "var<private> calls: i32; fn next() -> i32 { calls++; return calls - 1; }" },
    ));

  test("floats saturate as integers", () =>
    expectCases(
      api,
      [
        ["vec4i(vec4(3e9, -3e9, -1.9, 1e30) + f32(zero))", [2147483520, INT_MIN, -1, 2147483520]],
        ["vec4u(vec4(-1.5, -3e9, 5e9, 3.9) + f32(zero))", [0, 0, 4294967040 | 0, 3]],
      ],
      { integers: true },
    ));

  test("built-ins that GLSL and SPIR-V lack are spelled out", () =>
    expectCases(api, [
      ["saturate(vec4(-1, 0.25, 1, 2) + f32(zero))", [0, 0.25, 1, 1]],
      ["countLeadingZeros(vec4(0, 1, -1, 65536) + zero)", [32, 31, 0, 15]],
      ["countLeadingZeros(vec4u(0, 1, 0x80000000, 255) + u32(zero))", [32, 31, 0, 24]],
      ["countTrailingZeros(vec4(0, 1, -8, 65536) + zero)", [32, 0, 3, 16]],
      ["dot(vec3(1, -2, 3) + zero, vec3(4, 5, 6))", 12],
    ]));
});

// WGSL allows other results too, so WebGPU is no guide here.
test.each(["webgl2", "vulkan"] as const)("indices and texture loads are clamped on %s", (api) =>
  expectCases(
    api,
    [
      ["table[zero + 1000000]", 3],
      ["var a = table; a[zero - 1] = 9; return a[0], a[1], a[2], 0;", [1, 2, 9, 0]],
      ["vec3f(4, 5, 6)[zero + 3]", 6],
      ["mat2x2f(1, 2, 3, 4)[zero + 7].xyxy", [3, 4, 3, 4]],
      ["rows[zero + 2]", [5, 6, 7, 8]],
      ["textureLoad(image, vec2(zero + 9, zero), 0)", [5, 6, 7, 8]],
      ["textureLoad(image, vec2(zero), i32(first()))", [1, 2, 3, 4]],
    ],
    {
      declarations: `const table = array(1f, 2, 3);
          @group(0) @binding(0) var<uniform> rows: array<vec4f, 2>;
          @group(0) @binding(1) var image: texture_2d<f32>;
          fn first() -> u32 { return 0; }`,
      buffers: { rows: Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8) },
      textures: { image: { width: 2, height: 1, format: "rgba32float", data: [1, 2, 3, 4, 5, 6, 7, 8] } },
    },
  ),
);

test("no guard is added where constants show that none is needed", () => {
  const fragment = `@fragment fn main(@location(0) @interpolate(flat) n: u32) -> @location(0) vec4u {
    var a = array(1u, 2, 3, 4);
    return vec4(n / 3, n << 4, a[n % 4] + a[n & 3] + a[2], n >> (n & 7));
  }`;
  const { code } = createProgram({ fragment }).lower(
    { targets: [{ format: "rgba32uint" }] },
    { target: "glsl" },
  ).fragment;
  expect(code).toContain(" / 3u");
  expect(code).not.toMatch(/min\(|safe_|31u/);
});
