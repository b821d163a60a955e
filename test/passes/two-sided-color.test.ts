import { describe, expect, it } from "vitest";
import { draw } from "../support/draw.ts";
import { createChecked, everyApi } from "./checked.ts";

const windings = {
  front: [
    [-1, -1],
    [3, -1],
    [-1, 3],
  ],
  back: [
    [-1, -1],
    [-1, 3],
    [3, -1],
  ],
};
const [red, blue] = [
  [255, 0, 0, 255],
  [0, 0, 255, 255],
];
const targets = [{ format: "rgba8unorm" as const }];

const sources = (setsBack: boolean) => ({
  legacy: {
    twoSidedColor: true,
    vertex: `attribute vec2 position;
      void main() {
        gl_Position = vec4(position, 0.0, 1.0);
        gl_FrontSecondaryColor = vec4(2.0, -1.0, 0.0, 1.0);
        ${setsBack ? "gl_BackSecondaryColor = vec4(0.0, 0.0, 1.0, 1.0);" : ""}
      }`,
    fragment: `void main() { gl_FragColor = gl_SecondaryColor; }`,
  },
  modern: {
    twoSidedColor: [{ front: "lit", back: "behind" }],
    vertex: `#version 330
      in vec2 position; out vec3 lit, behind;
      void main() { gl_Position = vec4(position, 0, 1); lit = vec3(1, 0, 0); ${setsBack ? "behind = vec3(0, 0, 1);" : ""} }`,
    fragment: `#version 330\nin vec3 lit; out vec3 color; void main() { color = lit; }`,
  },
  wgsl: {
    twoSidedColor: [{ front: "lit", back: "behind" }],
    vertex: `struct Out { @builtin(position) clip: vec4f, @location(1) lit: vec3f, @location(0) behind: vec3f }
      @vertex fn main(@location(0) position: vec2f) -> Out {
        var out: Out;
        out.clip = vec4f(position, 0, 1);
        out.lit = vec3f(1, 0, 0);
        ${setsBack ? "out.behind = vec3f(0, 0, 1);" : ""}
        return out;
      }`,
    fragment: `@fragment fn main(@location(1) tint: vec3f) -> @location(0) vec4f { return vec4f(tint, 1); }`,
  },
});

describe.each(["legacy", "modern", "wgsl"])("two-sided colour in a %s shader", (kind) => {
  const colorOf = async (api, side: string, setsBack: boolean, flipY = false) => {
    const { twoSidedColor, ...stages } = sources(setsBack)[kind];
    const drawing = {
      program: createChecked(stages),
      state: { twoSidedColor },
      attributes: { position: windings[side] },
    };
    return (await draw(api, { ...drawing, options: { flipY } })).pixels[0];
  };

  it.each(everyApi)("follows the facing on %s, with and without flipY", async (api) => {
    for (const flipY of [false, true]) {
      expect(await colorOf(api, "front", true, flipY)).toEqual(red);
      expect(await colorOf(api, "back", true, flipY)).toEqual(blue);
    }
  });

  it("gives the front colour where the back is never assigned", async () => {
    expect(await colorOf("webgpu", "back", false)).toEqual(red);
  });

  it("spends a varying on the back colour only with the state", () => {
    const { twoSidedColor, ...stages } = sources(true)[kind];
    const program = createChecked(stages);
    expect(program.lower({ targets }, { target: "wgsl" }).varyings).toHaveLength(1);
    expect(program.lower({ targets, twoSidedColor }, { target: "wgsl" }).varyings).toHaveLength(2);
  });
});

it("leaves a shader that reads no colour unchanged", () => {
  const program = createChecked({
    vertex: sources(true).legacy.vertex,
    fragment: "void main() { gl_FragColor = vec4(1.0); }",
  });
  const [plain, sided] = [false, true].map((twoSidedColor) =>
    program.lower({ targets, twoSidedColor }, { target: "wgsl" }),
  );
  expect([sided.vertex.code, sided.fragment.code]).toEqual([plain.vertex.code, plain.fragment.code]);
});

it("names the nearest output to a misspelt one", () => {
  const { vertex, fragment } = sources(true).modern;
  const state = { targets, twoSidedColor: [{ front: "lit", back: "behnd" }] };
  expect(() => createChecked({ vertex, fragment }).lower(state, { target: "wgsl" })).toThrow(
    'twoSidedColor[0].back: The vertex shader has no output "behnd". Did you mean "behind"?',
  );
});
