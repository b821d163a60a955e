import { describe, it } from "vitest";
import { createChecked, everyApi } from "../passes/checked.ts";
import { draw } from "../support/draw.ts";
import { expectNear } from "../support/near.ts";

// Each shader writes its y in pixels, its depth, the vertical slope of clip y, and clip y itself.
const sources = {
  glsl: {
    vertex: `attribute vec2 position; varying float y;
      void main() { y = position.y; gl_Position = vec4(position, 0.5, 1.0); }`,
    fragment: `varying float y; void main() { gl_FragColor = vec4(gl_FragCoord.yz, dFdy(y), y); }`,
  },
  wgsl: {
    vertex: `struct Out { @builtin(position) clip: vec4f, @location(0) y: f32 }
      @vertex fn main(@location(0) position: vec2f) -> Out { return Out(vec4f(position, 0.5, 1), position.y); }`,
    fragment: `@fragment fn main(@builtin(position) at: vec4f, @location(0) y: f32) -> @location(0) vec4f {
      return vec4f(at.yz, dpdy(y), y);
    }`,
  },
};

/** The picture's top and bottom pixels, in each language's own conventions. */
const upright = {
  glsl: [
    [1.5, 0.75, 1, 0.5],
    [0.5, 0.75, 1, -0.5],
  ],
  wgsl: [
    [0.5, 0.5, -1, 0.5],
    [1.5, 0.5, -1, -0.5],
  ],
};

describe.each(everyApi)("coordinates on %s", (api) => {
  const state = { targets: [{ format: "rgba32float" as const }] };

  it.each(["glsl", "wgsl"])("are those of %s, and upright", async (language) => {
    const { pixels } = await draw(api, { program: createChecked(sources[language]), state, size: [1, 2] });
    expectNear(pixels, upright[language]);
  });

  it.each(["glsl", "wgsl"])("keep the row order of %s in memory with flipY", async (language) => {
    const { pixels } = await draw(api, {
      program: createChecked(sources[language]),
      state,
      size: [1, 2],
      options: { flipY: true },
    });
    const isShownUpsideDown = (language === "glsl") !== (api === "webgl2");
    expectNear(pixels, isShownUpsideDown ? upright[language].toReversed() : upright[language]);
  });

  it("follow the layout qualifiers of gl_FragCoord", async () => {
    const fragment = `#version 150
      layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
      out vec2 color; void main() { color = gl_FragCoord.xy; }`;
    expectNear((await draw(api, { fragment, state, size: [1, 2] })).pixels, [
      [0, 0, 0, 1],
      [0, 1, 0, 1],
    ]);
  });
});
