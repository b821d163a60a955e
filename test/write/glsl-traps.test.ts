// What WGSL has and GLSL ES 3.00 does not. WebGPU runs each case too, which checks what it is expected to give.
import { describe, it } from "vitest";
import { expectCases } from "../legalize/cases.ts";
import { apis } from "../support/draw.ts";

describe.each(apis)("on %s", (api) => {
  it("starts variables at zero, each time", () =>
    expectCases(
      api,
      [
        ["var sum = 0; for (var i = 0; i < 3; i++) { var n: i32; n++; sum += n; } return sum;", 3],
        ["var sum = 0; for (var i = 0; i < 3; i++) { var a: array<i32, 50>; a[49]++; sum += a[49]; } return sum;", 3],
        ["var big: Big; return big.grid[zero + 39][1].x + i32(big.m[1][1]);", 0],
        ["table[zero + 70] + i32(flag)", 0],
        ["const none = array<i32, 40>(); return none[zero];", 0],
      ],
      {
        integers: true,
        declarations: `struct Big { grid: array<array<vec2i, 2>, 40>, m: mat2x3f }
          var<private> table: array<i32, 100>; var<private> flag: bool;`,
      },
    ));

  it("has arrays of arrays, pointers and overrides", () =>
    expectCases(
      api,
      [
        ["grid[zero + 1][zero + 2]", 6],
        ["var a = grid; a[zero] = a[1]; a[1][zero] = 9; return a[0][0] + a[1][0];", 13],
        ["var a = array(grid, grid); double(&a[1][zero]); return a[1][0][2] + a[0][0][2];", 9],
        ["var n = 1; let p = &n; *p += 2; return n;", 3],
        ["vec4(base, twice, start, 0)", [4, 8, 9, 0]],
      ],
      {
        integers: true,
        declarations: `const grid = array(array(1, 2, 3), array(4, 5, 6));
          fn double(row: ptr<function, array<i32, 3>>) { for (var i = 0; i < 3; i++) { (*row)[i] *= 2; } }
          override base = 4; override twice = base * 2; var<private> start = twice + 1;`,
      },
    ));

  it("runs continuing blocks and switches", () =>
    expectCases(
      api,
      [
        ["var n = 0; loop { n++; continuing { n *= 2; break if n > 10; } } return n;", 14],
        [
          `var n = 0; var i = 0;
          loop { if i % 2 == 0 { continue; } n += i; continuing { let step = 1; i += step; break if i > 5; } }
          return n;`,
          9,
        ],
        ["var n = 0; loop { if n == 1 { n = 5; continue; } n++; continuing { break if n > 3; } } return n;", 5],
        ["var n = 0; loop { let k = n + 1; if k > 3 { break; } continuing { n = k; } } return n;", 3],
        ["loop { if count > 3 { break; } continuing { bump(); bump(); } } return count;", 4],
        ["var n = 0; for (; n < 9; n++) { switch n { case 0, 1 { continue; } default { } } break; } return n;", 2],
        ["var n = 0; switch u32(zero) + 3u { case 1u { n = 1; } case 2u, default { n = 2; } } return n;", 2],
      ],
      { integers: true, declarations: "var<private> count: i32; fn bump() { count++; }" },
    ));

  it("evaluates from left to right, and skips only what && and || skip", () =>
    expectCases(
      api,
      [
        ["count + next()", 1],
        ["vec4(count, next(), count, next())", [0, 1, 1, 2]],
        ["pair(count, next())", 1],
        ["count += next(); return count;", 1],
        ["var a = array(0, 0); a[count] = next(); return a[0];", 1],
        ["var n = 1; return n * take(&n) + n;", 1],
        ["_ = (zero == 1) & (next() > 0); return count;", 1],
        ["_ = (zero == 1) && (next() > 0); return count;", 0],
        ["_ = select(next(), next(), zero == 0); return count;", 2],
        ["var b = true; b |= next() > 5; return count + i32(b);", 2],
      ],
      {
        integers: true,
        declarations: `var<private> count: i32; fn next() -> i32 { count++; return count; }
          fn pair(a: i32, b: i32) -> i32 { return 10 * a + b; }
          fn take(n: ptr<function, i32>) -> i32 { let old = *n; *n = 0; return old; }`,
      },
    ));

  it("has WGSL's operators on vectors, bools and floats", () =>
    expectCases(
      api,
      [
        ["vec4(-7.5, 7.5, 7.5, f32(zero)) % vec4(2, -2, 2, 1)", [-1.5, 1.5, 1.5, 0]],
        ["var v = vec4f(5.5); v %= 2.0; return v;", 1.5],
        ["vec4f(!(lanes < vec4(2)) | (lanes == vec4(0)))", [1, 0, 1, 1]],
        ["vec4f((lanes >= vec4(1)) & (lanes != vec4(2)))", [0, 1, 0, 1]],
        ["select(vec4f(5), vec4f(lanes), lanes > vec4(1))", [5, 5, 2, 3]],
        ["vec4f(select(vec4(5), lanes, lanes <= vec4(1)))", [0, 1, 5, 5]],
        ["vec4f(select(lanes > vec4(0), lanes < vec4(3), zero == 0))", [1, 1, 1, 0]],
        ["f32(any(zero == 0)) + f32(abs(u32(zero) + 2u)) + fma(f32(zero) + 2, 3, 4)", 13],
        ["2 * select(1.0, select(2.0, 3.0, zero == 1), zero == 0)", 4],
      ],
      { declarations: "var<private> lanes = vec4(0, 1, 2, 3);" },
    ));

  it("has the bit functions", () =>
    expectCases(
      api,
      [
        ["countOneBits(words)", [0, 32, 4, 1]],
        ["reverseBits(words)", [0, -1, 0x0f000000, 1]],
        ["firstLeadingBit(words)", [-1, -1, 7, 30]],
        ["vec4i(firstLeadingBit(vec4u(words)))", [-1, 31, 7, 31]],
        ["firstTrailingBit(words)", [-1, 0, 4, 31]],
        ["countLeadingZeros(words)", [32, 0, 24, 0]],
        ["countTrailingZeros(words.z)", 4],
        ["extractBits(words, 4u, 4u)", [0, -1, -1, 0]],
        ["vec4i(extractBits(vec4u(words), u32(zero) + 28u, 9u))", [0, 15, 0, 8]],
        ["extractBits(words, u32(zero), 32u) - extractBits(words, 3u, 0u)", [0, -1, 0xf0, -(2 ** 31)]],
        ["insertBits(words, vec4(5), 4u, 3u)", [0x50, ~0x20, 0xd0, 0x50 - 2 ** 31]],
        ["i32(pack4x8unorm(vec4(f32(zero), 1, 0.2, 0.4)))", 0x6633ff00],
        ["i32(pack4x8snorm(vec4(f32(zero), -1, 2, 0.5)))", 0x407f8100],
        ["vec4i(round(255 * unpack4x8unorm(0x6633ff00u + u32(zero))))", [0, 255, 0x33, 0x66]],
        ["vec4i(round(127 * unpack4x8snorm(0x407f8000u + u32(zero))))", [0, -127, 127, 64]],
        ["vec4i(ldexp(vec4f(3, 64, 1e-30, 1), vec4(2, -3, 100, zero)))", [12, 8, 1, 1]],
        ["vec4i(quantizeToF16(vec4f(2048.25, 4097, 1, f32(zero))))", [2048, 4096, 1, 0]],
        ["bitcast<i32>(f32(zero) + 1) + bitcast<i32>(u32(zero) + 1u)", 0x3f800001],
      ],
      { integers: true, declarations: "var<private> words = vec4(0, -1, 0xf0, -2147483648);" },
    ));

  it("uses one texture with two samplers, and with none", () =>
    expectCases(
      api,
      [
        ["textureSampleLevel(image, near, vec2(0.45, 0.5), 0).r", 0],
        ["through(image, blurred).r", 0.4],
        ["textureLoad(image, vec2(1, 0), 0).r", 1],
        ["textureLoad(loaded, vec2u(1, 0), 1, 0).r", 0.8],
        [
          "vec4f(vec2f(textureDimensions(loaded)), f32(textureNumLayers(loaded)), f32(textureDimensions(line)))",
          [2, 1, 2, 2],
        ],
        ["textureLoad(line, 1, 0).r", 1],
      ],
      {
        tolerance: 0.01,
        declarations: `@group(0) @binding(0) var image: texture_2d<f32>;
          @group(0) @binding(1) var near: sampler;
          @group(0) @binding(2) var blurred: sampler;
          @group(1) @binding(0) var loaded: texture_2d_array<f32>;
          @group(1) @binding(1) var line: texture_1d<f32>;
          fn through(t: texture_2d<f32>, s: sampler) -> vec4f { return textureSampleLevel(t, s, vec2(0.45, 0.5), 0); }`,
        textures: {
          image: { width: 2, height: 1, data: [0, 0, 0, 0, 255, 0, 0, 0] },
          loaded: { width: 2, height: 1, layers: 2, data: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 204, 0, 0, 0] },
          line: { width: 2, height: 1, data: [0, 0, 0, 0, 255, 0, 0, 0] },
        },
        samplers: { blurred: { magFilter: "linear", minFilter: "linear" } },
      },
    ));

  it("compares depths in arrays and cubes", () => {
    const depths = (...data: number[]) => ({
      format: "depth16unorm" as const,
      width: 1,
      height: 1,
      layers: data.length,
      data,
    });
    return expectCases(
      api,
      [
        ["textureSampleCompareLevel(layers, less, vec2(0.5), 1, 0.5)", 1],
        ["textureSampleCompareLevel(layers, less, vec2(0.5), 0, 0.5, vec2(1))", 0],
        ["textureSampleCompare(layers, less, vec2(0.5), 1, 0.5, vec2(1))", 1],
        ["textureSampleCompareLevel(cube, less, vec3(0, 1, 0), 0.5)", 1],
        ["textureSampleCompare(cube, less, vec3(1, 0, 0), 0.5)", 0],
        ["textureSampleLevel(layers, plain, vec2(0.5), 1, 0)", 1],
      ],
      {
        declarations: `diagnostic(off, derivative_uniformity);
          @group(0) @binding(0) var layers: texture_depth_2d_array;
          @group(0) @binding(1) var cube: texture_depth_cube;
          @group(0) @binding(2) var less: sampler_comparison;
          @group(0) @binding(3) var plain: sampler;`,
        textures: { layers: depths(0, 65535), cube: depths(0, 0, 65535, 0, 0, 0) },
        samplers: { less: { compare: "less" } },
      },
    );
  });
});

it("computes f16 as f32 on WebGL2", () =>
  expectCases(
    "webgl2",
    [
      ["var h = vec4h(1.5h); h.y *= f16(zero + 2); return vec4f(h);", [1.5, 3, 1.5, 1.5]],
      ["f32(bitcast<u32>(vec2h(1, f16(zero))))", 0x3c00],
      ["vec4f(bitcast<vec4h>(vec2(0x40003c00, zero)))", [1, 2, 0, 0]],
    ],
    { declarations: "enable f16;" },
  ));

it("uses one uniform for a GLSL sampler, whether or not a lookup needs its sampler half", () =>
  expectCases(
    "webgl2",
    [["vec4(textureSize(image, 0), texture(image, vec2(0.9)).r, texelFetch(image, ivec2(0), 0).g)", [2, 1, 1, 1]]],
    {
      language: "glsl",
      declarations: "uniform sampler2D image;",
      textures: { image: { width: 2, height: 1, data: [0, 255, 0, 0, 255, 0, 0, 0] } },
    },
  ));
