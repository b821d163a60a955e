// Code on which the targets' own rules differ. All three outputs must give the value that the source's API gives.
import { describe, expect, it } from "vitest";
import { createProgram } from "../../src/index.ts";
import { draw, type Api } from "../support/draw.ts";
import { validateGlsl, validateWgsl } from "../support/validators.ts";

/** The body of a function that returns four floats, and what it must return. */
type Case = [body: string, expected: number[]];

const glsl = `#version 420
  uniform float zero;
  out vec4 color;
  float g;
  vec2 pair;
  float later();
  float bump() { g = 4.; pair = vec2(4); return g; }
  float nested() { return bump(); }
  float twice(inout float x) { x *= 2.; return x; }
  float first(float a, float b) { return a; }
  bool differs(float v) { return v != v; }
  float forever() { for (;;) { if (zero == 0.) return 1.; } }
  float inBranch() { if (zero == 0.) { do { return 2.; } while (true); } else { return 0.; } }`;

const glslCases: Case[] = [
  ["g = 1.; g += bump(); return vec4(g);", [8, 8, 8, 8]],
  ["g = 1.; float a = g + nested(); g = 1.; float b = g * later(); return vec4(a, b, 0, 0);", [8, 16, 0, 0]],
  ["pair = vec2(1); pair.y -= bump(); g = 1.; return vec4(pair, g + (g + bump()), 0);", [4, 0, 12, 0]],
  ["float x = 2., y = 2.; y += twice(y); float a = x + twice(x); return vec4(a, y, 0, 0);", [8, 8, 0, 0]],
  ["g = 2.; vec2 v = vec2(2); float a = g + twice(g); return vec4(a, v.x + twice(v.x), 0, 0);", [8, 8, 0, 0]],
  // The specification does order arguments.
  ["g = 1.; float a = first(g, bump()); g = 1.; return vec4(a, vec2(g, bump()), 0);", [1, 1, 4, 0]],
  ["vec2 n = normalize(vec2(zero)); if (n.x != n.x) n = vec2(0, 1); return n.xyxy;", [0, 1, 0, 1]],
  ["vec2 n = vec2(zero / zero, 1); return vec4(notEqual(n, n), equal(n, n));", [1, 0, 0, 1]],
  ["vec2 n = vec2(zero / zero, 1); return vec4(n != n, n[0] >= n.x, differs(n.x), n.x != n.y);", [1, 0, 1, 1]],
  [
    "return vec4(1e8 + 1. - 1e8, floor(1. / (1. - 0.9999)), zero + (16777216. + 1. + 1.) - 16777216., 0);",
    [0, 9998, 0, 0],
  ],
  ["const float a = -1e8 - 1. + 1e8; return vec4(a, vec2(3. * (1e8 + 1. - 1e8)), 0);", [0, 0, 0, 0]],
  [
    "uint bits = packHalf2x16(vec2(-65568., 65519.) + zero); return vec4(bits & 0xffffu, bits >> 16, packHalf2x16(vec2(zero + 1., 1e30)) >> 16, 0);",
    [0xfc00, 0x7bff, 0x7c00, 0],
  ],
  ["return vec4(forever(), inBranch(), 0, 0);", [1, 2, 0, 0]],
];

const wgsl = `@group(0) @binding(0) var<uniform> zero: f32;
  struct Table { rows: array<vec2f, 40>, count: f32 }
  const empty = array<f32, 100>();
  const table = Table(array<vec2f, 40>(), 3);
  const derived = empty[7] + table.count;
  var<private> copy = table;`;

const wgslCases: Case[] = [
  [
    "return vec4f(smoothstep(1.0, 0.0, zero + 0.25), smoothstep(vec3f(1, 0, 2) + zero, vec3f(0, 1, 1), vec3f(0.25)));",
    [0.84375, 0.84375, 0.15625, 1],
  ],
  ["let n = zero / zero; return vec4f(f32(n != n), f32(n == n), 1e8f + 1f - 1e8f, 1e8 + 1 - 1e8);", [1, 0, 0, 1]],
  [
    "const local = Table(); const sum = local.count + derived; return vec4f(empty[u32(zero)], sum, copy.count, table.rows[u32(zero)].x);",
    [0, 3, 3, 0],
  ],
];

const sources = {
  glsl: `${glsl}
    ${glslCases.map(([body], i) => `vec4 case${i}() { ${body} }`).join("\n")}
    float later() { return bump(); }
    void main() { ${glslCases.map((_, i) => `if (int(gl_FragCoord.x) == ${i}) color = case${i}();`).join("\n")} }`,
  wgsl: `${wgsl}
    ${wgslCases.map(([body], i) => `fn case${i}() -> vec4f { ${body} }`).join("\n")}
    @fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
      ${wgslCases.map((_, i) => `if u32(p.x) == ${i} { return case${i}(); }`).join("\n")}
      return vec4f();
    }`,
};

const state = { targets: [{ format: "rgba32float" as const }] };

describe.each([
  ["glsl", glslCases],
  ["wgsl", wgslCases],
] as const)("%s", (language, cases) => {
  it.each<Api>(["webgpu", "webgl2", "vulkan"])("gives its own values on %s", async (api) => {
    const { pixels } = await draw(api, {
      fragment: sources[language],
      size: [cases.length, 1],
      state,
      uniforms: { zero: 0 },
    });
    expect(cases.map(([body], i) => [body, pixels[i].map((value) => value + 0)])).toEqual(cases);
  });

  it("becomes WGSL that both Dawn and naga take", async () => {
    const { code } = createProgram({ fragment: sources[language] }).lower(state, { target: "wgsl" }).fragment;
    expect(await validateWgsl(code)).toBe("");
  });
});

it.each([
  "const z# = array<f32, 65000>(); fn f#(i: u32) -> f32 { return z#[i]; }",
  "var<private> z# = array<array<f32, 250>, 250>(); fn f#(i: u32) -> f32 { return z#[i][i]; }",
  "fn f#(i: u32) -> f32 { const z = Big(array<f32, 65000>(), 1); const y = z; return y.values[i]; }",
  "fn f#(i: u32) -> f32 { var z: S5; z.a.a.a.a.a[i][i] = 1; return z.b.b.b.b.b[0][0]; }",
])("writes large zeros in proportion: %s", async (part) => {
  const numbers = [...Array(10).keys()];
  const fragment = `struct Big { values: array<f32, 65000>, count: f32 }
    alias S0 = mat4x4f;
    ${[1, 2, 3, 4, 5].map((n) => `struct S${n} { ${[..."abcd"].map((name) => `${name}: S${n - 1}`)} }`).join("\n")}
    ${numbers.map((n) => part.replaceAll("#", `${n}`)).join("\n")}
    @fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
      return vec4f(${numbers.map((n) => `f${n}(u32(p.x))`).join(" + ")});
    }`;
  const program = createProgram({ fragment });
  const [text, ...others] = (["glsl", "wgsl", "spirv"] as const).map(
    (target) => program.lower(state, { target }).fragment.code,
  );
  for (const code of [text, ...others]) expect(code.length).toBeLessThan(4 * fragment.length);
  expect(await validateGlsl([{ stage: "fragment", code: text as string }])).toEqual([""]);
});

it("keeps the word that lets compatibility mode take a flat value from either vertex", async () => {
  const code = `struct V { @builtin(position) p: vec4f, @location(0) @interpolate(flat, either) c: u32 }
    @vertex fn v() -> V { return V(); }
    @fragment fn f(v: V) -> @location(0) vec4f { return vec4f(f32(v.c)); }`;
  const { vertex, fragment } = createProgram({ vertex: code, fragment: code }).lower(state, { target: "wgsl" });
  for (const stage of [vertex, fragment]) expect(stage.code).toContain("@interpolate(flat, either)");
});

it.each(["vec4(uvec2(u) / uvec2(u, 0), 0, 0)", "vec4(color[(u, -1)])"])(
  "hides from naga the constant in %s",
  async (value) => {
    const fragment = `#version 330\nuniform uint u; out vec4 color; void main() { color = ${value}; }`;
    expect(await validateWgsl(createProgram({ fragment }).lower(state, { target: "wgsl" }).fragment.code)).toBe("");
  },
);

it.each(["wgsl", "glsl"] as const)("refuses to spell out constants without bound in %s", (target) => {
  const levels = [1, 2, 3, 4, 5, 6, 7, 8].map(
    (n) => `struct S${n} { S${n - 1} a, b, c, d; }; const S${n} s${n} = S${n}(${Array(4).fill(`s${n - 1}`)});`,
  );
  const fragment = `struct S0 { float a; }; const S0 s0 = S0(1. / 0.); ${levels.join("\n")} void main() { S8 x = s8, y = s8; }`;
  expect(() => createProgram({ fragment }).lower(state, { target })).toThrow("more than 100000 elements");
});
