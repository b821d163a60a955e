import fc from "fast-check";
import { expect, test } from "vitest";
import type { State } from "../../../src/index.ts";
import { expectNear } from "../../support/near.ts";
import type { Sketch, Stroke } from "../sketch.ts";
import { drawSketch, openGpu } from "./kit.ts";

const bases = ["src", "src-alpha", "dst", "dst-alpha", "constant"];
const factor = fc.constantFrom(
  "zero",
  "one",
  "src-alpha-saturated",
  ...bases,
  ...bases.map((name) => `one-minus-${name}`),
);
const operation = fc.constantFrom("add", "add", "subtract", "reverse-subtract", "min", "max");
const component = fc.record({ operation, srcFactor: factor, dstFactor: factor });
const unit = fc.integer({ min: 0, max: 255 }).map((code) => code / 255);
const color = fc.tuple(unit, unit, unit, unit);

const states = fc.record({
  targets: fc.tuple(
    fc.record({
      format: fc.constantFrom("rgba8unorm", "bgra8unorm"),
      blend: fc.oneof(
        { arbitrary: fc.record({ color: component, alpha: component }), weight: 4 },
        fc.record({ mode: fc.constantFrom("src-over", "dst-atop", "xor", "screen", "plus") }),
      ),
      writeMask: fc.constantFrom(15, 15, 7, 10),
    }),
  ),
  blendConstant: color,
}) as fc.Arbitrary<State>;

/** The step lies between a pixel's centre and some of its samples, so shading at the samples would show. */
const stepping = {
  vertex: `#version 120
    varying float across;
    void main() { gl_Position = gl_Vertex; across = 4.0 * (gl_Vertex.x + 1.0); gl_FrontColor = gl_Color; }`,
  fragment: `#version 120
    varying float across;
    void main() { gl_FragColor = fract(across) < 0.55 && fract(gl_FragCoord.y) == 0.5 ? gl_Color : gl_Color.abgr; }`,
};

// prettier-ignore
const [underneath, slanted] = [[[-1, -1], [1, -0.6], [-0.3, 1]], [[1, 1], [-1, 0.4], [0.7, -1]]];

test.each([undefined, 4] as const)(
  "shader and hardware blending agree on random states, with sampleCount %s",
  async (sampleCount) => {
    const [hardware, shader] = [await openGpu(), await openGpu({ native: false })];
    const property = fc.asyncProperty(states, color, color, color, async (state, clear, first, second) => {
      const triangle = (state: State, corners: number[][], color: number[]): Stroke => ({
        ...stepping,
        state,
        attributes: { gl_Vertex: corners },
        constants: { gl_Color: color },
      });
      const plain = { targets: [{ format: state.targets[0]!.format }] };
      const strokes = [triangle(plain, underneath, first), triangle(state, slanted, second)];
      const sketch: Sketch = { size: [8, 8], clear, sampleCount, strokes };
      expectNear(await drawSketch(shader, sketch), await drawSketch(hardware, sketch), 2);
    });
    await fc.assert(property, { seed: 4, numRuns: 20 });
    expect(hardware.counters.copies).toBe(0);
    expect(shader.counters.copies).toBeGreaterThan(12);
  },
);
