// Lines, polygon modes and points as a caller of `lower` draws them, with no runtime. test/gl compares them with Mesa.
import { describe, expect, it } from "vitest";
import { createCompiler, definePass, type State } from "../../src/index.ts";
import { glslReader } from "../../src/read/glsl/index.ts";
import { wgslWriter } from "../../src/write/wgsl/index.ts";
import { draw, type Drawing } from "../support/draw.ts";
import { validateWgsl } from "../support/validators.ts";
import { createChecked, everyApi } from "./checked.ts";

/** Positions are in the pixels of a target of 8 by 6. `runs` shows whether each run of the shader starts afresh. */
const glsl = {
  vertex: `#version 120
    float runs = 0.0;
    attribute float level;
    void main() {
      runs += 1.0;
      gl_Position = vec4(gl_Vertex.xy / vec2(4.0, 3.0) - 1.0, 0.0, 1.0);
      gl_FrontColor = vec4(runs * level / 15.0, 0.0, 0.0, 1.0);
      gl_BackColor = vec4(1.0);
      gl_PointSize = 2.0;
    }`,
  fragment: "void main() { gl_FragColor = vec4(gl_Color.r * gl_Color.a); }",
};

const wgslText = `struct Corner { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) level: f32 }
  @vertex fn corner(@location(0) gl_Vertex: vec2f, @location(1) level: f32) -> Corner {
    return Corner(vec4f(gl_Vertex / vec2f(4, 3) - 1, 0.5, 1), level);
  }
  @fragment fn paint(corner: Corner) -> @location(0) vec4f { return vec4f(corner.level / 15); }`;
const wgsl = { vertex: wgslText, fragment: wgslText };

const targets: State["targets"] = [{ format: "rgba8unorm" }];
const outline = { front: "line", back: "line" } as const;

/** Each corner is x, y and a level from 1 to 15. */
function shape(corners: number[][], more = {}): Drawing["attributes"] {
  return { gl_Vertex: corners.map(([x, y]) => [x, y]), level: corners.map(([, , level = 1]) => level), ...more };
}

// prettier-ignore
const [wedge, backWedge] = [[[0.5, 0.5, 1], [5.5, 0.5, 2], [0.5, 5.5, 3]], [[7.5, 5.5], [7.5, 2.5], [4.5, 5.5]]];

// prettier-ignore
const cases: Record<string, Drawing & { channel?: number; expected: string }> = {
  "a wide line, whose ends are cut along its minor axis": {
    state: { lineWidth: 2.6 }, options: { topology: "line-list" }, attributes: shape([[1.5, 1.5], [6.5, 3.6]]),
    expected: "........ .....1.. ...111.. .11111.. .1111... .11.....",
  },
  "a pattern that runs on along a strip, with its numbers baked": {
    state: { lineStipple: { factor: 2, pattern: 0x5555 } }, options: { topology: "line-strip", bake: true },
    attributes: shape([[0.5, 0.5], [5.5, 0.5], [5.5, 5.5], [0.5, 5.5]]),
    expected: "..11.... .....1.. .....1.. ........ ........ 11..11..",
  },
  "a smooth line": {
    state: { lineSmooth: true, lineWidth: 2 }, options: { topology: "line-list" }, attributes: shape([[1.25, 2.75], [6, 2.75]]),
    channel: 3, expected: "........ ........ .8bbbb.. .bffff.. .34444.. ........",
  },
  "an outline in the last vertex's colour, without a flagged edge": {
    state: { polygonMode: outline, edgeFlags: true, flatShading: true }, attributes: shape(wedge, { edgeFlag: [1, 0, 1] }),
    expected: "3....... 3....... 3....... 3....... 3....... 33333...",
  },
  "a WGSL outline in the first vertex's colour, after culling": {
    ...wgsl, state: { polygonMode: outline }, options: { cullMode: "back" }, attributes: shape([...wedge, ...backWedge]),
    expected: "1....... 11...... 1.1..... 1..1.... 1...1... 111111..",
  },
  "one face filled and the other as points, in the back colour": {
    state: { polygonMode: { back: "point" }, twoSidedColor: true, point: { shape: "square" } },
    attributes: shape([[0, 0], [3.2, 0], [0, 3.2], [7, 5], [7, 1], [3, 5]]),
    expected: "..ff..ff ..ff..ff ........ 1....... 11....ff 111...ff",
  },
  "a strip, whose triangles all face one way": {
    state: { polygonMode: { front: "line" }, flatShading: true },
    attributes: shape([[0.5, 4.5], [0.5, 0.5], [4.5, 4.5], [4.5, 0.5, 2]]), options: { topology: "triangle-strip" },
    expected: "........ 11112... 1..22... 1.2.2... 12..2... 22222...",
  },
  "a stippled face beside an outline, which polygon stipple leaves whole": {
    state: { polygonMode: { back: "line" }, polygonStipple: Array(32).fill(0xaaaaaaaa) },
    attributes: shape([[0, 0], [3.2, 0], [0, 3.2], ...backWedge]),
    expected: "....1111 .....1.1 ......11 1......1 1....... 1.1.....",
  },
  "a smooth point": {
    state: { point: { shape: "smooth" }, pointSize: { min: 4.5 } }, options: { topology: "point-list" }, attributes: shape([[3, 3]]),
    channel: 3, expected: "........ .2bb2... .bffb... .bffb... .2bb2... ........",
  },
  "a smooth polygon": {
    state: { polygonSmooth: true }, attributes: shape([[1.375, 1.25], [60, 1.25], [1.375, 60]]),
    channel: 3, expected: ".9ffffff .9ffffff .9ffffff .9ffffff .7bbbbbb ........",
  },
  "points, but for one whose centre is outside": {
    state: { point: { shape: "square" } }, options: { topology: "point-list", pointsAsQuads: true },
    attributes: shape([[2.4, 2.6], [8.2, 3], [0.2, 5.9]]),
    expected: "1....... ........ .11..... .11..... ........ ........",
  },
};

describe.each(everyApi)("on %s", (api) => {
  it.each(Object.keys(cases))("draws %s", async (name) => {
    const { vertex = glsl.vertex, fragment = glsl.fragment, channel = 0, expected, ...drawing } = cases[name];
    const opaque = channel === 3 ? "void main() { gl_FragColor = vec4(1.0); }" : fragment;
    const { pixels } = await draw(api, {
      ...drawing,
      program: createChecked({ vertex, fragment: opaque }),
      size: [8, 6],
    });
    const digits = pixels.map((pixel) => (pixel[channel] === 0 ? "." : Math.round(pixel[channel] / 17).toString(16)));
    expect(digits.join("").replace(/.{8}(?!$)/g, "$& ")).toBe(expected);
  });
});

describe("a variant", () => {
  const program = createChecked(glsl);
  const lower = (state: Partial<State>, options = {}) =>
    program.lower({ targets, ...state }, { target: "wgsl", topology: "line-list", ...options });

  it("has the same code as with no state, where the state changes nothing", () => {
    const idle = { lineWidth: 1, lineSmooth: false, polygonMode: { front: "fill" }, edgeFlags: true } as const;
    const cases = [
      [idle, { topology: "line-list" }],
      [{ ...idle, lineWidth: 5, lineStipple: { factor: 1, pattern: 1 } }, { topology: "triangle-list" }],
      [{ polygonMode: { back: "line" } }, { topology: "triangle-list", cullMode: "back" }],
      [{ lineSmooth: true }, { sampleCount: 4 }],
    ] as const;
    for (const [state, options] of cases) {
      const [given, plain] = [lower(state, options), lower({}, options)];
      expect([given.vertex, given.fragment, given.draw]).toEqual([plain.vertex, plain.fragment, plain.draw]);
      expect(given.decisions.filter(({ where }) => where === "shader")).toEqual([]);
    }
  });

  it("serves every width but 1, and every pattern", () => {
    const wide = lower({ lineWidth: 2, lineStipple: { factor: 1, pattern: 1 } });
    expect(lower({ lineWidth: 7.5, lineStipple: { factor: 9, pattern: 77 } })).toBe(wide);
    expect(lower({ lineWidth: 1 })).not.toBe(lower({ lineWidth: 2 }));
    expect(() => lower({ lineWidth: 1 }).writeUniforms(new ArrayBuffer(0), { targets, lineWidth: 2 })).toThrow(
      /1 pixel wide/,
    );
    expect(() => lower({ lineWidth: -2 })).toThrow(/lineWidth: Expected a width above 0/);
    expect(() => lower({ lineWidth: 2, lineStipple: { factor: 0, pattern: 1 } })).toThrow(
      /lineStipple: Expected a whole/,
    );
  });

  it("is refused by a compiler that was made without `raster`, unless the state changes nothing", () => {
    const lean = createCompiler({ readers: [glslReader], writers: [wgslWriter] })(glsl);
    const options = { target: "wgsl", topology: "line-list" } as const;
    expect(lean.lower({ targets, lineWidth: 1 }, options).vertex).toEqual(lower({}).vertex);
    expect(() => lean.lower({ targets, lineWidth: 2 }, options)).toThrow(/"unfixed\/raster"/);
  });

  it("leaves a field to the caller's pass of the same name", () => {
    const passes = [definePass<number>({ name: "lineWidth", phase: "color" })];
    const own = createChecked({ ...glsl, passes }).lower(
      { targets, lineWidth: 3 },
      { target: "wgsl", topology: "line-list" },
    );
    expect(own.vertex).toEqual(lower({}).vertex);
  });

  const everything: State = {
    targets,
    polygonMode: { front: "line", back: "point" },
    polygonOffset: { factor: 1, units: 1, line: true, point: true },
    lineStipple: { factor: 1, pattern: 3 },
    lineSmooth: true,
    point: { shape: "smooth" },
    fog: { mode: "exp2" },
  };

  it("of one stage has the varyings of the other stage's", () => {
    const [vertex, fragment] = [{ vertex: glsl.vertex }, { fragment: glsl.fragment }].map((stage) =>
      createChecked(stage).lower(everything, { target: "wgsl" }),
    );
    expect(vertex.varyings).toEqual(fragment.varyings);
  });

  it("is valid WGSL with everything switched on", async () => {
    const { vertex, fragment } = program.lower(everything, { target: "wgsl", indexFormat: "uint32" });
    for (const { code } of [vertex, fragment]) await validateWgsl(code);
  });
});
