import fc from "fast-check";
import { expect, test } from "vitest";
import { expectNear } from "../../support/near.ts";
import { blended, boxes, fill, plain, xor } from "../sketch.ts";
import type { Backend } from "./backends.ts";

const sides = ["src", "src-alpha", "dst", "dst-alpha", "constant"];
const factor = fc.constantFrom("zero", "one", "src-alpha-saturated", ...sides.flatMap((f) => [f, `one-minus-${f}`]));
const operation = fc.constantFrom("add", "add", "subtract", "reverse-subtract", "min", "max");
const component = fc.record({ operation, srcFactor: factor, dstFactor: factor });
const modes = ["src-over", "dst-over", "src-in", "dst-out", "src-atop", "dst-atop", "xor", "screen", "plus"];
const bytes = fc.tuple(...Array(4).fill(fc.nat(255)));
const premultiplied = bytes.map(([r, g, b, a]) => [...[r, g, b].map((value) => Math.round((value * a) / 255)), a]);
const inUnits = (color: number[]) => color.map((byte) => byte / 255);

const stateWith = (...formats: string[]) =>
  fc.record({
    targets: fc.tuple(
      fc.record({
        format: fc.constantFrom(...formats),
        blend: fc.oneof(
          fc.record({ color: component, alpha: component }),
          fc.record({ mode: fc.constantFrom(...modes) }),
        ),
        writeMask: fc.oneof(fc.constant(15), fc.nat(15)),
      }),
    ),
    blendConstant: bytes.map(inUnits),
  });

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
const whole = [0, 0, 8, 8];
const add = { srcFactor: "one", dstFactor: "one" };

export function blending({ draw, readsSamples }: Backend) {
  /** Gives the copies that the shader took, and those that hardware took. */
  async function expectAlike(trial) {
    const shader = await draw({ ...trial, options: { native: false } });
    const hardware = await draw(trial);
    expectNear(shader.picture, hardware.picture, 2);
    return [shader.counters.copies, hardware.counters.copies];
  }

  test("shader and hardware blending agree on random states and backdrops", async () => {
    let inHardware = 0;
    const backdrops = fc.array(premultiplied, { minLength: 8, maxLength: 8 });
    const states = stateWith("rgba8unorm", "rgba8unorm-srgb");
    const property = fc.asyncProperty(states, premultiplied, backdrops, async (state, source, backdrop) => {
      const strokes = [boxes([[-8, -8, 64, 32]], inUnits(source), { state })];
      const [byShader, byHardware] = await expectAlike({ size: [8, 1], backdrop, strokes });
      if (byShader > 0 && byHardware === 0) inHardware++;
    });
    await fc.assert(property, { seed: 4, numRuns: 50, endOnFailure: true });
    expect(inHardware).toBeGreaterThan(25);
  });

  test.each(readsSamples ? [undefined, 4] : [undefined])("and at edges, with sampleCount %s", async (sampleCount) => {
    let copies = 0;
    const color = bytes.map(inUnits);
    const states = stateWith("rgba8unorm", "bgra8unorm");
    const property = fc.asyncProperty(states, color, color, color, async (state, clear, first, second) => {
      const strokes = [
        { ...fill(first, { targets: [{ format: state.targets[0].format }] }, underneath), ...stepping },
        { ...fill(second, state, slanted), ...stepping },
      ];
      const [byShader, byHardware] = await expectAlike({ clear, sampleCount, strokes });
      expect(byHardware).toBe(0);
      copies += byShader;
    });
    await fc.assert(property, { seed: 4, numRuns: 20 });
    expect(copies).toBeGreaterThan(12);
  });

  test.each([
    { glsl: "vec4 blend(vec4 src, vec4 dst) { return src + 2.0 * dst; }" },
    { wgsl: "fn blend(src: vec4f, dst: vec4f) -> vec4f { return src + 2 * dst; }" },
  ])("the custom blend %j sees every layer", async (custom) => {
    const strokes = [boxes(Array(5).fill(whole), [1 / 255, 2 / 255, 0, 0], { state: blended({ custom }) })];
    expect((await draw({ strokes })).picture[0][0]).toEqual([31, 62, 0, 0]);
  });

  test.each([false, true])("targets blend each in their own way, with bare %s", async (bare) => {
    const targets = [
      { format: "rgba8unorm", blend: { color: add, alpha: add } },
      { format: "rgba8unorm", writeMask: 1 },
      { format: "rgba8unorm" },
    ];
    const strokes = [boxes([whole], [0.2, 0.4, 0.6, 0.8], { state: { targets } })];
    const { pictures } = await draw({ bare, clear: inUnits([10, 10, 10, 10]), strokes });
    expectNear(
      pictures.flatMap(([[pixel]]) => pixel),
      [61, 112, 163, 214, 102, 10, 10, 10, 10, 10, 10, 10],
      1,
    );
  });

  test.each([false, true])("alpha to coverage covers half the samples, with alphaToOne %s", async (alphaToOne) => {
    const strokes = [boxes([whole], [1, 0, 0, 0.5], { state: { ...plain, alphaToCoverage: true, alphaToOne } })];
    expectNear((await draw({ sampleCount: 4, strokes })).picture[4][3], [128, 0, 0, alphaToOne ? 128 : 64], 1);
  });

  test("alpha to coverage covers the same share under a shader blend", async () => {
    const strokes = [fill([1, 0, 0, 0.5], { ...xor, alphaToCoverage: true })];
    const options = readsSamples ? {} : { multisample: "resolved" };
    expectNear((await draw({ size: [2, 2], sampleCount: 4, options, strokes })).picture[0][0][0], 128, 1);
  });
}
