// The back end for WebGPU.
import type { RenderPass } from "unfixed/webgl2";
import { requestDevice, wrapDevice } from "unfixed/webgpu";
import { SIZE } from "../sketch.ts";
import type { Backend } from "./backend.ts";

const samplers = {
  linear: { minFilter: "linear", magFilter: "linear" },
  nearest: {},
  comparison: { compare: "less-equal" },
} as const;

export async function openWebGpu(): Promise<Backend> {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error("WebGPU has no adapter.");
  const gpu = wrapDevice(await requestDevice(adapter));
  const { COPY_DST, COPY_SRC, RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
  const target = gpu.createTexture({ size: [SIZE, SIZE], format: "rgba8unorm", usage: RENDER_ATTACHMENT | COPY_SRC });
  let isLost = false;
  void gpu.device.lost.then(() => (isLost = true));

  function submit(record: (pass: RenderPass) => void, buffer: GPUBuffer) {
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }],
    });
    record(pass as unknown as RenderPass);
    pass.end();
    encoder.copyTextureToBuffer({ texture: target }, { buffer, bytesPerRow: 4 * SIZE }, [SIZE, SIZE]);
    gpu.queue.submit([encoder.finish()]);
  }

  return {
    name: "WebGPU",
    gpu: gpu as unknown as Backend["gpu"],
    isLost: () => isLost,
    sampler: (kind) => gpu.createSampler(samplers[kind]),

    buffer(data) {
      const buffer = gpu.createBuffer({
        size: data.byteLength,
        usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST,
      });
      gpu.queue.writeBuffer(buffer, 0, data);
      return buffer;
    },

    texture({ dimension, format, width, height, layers, data }) {
      const size = [width, height, layers];
      const texture = gpu.createTexture({
        size,
        format,
        dimension: dimension === "3d" ? "3d" : "2d",
        usage: TEXTURE_BINDING | COPY_DST,
      });
      const bytesPerRow = data.byteLength / height / layers;
      gpu.queue.writeTexture({ texture }, data, { bytesPerRow, rowsPerImage: height }, size);
      return { handle: texture.createView({ dimension }), destroy: () => texture.destroy() };
    },

    async frame(record) {
      const buffer = gpu.createBuffer({
        size: 4 * SIZE * SIZE,
        usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
      });
      let complaint;
      gpu.pushErrorScope("validation");
      try {
        submit(record, buffer);
      } finally {
        complaint = gpu.popErrorScope();
      }
      const [error] = await Promise.all([complaint, buffer.mapAsync(GPUMapMode.READ)]);
      const pixels = new Uint8Array(buffer.getMappedRange().slice(0));
      buffer.destroy();
      if (error) throw new Error(`WebGPU refused the draw: ${error.message}`);
      return pixels;
    },
  };
}
