import { describe, expect, test } from "vitest";
import { createProgram } from "unfixed";
import { apis, draw } from "../support/draw.ts";

const redeclare = (qualifier: string, declaration: string) => (qualifier ? `${qualifier} ${declaration};` : "");

function stages(front: string, back: string, color: string) {
  return {
    vertex: `#version 130
      ${redeclare(front, "out vec4 gl_FrontColor")}
      ${redeclare(back, "out vec4 gl_BackColor")}
      void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_BackColor = vec4(gl_Vertex.x > 0.0); }`,
    fragment: `#version 130
      ${redeclare(color, "in vec4 gl_Color")}
      void main() { gl_FragColor = gl_Color; }`,
  };
}

test.each([
  ["smooth", "smooth", ""],
  ["flat", "", "flat"],
  ["noperspective", "noperspective", "smooth"],
])("front %j, back %j and gl_Color %j do not link", (front, back, color) => {
  expect(() => createProgram(stages(front, back, color))).toThrow("interpolation qualifiers");
});

describe.each(apis)("under flat shading on %s", (api) => {
  test.each([
    ["", 0],
    ["smooth", 64],
    ["noperspective", 64],
  ])("a colour qualified %j gives %i", async (qualifier, red) => {
    const { pixels } = await draw(api, { ...stages(qualifier, qualifier, qualifier), state: { flatShading: true } });
    expect(pixels[0][0]).toBe(red);
  });
});
