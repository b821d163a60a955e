import { describe, expect, it } from "vitest";
import { draw } from "../support/draw.ts";
import { createChecked, everyApi } from "./checked.ts";

const fragment = "#version 130\nvoid main() { gl_FragColor = vec4(1.0); }";
const programOf = (code: string) =>
  createChecked({
    vertex: `#version 130\nin vec2 position; void main() { gl_Position = vec4(position, 0, 1); ${code} }`,
    fragment,
  });
const ownDistances = programOf("gl_ClipDistance[0] = 1.0; gl_ClipDistance[1] = -position.x;");

describe.each(
  everyApi.flatMap((api) => [
    [api, "its own features", {}],
    [api, "none", { features: [] }],
  ]),
)("clipping on %s with %s", (api, _, options) => {
  const kept = async (program, state) =>
    (await draw(api, { program, state, options, size: [2, 2] })).pixels.map(([red]) => red / 255);

  it("keeps what every one of eight planes keeps", async () => {
    const clipPlanes = [[1, 0, 0, 0], ...Array(6).fill([0, 0, 0, 1]), [0, 1, 0, 0]];
    expect(await kept(programOf(""), { clipPlanes })).toEqual([0, 1, 0, 0]);
  });

  it("tests gl_ClipVertex, or else the position in OpenGL's depth range", async () => {
    expect(await kept(programOf("gl_ClipVertex = -gl_Position;"), { clipPlanes: [[1, 0, 0, 0]] })).toEqual([
      1, 0, 1, 0,
    ]);
    expect(await kept(programOf("gl_Position.z = position.x / 4.0;"), { clipPlanes: [[0, 0, 1, 0]] })).toEqual([
      0, 1, 0, 1,
    ]);
  });

  it("applies the shader's own distances", async () => {
    expect(await kept(ownDistances, {})).toEqual([1, 0, 1, 0]);
  });
});

it("refuses planes beside the shader's own distances", () => {
  expect(() => ownDistances.lower({ targets: [], clipPlanes: [[1, 0, 0, 0]] }, { target: "wgsl" })).toThrow(
    /clipPlanes: .* own clip distances/,
  );
});
