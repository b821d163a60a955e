import { expect, test } from "vitest";
import { readTexture } from "../../support/webgpu.ts";
import { fill, rectangle } from "../sketch.ts";
import { clearing, openGpu, prepare, submitPass, targetOf } from "./kit.ts";
import { nand, seededRandom } from "../random-draws.ts";

const [WIDTH, HEIGHT, SIDE] = [1024, 1100, 5];
const [LAYERS, PER_LAYER] = [16, 520];

/** Piles of sprites, each of which wanders a little. Between them they cross every row. */
const random = seededRandom(1);
const boxes = Array.from({ length: LAYERS * PER_LAYER }, (_, i) => {
  const pile = i % PER_LAYER;
  return [(pile % 100) * 10 + 2 * random(), 2 * pile + 2 * random(), SIDE, SIDE];
});
const corners = boxes.flatMap(([x, y]) =>
  rectangle((2 * x) / WIDTH - 1, 1 - (2 * (y + SIDE)) / HEIGHT, (2 * (x + SIDE)) / WIDTH - 1, 1 - (2 * y) / HEIGHT),
);

async function drawPiles(layersPerDraw: number, isHinted: boolean) {
  const gpu = await openGpu();
  const target = targetOf(gpu, [WIDTH, HEIGHT]);
  submitPass(gpu, { colorAttachments: [clearing(target)] }, (pass) => {
    prepare(gpu, pass, fill([0, 0, 0, 0], nand, corners));
    pass.setScissorRect(3, 7, WIDTH - 3, HEIGHT - 9);
    const count = layersPerDraw * PER_LAYER;
    for (let first = 0; first < boxes.length; first += count) {
      const bounds = boxes.slice(first, first + count).flat();
      pass.setOverlap(isHinted ? { bounds, primitivesPerBox: 2 } : { none: true });
      pass.setConstantAttribute("gl_Color", first < boxes.length / 2 ? [1, 0.8, 0.4, 0.2] : [0.6, 1, 0.2, 0.4]);
      pass.draw(6 * count, 1, 6 * first);
    }
  });
  return { bytes: Buffer.from(await readTexture(gpu.device, target)), copies: gpu.counters.copies };
}

test("full levels on a large target are drawn band by band, and equal a copy for each layer", async () => {
  const [expected, banded] = [await drawPiles(1, false), await drawPiles(LAYERS / 2, true)];
  expect([expected.copies, banded.copies]).toEqual([LAYERS, 2 * LAYERS]);
  expect(banded.bytes.equals(expected.bytes)).toBe(true);
});
