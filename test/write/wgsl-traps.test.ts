// What GLSL allows and WGSL does not, run on WebGPU.
import { describe, expect, it } from "vitest";
import { expectCases } from "../legalize/cases.ts";
import { shade } from "../support/draw.ts";

const glsl = { language: "glsl" } as const;

describe("swizzle stores", () => {
  it("write only their lanes, in any order", () =>
    expectCases(
      "webgpu",
      [
        ["vec4 v = vec4(1, 2, 3, 4); v.xy = vec2(5, 6); return v;", [5, 6, 3, 4]],
        ["vec4 v = vec4(1, 2, 3, 4); v.yz = vec2(5, 6); return v;", [1, 5, 6, 4]],
        ["vec4 v = vec4(1, 2, 3, 4); v.wx = vec2(5, 6); return v;", [6, 2, 3, 5]],
        ["vec4 v = vec4(1, 2, 3, 4); v.wzyx = v; return v;", [4, 3, 2, 1]],
        ["vec4 v = vec4(1, 2, 3, 4); v.zxy *= 2.0; return v;", [2, 4, 6, 4]],
        ["vec4 v = vec4(1, 2, 3, 4); v.yw *= mat2(0, 1, 1, 0); return v;", [1, 4, 3, 2]],
        ["vec4 v = vec4(0); for (int i = 0; i < 2; v.yz += 1.5) i++; return v;", [0, 3, 3, 0]],
      ],
      glsl,
    ));

  it("evaluate their target once, and keep what the value does to the other lanes", () =>
    expectCases(
      "webgpu",
      [
        ["vec4 a[2]; a[next()].xy += vec2(5); return vec4(a[0].xy, a[1].x, calls);", [5, 5, 0, 1]],
        ["shared_.zw = setX(); return shared_;", [7, 0, 1, 2]],
      ],
      {
        ...glsl,
        declarations: `int calls = 0; int next() { return calls++; }
          vec4 shared_ = vec4(0); vec2 setX() { shared_.x = 7.0; return vec2(1, 2); }`,
      },
    ));
});

describe("constants", () => {
  it("may be infinite or not a number", () =>
    expectCases(
      "webgpu",
      [
        ["floatBitsToInt(1.0 / 0.0 + float(zero))", 0x7f800000],
        ["floatBitsToInt(vec2(-1e39, 1.0)[zero])", 0xff800000 | 0],
        ["floatBitsToInt(far)", 0x7f800000],
        ["floatBitsToInt(3.4028235e38 + float(zero))", 0x7f7fffff],
        ["ivec4(isnan(vec4(0.0 / 0.0, far, 1, zero)))", [1, 0, 0, 0]],
        ["ivec4(isinf(vec4(0.0 / 0.0, far, -far, zero)))", [0, 1, 1, 0]],
        ["int(isnan(uintBitsToFloat(0x7fc00001u)))", 1],
      ],
      { ...glsl, integers: true, declarations: "float far = 1.0 / 0.0;" },
    ));

  it("may be out of range beside an operand that is not constant", () =>
    expectCases(
      "webgpu",
      [
        ["(zero + 7) / 0", 7],
        ["ivec4(zero + 8) / ivec4(2, 0, 4, 8)", [4, 8, 2, 1]],
        ["int n = zero + 7; n %= 0; return n;", 0],
        ["(zero + 1) << 33", 2],
        ["int n = zero + 8; n >>= 34; return n;", 2],
        ["clamp(zero, 5, 3)", 3],
        ["int(smoothstep(0.5, 0.5, float(zero + 1)))", 1],
        ["int(ldexp(float(zero), 200))", 0],
        ["bitfieldExtract(zero + 0x70000000, 28, 8)", 7],
        ["bitfieldInsert(zero, 1, 30, 8)", 0x40000000],
      ],
      { ...glsl, integers: true },
    ));

  it("keep their types, though WGSL's literals are abstract", () =>
    expectCases(
      "webgpu",
      [
        ["int least = -2147483647 - 1; return least + zero;", -(2 ** 31)],
        ["1 << (zero + 31)", -(2 ** 31)],
        ["-8 >> (zero + 1)", -4],
        ["const int big = 2147483647; return big + (zero + 1);", -(2 ** 31)],
        ["4294967295u + uint(zero)", -1],
        ["- -(zero + 3) - -2", 5],
      ],
      { ...glsl, integers: true },
    ));
});

describe("expressions", () => {
  it("have the parentheses that WGSL's grammar needs", () =>
    expectCases(
      "webgpu",
      [
        ["ivec4(bvec4(one < two, two > one, one < two && one < two, one > two))", [1, 1, 1, 0]],
        ["int(one < two >> one)", 0],
        ["one | two & 6 ^ 8", 11],
        ["one << two + one << one", 16],
        ["int(one > two && one > two || two > one)", 1],
        ["int(one < two == two > one)", 1],
        ["8 / (two * two) - (two - one)", 1],
      ],
      { ...glsl, integers: true, declarations: "int one = 1, two = 2;" },
    ));

  it("have mod, inverse and the geometry of scalars", () =>
    expectCases(
      "webgpu",
      [
        [
          "float x = float(zero) - 2.0; return vec4(normalize(x), faceforward(3.0, x, -1.0), reflect(x, 1.0), refract(x / 2.0, 1.0, 0.5));",
          [-1, -3, 2, -1],
        ],
        ["mod(vec4(-1, 1, 5.5, zero), vec4(3, -3, 2, 1))", [2, -2, 1.5, 0]],
        ["mat2 m = inverse(mat2(1, 2, 3, zero + 4)); return vec4(m[0], m[1]);", [-2, 1, 1.5, -0.5]],
        [
          "mat3 m = mat3(1, 2, 0, 3, zero, 1, 5, 6, 2); return vec4(inverse(m) * (m * vec3(1, 2, 3)), 0);",
          [1, 2, 3, 0],
        ],
        [
          "mat4 m = mat4(1, 2, 0, 1, 3, zero, 1, 2, 5, 6, 2, 0, 1, 1, 4, 3); return inverse(m) * (m * vec4(1, 2, 3, 4));",
          [1, 2, 3, 4],
        ],
      ],
      glsl,
    ));
});

describe("statements", () => {
  it("may follow a jump, or have no effect", () =>
    expectCases(
      "webgpu",
      [
        ["zero + 1; sin(float(zero)); return 1; return 2;", 1],
        ["int n; for (n = 0; n < 5; n++) { break; n = 9; } return n;", 0],
        ["int n = 0; for (int i = 0, j = 9; i < j; i++, j--) { if (i == 1) continue; n += j; } return n;", 27],
        ["int n = 0; do { if (++n < 3) continue; n += 10; } while (n < 2); return n;", 2],
      ],
      { ...glsl, integers: true },
    ));

  it("pass integers between the stages without interpolating them", async () => {
    const vertex = `#version 330
      in vec2 position; flat out ivec2 code;
      void main() { code = ivec2(-3, 7); gl_Position = vec4(position, 0, 1); }`;
    const fragment = `#version 330
      flat in ivec2 code; out vec4 color;
      void main() { color = vec4(code, 0, 1); }`;
    expect(await shade("webgpu", fragment, { vertex })).toEqual([-3, 7, 0, 1]);
  });
});

describe("textures", () => {
  /** Every channel of a texel has its number, and the second is 100 more. */
  const numbered = (count: number, first = 0) =>
    Array.from({ length: count }, (_, i) => [first + i, first + i + 100, first + i, first + i]).flat();
  const texel = (number: number) => [number, number + 100, number, number];
  const format = "rgba32uint";

  it("sample integers, with wrapping, offsets, levels and layers", () =>
    expectCases(
      "webgpu",
      [
        ["textureLod(flat_, vec2(0.6, 0.3), 0.0)", texel(6)],
        ["textureLod(flat_, vec2(1.3, -0.1), 0.0)", texel(13)],
        ["textureLodOffset(flat_, vec2(0.1, 0.1), 0.0, ivec2(2, 1))", texel(6)],
        ["textureLod(flat_, vec2(0.6, 0.6), 1.0)", texel(23)],
        ["textureGrad(flat_, vec2(0.1, 0.6), vec2(0.5, 0), vec2(0))", texel(22)],
        ["texture(flat_, vec2(0.9, 0.9))", texel(15)],
        ["textureLod(layered, vec3(0.9, 0.1, 1), 0.0)", texel(5)],
        ["textureLod(solid, vec3(0.1, 0.9, 0.9), 0.0)", texel(6)],
      ],
      {
        ...glsl,
        integers: true,
        declarations: "uniform usampler2D flat_; uniform usampler2DArray layered; uniform usampler3D solid;",
        textures: {
          flat_: {
            format,
            width: 4,
            height: 4,
            data: numbered(16),
            mipmaps: [numbered(4, 20)],
            sampler: { addressModeU: "repeat", addressModeV: "repeat" },
          },
          layered: { format, width: 2, height: 2, layers: 2, data: numbered(8) },
          solid: { format, width: 2, height: 2, layers: 2, data: numbered(8) },
        },
      },
    ));

  it.each(["webgpu", "webgl2"] as const)("sample each face of a cube of integers, on %s", (api) =>
    expectCases(
      api,
      [
        ["vec3(1, 0.1, -0.9)", 1],
        ["vec3(-2, -0.1, -0.1)", 6],
        ["vec3(0.9, 1, -0.1)", 9],
        ["vec3(-0.1, -1, -0.9)", 14],
        ["vec3(0.1, -0.9, 1)", 19],
        ["vec3(0.1, 0.1, -3)", 20],
      ].map(([direction, number]) => [`textureLod(cube, ${direction}, 0.0)`, texel(number as number)]),
      {
        ...glsl,
        integers: true,
        declarations: "uniform usamplerCube cube;",
        textures: { cube: { format, width: 2, height: 2, layers: 6, data: numbered(24) } },
      },
    ),
  );

  it("compare depths with a bias, a level or gradients", () =>
    expectCases(
      "webgpu",
      ["texture(shadow, P, 1.0)", "textureLod(shadow, P, 0.0)", "textureGrad(shadow, P, vec2(0.1), vec2(0.1))"].map(
        (lookup) => [
          `vec4(${lookup.replace("P", "vec3(0.2)")}, ${lookup.replace("P", "vec3(0.8)")}, 0, 0)`,
          [1, 0, 0, 0],
        ],
      ),
      {
        ...glsl,
        declarations: "uniform sampler2DShadow shadow;",
        textures: {
          shadow: { format: "depth16unorm", width: 1, height: 1, data: [32768], sampler: { compare: "less" } },
        },
      },
    ));
});
