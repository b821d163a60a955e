import { expect, it, vi } from "vitest";
import { createCompiler, createProgram } from "../../src/index.ts";
import { definePass } from "../../src/pass.ts";
import { glslReader } from "../../src/read/glsl/index.ts";
import { wgslWriter } from "../../src/write/wgsl/index.ts";
import { collectGarbage } from "../support/garbage.ts";

const fragment = "void main() { gl_FragColor = gl_Color; }";
const options = { target: "wgsl" } as const;
const stateOf = (reference = 0.5, mode = "overlay") => ({
  targets: [{ format: "rgba8unorm", blend: { mode } }],
  alphaTest: { compare: "greater", reference },
});

it("reads and prints a program once, however many variants it has", () => {
  const [read, keep] = [vi.fn(glslReader.read), vi.fn(wgslWriter.keep)];
  const program = createCompiler({ readers: [{ ...glslReader, read }], writers: [{ ...wgslWriter, keep }] })({
    fragment,
  });
  const codes = ["overlay", "hue", "darken"].map((mode) => program.lower(stateOf(0.5, mode), options).fragment.code);
  expect([new Set(codes).size, read.mock.calls.length, keep.mock.calls.length]).toEqual([3, 1, 1]);
});

it("gives the same variant for other numbers, spellings, orders and defaults", () => {
  const program = createProgram({ fragment });
  const first = program.lower(stateOf(), options);
  expect(program.lower(stateOf(0.25), options)).toBe(first);
  expect(program.lower(stateOf(0.5, "GL_OVERLAY_KHR"), options)).toBe(first);
  const { alphaTest, targets } = stateOf();
  expect(program.lower({ alphaTest, logicOp: undefined, targets }, { native: true, ...options })).toBe(first);
});

it("takes features in any order and from any iterable", () => {
  const program = createProgram({ fragment });
  const first = program.lower(stateOf(), { ...options, features: ["a", "b"] });
  expect(program.lower(stateOf(), { ...options, features: new Set(["b", "a"]).values() })).toBe(first);
});

it("notices a state that was changed in place", () => {
  const [program, state] = [createProgram({ fragment }), stateOf()];
  const first = program.lower(state, options);
  state.alphaTest.compare = "less";
  expect(program.lower(state, options).fragment.code).not.toBe(first.fragment.code);
});

it("makes a variant for each number with bake, and no uniform", () => {
  const program = createProgram({ fragment });
  const [low, high] = [0.25, 0.75].map((reference) => program.lower(stateOf(reference), { ...options, bake: true }));
  expect([low.uniformSize, low.fragment.code.includes("0.25"), high.fragment.code.includes("0.75")]).toEqual([
    0,
    true,
    true,
  ]);
});

it.each([
  [{ ...stateOf(), alphaTst: {} }, /alphaTst.*Did you mean "alphaTest"/],
  [stateOf("0.5"), /alphaTest.reference/],
  [stateOf(NaN), /alphaTest.reference/],
  [null, /Expected an object/],
])("still refuses a bad state beside a cached one: %j", (state, message) => {
  const program = createProgram({ fragment });
  program.lower(stateOf(), options);
  expect(() => program.lower(state, options)).toThrow(message);
});

it("refuses a state that holds itself", () => {
  const state = stateOf();
  state.targets[0].blend = state;
  expect(() => createProgram({ fragment }).lower(state, options)).toThrow(/refer to themselves/);
});

it.each([
  [{ target: "wsgl" }, /target: .*Did you mean "wgsl"/],
  [{ ...options, flipy: true }, /flipy: .*Did you mean "flipY"/],
  [{ ...options, destination: "framebuffer-fetch" }, /needs the target "glsl"/],
  [{ ...options, sampleCount: 3 }, /sampleCount/],
  [undefined, /Expected an object/],
])("refuses the options %j", (bad, message) => {
  expect(() => createProgram({ fragment }).lower(stateOf(), bad)).toThrow(message);
});

it("keeps a variant without the builders that made it", async () => {
  const builders = [];
  const watch = (b) => void builders.push(new WeakRef(b));
  const program = createProgram({
    vertex: "void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; gl_PointSize = 4.0; }",
    fragment,
    passes: [definePass({ name: "watch", phase: "inputs", vertex: watch, fragment: watch })],
  });
  const state = { ...stateOf(), pointSize: { max: 8 }, watch: true };
  const points = { ...options, topology: "point-list", indexFormat: "uint16" } as const;
  const variant = program.lower(state, points);
  await collectGarbage();
  expect(builders.map((builder) => builder.deref() !== undefined)).toEqual([false, false]);
  expect(program.lower(state, points)).toBe(variant);
});
