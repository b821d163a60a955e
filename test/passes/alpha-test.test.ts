import { describe, expect, it } from "vitest";
import { draw } from "../support/draw.ts";
import { createChecked, everyApi } from "./checked.ts";

const vertex = `attribute vec2 position; void main() { gl_Position = vec4(position, 0.0, 1.0); }`;
const program = createChecked({
  vertex,
  fragment: `uniform float alphas[3];
    void main() { gl_FragColor = vec4(1.0, 1.0, 1.0, alphas[int(gl_FragCoord.x)]); }`,
});

/** Which of three alphas pass. */
async function passing(api, alphas: number[], state, options = {}) {
  const { pixels } = await draw(api, { program, size: [3, 1], uniforms: { alphas }, state, options });
  return pixels.map(([red]) => red > 0);
}

describe.each(everyApi)("the alpha test on %s", (api) => {
  it.each([
    ["never", [false, false, false]],
    ["less", [true, false, false]],
    ["equal", [false, true, false]],
    ["less-equal", [true, true, false]],
    ["greater", [false, false, true]],
    ["not-equal", [true, false, true]],
    ["greater-equal", [false, true, true]],
    ["always", [true, true, true]],
  ])("compares by %s", async (compare, expected) => {
    const state = { alphaTest: { compare, reference: 0.5 } };
    expect(await passing(api, [0.25, 0.5, 0.75], state)).toEqual(expected);
    expect(await passing(api, [0.25, 0.5, 0.75], state, { bake: true })).toEqual(expected);
  });

  it("clamps both sides unless the target is float and there are no bits", async () => {
    const alphaTest = { compare: "greater-equal", reference: 2 };
    const targets = [{ format: "rgba32float" }];
    expect(await passing(api, [0.5, 1.5, 3], { alphaTest })).toEqual([false, true, true]);
    expect(await passing(api, [0.5, 1.5, 3], { alphaTest, targets })).toEqual([false, false, true]);
    expect(await passing(api, [0.5, 1.5, 3], { alphaTest: { ...alphaTest, bits: 8 }, targets })).toEqual([
      false,
      true,
      true,
    ]);
  });

  it("rounds both sides to the bits", async () => {
    const alphaTest = { compare: "equal", reference: 128 / 255, bits: 8 };
    expect(await passing(api, [0.498, 0.501, 0.502], { alphaTest })).toEqual([false, true, true]);
  });

  it("tests the alpha after alpha to one", async () => {
    const state = { alphaTest: { compare: "greater", reference: 0.9 }, alphaToOne: true };
    expect(await passing(api, [0, 0.5, 1], state)).toEqual([true, true, true]);
  });

  it("tests output 0 where target 0 is null, and copies gl_FragColor to the others", async () => {
    const state = { targets: [null, { format: "rgba8unorm" }], alphaTest: { compare: "less", reference: 0.5 } };
    const picture = await draw(api, { program, size: [3, 1], uniforms: { alphas: [0.2, 0.6, 0.4] }, state });
    expect([0, 1, 2].map((x) => picture.at(x, 0, 1)[3])).toEqual([51, 0, 102]);
  });

  it("takes an absent alpha as 1, and leaves integers untested", async () => {
    const state = { alphaTest: { compare: "equal", reference: 1 } };
    const narrow = `#version 330\nout vec2 color; void main() { color = vec2(1.0, 0.2); }`;
    expect((await draw(api, { fragment: narrow, state })).pixels).toEqual([[255, 51, 0, 255]]);

    const integer = `#version 330\nout uvec4 color; void main() { color = uvec4(7u); }`;
    const targets = [{ format: "rgba32uint" }];
    expect((await draw(api, { fragment: integer, state: { ...state, targets } })).pixels).toEqual([[7, 7, 7, 7]]);
  });

  it("works in a shader that has the names that lowering adds", async () => {
    const fragment = `uniform float alphaReference, unfixed;
      struct Unfixed { float t0; };
      vec4 color0(float destination0) { return vec4(destination0); }
      void main() { float frag_coord = Unfixed(unfixed).t0; gl_FragColor = color0(alphaReference + frag_coord); }`;
    const state = { alphaTest: { compare: "greater", reference: 0.5 }, logicOp: "xor" };
    const picture = await draw(api, {
      fragment,
      state,
      uniforms: { alphaReference: 0.2, unfixed: 0.4 },
      backdrop: [1, 1, 1, 1],
    });
    expect(picture.pixels).toEqual([[152, 152, 152, 152]]);
  });
});

it("generates no code for `always`", () => {
  const targets = [{ format: "rgba8unorm" as const }];
  const plain = program.lower({ targets }, { target: "wgsl" });
  const tested = program.lower({ targets, alphaTest: { compare: "always", reference: 0.5 } }, { target: "wgsl" });
  expect(tested.fragment.code).toBe(plain.fragment.code);
});
