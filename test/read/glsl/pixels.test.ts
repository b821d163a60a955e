import { describe, expect, it } from "vitest";
import { apis, draw, shade, type Api, type Drawing } from "../../support/draw.ts";
import { expectNear } from "../../support/near.ts";
import { read } from "./read.ts";

/** The body of a function that returns a vec4, and what it must return. */
type Case = [name: string, body: string, expected: number[]];

/** Draws each case in a pixel of its own. `one` is a uniform, so that nothing is folded. */
async function expectCases(api: Api, head: string, cases: Case[], drawing: Drawing = {}) {
  const fragment = `${head}
    uniform int one;
    layout(location = 0) out vec4 color;
    ${cases.map(([, body], i) => `vec4 case${i}() { ${body} }`).join("\n")}
    void main() {
      ${cases.map((_, i) => `if (int(gl_FragCoord.x) == ${i}) color = case${i}();`).join("\n")}
    }`;
  read(fragment);
  const { pixels } = await draw(api, {
    ...drawing,
    fragment,
    size: [cases.length, 1],
    state: { targets: [{ format: "rgba32float" }] },
    uniforms: { one: 1, ...drawing.uniforms },
  });
  const rounded = pixels.map((pixel) => pixel.map((value) => Math.round(value * 1000) / 1000 + 0));
  expect(cases.map(([name], i) => [name, rounded[i]])).toEqual(cases.map(([name, , expected]) => [name, expected]));
}

const effects = `#version 330
  int count = 0;
  int next() { return ++count; }
  void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
  void both(inout float a, inout float b) { a += 1.0; b += a * 10.0; }
  int seesOld(inout int a) { a = 5; return count; }
  void give(out int a) { a = 7; }
  int twice(int a) { a *= 2; return a; }
  float twice(float a) { return a * 2.5; }
  int sometimes(int a) { if (a > 0) return 4; }`;

const order: Case[] = [
  ["steps", "int i = one; return vec4(i++, i++, ++i, i--);", [1, 2, 4, 4]],
  ["an earlier operand", "int i = one; int a = i + (i = 5); return vec4(a, i, 0, 0);", [6, 5, 0, 0]],
  ["an earlier call", "int a = next() * 10 + count++; return vec4(a, count, 0, 0);", [11, 2, 0, 0]],
  ["chained assignment", "vec4 v = vec4(one); v.x = v.y = v.z += 2.0; return v;", [3, 3, 3, 1]],
  ["commas", "int i = one, j = (i += 2, i * 2); return vec4(i, j, 0, 0);", [3, 6, 0, 0]],
  ["a target, once", "vec4 a[2]; a[0] = vec4(1); int i = 0; a[i++].zx += vec2(1, 2); return a[0] * i;", [3, 1, 2, 1]],
  ["a call in a target", "mat2 m[3]; m[1] = mat2(1); m[next()] += 1.0; return vec4(m[1]) * count;", [2, 1, 1, 2]],
  ["a target before its value", "vec4 v = vec4(0); int i = one; v[i] = ++i; return v;", [0, 2, 0, 0]],
  ["an index into a swizzle", "vec4 v = vec4(0); v.wzy[one] = 5.0; return v;", [0, 0, 5, 0]],
  [
    "&& and ||",
    "ivec4 v = ivec4(0); one > 1 && v.x++ > 0; one > 0 && v.y++ > 0; one > 0 || v.z++ > 0; return v;",
    [0, 1, 0, 0],
  ],
  [
    "?: with effects",
    "ivec4 v = ivec4(0); v.z = one > 0 ? ++v.x : ++v.y; v.w = one > 1 ? next() : count; return v;",
    [1, 0, 1, 0],
  ],
  ["?: after a call", "return vec4(next() > 0 ? count : 9);", [1, 1, 1, 1]],
  ["?: with no value", "int a = 0, b = 0; one > 0 ? give(a) : give(b); return vec4(a, b, 0, 0);", [7, 0, 0, 0]],
  ["inout on parts", "vec4 v = vec4(1, 2, 3, 4); swap(v.x, v[one + 2]); return v;", [4, 2, 3, 1]],
  ["inout copies", "float x = one; both(x, x); return vec4(x == 2.0 || x == 21.0);", [1, 1, 1, 1]],
  ["inout on a global", "int old = seesOld(count); return vec4(old, count, 0, 0);", [0, 5, 0, 0]],
  ["out with a conversion", "vec4 v = vec4(0); int i = one; give(v[i++]); return v * i;", [0, 14, 0, 0]],
  ["a written parameter", "int a = one; return vec4(twice(a), a, twice(2.0), sometimes(a));", [2, 1, 5, 4]],
  ["modf", "vec4 v = vec4(0); v.x = modf(-2.25 * one, v[one]); return v;", [-0.25, -2, 0, 0]],
];

const flow: Case[] = [
  [
    "a condition's effects",
    "int i = 0, n = 0; while (i++ < 4) { if (i == 2) continue; n += i; } return vec4(i, n, 0, 0);",
    [5, 8, 0, 0],
  ],
  [
    "a step's effects",
    "int n = 0, j = 0; for (int i = 0; i < 3; j += i++) { n++; continue; } return vec4(n, j, 0, 0);",
    [3, 3, 0, 0],
  ],
  [
    "do",
    "int i = 0, n = 0; do { n++; if (i < 9) continue; n = 99; } while (++i < 3); return vec4(i, n, 0, 0);",
    [3, 3, 0, 0],
  ],
  [
    "a declared condition",
    "int n = 0; for (int i = 0; bool more = i < 3; i += int(more)) n++; return vec4(n);",
    [3, 3, 3, 3],
  ],
  ["an endless loop", "if (one > 1) for (;;) { if (one > 0) discard; } return vec4(2);", [2, 2, 2, 2]],
  [
    "fall-through",
    `vec4 v = vec4(0);
    for (int i = 0; i < 4; i++) {
      switch (i * one) { case 0: v[i] += 1.0; default: v[i] += 10.0; case 2: v[i] += 100.0; break; case 3: continue; }
      v[i] += 1000.0;
    }
    return v;`,
    [1111, 1110, 1100, 0],
  ],
  [
    "a case's variable",
    "switch (one) { case 0: int a = 3; break; case 1: a = 4; return vec4(a); } return vec4(0);",
    [4, 4, 4, 4],
  ],
  ["shadowing", "int a = one; { int a = a + 1; if (true) { int a = a * 3; return vec4(a); } }", [6, 6, 6, 6]],
  [
    "a long else-if chain",
    `vec4 v; for (int i = 0; i < 4; i++) { int k = i * 70 * one;
    ${Array.from({ length: 150 }, (_, k) => `if (k <= ${k}) v[i] = ${k}.0; else`).join(" ")} v[i] = -1.0; } return v;`,
    [0, 70, 140, -1],
  ],
];

const values: Case[] = [
  ["mod", "return vec4(mod(vec2(-1, 5) * one, 4.0), 7 % (one + 2), -one * 7 / 2);", [3, 1, 1, -3]],
  [
    "broadcasts",
    "vec2 v = vec2(-1, 3) * one; return vec4(clamp(v, 0.0, 2.0), step(1.0, v) + min(v, 0.0));",
    [0, 2, -1, 1],
  ],
  ["bits", "uint u = uint(one); return vec4(ivec2(5, 6) & one + 2, -u >> 30, (ivec2(1) << one).y);", [1, 2, 3, 2]],
  [
    "== on vectors",
    "vec2 v = vec2(one, 2); return vec4(v == vec2(1, 2), v != vec2(1, 3), v == vec2(1), v != v);",
    [1, 1, 0, 0],
  ],
  [
    "== on aggregates",
    "S a = S(mat2(one), float[](1, 2)), b = a; b.list[1] = 3.0; return vec4(a == a, a == b, a.m == b.m, a.list != b.list);",
    [1, 0, 1, 1],
  ],
  [
    "?: on a struct",
    "S a = S(mat2(1), float[](1, 2)), b = S(mat2(3), a.list); return vec4((one > 1 ? a : b).m);",
    [3, 0, 0, 3],
  ],
  [
    "matrix arithmetic",
    "mat2 m = mat2(1, 2, 4, 8) * one; m++; return vec4(-(12.0 / (m - 1.0)) / mat2(1, 2, 1, 3));",
    [-12, -3, -3, -0.5],
  ],
  ["a matrix across vectors", "return vec4(mat2(vec3(1, 2, 3) * one, vec2(4, 5)));", [1, 2, 3, 4]],
  ["a resized matrix", "mat4 m = mat4(mat2x3(2 * one)); return m[1] + m[3];", [0, 2, 0, 1]],
  ["outerProduct", "return vec4(outerProduct(vec2(1, 2) * one, vec2(3, 4)));", [3, 6, 4, 8]],
  ["inverse", "return vec4(matrixCompMult(inverse(mat2(1, 2, 3, 4) * one), mat2(2, 2, 2, 2)));", [-4, 2, 3, -1]],
  ["mix by bools", "return mix(vec4(1), vec4(2), lessThan(vec4(0, 2, 0, 2), vec4(one)));", [2, 1, 2, 1]],
  ["infinity", "return vec4(isinf(1.0 / 0.0), isnan(float(one)), 1e39 > one, 2147483647 + 1 < 0);", [1, 0, 1, 1]],
  [
    "constants that WGSL refuses",
    "return vec4(clamp(one, 3, 2) > 0, 1 / 0 * 0, (1 << 32) * 0, one / 0 * 0);",
    [1, 0, 0, 0],
  ],
  ["asinh of a large negative", "return vec4(round(asinh(vec2(-1e10, 1e10) * one)), 0, 0);", [-24, 24, 0, 0]],
  ["a global's value", "return vec4(scaled);", [3, 3, 3, 3]],
  [
    "WGSL's words",
    "float target = one, filter = 2.0, ref = 3.0, __set = 4.0; return vec4(target, filter, ref, __set);",
    [1, 2, 3, 4],
  ],
  ["a template's look", "int a = one, b = 2; return vec4(a < b, b > (a), 0, 0);", [1, 1, 0, 0]],
];

/** Red counts the texels from `first`. */
const counting = (first: number, count: number) =>
  Array.from({ length: count }, (_, i) => [first + i, 0, 0, 255]).flat();
const square = (first: number) => ({ width: 2, height: 2, data: counting(first, 4) });

const samplers = `#version 330
  struct Material { float gain; sampler2D map; };
  uniform Material materials[2];
  uniform sampler2D image;
  uniform sampler1D ramp;
  uniform sampler2DRect rect;
  uniform sampler2DArray layers;
  uniform samplerBuffer list;
  uniform usampler2D integers;
  uniform sampler2DShadow depths;
  float red(vec4 texel) { return texel.r * 255.0; }
  float corner(Material m) { m.gain += 1.0; return m.gain * red(texture(m.map, vec2(0.75))); }`;

const lookups: Case[] = [
  [
    "samplers in structs",
    "return vec4(corner(materials[0]), corner(materials[one]), materials[one].gain, 0);",
    [26, 69, 2, 0],
  ],
  [
    "an index with an effect",
    "int i = one; return vec4(red(texture(materials[i--].map, vec2(0.25))), i, 0, 0);",
    [20, 0, 0, 0],
  ],
  [
    "projection",
    "return vec4(red(texture2DProj(image, vec3(3, 1, 4))), red(textureProj(image, vec4(1, 3, 99, 4))), 0, 0);",
    [2, 3, 0, 0],
  ],
  [
    "offsets",
    "return vec4(red(textureOffset(image, vec2(0.25), ivec2(1, 0))), red(texelFetchOffset(image, ivec2(0), 0, ivec2(1))), 0, 0);",
    [2, 4, 0, 0],
  ],
  [
    "1D",
    "return vec4(red(texture1D(ramp, 0.6)), red(texelFetch(ramp, one, 0)), textureSize(ramp, 0), 0);",
    [32, 31, 4, 0],
  ],
  [
    "rectangles",
    "return vec4(red(texture2DRect(rect, vec2(0.9, 1.1))), red(texelFetch(rect, ivec2(1))), textureSize(rect));",
    [42, 43, 2, 2],
  ],
  ["layers", "return vec4(red(texture(layers, vec3(0.5, 0.5, 0.6))), textureSize(layers, 0));", [51, 1, 1, 3]],
  ["buffers", "return vec4(red(texelFetch(list, one + 2)), textureSize(list), 0, 0);", [63, 4, 0, 0]],
  ["integers", "return texture(integers, vec2(0.75, 0.5));", [71, 0, 0, 255]],
  [
    "shadows",
    "return vec4(texture(depths, vec3(0.4)), textureProj(depths, vec4(1, 1, 1.2, 2)), shadow2D(depths, vec3(0.6)).ba);",
    [1, 0, 0, 1],
  ],
];

const textures: Drawing["textures"] = {
  image: square(1),
  "materials[0].map": square(10),
  "materials[1].map": square(20),
  ramp: { width: 4, height: 1, data: counting(30, 4) },
  rect: square(40),
  layers: { width: 1, height: 1, layers: 3, data: counting(50, 3) },
  list: square(60),
  integers: { width: 2, height: 1, format: "rgba32uint", data: counting(70, 2) },
  depths: { width: 1, height: 1, format: "depth16unorm", data: [0x8000], sampler: { compare: "less-equal" } },
};

describe.each(apis)("GLSL on %s", (api) => {
  it("has its effects in order", () => expectCases(api, effects, order));

  it("keeps its flow of control", () => expectCases(api, "#version 330", flow));

  it("computes what other languages spell differently", () => {
    const head = "#version 330\nstruct S { mat2 m; float list[2]; }; uniform float k = 1.5; float scaled = k * 2.0;";
    return expectCases(api, head, values);
  });

  it("looks up every kind of texture", () =>
    expectCases(api, samplers, lookups, { textures, uniforms: { "materials[0].gain": 1, "materials[1].gain": 2 } }));

  it("reads Vulkan's separate samplers, blocks and initialiser lists", () => {
    const head = `#version 450
      layout(set = 1, binding = 0) uniform texture2D image;
      layout(set = 1, binding = 1) uniform sampler nearest;
      layout(set = 0, binding = 5, row_major) uniform Block { mat2x3 m; bool on; } blocks[2];
      struct Pair { vec2 a; int b[2]; };
      float red(texture2D t, sampler s) { return texture(sampler2D(t, s), vec2(0.75)).r * 255.0; }`;
    const cases: Case[] = [
      ["samplers", "return vec4(red(image, nearest), textureSize(image, 0), 0);", [4, 2, 2, 0]],
      ["blocks", "return vec4(blocks[one].m[1], blocks[0].on);", [4, 5, 6, 1]],
      ["lists", "Pair p = { { 1, one + 1 }, { 3, 4, } }; return vec4(p.a, p.b[0], p.b[1]);", [1, 2, 3, 4]],
    ];
    const uniforms = { "Block[1].m": [1, 2, 3, 4, 5, 6], "Block[0].on": true };
    return expectCases(api, head, cases, { textures, uniforms });
  });

  it("runs a legacy vertex shader with a lookup, default state and indexed coordinates", async () => {
    const vertex = `uniform sampler2D image; uniform int one; varying vec4 gl_TexCoord[2]; varying mat2 m;
      void main() {
        gl_Position = ftransform();
        gl_TexCoord[one] = gl_TextureMatrix[one] * texture2D(image, vec2(0.75)) * 255.0;
        m = mat2(gl_FrontMaterial.diffuse.r * gl_LightSource[0].diffuse.g);
      }`;
    const fragment = "varying mat2 m; void main() { gl_FragColor = vec4(gl_TexCoord[1].r, m[1], gl_DepthRange.diff); }";
    expectNear(await shade(api, fragment, { vertex, textures, uniforms: { one: 1 } }), [4, 0, 0.8, 1], 1e-4);
  });
});
