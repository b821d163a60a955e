import { describe, expect, it } from "vitest";
import { createProgram } from "../../src/index.ts";
import { detectLanguage } from "../../src/program/sources.ts";
import { createChecked, everyApi } from "../passes/checked.ts";
import { draw, shade } from "../support/draw.ts";
import { expectNear } from "../support/near.ts";

const glsl = (declarations: string, body: string) => `#version 330\n${declarations}\nvoid main() { ${body} }`;
const vertexOf = (declarations: string, body: string) =>
  glsl(`in vec2 position; ${declarations}`, `gl_Position = vec4(position, 0, 1); ${body}`);
const targets = [{ format: "rgba8unorm" as const }];

describe.each(everyApi)("linking on %s", (api) => {
  const shadeWith = (vertex: string, fragment: string, more = {}) =>
    shade(api, "", { program: createChecked({ vertex, fragment }), ...more });

  it("flattens matrices, arrays and structs", async () => {
    const shared = (way: string) => `struct S { mat2 m; float a[2]; }; ${way} S s; flat ${way} ivec2 n;`;
    const vertex = vertexOf(shared("out"), "s = S(mat2(1, 2, 3, 4), float[](5.0, 6.0)); n = ivec2(7, -8);");
    const fragment = glsl(`${shared("in")} out vec4 c;`, "c = vec4(s.m[1], s.a[1], n.y);");
    expectNear(await shadeWith(vertex, fragment), [3, 4, 6, -8]);
  });

  it("packs more varyings than there are locations", async () => {
    const shared = (way: string) => `${way} vec3 v[15]; ${way} float f[6]; flat ${way} int n; flat ${way} float rest;`;
    const vertex = vertexOf(
      shared("out"),
      "for (int i = 0; i < 15; i++) { v[i] = vec3(i, 2 * i, 1); f[i % 6] = float(i); } n = -9; rest = 18.5;",
    );
    const fragment = glsl(
      `${shared("in")} out vec4 c;`,
      "for (int i = 0; i < 15; i++) c.xyz += v[i]; c.w = f[5] + float(n) + rest;",
    );
    expectNear(await shadeWith(vertex, fragment), [105, 210, 15, 20.5], 1e-3);
  });

  it("interpolates a noperspective varying linearly", async () => {
    const body = "float w = position.x + 2.0; gl_Position *= w; straight = curved = position.x;";
    const vertex = vertexOf("noperspective out float straight; out float curved;", body);
    const fragment = glsl(
      "noperspective in float straight; in float curved; out vec4 c;",
      "c = vec4(straight, curved, 0, 0);",
    );
    expectNear(await shadeWith(vertex, fragment), [0, -0.75, 0, 0], 1e-3);
  });

  it("takes flat values from the source language's provoking vertex", async () => {
    const attributes = {
      position: [
        [-1, -1],
        [3, -1],
        [-1, 3],
      ],
      id: [10, 20, 30],
    };
    const vertex = vertexOf("in float id; flat out float which;", "which = id;");
    expect((await shadeWith(vertex, glsl("flat in float which; out float c;", "c = which;"), { attributes }))[0]).toBe(
      30,
    );

    const code = `struct Out { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) which: f32 }
      @vertex fn v(@location(0) position: vec2f, @location(1) id: f32) -> Out { return Out(vec4f(position, 0, 1), id); }
      @fragment fn f(given: Out) -> @location(0) f32 { return given.which; }`;
    expect((await shadeWith(code, code, { attributes }))[0]).toBe(10);
  });

  it("shares uniforms between stages, and links stages in different languages", async () => {
    const light = "struct Light { vec2 tint; }; uniform Light light;";
    const vertex = vertexOf(
      `${light} uniform float first = 4.0; out vec3 passed;`,
      "passed = vec3(light.tint, first);",
    );
    const uniforms = { light: { tint: [2, 3] } };
    expectNear(
      await shadeWith(vertex, glsl(`${light} in vec3 passed; out vec4 c;`, "c = vec4(passed, light.tint.y);"), {
        uniforms,
      }),
      [2, 3, 4, 3],
    );

    const wgsl = `@group(0) @binding(0) var<uniform> last: f32;
      @fragment fn main(@location(0) given: vec3f) -> @location(0) vec4f { return vec4f(given, last); }`;
    expectNear(await shadeWith(vertex, wgsl, { uniforms: { ...uniforms, last: 5 } }), [2, 3, 4, 5]);
  });

  it("draws a stage alone with fixed-function processing for the other", async () => {
    const fragment = "void main() { gl_FragColor = gl_Color * gl_TexCoord[1]; }";
    const attributes = {
      gl_Vertex: [
        [4, -1],
        [8, -1],
        [4, 3],
      ],
      gl_MultiTexCoord1: Array(3).fill([0.2, 0.4]),
    };
    const uniforms = { gl_ModelViewProjectionMatrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -5, 0, 0, 1] };
    expectNear(
      (await draw(api, { program: createChecked({ fragment }), attributes, uniforms })).pixels,
      [[51, 102, 0, 255]],
      1,
    );

    const vertex = "void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(0.2, 2.0, 0.0, 1.0); }";
    expectNear((await draw(api, { program: createChecked({ vertex }) })).pixels, [[51, 255, 0, 255]], 1);
  });
});

describe("a stage alone", () => {
  it("has no other stage and none of its bindings", () => {
    const variant = createProgram({ fragment: "void main() { gl_FragColor = gl_Color; }" }).lower(
      { targets },
      { target: "wgsl" },
    );
    expect([variant.vertex, variant.bindings, variant.attributes]).toEqual([undefined, [], []]);
  });

  it("numbers every varying that it declares, so that it matches its partner", () => {
    const vertex = createProgram({ vertex: vertexOf("out float a, b;", "a = b = 1.0;") });
    const fragment = createProgram({ fragment: glsl("in float a, b; out float c;", "c = b;") });
    expect(fragment.varyings).toEqual([vertex.varyings[1]]);
  });
});

it.each([
  [
    vertexOf("out vec2 uv;", ""),
    glsl("in vec3 uv; out vec3 c;", "c = uv;"),
    /fragment:2:\d+: .*"uv" is vec3<f32> here, but vec2<f32>/,
  ],
  [
    vertexOf("out vec2 coord;", ""),
    glsl("in vec2 cord; out vec2 c;", "c = cord;"),
    /fragment:2:\d+: .*"cord".*Did you mean "coord"/,
  ],
  [vertexOf("uniform int n;", ""), glsl("uniform float n;", ""), /fragment:2:\d+: .*"n" with different types/],
  [vertexOf("uniform int n = 1;", ""), glsl("uniform int n = 2;", ""), /different initial values/],
  [vertexOf("uniform B { int n; };", ""), glsl("uniform B { float n; };", ""), /"B" with different types/],
])("refuses stages that do not link (%#)", (vertex, fragment, message) => {
  expect(() => createProgram({ vertex, fragment })).toThrow(message);
});

it.each([
  [{}, /Give a vertex shader/],
  [{ fragmnet: "" }, /Did you mean "fragment"/],
  [{ fragment: { source: "" } }, /fragment.source/],
  [{ fragment: 3 }, /fragment: Expected/],
])("refuses the sources %j", (options, message) => {
  expect(() => createProgram(options)).toThrow(message);
});

it.each([
  ["// me@example\nvoid main() {}", "glsl"],
  ["/* #version, void */ const avoid = 1; @fragment fn main() {}", "wgsl"],
  ["\uFEFF\r\n#version 300 es", "glsl"],
  ["fn helper() {}", "wgsl"],
])("takes %j as %s", (text, language) => {
  expect(detectLanguage(text)).toBe(language);
});
