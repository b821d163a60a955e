// What the runtimes and OpenGL use of a program beyond the public interface.
import { describe, expect, it } from "vitest";
import { buildShader } from "../../src/builder/shader-builder.ts";
import { createProgram, type State } from "../../src/index.ts";
import { programOf, type DrawableProgram } from "../../src/internal.ts";
import { vec4f } from "../../src/ir/types.ts";
import { glslReader } from "../../src/read/glsl/index.ts";
import { wgslWriter } from "../../src/write/wgsl/index.ts";
import { draw } from "../support/draw.ts";

const state: State = { targets: [{ format: "rgba8unorm" }] };
const drawable = (sources) => createProgram(sources) as DrawableProgram;

const lit = {
  vertex: `uniform float gain;
    void main() {
      gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
      gl_FrontColor = gain * gl_LightSource[1].diffuse;
    }`,
  fragment: `uniform sampler2D image;
    uniform vec3 tints[2];
    void main() { gl_FragColor = gl_Color * texture2D(image, vec2(0.5)) + vec4(tints[1], gl_Fog.density); }`,
};

it("links a stage that was read with one that was built, and needs no reader", async () => {
  const text = "varying vec4 unfed; void main() { gl_FragColor = gl_Color + unfed; }";
  const fragment = glslReader.read("fragment", [{ source: { name: "fragment", text } }]);
  const vertex = buildShader("vertex", (b) => {
    b.output("gl_Position", b.input("gl_Vertex", vec4f));
    b.output("gl_FrontColor", b.vector(0.2, 0.4, 0.6, 1));
  });
  expect(() => programOf({ vertex, fragment }, wgslWriter)).toThrow(/reads "unfed"/);
  const program = programOf({ vertex, fragment }, wgslWriter, { lenient: true });
  expect((await draw("webgpu", { program })).pixels).toEqual([[51, 102, 153, 255]]);
});

describe("split uniforms", () => {
  const whole = drawable(lit);
  const split = whole.withSplitUniforms();
  const slots = ({ bindings }: DrawableProgram) => Object.fromEntries(bindings.map((one) => [one.name, one.binding]));

  it("move no other binding, and a matrix changes only its own block", () => {
    expect(slots(whole)).toEqual({ uniforms: 0, image: 1, image_sampler: 2 });
    expect(slots(split)).toEqual({ ...slots(whole), matrices: 3, lighting: 4 });
    const uniforms = split.createUniforms();
    uniforms.set("gl_ModelViewProjectionMatrix", Array(16).fill(2));
    const changed = uniforms.buffers.filter(({ version }) => version > 0);
    expect(changed.map(({ name, data }) => [name, data.byteLength])).toEqual([["matrices", 64]]);
  });

  it.each(["webgpu", "webgl2"] as const)("draw on %s, with their initial values", async (api) => {
    const uniforms = { gain: 0.5, "gl_LightSource[1].diffuse": [0.8, 0, 0, 0], "tints[1]": [0, 0.2, 0] };
    const textures = { image: { width: 1, height: 1, data: [255, 255, 255, 255] } };
    expect((await draw(api, { program: split, uniforms, textures })).pixels).toEqual([[102, 51, 0, 255]]);
  });
});

it("writes through a handle what `set` writes", () => {
  const [byName, byHandle] = [drawable(lit).createUniforms(), drawable(lit).createUniforms()];
  byName.set("tints[1]", [4, 5, 6]);
  byHandle.handle("tints").write([0, 4, 5, 6], 1, 1, 1);
  expect(byHandle.buffers[0].version).toBe(1);
  expect(new Float32Array(byHandle.buffers[0].data)).toEqual(new Float32Array(byName.buffers[0].data));
  expect([byHandle.has("gain"), byHandle.has("loss")]).toEqual([true, false]);
});

it("writes the state's numbers unchecked as it does checked", () => {
  const tested: State = { ...state, alphaTest: { compare: "less", reference: 0.25 }, clipPlanes: [[1, 2, 3, 4]] };
  const variant = drawable(lit).lowerToDraw(tested, { target: "wgsl" });
  const [checked, unchecked] = [
    new Float32Array(variant.uniformSize / 4),
    new Float32Array(4 + variant.uniformSize / 4),
  ];
  variant.writeUniforms(checked, tested);
  variant.writeNumbers(new DataView(unchecked.buffer), 16, tested, {});
  expect(checked).toContain(0.25);
  expect(unchecked.subarray(4)).toEqual(checked);
});

it("tells what the code does, whatever its comments and names say", () => {
  const text = `@group(0) @binding(0) var image: texture_2d<f32>;
    @group(0) @binding(1) var idle: sampler;
    @group(0) @binding(2) var used: sampler;
    fn look(t: texture_2d<f32>, s: sampler) -> vec4f { return textureSample(t, s, vec2f(0)); }
    @vertex fn corner(@builtin(instance_index) unread: u32) -> @builtin(position) vec4f { return vec4f(0); }
    @fragment fn paint(@builtin(sample_index) sample: u32) -> @location(0) vec4f {
      let primitive_index = f32(sample);
      return look(image, used) * primitive_index;
    }`;
  expect(drawable({ vertex: text, fragment: text }).lowerToDraw(state, { target: "wgsl" }).facts).toMatchObject({
    runsPerSample: true,
    readsPrimitiveIndex: false,
    writesStorage: false,
    provokingVertex: "first",
    samplerPairs: [{ texture: { group: 0, binding: 0 }, sampler: { group: 0, binding: 2 } }],
  });
});
