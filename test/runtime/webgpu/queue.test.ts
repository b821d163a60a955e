import { describe, expect, test } from "vitest";
import type { Device } from "../../../src/api/webgpu/index.ts";
import { readTexture } from "../../support/webgpu.ts";
import { fill, rectangle } from "../sketch.ts";
import { bufferOf, clearing, openGpu, prepare, submitPass, targetOf } from "./kit.ts";

/** An odd number of layers, so that red 0x33 is left. That is enough triangles to be measured. */
const corners = Array.from({ length: 33 }, () => rectangle()).flat();

function submitLayers(gpu: Device, target: GPUTexture, maker: Device | GPUDevice = gpu) {
  const vertices = bufferOf(maker, GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST, new Float32Array(corners.flat()));
  submitPass(gpu, { colorAttachments: [clearing(target)] }, (pass) => {
    prepare(gpu, pass, fill([0.2, 0, 0, 0], { targets: [{ format: "rgba8unorm" }], logicOp: "xor" }));
    pass.setVertexBuffer(0, vertices);
    pass.draw(corners.length);
  });
  return vertices;
}

const firstByte = async (gpu: Device, target: GPUTexture) => new Uint8Array(await readTexture(gpu.device, target))[0];

describe("a submission that waits for its measurement", () => {
  test("stays ahead of later writes, copies, maps and destruction", async () => {
    const gpu = await openGpu();
    const target = targetOf(gpu, [2, 1], { usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_DST });
    const vertices = submitLayers(gpu, target);
    gpu.queue.writeBuffer(vertices, 0, new Uint8Array(vertices.size));
    vertices.destroy();
    const texel = Uint8Array.of(1, 2, 3, 4);
    gpu.queue.writeTexture({ texture: target, origin: [1, 0] }, texel, {}, [1, 1]);
    texel.fill(9);

    const result = gpu.createBuffer({ size: 8, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
    const encoder = gpu.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture: target }, { buffer: result }, [2, 1]);
    gpu.queue.submit([encoder.finish()]);
    target.destroy();
    await result.mapAsync(GPUMapMode.READ);
    expect([...new Uint8Array(result.getMappedRange())]).toEqual([0x33, 0, 0, 0, 1, 2, 3, 4]);
    expect(gpu.counters.methods.measured).toBe(1);
  });

  test("is finished the slow way before anything on the device's own queue", async () => {
    const gpu = await openGpu();
    const target = targetOf(gpu, [2, 1]);
    submitLayers(gpu, target);
    expect(await firstByte(gpu, target)).toBe(0x33);
    expect(gpu.counters.methods).toMatchObject({ measured: 0, "sub-draws": 1 });
  });

  test("is never made with a foreign resource", async () => {
    const gpu = await openGpu();
    const target = targetOf(gpu, [2, 1]);
    submitLayers(gpu, target, gpu.device).destroy();
    expect(gpu.counters.methods).toMatchObject({ measured: 0, "sub-draws": 1 });
    expect(await firstByte(gpu, target)).toBe(0x33);
  });

  test("is finished by destroy", async () => {
    const gpu = await openGpu();
    const target = targetOf(gpu, [2, 1]);
    submitLayers(gpu, target);
    gpu.destroy();
    expect(gpu.scratchBytes).toBe(0);
    expect(await firstByte(gpu, target)).toBe(0x33);
  });
});
