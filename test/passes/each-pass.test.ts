import { describe, expect, it } from "vitest";
import { builtInPasses } from "../../src/passes/index.ts";
import { draw, type Drawing } from "../support/draw.ts";
import { expectNear } from "../support/near.ts";
import { checkedCompiler, createChecked, everyApi } from "./checked.ts";

const vertex = `#version 120
void main() {
  gl_Position = gl_Vertex;
  gl_FrontColor = vec4(1.0, 0.0, 0.2, 0.4);
  gl_BackColor = vec4(0.0, 1.0, 0.2, 0.4);
}`;
const fragment = `#version 120
void main() { gl_FragColor = gl_Color; }`;

const [red, green, backdrop] = [
  [255, 0, 51, 102],
  [0, 255, 51, 102],
  [40, 80, 120, 255],
];
const clockwise = [
  [-1, -1],
  [-1, 3],
  [3, -1],
];

/** A drawing of two pixels for each pass, and what the pass makes of them. */
const cases: Record<string, Drawing & { expected: number[][] }> = {
  targets: {
    state: { targets: [{ format: "rgba8unorm" }], logicOp: "xor" },
    expected: [
      [215, 80, 75, 153],
      [215, 80, 75, 153],
    ],
  },
  alphaTest: { state: { alphaTest: { compare: "greater", reference: 0.5 } }, expected: [backdrop, backdrop] },
  alphaToOne: {
    state: { alphaToOne: true },
    expected: [
      [255, 0, 51, 255],
      [255, 0, 51, 255],
    ],
  },
  twoSidedColor: { state: { twoSidedColor: true }, attributes: { gl_Vertex: clockwise }, expected: [green, green] },
  pointSize: {
    state: { pointSize: { min: 3 } },
    options: { topology: "point-list" },
    attributes: { gl_Vertex: [[-0.4, 0]] },
    expected: [red, red],
  },
  bitmap: {
    state: { bitmap: { channel: "a" } },
    attributes: {
      gl_Vertex: [
        [-1, -1],
        [3, -1],
        [-1, 3],
      ],
      bitmapCoordinate: [
        [0, 0],
        [2, 0],
        [0, 2],
      ],
    },
    textures: { bitmap: { width: 2, height: 1, data: [0, 0, 0, 255, 255, 255, 255, 0] } },
    expected: [backdrop, red],
  },
  polygonStipple: { state: { polygonStipple: [0x80000000, ...Array(31).fill(0)] }, expected: [red, backdrop] },
  clipPlanes: { state: { clipPlanes: [[1, 0, 0, 0]] }, expected: [backdrop, red] },
  fog: {
    state: { fog: { mode: "linear", color: [0, 1, 0.2], start: 0, end: 4 } },
    expected: [
      [191, 64, 51, 102],
      [191, 64, 51, 102],
    ],
  },
};

const drawCase = async (api, name: string, createProgram) => {
  const program = createProgram({ vertex, fragment });
  return (await draw(api, { ...cases[name], program, size: [2, 1], backdrop })).pixels;
};

it("has a case for every pass but alpha to coverage, which the runtimes test", () => {
  const names = builtInPasses.map(({ name }) => name);
  expect([...Object.keys(cases), "alphaToCoverage"].sort()).toEqual(names.sort());
});

describe.each(Object.keys(cases))("the pass for %s", (name) => {
  it.each(everyApi)("draws the right pixels on %s", async (api) => {
    expectNear(await drawCase(api, name, createChecked), cases[name].expected, 1);
  });

  it("is what makes them right", async () => {
    const pixels = await drawCase("webgpu", name, checkedCompiler(name));
    expect(() => expectNear(pixels, cases[name].expected, 1)).toThrow();
  });

  it("prints as it did", async () => {
    const state = { targets: [{ format: "rgba8unorm" as const }], ...cases[name].state };
    const variant = createChecked({ vertex, fragment }).lower(state, { target: "wgsl", ...cases[name].options });
    await expect(`${variant.vertex.code}\n${variant.fragment.code}`).toMatchFileSnapshot(`snapshots/${name}.wgsl`);
  });
});
