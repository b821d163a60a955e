import { describe, expect, test } from "vitest";
import { hardLight, nand, oneAtATime, probes, randomStroke, recipes, SIZE } from "../random-draws.ts";
import { drawTargets, openGpu } from "./kit.ts";

const cases = [...recipes.map((each) => [...each, undefined]), [...recipes[1], 4], [...recipes[4], 4]];

describe.each([nand, hardLight])("a draw that cannot wait to be measured", (state) => {
  test.each(cases)("takes sub-draws for %s", async (_, recipe, sampleCount) => {
    const gpu = await openGpu();
    const stroke = randomStroke(5, state, recipe);
    const draw = (strokes) =>
      drawTargets(gpu, {
        size: [SIZE, SIZE],
        clear: [0.2, 0.4, 0.6, 0.8],
        sampleCount,
        strokes: [...strokes, ...probes(stroke)],
      });
    const expected = await draw(oneAtATime(stroke));
    gpu.resetCounters();
    const drawing = draw([stroke]);
    // The device's own queue cuts a wait short.
    gpu.device.queue.submit([]);
    expect(await drawing).toEqual(expected);
    expect(gpu.counters.methods["sub-draws"]).toBe(1);
  });
});
