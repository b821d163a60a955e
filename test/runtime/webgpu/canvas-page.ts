// Runs in the page.
import { requestDevice, wrapDevice } from "../../../src/api/webgpu/index.ts";
import { colorShaders, rectangle } from "../sketch.ts";

/** Inverts the top half of a grey canvas 33 times in one draw. */
export async function invertTopHalf(buffered: boolean) {
  const gpu = wrapDevice(await requestDevice((await navigator.gpu.requestAdapter())!));
  const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
  canvas.style.display = "block";
  document.body.replaceChildren(canvas);
  const format = navigator.gpu.getPreferredCanvasFormat();
  const context = gpu.configure(canvas.getContext("webgpu")!, { format, buffered });
  gpu.pushErrorScope("validation");

  const corners = new Float32Array(Array.from({ length: 33 }, () => rectangle(-1, 0, 1, 1)).flat(2));
  const vertices = gpu.createBuffer({
    size: corners.byteLength,
    usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST,
  });
  gpu.queue.writeBuffer(vertices, 0, corners);
  const pipeline = await gpu.createRenderPipelineAsync({
    program: colorShaders,
    state: { targets: [{ format, writeMask: GPUColorWrite.RED }], logicOp: "invert" },
    vertex: { buffers: [{ arrayStride: 12, attributes: [{ name: "gl_Vertex", format: "float32x3", offset: 0 }] }] },
  });

  const encoder = gpu.createCommandEncoder();
  const view = context.getCurrentTexture().createView();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view, clearValue: [0.2, 0.2, 0.2, 1], loadOp: "clear", storeOp: "store" }],
  });
  pass.setPipeline(pipeline);
  pass.setVertexBuffer(0, vertices);
  pass.draw(corners.length / 3);
  pass.end();
  gpu.queue.submit([encoder.finish()]);
  await gpu.queue.onSubmittedWorkDone();
  return { methods: gpu.counters.methods, error: (await gpu.popErrorScope())?.message };
}
