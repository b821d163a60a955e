import { describe, expect, it } from "vitest";
import { createProgram } from "../../src/index.ts";

const program = createProgram({
  vertex: `#version 330
    layout(location = 1) in vec3 position; in mat2 turn; in float unread;
    uniform mat3 normal; uniform float weights[3] = float[](1.0, 2.0, 3.0);
    out vec2 uv;
    void main() { uv = turn * position.xy * weights[1]; gl_Position = vec4(normal * position, 1); }`,
  fragment: `#version 330
    struct Light { vec3 color; bool on; };
    uniform Light lights[2];
    layout(std140) uniform Material { float shine; layout(row_major) mat2x3 twist; } material;
    uniform sampler2D image, spare;
    in vec2 uv; out vec4 color;
    void main() { color = texture(image, uv) * material.shine * lights[1].color.x * material.twist[1][2]; }`,
});
const state = {
  targets: [{ format: "rgba8unorm", blend: { mode: "hue" } }],
  alphaTest: { compare: "less", reference: 0.25 },
};
const brief = (list, ...keys: string[]) => list.map((item) => keys.map((key) => item[key]).join(" "));

describe("reflection", () => {
  it("lists the attributes that are read, around explicit locations", () => {
    expect(brief(program.attributes, "name", "location")).toEqual(["position 1", "turn[0] 2", "turn[1] 3"]);
  });

  it("lays uniforms out by std140, with their initial values", () => {
    expect(brief(program.uniforms, "name", "binding", "offset", "arrayStride", "matrixStride")).toEqual([
      "normal 0 0 0 16",
      "weights 0 48 16 0",
      "lights[0].color 0 96 0 0",
      "lights[0].on 0 108 0 0",
      "lights[1].color 0 112 0 0",
      "lights[1].on 0 124 0 0",
      "Material.shine 1 0 0 0",
      "Material.twist 1 16 0 16",
    ]);
    expect(program.uniforms[1].initial).toEqual([1, 2, 3]);
  });

  it("lists the used resources and those that lowering added, alike for every target", () => {
    const [wgsl, ...others] = ["wgsl", "glsl", "spirv"].map((target) => program.lower(state, { target }));
    expect(brief(wgsl.bindings, "name", "kind", "group", "binding", "added", "stages")).toEqual([
      "uniforms uniform-buffer 0 0 false vertex,fragment",
      "material uniform-buffer 0 1 false fragment",
      "image texture 0 2 false fragment",
      "image_sampler sampler 0 3 false fragment",
      "unfixed uniform-buffer 1 0 true fragment",
      "destination0 texture 1 1 true fragment",
    ]);
    for (const other of others) {
      for (const key of ["bindings", "uniforms", "attributes", "varyings", "outputs"])
        expect(other[key]).toEqual(wgsl[key]);
    }
  });

  it("says what went where", () => {
    const { decisions } = program.lower(state, { target: "wgsl" });
    expect(brief(decisions, "field", "where")).toEqual([
      "targets[0].blend shader",
      "alphaTest shader",
      "targets caller",
    ]);
  });
});

it("tells the caller of a lookup that WGSL makes at level 0 only", () => {
  const fieldsOf = (lookup: string, target: string) => {
    const fragment = `#version 330\nuniform sampler2DShadow map; out float lit; void main() { lit = ${lookup}; }`;
    return brief(createProgram({ fragment }).lower({ targets: [] }, { target }).decisions, "field", "where");
  };
  expect(fieldsOf("textureLod(map, vec3(0), 2.0)", "wgsl")).toEqual(["fragment caller"]);
  expect(fieldsOf("textureLod(map, vec3(0), 2.0)", "glsl")).toEqual([]);
  expect(fieldsOf("textureLod(map, vec3(0), 0.0) + texture(map, vec3(0))", "wgsl")).toEqual([]);
});

describe("added bindings", () => {
  const slotsOf = (from, bindings?) =>
    brief(
      from.lower(state, { target: "wgsl", bindings }).bindings.filter(({ added }) => added),
      "group",
      "binding",
    );

  it("go round the user's when all four groups are in use", () => {
    const fragment = `@group(3) @binding(0) var<uniform> a: vec4f; @group(3) @binding(2) var<uniform> b: vec4f;
      @fragment fn main() -> @location(0) vec4f { return a + b; }`;
    expect(slotsOf(createProgram({ fragment }))).toEqual(["3 1", "3 3"]);
  });

  it("go where the options say, unless that is taken", () => {
    expect(slotsOf(program, { group: 0, binding: 20 })).toEqual(["0 20", "0 21"]);
    expect(slotsOf(program, { slots: { destination0: { group: 1, binding: 0 } } })).toEqual(["1 1", "1 0"]);
    expect(() => slotsOf(program, { slots: { unfixed: { group: 0, binding: 2 } } })).toThrow(/already taken/);
  });
});

describe("uniform values", () => {
  const floats = (values, i = 0) => [...new Float32Array(values.buffers[i].data)];

  it("start at their initial values, and are set by name", () => {
    const values = program.createUniforms();
    values.set("normal", [
      [1, 2, 3],
      [4, 5, 6],
      [7, 8, 9],
    ]);
    values.set("weights[1]", new Float32Array([20]));
    values.set("lights", [{ color: [1, 1, 1] }, { color: [2, 2, 2], on: true }]);
    expect(floats(values).slice(0, 24)).toEqual([
      1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 1, 0, 0, 0, 20, 0, 0, 0, 3, 0, 0, 0,
    ]);
    expect([floats(values)[28], new Uint32Array(values.buffers[0].data)[31], values.buffers[0].version]).toEqual([
      2, 1, 5,
    ]);
  });

  it.each(["Material.twist", "material.twist", "twist"])("take a row-major matrix by columns, as %s", (name) => {
    const values = program.createUniforms();
    values.set(name, [1, 2, 3, 4, 5, 6]);
    expect(floats(values, 1).slice(4)).toEqual([1, 4, 0, 0, 2, 5, 0, 0, 3, 6, 0, 0]);
  });

  it.each([
    ["wieghts", 1, /Did you mean "weights"/],
    ["lights[0].colour", [0, 0, 0], /Did you mean "color"/],
    ["weights[3]", 1, /only 3 elements/],
    ["weights[1]", [1, 2, 3], /up to 2 elements, not 3/],
    ["normal", [1, 2], /Expected 9 numbers, not 2/],
    ["weights", "1", /Expected numbers/],
    ["constructor", 1, /no such uniform/],
  ])("refuse %s = %j", (name, value, message) => {
    expect(() => program.createUniforms().set(name, value)).toThrow(message);
  });
});

describe("writeUniforms", () => {
  const variant = createProgram({ fragment: "void main() { gl_FragColor = gl_FragCoord; }" }).lower(state, {
    target: "wgsl",
  });
  const offsetOf = (name: string) => variant.uniforms.find((uniform) => uniform.name === `unfixed.${name}`).offset / 4;

  it.each([{ targetSize: [64, 32] }, { targetSize: { width: 64, height: 32 } }, { viewport: [0, 0, 64, 32] }])(
    "fills a view from %j",
    (draw) => {
      const view = new Float32Array(new ArrayBuffer(256 + variant.uniformSize), 256);
      variant.writeUniforms(view, { ...state, alphaTest: { compare: "less", reference: 0.75 } }, draw);
      expect([view[offsetOf("alphaReference")], view[offsetOf("targetSize") + 1]]).toEqual([0.75, 32]);
    },
  );

  it("refuses a small buffer, a missing size and a missing number", () => {
    const [buffer, draw] = [new ArrayBuffer(variant.uniformSize), { targetSize: [1, 1] }];
    expect(() => variant.writeUniforms(new ArrayBuffer(4), state, draw)).toThrow(/at least 16 bytes/);
    expect(() => variant.writeUniforms(buffer, state)).toThrow(/targetSize/);
    expect(() => variant.writeUniforms(buffer, { targets: state.targets }, draw)).toThrow(/alphaTest/);
  });
});

it("keeps a variant's uniforms through a copy and through JSON", () => {
  const program = createProgram({ fragment: "uniform vec4 tint; void main() { gl_FragColor = tint; }" });
  const variant = program.lower({ targets: [{ format: "rgba8unorm" }] }, { target: "wgsl" });
  for (const copy of [{ ...variant }, JSON.parse(JSON.stringify(variant))]) {
    expect(copy.uniforms.map(({ name }) => name)).toEqual(["tint"]);
  }
});
