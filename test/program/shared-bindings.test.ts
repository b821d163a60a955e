// Resources that both stages declare, with bindings of their own choosing.
import { describe, expect, it } from "vitest";
import { createProgram } from "../../src/index.ts";
import { everyApi } from "../passes/checked.ts";
import { shade } from "../support/draw.ts";

/** The fragment shader draws `passed`, from the vertex shader, and then `own`. */
const pair = (vertex: string, passed: string, fragment: string, own: string) => ({
  vertex: `#version 450\n${vertex}
    in vec2 position; out float passed; void main() { gl_Position = vec4(position, 0, 1); passed = ${passed}; }`,
  fragment: `#version 450\n${fragment}
    in float passed; out vec4 color; void main() { color = vec4(round(passed), ${own}, 0, 0); }`,
});
const block = (layout: string, members: string, name = "U", instance = "u") =>
  `layout(${layout}) uniform ${name} { ${members} } ${instance};`;

const short = "vec4 p;";
const long = "vec4 p; vec4 gap[3]; float k;";
const wgsl = {
  vertex: `struct U { p: vec4f } @group(0) @binding(0) var<uniform> u: U;
    struct Out { @builtin(position) clip: vec4f, @location(0) passed: f32 }
    @vertex fn v(@location(0) position: vec2f) -> Out { return Out(vec4f(position, 0, 1), u.p.y); }`,
  fragment: `struct U { p: vec4f, gap: array<vec4f, 3>, k: f32 } @group(0) @binding(0) var<uniform> u: U;
    @fragment fn f(@location(0) passed: f32) -> @location(0) vec4f { return vec4f(round(passed), u.k, 0, 0); }`,
};

/** The sources, the names that set `p` and `k`, and the sizes of the buffers. */
const blocks = {
  "one name at two bindings": [
    pair(block("binding=0", short), "u.p.y", block("binding=1", "float k;"), "u.k"),
    "U.p u.k",
    [16, 16],
  ],
  "the same with no instance": [
    pair(block("binding=0", short, "U", ""), "p.y", block("set=1, binding=0", "float k;", "U", ""), "k"),
    "p k",
    [16, 16],
  ],
  "push constants split by offset": [
    pair(block("push_constant", short), "u.p.y", block("push_constant", "layout(offset=32) float k;"), "u.k"),
    "u.p U.k",
    [48],
  ],
  "a block that is longer in the fragment stage": [
    pair(block("binding=0", short), "u.p.y", block("binding=0", long), "u.k"),
    "U.p U.k",
    [80],
  ],
  "a block of another name that is longer": [
    pair(block("binding=2", short), "u.p.y", block("binding=2", long, "V", "v"), "v.k"),
    "U.p V.k",
    [80],
  ],
  "a block that is longer in the vertex stage": [
    pair(block("binding=0", long), "u.p.y", block("binding=0", "vec4 p; float k;", "V", "v"), "v.k"),
    "p V.k",
    [80],
  ],
  "a binding that only the fragment stage gives": [
    pair(block("std140", long), "u.p.y", block("binding=3", long), "u.k"),
    "p k",
    [80],
  ],
  "WGSL that is longer in one stage": [wgsl, "u.p u.k", [80]],
};

describe.each(everyApi)("on %s", (api) => {
  it.each(Object.entries(blocks))("draws with %s", async (_, [sources, names, sizes]) => {
    const program = createProgram(sources);
    const [p, k] = names.split(" ");
    expect(program.bindings.map(({ size }) => size)).toEqual(sizes);
    expect(await shade(api, "", { program, uniforms: { [p]: [1, 2, 3, 4], [k]: 7 } })).toEqual([2, 7, 0, 0]);
  });

  it("gives a name at two bindings two textures and two samplers", async () => {
    const lookup = "textureLod(t, vec2(1.25, 0.5), 0.0).r";
    const program = createProgram(
      pair("layout(binding=0) uniform sampler2D t;", lookup, "layout(binding=1) uniform sampler2D t;", lookup),
    );
    const texture = (data, addressModeU) => ({
      width: 2,
      height: 1,
      format: "rgba32float",
      data,
      sampler: { addressModeU },
    });
    const textures = {
      t: texture([1, 0, 0, 0, 2, 0, 0, 0], "repeat"),
      t_0_1: texture([3, 0, 0, 0, 4, 0, 0, 0], "clamp-to-edge"),
    };
    expect(program.bindings.map(({ name }) => name)).toEqual(["t", "t_sampler", "t_0_1", "t_0_1_sampler"]);
    expect(await shade(api, "", { program, textures })).toEqual([1, 4, 0, 0]);
  });
});

it("lists each member of a shared buffer once", () => {
  const { uniforms } = createProgram(blocks["a block that is longer in the fragment stage"][0]);
  expect(uniforms.map(({ name, offset }) => `${name} ${offset}`)).toEqual(["U.p 0", "U.gap 16", "U.k 64"]);
});

it.each([
  ["binding=0", "vec4 p; int k;", '"U.k" is i32 in the vertex shader and f32 here'],
  ["binding=0", "vec4 p; float j;", '"U.k" lies where the vertex shader has "U.j"'],
  ["push_constant", "vec4 p; layout(offset=32) float k;", '"U.k" is at byte 32 in the vertex shader and 16 here'],
  ["std140", "vec4 p;", 'only the fragment shader has "U.k"'],
  ["std140", "vec4 p; float j;", 'the vertex shader has "U.j" where this has "U.k"'],
])("names the member on which blocks with %s differ: %s", (layout, members, message) => {
  const sources = pair(block(layout, members), "u.p.y", block(layout, "vec4 p; float k;"), "u.k");
  expect(() => createProgram(sources)).toThrow(message);
});

it.each(["layout(location = 1, index = 1) out vec4 c;", "layout(location = 0, index = 1) out vec4 c[2];"])(
  "refuses a second source for any target but the first: %s",
  (declaration) => {
    const fragment = `#version 330\nlayout(location = 0) out vec4 a[2];\n${declaration} void main() {}`;
    expect(() => createProgram({ fragment })).toThrow(/^fragment:3:\d+: "c(\[1\])?" cannot have index 1/);
  },
);
