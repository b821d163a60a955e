import { describe, expect, it } from "vitest";
import { createProgram } from "../../src/index.ts";
import { expectCases } from "../legalize/cases.ts";
import { apis, shade } from "../support/draw.ts";
import { validateGlsl, validateWgsl } from "../support/validators.ts";

const state = { targets: [{ format: "rgba8unorm" as const }] };

describe.each(apis)("on %s", (api) => {
  it("renames GLSL's names that WGSL reserves or predeclares", () =>
    expectCases(
      api,
      [
        ["int target = 1, ref = 2, set = 3, type = 4, from = 5; return target + ref + set + type + from;", 15],
        ["int __x = 1, _ = 2, a__b = 3, a_b = 4; return __x + _ + a__b + a_b;", 10],
        ["int f32 = 1, vec4i = 2, select = 3, array = 4; return (zero == 0 ? f32 + vec4i : select) + array;", 7],
        ["int texture_2d = 1, constructor = 2, __proto__ = 3; return texture_2d + constructor + __proto__;", 6],
        ["Self fn = Self(1, 2, 3); return fn.let + fn.var + fn.min;", 6],
        ["int x = 1, x_1 = 10; { int x = x + 1; { int x = x + x_1; return x; } }", 12],
        ["int hidden = 5; return hidden + readHidden();", 8],
        ["loop(1) + loop(1.0) + loop(1, 1)", 111],
      ],
      {
        language: "glsl",
        integers: true,
        declarations: `struct Self { int let; int var; int min; };
          int hidden = 3; int readHidden() { return hidden; }
          int loop(int a) { return 1; } int loop(float a) { return 10; } int loop(int a, int b) { return 100; }`,
      },
    ));

  it("renames WGSL's names that GLSL reserves, or cannot spell", () =>
    expectCases(
      api,
      [
        ["let input = 1; let float = 2; let out = 3; let ivec2 = 4; return input + float + out + ivec2;", 10],
        ["let gl_Position = 1; let webgl_a = 2; let GL_ES = 3; return gl_Position + webgl_a + GL_ES;", 6],
        ["let a__b = 1; let a_b = 2; let a_ = 3; { let a_ = a_ + 1; return a__b + a_b + a_; }", 7],
        ["let größe = 1; let grüße = 2; let 色 = 3; return größe + grüße + 色;", 6],
        [`let ${"long".repeat(300)}a = 1; let ${"long".repeat(300)}b = 2; return ${"long".repeat(300)}a;`, 1],
        ["let s = sampler2D(1, 2); return s.int + s.length + texture(3) + average(4);", 10],
        ["let a = later; let later = 2; return a + later;", 9],
      ],
      {
        integers: true,
        declarations: `struct sampler2D { int: i32, length: i32 }
          fn texture(x: i32) -> i32 { return x; } fn average(x: i32) -> i32 { return x; }
          var<private> later = 7;`,
      },
    ));

  it("links varyings whose names the other stage uses for something else", async () => {
    const vertex = `struct Out { @builtin(position) clip: vec4f, @location(0) position: f32, @location(1) flat: f32 }
      var<private> tint = 2.0;
      @vertex fn main(@location(0) position: vec2f) -> Out { return Out(vec4f(position, 0, 1), tint, 3); }`;
    const fragment = `const position = 5.0;
      @fragment fn main(@location(0) tint: f32, @location(1) gl_b: f32) -> @location(0) vec4f {
        return vec4f(tint, gl_b, position, 1);
      }`;
    expect(await shade(api, fragment, { vertex })).toEqual([2, 3, 5, 1]);
  });
});

it("keeps a WGSL entry point's name, and each override's name or id", () => {
  const fragment = `override gain = 2.0; @id(7) override step: f32; override unused: bool;
    @fragment fn paint() -> @location(0) vec4f { let out = gain; return vec4f(out * step); }`;
  const { code, entryPoint } = createProgram({ fragment }).lower(state, { target: "wgsl" }).fragment;
  expect(entryPoint).toBe("paint");
  expect(code).toContain("override gain: f32 = 2.0;\n@id(7) override step_1: f32;\noverride unused: bool;");
});

it("gives a lone GLSL stage the names that link it to the user's other stage", () => {
  const vertex = `#version 300 es
    in vec4 position; invariant centroid out vec2 uv; flat out int id;
    void main() { uv = position.xy; id = 1; gl_Position = position; }`;
  const { code } = createProgram({ vertex }).lower(state, { target: "glsl" }).vertex;
  expect(code).toContain("layout(location = 0) in vec4 position;\ninvariant centroid out vec2 uv;\nflat out int id;");
});

it("renames a member called length, which glslang refuses", async () => {
  const fragment = "uniform float length; void main() { gl_FragColor = vec4(length); }";
  const { code } = createProgram({ fragment }).lower(state, { target: "glsl" }).fragment;
  expect(await validateGlsl([{ stage: "fragment", code }])).toEqual([""]);
});

it.each([
  ["override vec4f = 1.0; @fragment fn main() -> @location(0) f32 { return vec4f; }", /hides a built-in name/],
  ["override clamp = 1.0; @fragment fn main() -> @location(0) vec4f { return vec4(clamp); }", /hides a built-in/],
  ["struct S { int a[65536]; }; void main() { S s; gl_FragColor = vec4(s.a[1]); }", /at most 65535 elements/],
])("refuses what WebGPU would: %s", (fragment, message) => {
  const state = { targets: [{ format: "rgba8unorm" }], alphaTest: { compare: "less", reference: 0.5 } };
  expect(() => createProgram({ fragment }).lower(state, { target: "wgsl" })).toThrow(message);
});

it("renames an entry point that would hide a built-in, and a struct that would hide a layout word", async () => {
  const fragment = `struct location { x: f32 }
    @fragment fn vec4(@builtin(position) at: vec4f) -> @location(0) vec4f {
      return select(at, vec4f(location(at.x).x + f32(0 << 0xffffffffu)), at > vec4f(1)) + vec4f(vec2f(vec2(at.x > 2)), 0, 0);
    }`;
  const [wgsl, glsl] = ["wgsl", "glsl"].map((target) => createProgram({ fragment }).lower(state, { target }).fragment);
  expect([wgsl.entryPoint, await validateWgsl(wgsl.code)]).toEqual(["vec4_1", ""]);
  expect(await validateGlsl([{ stage: "fragment", code: glsl.code }])).toEqual([""]);
});
