import { expect, test } from "vitest";
import type { State } from "../../../src/index.ts";
import { wrapDevice } from "../../../src/api/webgpu/index.ts";
import { collectGarbage } from "../../support/garbage.ts";
import { createDevice, untilDrawn } from "../../support/webgpu.ts";
import { fill } from "../sketch.ts";
import { clearing, openGpu, paint, render, submitPass, targetOf } from "./kit.ts";

async function heapSize() {
  await collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

const targetsWith = (mode: "src-over" | "screen" | "overlay"): State["targets"] => [
  { format: "rgba8unorm", blend: { mode } },
];

test("100,000 draws with changing state leave GPU objects and the heap flat", async () => {
  const device = await createDevice();
  let made = 0;
  for (const name of Object.getOwnPropertyNames(GPUDevice.prototype)) {
    if (!name.startsWith("create") || name === "createCommandEncoder") continue;
    const create = device[name].bind(device);
    device[name] = (descriptor) => (made++, create(descriptor));
  }
  const gpu = wrapDevice(device);
  const pipeline = gpu.createRenderPipeline({
    program: { fragment: "uniform float level; void main() { gl_FragColor = gl_Color * level; }" },
    state: { targets: targetsWith("src-over"), alphaTest: { compare: "greater", reference: 0 } },
  });
  const colorAttachments = [clearing(targetOf(gpu, [4, 4]).createView())];

  async function frames(count: number) {
    for (let frame = 0; frame < count; frame++) {
      submitPass(gpu, { colorAttachments }, (pass) => {
        pass.setPipeline(pipeline);
        for (let i = 0; i < 1000; i++) {
          const level = (frame * 1000 + i) / 1e5;
          const targets = targetsWith(i % 250 === 0 ? "overlay" : i % 100 < 50 ? "src-over" : "screen");
          pass.setState({ targets, alphaTest: { compare: "greater", reference: level } });
          pass.setUniform("level", level);
          pass.draw(3);
        }
      });
      await untilDrawn(gpu);
    }
    return { made, scratchBytes: gpu.scratchBytes, heap: await heapSize() };
  }

  const warm = await frames(10);
  const after = await frames(100);
  expect(after.made).toBe(warm.made);
  expect(after.scratchBytes).toBe(warm.scratchBytes);
  expect(after.heap - warm.heap).toBeLessThan(2 ** 21);
});

test("the pools keep within their caps", async () => {
  const gpu = await openGpu({ scratchMemory: 40_000, maxPipelines: 1 });
  for (const [side, logicOp] of [
    [64, "xor"],
    [65, "nand"],
    [66, "xor"],
  ] as const) {
    await render(gpu, [side, side], (pass) =>
      paint(gpu, pass, fill([1, 1, 1, 1], { targets: [{ format: "rgba8unorm" }], logicOp })),
    );
  }
  expect(gpu.scratchBytes).toBe(4 * (65 ** 2 + 66 ** 2));
  expect(gpu.counters.pipelines).toBe(3);
});
