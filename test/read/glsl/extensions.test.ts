// What desktop drivers give GLSL 1.10 and 1.20 beyond their specifications.
import { expect, it } from "vitest";
import { createProgram } from "../../../src/index.ts";
import { apis, shade } from "../../support/draw.ts";
import { validateWgsl } from "../../support/validators.ts";

it.each(apis)("has integer abs, sign, min, max and clamp in 1.20, on %s", async (api) => {
  const fragment = `#version 120
    uniform int k;
    void main() {
      float w[4] = float[4](0., 10., 20., 30.);
      int i = max(k, 1);
      gl_FragColor = vec4(w[abs(k)], i + sign(k) * 2, clamp(ivec2(k, 7), 0, 5).y / 2, min(k, 0.5) / 2);
    }`;
  expect(await shade(api, fragment, { uniforms: { k: -3 } })).toEqual([30, -1, 2, -1.5]);
});

const head = "#version 120\n#ifdef GL_EXT_gpu_shader4\n#extension GL_EXT_gpu_shader4 : require\n#endif\n";

it.each(apis)("draws with EXT_gpu_shader4's spellings on %s", async (api) => {
  const fragment = `${head}
    uniform sampler2D image;
    uniform unsigned int mask;
    varying out vec4 color;
    unsigned int low(const unsigned int bits) { return bits & mask; }
    void main() {
      unsigned int a = low(unsigned int(13));
      color = vec4(texelFetch2D(image, ivec2(1, 0), 0).r, texture2DLodOffset(image, vec2(0.1), 0., ivec2(2, 0)).r * 2., a, 0);
      color.a = truncate(2.5) + textureSize2D(image, 0).x;
    }`;
  const image = { width: 3, height: 1, format: "rgba32float", data: [1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0] };
  expect(await shade(api, fragment, { uniforms: { mask: 7 }, textures: { image } })).toEqual([2, 6, 5, 5]);
});

const calls = `texelFetch1D(sampler1D, int, int) texelFetch3DOffset(sampler3D, ivec3, int, ivec3) texelFetch2DRect(sampler2DRect, ivec2)
  texelFetch2DArray(isampler2DArray, ivec3, int) texelFetchBuffer(usamplerBuffer, int) textureSizeCube(samplerCube, int)
  textureSizeBuffer(samplerBuffer) texture1DArrayLodOffset(sampler1DArray, vec2, float, int) texture2DOffset(sampler2D, vec2, ivec2)
  texture2DProjGrad(sampler2D, vec4, vec2, vec2) texture2DRectProjGradOffset(sampler2DRect, vec3, vec2, vec2, ivec2)
  textureCubeGrad(samplerCube, vec3, vec3, vec3) texture3DProjLodOffset(sampler3D, vec4, float, ivec3) shadowCube(samplerCubeShadow, vec4)
  shadow2DArray(sampler2DArrayShadow, vec4) shadow2DOffset(sampler2DShadow, vec3, ivec2) shadow1DGrad(sampler1DShadow, vec3, float, float)`;

it("has EXT_gpu_shader4's lookups, and only with the extension", async () => {
  const lookups = [...calls.matchAll(/(\w+)\((\w+)(.*?)\)/g)];
  const uniforms = lookups.map(([, , sampler], i) => `uniform ${sampler} s${i};`).join("\n");
  const sum = lookups.map(([, name, , rest], i) => `float(${name}(s${i}${rest.replace(/\w+/g, "$&(1)")}))`).join(" + ");
  const fragment = `${head}${uniforms} flat varying int id; void main() { gl_FragColor = vec4(${sum} + id); }`;
  const { code } = createProgram({ fragment }).lower(
    { targets: [{ format: "rgba8unorm" }] },
    { target: "wgsl" },
  ).fragment;
  expect(await validateWgsl(code)).toBe("");
  expect(() =>
    createProgram({ fragment: "uniform sampler2D s; void main() { texelFetch2D(s, ivec2(0), 0); }" }),
  ).toThrow("needs #extension GL_EXT_gpu_shader4");
});

it.each(apis)("gives an array of samplers the length that its indices need, on %s", async (api) => {
  const fragment =
    "uniform sampler2D maps[]; void main() { gl_FragColor = texture2D(maps[2], vec2(0)) - texture2D(maps[0], vec2(0)); }";
  const texture = (red: number) => ({ width: 1, height: 1, format: "rgba32float", data: [red, 0, 0, 0] });
  expect(await shade(api, fragment, { textures: { "maps[0]": texture(2), "maps[2]": texture(7) } })).toEqual([
    5, 0, 0, 0,
  ]);
});
