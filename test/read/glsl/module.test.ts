import { describe, expect, it } from "vitest";
import type { Port } from "../../../src/ir/module.ts";
import { typeName } from "../../../src/ir/types.ts";
import { glslReader } from "../../../src/read/glsl/index.ts";
import { read, refusal, valueOf } from "./read.ts";

const names = (list: readonly { name: string }[]) => list.map(({ name }) => name);
const typed = (ports: readonly Port[]) => ports.map(({ name, place }) => `${name}: ${typeName(place.type)}`);

describe("constant expressions", () => {
  it.each([
    ["int", "0xFFFFFFFF", -1],
    ["uint", "-1u >> 28", 15],
    ["ivec2", "ivec2(vec3(1.9, -1.9, 5))", [1, -1]],
    ["vec4", "vec4(mat2(1, 2, 3, 4) + 1.0)", [2, 3, 4, 5]],
    ["vec3", "mat3(mat2(2))[2] + mat3(mat4(3))[0]", [3, 0, 1]],
    ["vec3", "outerProduct(vec3(1, 2, 3), vec2(4, 5))[1]", [5, 10, 15]],
    ["bool", "float[](1, 2) == float[2](1, 2) && mat2(1) != mat2(2) ^^ false", 1],
    ["float", "true ? 1 : 2.5", 1],
    ["vec2", "mod(vec2(-1, 5), 4.0)", [3, 1]],
    ["int", "float[](1, 2, 3).length() + gl_MaxDrawBuffers", 11],
  ])("give a %s for %s", (type, expression, value) => expect(valueOf(type, expression)).toEqual(value));
});

describe("ports", () => {
  it("are the user's in order, then the built-ins that reachable code uses", () => {
    const { inputs, outputs } = read(
      `attribute vec2 unused; varying mat2 m;
      void never() { gl_PointSize = gl_FogCoord; }
      void main() { gl_Position = ftransform(); gl_TexCoord[2] = gl_Color; if (false) gl_BackColor = vec4(1); }`,
      { stage: "vertex" },
    );
    expect(names(inputs)).toEqual(["unused", "gl_Vertex", "gl_Color"]);
    expect(names(outputs)).toEqual(["m", "gl_Position", "gl_TexCoord[2]"]);
  });

  it("cover every element that an index may reach", () => {
    const { inputs, outputs } = read(`varying vec4 gl_TexCoord[2]; uniform int i;
      void main() { gl_FragData[i] = gl_TexCoord[i]; }`);
    expect(names(inputs)).toEqual(["gl_TexCoord[0]", "gl_TexCoord[1]"]);
    expect(outputs.map(({ location }) => location)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  });

  it("have as many clip distances as the shader indexes", () => {
    const { outputs } = read("#version 130\nvoid main() { gl_ClipDistance[2] = 1.0; }", { stage: "vertex" });
    expect(typed(outputs)).toEqual(["gl_ClipDistance: array<f32, 3>"]);
  });

  it("carry their qualifiers, and a block's members are named by the block", () => {
    const { inputs, outputs } = read(`#version 450
      layout(location = 2) in Data { mat2 m; flat int id; noperspective centroid float w; } data;
      layout(origin_upper_left) in vec4 gl_FragCoord;
      layout(location = 0, index = 1) out vec4 second;
      void main() { second = gl_FragCoord; }`);
    expect(inputs).toMatchObject([
      { name: "Data.m", location: 2 },
      { name: "Data.id", location: 4, interpolation: "flat" },
      { name: "Data.w", location: 5, interpolation: "linear", sampling: "centroid" },
      { builtin: "frag-coord", originUpperLeft: true },
    ]);
    expect(outputs).toMatchObject([{ location: 0, blendSource: 1 }]);
  });

  it("include ES 1.00's second source and depth", () => {
    const { outputs } = read(`#version 100\n#extension GL_EXT_blend_func_extended : require
      void main() { gl_FragColor = gl_SecondaryFragColorEXT = vec4(1); gl_FragDepthEXT = 0.5; }`);
    expect(outputs).toMatchObject([{ broadcast: true }, { blendSource: 1 }, { builtin: "frag-depth" }]);
  });
});

describe("resources", () => {
  it("have samplers split and taken out of structs and arrays", () => {
    const { resources } = read(`struct Material { vec4 tint; sampler2D map; };
      uniform Material materials[2]; uniform sampler1D ramp; void main() {}`);
    expect(names(resources)).toEqual([
      "materials",
      ...["materials[0].map", "materials[1].map", "ramp"].flatMap((name) => [name, `${name}_sampler`]),
    ]);
    expect(resources.slice(-2)).toMatchObject([
      { resource: { declaredAs: "sampler1D" } },
      { resource: { samplerOf: "ramp" } },
    ]);
  });

  it("keep Vulkan's sets and bindings, and a texture in a shadow sampler holds depth", () => {
    const { resources } = read(`#version 450
      layout(set = 1, binding = 2) uniform Light { vec4 color; } lights[2];
      layout(push_constant) uniform Push { float scale; };
      layout(set = 2, binding = 0) readonly buffer Data { float values[]; };
      layout(set = 0, binding = 3) uniform texture2D depths;
      layout(set = 0, binding = 4) uniform sampler nearest;
      void main() { texture(sampler2DShadow(depths, nearest), vec3(values.length())); }`);
    expect(resources).toMatchObject([
      { name: "lights[0]", resource: { group: 1, binding: 2, blockName: "Light[0]", rules: "std140" } },
      { name: "lights[1]", resource: { binding: 3 } },
      { name: "Push", space: "uniform" },
      { name: "Data", space: "storage", resource: { rules: "std430", writable: undefined } },
      { name: "depths", type: { sampled: "depth" }, resource: { group: 0, binding: 3 } },
      { name: "nearest", type: { comparison: true } },
    ]);
  });

  it("include the built-in uniforms that are used, with OpenGL's defaults", () => {
    const { resources } = read("void main() { gl_FragColor = gl_Fog.color * gl_DepthRange.far; }");
    expect(names(resources)).toEqual(["gl_Fog", "gl_DepthRange"]);
    expect(resources[1].initial?.value).toEqual([0, 1, 1]);
  });
});

describe("a shader with no #version", () => {
  const probe = "#ifdef GL_ES\nuniform int es;\n#else\nuniform int desktop;\n#endif\n";

  it.each([
    ["void main() { gl_FragColor = gl_Color; }", "desktop"],
    ["precision mediump float; void main() {}", "es"],
    ["void main() { highp float x; }", "es"],
    ["void main() { float precision = 1.0; }", "desktop"],
    ["layout(location = 0) out vec4 color; void main() {}", "desktop"],
    ["in vec2 uv; out vec4 color; void main() { color = uv.xyxy; }", "desktop"],
  ])("is read in the dialect that fits: %s", (text, dialect) => {
    expect(names(read(probe + text).resources)).toEqual([dialect]);
  });
});

describe("shader objects", () => {
  it("share functions, structs and globals, and size an array together", () => {
    const common = "struct S { float x; }; uniform S s; uniform float a[];";
    const { functions, resources } = read([
      `${common} float f(S); void main() { gl_FragColor = vec4(f(s) + a[1]); }`,
      `${common} float f(S given) { return given.x + a[3]; }`,
    ]);
    expect(names(functions)).toEqual(["f", "main"]);
    expect(resources.map(({ type }) => typeName(type))).toEqual(["S", "array<f32, 4>"]);
  });

  it.each([
    ["uniform float a;", "uniform int a;", "declared differently"],
    ["float a = 1.0;", "float a = 2.0;", "another value"],
    ["#version 120\ncentroid varying float a;", "varying float a;", "other qualifiers"],
    ["", "void main() {}", "already defined"],
    ["float a;", "float b = a;", "not declared"],
  ])("do not link with %j and %j", (first, second, message) => {
    expect(refusal([`${first} void main() {}`, second]).message).toContain(message);
  });
});

describe("a function by itself", () => {
  const readBlend = (text: string) => glslReader.readFunction({ name: "blend", text }, "blend");

  it("is read with what it calls", () => {
    const text = "float one() { return 1.0; } vec4 blend(vec4 src, vec4 dst) { return src * dst * one(); }";
    expect(names(readBlend(text).parameters)).toEqual(["src", "dst"]);
  });

  it("cannot be absent, or have uniforms", () => {
    expect(() => readBlend("void other() {}")).toThrow('exactly one function "blend"');
    expect(() => readBlend("uniform vec4 k; vec4 blend(vec4 a, vec4 b) { return k; }")).toThrow('cannot have "k"');
  });
});
