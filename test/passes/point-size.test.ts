import { describe, expect, it } from "vitest";
import { draw } from "../support/draw.ts";
import { expectNear } from "../support/near.ts";
import { createChecked, everyApi } from "./checked.ts";

const options = { topology: "point-list" as const };
const program = createChecked({
  vertex: `attribute vec3 position; attribute float size;
    void main() { gl_Position = vec4(position, 1.0) * 2.0; gl_PointSize = size; }`,
  fragment: `#version 120\nvoid main() { gl_FragColor = vec4(gl_PointCoord, float(gl_FrontFacing), 1.0); }`,
});
const covered = ({ pixels }) => pixels.filter(([, , blue]) => blue === 255).length;

describe.each(everyApi)("points on %s", (api) => {
  /** The centre is a quarter of a pixel from a corner, so that no pixel's centre is on the point's edge. */
  const area = async (size: number, state, position = [0.5 / 80, 0.5 / 80, 0]) =>
    covered(
      await draw(api, { program, options, size: [80, 80], state, attributes: { position: [position], size: [size] } }),
    );

  it("clamps the size", async () => {
    const state = { pointSize: { min: 1, max: 64 } };
    expect([await area(5000, state), await area(10, state), await area(-6, state)]).toEqual([64 * 64, 100, 1]);
  });

  it("takes no bound that is zero or negative, and no size below 1", async () => {
    expect(await area(10, { pointSize: { min: -3, max: 0 } })).toBe(100);
    expect(await area(0.1, {})).toBe(1);
    expect(await area(10, { pointSize: { max: 0.25 } })).toBe(1);
  });

  it("drops a point whole by its centre", async () => {
    expect(await area(10, {}, [0, 0, 1.1])).toBe(0);
    expect(await area(10, { clipPlanes: [[1, 0, 0, -0.01]] }, [0, 0, 0])).toBe(0);
    expect(await area(10, { clipPlanes: [[1, 0, 0, 0.01]] }, [0, 0, 0])).toBe(100);
  });

  it("counts the point's coordinate from the upper left", async () => {
    const picture = await draw(api, {
      program,
      options,
      size: [8, 8],
      attributes: { position: [[0, 0, 0]], size: [8] },
    });
    expectNear(picture.at(0, 0), [16, 16, 255, 255], 1);
    expectNear(picture.at(7, 1), [239, 48, 255, 255], 1);
  });

  it("takes the size of a WGSL point from the named output", async () => {
    const code = `struct Out { @builtin(position) clip: vec4f, @location(0) width: f32 }
      @vertex fn place(@location(0) position: vec2f, @builtin(vertex_index) n: u32) -> Out {
        return Out(vec4f(position, 0.5, 1), f32(2 * n + 2));
      }
      @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }`;
    const picture = await draw(api, {
      program: createChecked({ vertex: code, fragment: code }),
      options: { ...options, pointSizeOutput: "width" },
      size: [16, 8],
      attributes: {
        position: [
          [-0.5, 0],
          [0.5, 0],
        ],
      },
    });
    expect(covered(picture)).toBe(2 * 2 + 4 * 4);
  });
});

it("refuses crossed limits, in a state that is otherwise cached too", () => {
  const stateOf = (min: number) => ({ targets: [{ format: "rgba8unorm" as const }], pointSize: { min, max: 4 } });
  const variant = program.lower(stateOf(2), { target: "wgsl", ...options });
  const message = "pointSize: min (8) is greater than max (4).";
  expect(() => program.lower(stateOf(8), { target: "wgsl", ...options })).toThrow(message);
  expect(() => variant.writeUniforms(new ArrayBuffer(64), stateOf(8), { viewport: [8, 8] })).toThrow(message);
});

it("tells a caller how to draw quads, and leaves instance buffers to the pipeline", () => {
  const perInstance = {
    arrayStride: 4,
    stepMode: "instance",
    attributes: [{ shaderLocation: 1, offset: 0, format: "float32" }],
  };
  const buffers = [
    { arrayStride: 12, attributes: [{ shaderLocation: 0, offset: 0, format: "float32x3" }] },
    perInstance,
  ];
  const { draw, bindings } = program.lower(
    { targets: [{ format: "rgba8unorm" }] },
    { target: "wgsl", ...options, buffers, indexFormat: "uint16" },
  );
  expect(draw).toMatchObject({
    topology: "triangle-list",
    verticesPerVertex: 6,
    cullMode: "none",
    buffers: [null, perInstance],
  });
  expect(bindings.map(({ role }) => role).sort()).toEqual(["index-buffer", "uniforms", "vertex-buffer"]);
});
