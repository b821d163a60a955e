import { Has } from "../../../src/ir/nodes.ts";
import { expect, test } from "vitest";
import { builtins, glslOnly } from "../../../src/ir/builtins.ts";
import { expectCases, runCases } from "../../legalize/cases.ts";
import type { Drawing } from "../../support/draw.ts";

// The WGSL runs as it is on WebGPU, which gives the expected values.
async function expectAsOnWebGpu(codes: string[], options: Drawing & { declarations?: string; tolerance?: number }) {
  const expected = await runCases("webgpu", codes, options);
  expect(new Set(expected.map(String)).size).toBeGreaterThan(codes.length / 2);
  await expectCases(
    "vulkan",
    codes.map((code, x) => [code, expected[x]]),
    options,
  );
}

const operands = {
  f32: ["vec4(0.2, 0.45, 0.7, 0.95)", "vec4(0.9, 0.8, 0.75, 1.1)", "vec4(0.3, 1.5, 0.8, 2.5)"],
  i32: ["vec4(-7, 0, 12, 300)", "vec4(-9, 3, 12, -2)", "vec4(-8, 5, 40, 100)"],
  u32: ["vec4u(7, 0, 12, 0xf0000000)", "vec4u(9, 3, 12, 2)", "vec4u(10, 5, 40, 100)"],
};
const scalarsOf: Record<string, (keyof typeof operands)[]> = {
  float: ["f32"],
  f32: ["f32"],
  integer: ["i32", "u32"],
  signed: ["f32", "i32"],
  number: ["f32", "i32", "u32"],
};
const operand = (scalar: keyof typeof operands, i: number) => `(${operands[scalar][i]} + ${scalar}(zero))`;

test("each built-in of vectors", () => {
  const codes = [...builtins].flatMap(([name, { parameters, scalars }]) => {
    if (
      !/^[TV]T*$/.test(parameters) ||
      glslOnly.has(name) ||
      builtins.get(name).has & Has.derivative ||
      name === "acosh"
    )
      return [];
    const call = (scalar: keyof typeof operands) => `${name}(${[...parameters].map((_, i) => operand(scalar, i))})`;
    // WGSL leaves a float clamp open where its bounds are crossed.
    return (scalarsOf[scalars] ?? []).map(call).filter((code) => !code.startsWith("clamp((vec4(0."));
  });
  return expectAsOnWebGpu(codes, { tolerance: 0.01 });
});

test("each operator", () => {
  const operators = { f32: "+ - * / % == != < <= > >=", i32: "+ - * / % & | ^ == != < <= > >=", u32: "/ % < <= > >=" };
  const codes = (["f32", "i32", "u32"] as const).flatMap((scalar) =>
    operators[scalar].split(" ").map((operator) => `${operand(scalar, 0)} ${operator} ${operand(scalar, 1)}`),
  );
  const [i, u] = [operand("i32", 0), operand("u32", 0)];
  const [p, q] = [`(${i} > vec4(0))`, `(${u} > vec4(0))`];
  const logical = ["&", "|", "==", "!="].map((operator) => `${p} ${operator} !${q}`);
  return expectAsOnWebGpu([...codes, ...logical, `-${i}`, `~${i}`, `${i} >> vec4(2)`, `${u} >> vec4(2)`], {});
});

test("the other built-ins", () => {
  const [a, b, i, u] = [operand("f32", 0), operand("f32", 1), operand("i32", 0), operand("u32", 0)];
  const m = `mat2x2(${a}.xy, ${b}.zw)`;
  const codes = [
    ...["4x8snorm", "4x8unorm"].map((form) => `unpack${form}(pack${form}(${a} - 0.4) ^ 1)`),
    ...["2x16snorm", "2x16unorm", "2x16float"].map((form) => `unpack${form}(pack${form}(${a}.xw - 0.4)).xyxy`),
    `acosh(${a} + 1)`,
    `clamp(${a}, vec4(0.3), vec4(0.8))`,
    `cross(${a}.xyz, ${b}.xyz), determinant(${m})`,
    `transpose(${m})[0], refract(normalize(${a}.xy), vec2(0, -1), 0.5)`,
    `ldexp(${a}, vec4(1, 2, -1, zero))`,
    `extractBits(${i}, 1, 3)`,
    `extractBits(${u}, u32(zero + 29), 9)`,
    `insertBits(${u} & vec4(255), vec4(5), 2, u32(zero + 40))`,
    `all(${i} > vec4(0)), any(${i} > vec4(0)), all(zero == 0), any(zero == 1)`,
    `bitcast<vec4u>(${a}) >> vec4(20)`,
  ];
  return expectAsOnWebGpu(codes, { tolerance: 0.01 });
});

test("GLSL's own built-ins, and swizzled stores", () =>
  expectCases(
    "vulkan",
    [
      ["mod(vec4(-1, 1, 5.5, -5.5) + zero, 4.0)", [3, 1, 1.5, 2.5]],
      ["mat2 m = inverse(mat2(1, 2, 3, 4 + zero)); return m[0], m[1];", [-2, 1, 1.5, -0.5]],
      [
        "float x = intBitsToFloat(0x7f800000 + zero); return isinf(x), isnan(x), isnan(intBitsToFloat(zero - 1)), 0;",
        [1, 0, 1, 0],
      ],
      ["vec4 v = vec4(1, 2, 3, 4); v.wx = v.xw; v.zy *= vec2(10, 100); v[zero] += 1.0; return v;", [5, 200, 30, 1]],
    ],
    { language: "glsl" },
  ));

const ramp = (count: number, start = 0) => Array.from({ length: count }, (_, i) => (start + i * 7) % 256);
const image = (layers: number) => ({
  width: 4,
  height: 4,
  layers,
  data: ramp(64 * layers),
  mipmaps: [ramp(16 * layers, 99)],
});

test("each texture operation", () => {
  const types = {
    line: "texture_1d<f32>",
    flat_: "texture_2d<f32>",
    layers: "texture_2d_array<f32>",
    volume: "texture_3d<f32>",
    cube: "texture_cube<f32>",
    cubes: "texture_cube_array<f32>",
    whole: "texture_2d<i32>",
    depth: "texture_depth_2d",
    depths: "texture_depth_2d_array",
    s: "sampler",
    less: "sampler_comparison",
  };
  const declarations = Object.entries(types).map(([name, type], i) => `@group(0) @binding(${i}) var ${name}: ${type};`);
  const depths = (layers: number) => ({
    ...image(layers),
    format: "depth16unorm" as const,
    data: ramp(16 * layers).map((x) => x * 256),
    mipmaps: [],
  });
  const textures = {
    line: { width: 4, height: 1, data: ramp(16) },
    flat_: image(1),
    layers: image(3),
    volume: { ...image(2), mipmaps: [] },
    cube: image(6),
    cubes: image(12),
    whole: { ...image(1), format: "rgba32sint" as const },
    depth: depths(1),
    depths: depths(2),
  };
  const [uv, direction] = ["vec2(0.4, 0.6)", "vec3(0.3, -0.9, 0.4)"];
  const codes = [
    "textureSample(line, s, 0.6) + textureLoad(line, 1, 0)",
    `textureSample(flat_, s, ${uv}, vec2(1, -1))`,
    `textureSampleBias(layers, s, ${uv}, 2u, 0.2)`,
    `textureSampleLevel(layers, s, ${uv}, 1, 1, vec2(1, 0))`,
    `textureSampleGrad(flat_, s, ${uv}, vec2(0.5, 0), vec2(0, 0.5))`,
    `textureSampleBaseClampToEdge(flat_, s, vec2(1.2, 0.4))`,
    `textureSample(volume, s, abs(${direction}))`,
    `textureSample(cube, s, ${direction})`,
    `textureSampleLevel(cubes, s, ${direction}, 1, 1)`,
    `textureGather(2, flat_, s, ${uv}, vec2(1, 0))`,
    `textureGather(1, whole, s, ${uv})`,
    `textureGather(depths, s, ${uv}, 1)`,
    `textureGatherCompare(depth, less, ${uv}, 0.25)`,
    `textureSample(depth, s, ${uv}), textureSampleLevel(depths, s, ${uv}, 1, 0), textureLoad(depth, vec2(1, 3), 0), 0`,
    `textureSampleCompare(depth, less, ${uv}, 0.1), textureSampleCompareLevel(depths, less, ${uv}, 1, 0.9), 0, 0`,
    "textureLoad(layers, vec2u(1, 0), 2i, 1)",
    "textureLoad(volume, vec3(1, 2, 1), 0)",
    "textureLoad(whole, vec2(3, 1), 0u)",
    "textureDimensions(volume), textureDimensions(line)",
    "textureDimensions(cubes, 1), textureNumLayers(cubes), textureNumLevels(flat_)",
    "textureDimensions(layers), textureNumLayers(layers), 0",
  ];
  return expectAsOnWebGpu(codes, {
    declarations: `diagnostic(off, derivative_uniformity);\n${declarations.join("\n")}`,
    textures,
    samplers: { less: { compare: "less" } },
  });
});

test("a load outside a texture takes its last level, layer and texel", () => {
  const layers = { width: 2, height: 1, layers: 2, data: ramp(16), mipmaps: [[0, 0, 0, 0, 51, 102, 153, 255]] };
  return expectCases("vulkan", [["textureLoad(layers, vec2(9, -9), zero + 9, zero + 9)", [0.2, 0.4, 0.6, 1]]], {
    declarations: "@group(0) @binding(0) var layers: texture_2d_array<f32>;",
    textures: { layers },
  });
});
