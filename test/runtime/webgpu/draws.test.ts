import { describe, expect, test } from "vitest";
import { expectNear } from "../../support/near.ts";
import { fill, plain, rectangle, red, xor } from "../sketch.ts";
import { asText, bufferOf, clearing, openGpu, paint, pictureOf, prepare, render, submitPass, targetOf } from "./kit.ts";

describe("a draw's ranges hold", () => {
  const columns = [0, 1, 2, 3].flatMap((x) => rectangle(x / 2 - 1, -1, x / 2 - 0.5, 1));

  test.each([plain, xor])("when the counts and indices come from the GPU", async (state) => {
    const gpu = await openGpu();
    const { INDEX, INDIRECT, STORAGE } = GPUBufferUsage;
    const picture = await render(gpu, [4, 1], (pass) => {
      prepare(gpu, pass, { ...fill(red(3), state, columns), topology: "triangle-fan" });
      pass.setIndexBuffer(bufferOf(gpu, INDEX | STORAGE, Uint32Array.of(0, 1, 2, 5)), "uint32");
      pass.drawIndexedIndirect(bufferOf(gpu, INDIRECT, Uint32Array.of(4, 1, 0, 6, 0)), 0);
    });
    expect(asText(picture)).toEqual([".3.."]);
  });

  test("indices are those that the buffer has at each submission", async () => {
    const gpu = await openGpu();
    const indices = gpu.createBuffer({ size: 4, usage: GPUBufferUsage.INDEX | GPUBufferUsage.COPY_DST });
    const drawAfter = (write: () => void) =>
      render(gpu, [4, 1], (pass) => {
        prepare(gpu, pass, { ...fill(red(3), plain, columns), topology: "quad-list" });
        pass.setIndexBuffer(indices, "uint8");
        pass.drawIndexed(4);
        write();
      }).then(asText);

    expect(await drawAfter(() => gpu.queue.writeBuffer(indices, 0, Uint8Array.of(0, 1, 2, 5)))).toEqual(["3..."]);
    expect(await drawAfter(() => gpu.device.queue.writeBuffer(indices, 0, Uint8Array.of(6, 7, 8, 11)))).toEqual([
      ".3..",
    ]);
    const encoder = gpu.createCommandEncoder();
    encoder.copyBufferToBuffer(bufferOf(gpu, GPUBufferUsage.COPY_SRC, Uint8Array.of(12, 13, 14, 17)), 0, indices, 0, 4);
    expect(await drawAfter(() => gpu.queue.submit([encoder.finish()]))).toEqual(["..3."]);
  });
});

describe("a split pass", () => {
  test("keeps its scissor, plain pipelines, bundles and debug groups, and copies only what a draw can reach", async () => {
    const gpu = await openGpu();
    const module = gpu.createShaderModule({
      code: `@vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(vec2f(vec2u(i & 1, i >> 1)) * 4 - 1, 0, 1); }
        @fragment fn f() -> @location(0) vec4f { return vec4f(0.2, 0, 0, 1); }`,
    });
    const pipeline = gpu.createRenderPipeline({
      layout: "auto",
      vertex: { module },
      fragment: { module, targets: [{ format: "rgba8unorm" }] },
    });
    const bundle = gpu.createRenderBundleEncoder({ colorFormats: ["rgba8unorm"] });
    bundle.setPipeline(pipeline);
    bundle.draw(3);

    const picture = await render(gpu, [4, 1], (pass) => {
      pass.pushDebugGroup("all");
      pass.executeBundles([bundle.finish()]);
      pass.setScissorRect(1, 0, 3, 1);
      paint(gpu, pass, { ...fill(red(5), xor), hint: { none: true } });
      pass.setScissorRect(3, 0, 1, 1);
      pass.setPipeline(pipeline);
      pass.draw(3);
      pass.popDebugGroup();
    });
    expect(asText(picture)).toEqual(["3663"]);
    expect(gpu.counters).toMatchObject({ passes: 2, copies: 1, pixelsCopied: 3 });
  });

  test("reads the level, layer and format of its view", async () => {
    const gpu = await openGpu();
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_DST;
    const texture = targetOf(gpu, [4, 2, 2], { mipLevelCount: 2, viewFormats: ["rgba8unorm-srgb"] });
    const view = texture.createView({ format: "rgba8unorm-srgb", dimension: "2d", baseMipLevel: 1, baseArrayLayer: 1 });
    submitPass(gpu, { colorAttachments: [clearing(view, [1, 1, 0.5, 1])] }, (pass) => {
      paint(gpu, pass, fill([0.5, 0, 1, 1], { targets: [{ format: "rgba8unorm-srgb", blend: { mode: "multiply" } }] }));
    });
    const result = targetOf(gpu, [2, 1], { usage });
    const encoder = gpu.createCommandEncoder();
    encoder.copyTextureToTexture({ texture, mipLevel: 1, origin: [0, 0, 1] }, { texture: result }, [2, 1]);
    gpu.queue.submit([encoder.finish()]);
    expectNear((await pictureOf(gpu, result))[0][1], [188, 0, 188, 255], 1);
  });
});
