import { describe, expect, it } from "vitest";
import { definePass, f32, UnfixedError, vectorOf } from "../../src/index.ts";
import { draw } from "../support/draw.ts";
import { expectNear } from "../support/near.ts";
import { createChecked, everyApi } from "./checked.ts";

const sources = {
  vertex: "attribute vec2 position; void main() { gl_Position = vec4(position, 0.0, 1.0); }",
  fragment: "void main() { gl_FragColor = vec4(1.0); }",
};
const targets = [{ format: "rgba8unorm" as const }];

const fade = definePass<{ color: number[]; axis: string }>({
  name: "fade",
  phase: "color",
  dynamic: ["color"],
  uniforms: { color: ({ color }) => color },
  check: ({ axis }) => (axis === "x" || axis === "y" ? undefined : `"${axis}" is no axis.`),
  vertex(b, { axis }) {
    b.setVarying("amount", b.add(b.multiply(b.swizzle(b.output("position"), axis), 0.5), 0.5));
  },
  fragment(b) {
    b.setOutput(
      "color0",
      b.math("mix", b.output("color0"), b.uniform("color", vectorOf(f32, 4)), b.varying("amount", f32)),
    );
  },
});
const program = createChecked({ ...sources, passes: [fade] });
const lowerWith = (fragment) =>
  createChecked({ ...sources, passes: [definePass({ name: "mine", phase: "color", fragment })] }).lower(
    { targets, mine: true },
    { target: "wgsl" },
  );

describe("a user's pass", () => {
  it.each(everyApi)("runs before the alpha test on %s", async (api) => {
    const state = { fade: { color: [0, 0, 1, 0], axis: "x" }, alphaTest: { compare: "greater", reference: 0.5 } };
    expectNear(
      (await draw(api, { program, state, size: [2, 1] })).pixels,
      [
        [191, 191, 255, 191],
        [0, 0, 0, 0],
      ],
      1,
    );
  });

  it("makes a new variant for all but its dynamic fields", () => {
    const lower = (fade) => program.lower({ targets, fade }, { target: "wgsl" });
    const first = lower({ color: [0, 0, 0, 0], axis: "x" });
    expect(lower({ color: [1, 1, 0, 1], axis: "x" })).toBe(first);
    expect(lower({ color: [0, 0, 0, 0], axis: "y" })).not.toBe(first);
    expect(lower(false).varyings).toEqual([]);
    expect(() => lower({ color: [0, 0, 0, 0], axis: "q" })).toThrow('fade: "q" is no axis.');
  });

  it("computes a value once, however often it is used", () => {
    const { fragment } = lowerWith((b) => {
      let value = b.output("color0");
      for (let i = 0; i < 40; i++) value = b.multiply(value, value);
      b.setOutput("color0", value);
    });
    expect(fragment.code.length).toBeLessThan(2500);
  });

  it.each([
    [
      "operands of other types",
      (b) => b.add(b.output("color0"), b.convert(b.output("color0"), "u32")),
      /operands .*vec4<f32>, vec4<u32>/,
    ],
    ["a lane that is not there", (b) => b.swizzle(b.pixel(), "z"), /swizzle "z"/],
    ["an output of the wrong type", (b) => b.setOutput("color0", b.pixel()), /"color0" is vec4<f32>/],
    ["a uniform that it does not list", (b) => b.uniform("scale", f32), /no uniform "scale"/],
    ["a varying that nothing sets", (b) => b.setOutput("depth", b.varying("lost", f32)), /varying "lost"/],
    ["an input that is already read", (b) => b.setInput("gl_Color", b.pixel()), /phase "inputs"/],
  ])("is refused for %s", (_, fragment, message) => {
    expect(() => lowerWith(fragment)).toThrow(UnfixedError);
    expect(() => lowerWith(fragment)).toThrow(message);
  });

  it("cannot take a key that the state has", () => {
    expect(() => createChecked({ ...sources, passes: [definePass({ name: "logicOp", phase: "color" })] })).toThrow(
      /already has the key/,
    );
  });
});
