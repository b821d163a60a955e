// Random passes in which draws of every topology and method follow one another.
import fc from "fast-check";
import { expect, test } from "vitest";
import { inPixels } from "../sketch.ts";
import type { Backend } from "./backends.ts";

/** How to pick the corners of primitive i, and how many primitives n vertices make. The last corner provokes. */
const shapes = {
  "point-list": { corners: (i) => [i], count: (n) => n },
  "line-list": { corners: (i) => [2 * i, 2 * i + 1], count: (n) => Math.floor(n / 2) },
  "line-strip": { corners: (i) => [i, i + 1], count: (n) => n - 1 },
  "triangle-list": { corners: (i) => [3 * i, 3 * i + 1, 3 * i + 2], count: (n) => Math.floor(n / 3) },
  "triangle-strip": { corners: (i) => (i % 2 ? [i + 1, i, i + 2] : [i, i + 1, i + 2]), count: (n) => n - 2 },
  "triangle-fan": { corners: (i) => [0, i + 1, i + 2], count: (n) => n - 2 },
};

const between = (min, max, steps) => fc.integer({ min: min * steps, max: max * steps }).map((n) => n / steps);
const list = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength, size: "max" });
const byte = between(0, 1, 255);

const randomDraw = fc
  .record({
    topology: fc.constantFrom(...Object.keys(shapes)),
    merge: fc.constantFrom("nand", "hard-light", "src-over"),
    position: list(fc.tuple(between(-4, 20, 8), between(-4, 20, 8), between(0, 1, 16)), 12, 12),
    color: list(fc.tuple(byte, byte, byte, byte), 12, 12),
    indices: fc.option(list(fc.nat(11), 3, 18), { freq: 2 }),
    shift: list(fc.tuple(between(-4, 4, 1), between(-4, 4, 1)), 1, 3),
    pointSize: between(1, 7, 2),
    testsDepth: fc.boolean(),
    givesBounds: fc.boolean(),
  })
  .map((draw) => {
    const order = draw.indices ?? [...draw.position.keys()];
    const { corners, count } = shapes[draw.topology];
    const primitives = Array.from({ length: count(order.length) }, (_, i) => corners(i).map((at) => order[at]));
    return { ...draw, primitives };
  });

const step = [1, -1];

function strokeOf({ topology, merge, position, color, shift, pointSize, testsDepth }) {
  const blend = merge === "nand" ? undefined : { mode: merge };
  return inPixels({
    topology,
    state: {
      targets: Array(2).fill({ format: "rgba8unorm", blend }),
      logicOp: blend ? undefined : merge,
      alphaTest: { compare: "greater", reference: 0.2 },
    },
    // The stencil lets five front faces through, and a back face makes room for one more.
    depthStencil: {
      depthCompare: testsDepth ? "less-equal" : "always",
      depthWriteEnabled: testsDepth,
      stencilFront: { compare: "greater", passOp: "increment-clamp" },
      stencilBack: { passOp: "decrement-clamp" },
    },
    stencilReference: 5,
    attributes: { position, color, shift },
    perInstance: ["shift"],
    uniforms: { size: [16, 16], pointSize, instanceStep: step },
  });
}

function boundsOf({ primitives, position, shift, pointSize }) {
  const extent = (corners, axis, instance) => {
    const places = corners.map((vertex) => position[vertex][axis] + shift[instance][axis] + instance * step[axis]);
    const margin = [0, pointSize / 2 + 0.5, 1, 0][corners.length];
    return [Math.min(...places) - margin, Math.max(...places) - Math.min(...places) + 2 * margin];
  };
  return shift.flatMap((_, instance) =>
    primitives.flatMap((corners) => {
      const [[x, width], [y, height]] = [0, 1].map((axis) => extent(corners, axis, instance));
      return [x, y, width, height];
    }),
  );
}

const asOneDraw = (draw) => ({
  ...strokeOf(draw),
  indices: draw.indices ?? undefined,
  indexFormat: "uint8",
  instances: draw.shift.length,
  hint: draw.givesBounds ? { bounds: boundsOf(draw) } : undefined,
});

/** A draw for each primitive, where no overlap is possible. */
const apart = (draw) => ({
  ...strokeOf({ ...draw, topology: draw.topology.replace(/-.*/, "-list") }),
  indices: draw.primitives.flat(),
  hint: { none: true },
  calls: draw.shift.flatMap((_, instance) =>
    draw.primitives.map(({ length }, i) => ["drawIndexed", length, 1, i * length, 0, instance]),
  ),
});

export function mixedDraws({ draw }: Backend) {
  test("random overlapping draws equal one primitive at a time", async () => {
    const used = new Set();
    const target = {
      size: [16, 16],
      backdrop: Array.from({ length: 256 }, (_, i) => [i, 255 - i, (i * 7) % 256, 255]),
    };
    const property = fc.asyncProperty(list(randomDraw, 1, 10), async (draws) => {
      const { pictures, counters } = await draw({ ...target, strokes: draws.map(asOneDraw) });
      expect(pictures.join(" ")).toBe((await draw({ ...target, strokes: draws.map(apart) })).pictures.join(" "));
      for (const [method, count] of Object.entries(counters.methods)) if (count > 0) used.add(method);
    });
    await fc.assert(property, { seed: 5, numRuns: 25, endOnFailure: true });
    expect([...used]).toEqual(expect.arrayContaining(["hardware", "levels", "measured", "sub-draws"]));
  });
}
