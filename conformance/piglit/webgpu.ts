import { wrapDevice } from "../../src/api/webgpu/index.ts";
import { createTexture } from "../../test/support/job-webgpu.ts";
import { flipRows } from "../../test/support/drawing.ts";
import { getDevice, readTexture } from "../../test/support/webgpu.ts";
import { runShaderTest } from "./run.ts";
import { finishPass, memoize, type PipelineDescriptor, type Surface } from "./surface.ts";

function openSurface(device: GPUDevice, width: number, height: number): Surface {
  device.pushErrorScope("validation");
  const gpu = wrapDevice(device);
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const target = gpu.createTexture({ format: "rgba8unorm", size: [width, height], usage });
  const pipelineFor = memoize((descriptor: PipelineDescriptor) => gpu.createRenderPipeline(descriptor));
  let encoder = gpu.createCommandEncoder();

  const beginPass = (loadOp: GPULoadOp, clearValue?: number[]) =>
    encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp, clearValue, storeOp: "store" }],
    });

  function upload(vertices: Uint32Array) {
    const buffer = gpu.createBuffer({
      size: vertices.byteLength,
      usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST,
    });
    gpu.queue.writeBuffer(buffer, 0, vertices);
    return buffer;
  }

  return {
    clear: (color) => beginPass("clear", color).end(),
    draw(call) {
      const pass = beginPass("load");
      pass.setPipeline(pipelineFor(call.pipeline));
      if (call.vertices) pass.setVertexBuffer(0, upload(call.vertices));
      for (const { name, dimension, texture } of call.textures) {
        const view = createTexture(device, texture, dimension).createView({ dimension });
        pass.setTexture(name, view, gpu.createSampler(texture.sampler));
      }
      finishPass(pass, call);
    },
    async read() {
      gpu.queue.submit([encoder.finish()]);
      encoder = gpu.createCommandEncoder();
      return flipRows(new Uint8Array(await readTexture(device, target)), height);
    },
    async close() {
      target.destroy();
      gpu.destroy();
      const error = await device.popErrorScope();
      if (error) throw new Error(error.message);
    },
  };
}

export async function run(text: string) {
  const device = await getDevice();
  return runShaderTest(text, (width, height) => openSurface(device, width, height));
}
