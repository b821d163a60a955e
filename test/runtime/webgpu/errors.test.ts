import { expect, test } from "vitest";
import type { State } from "../../../src/index.ts";
import { wrapDevice, type Device, type RenderPassEncoder } from "../../../src/api/webgpu/index.ts";
import { createDevice } from "../../support/webgpu.ts";
import { colorShaders, fill } from "../sketch.ts";
import { bufferOf, clearing, openGpu, paint, prepare, refusal, render, submitPass, targetOf } from "./kit.ts";

const plain: State = { targets: [{ format: "rgba8unorm" }] };
const reading = fill([1, 1, 1, 1], { ...plain, logicOp: "xor" });

const inPass: [RegExp, (gpu: Device, pass: RenderPassEncoder) => void][] = [
  [/Call setPipeline first/, (_, pass) => pass.draw(3)],
  [
    /no attribute "gl_Colour". Did you mean "gl_Color"/,
    (gpu, pass) => paint(gpu, pass, { ...reading, attributes: { gl_Colour: [[1]] } }),
  ],
  [
    /image: The shader reads this texture, but nothing is bound/,
    (gpu, pass) =>
      paint(gpu, pass, {
        ...reading,
        fragment: "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0)); }",
      }),
  ],
  [
    /vertexBuffers\[0\]: .* lacks the usage STORAGE/,
    (gpu, pass) => {
      const vertex = "void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; gl_PointSize = 2.0; }";
      prepare(gpu, pass, { ...reading, vertex, topology: "point-list" });
      pass.setVertexBuffer(0, bufferOf(gpu.device, GPUBufferUsage.VERTEX, new Float32Array(3)));
      pass.draw(1);
    },
  ],
  [
    /indices must be rearranged/,
    (gpu, pass) => {
      prepare(gpu, pass, { ...reading, topology: "triangle-fan" });
      pass.setIndexBuffer(bufferOf(gpu.device, GPUBufferUsage.INDEX, new Uint32Array(3)), "uint32");
      pass.drawIndexed(3);
    },
  ],
  [
    /needs 3 indices, but the buffer has 2/,
    (gpu, pass) => {
      prepare(gpu, pass, { ...reading, state: plain });
      pass.setIndexBuffer(bufferOf(gpu, GPUBufferUsage.INDEX, new Uint32Array(8)), "uint32", 4, 8);
      pass.drawIndexed(3);
    },
  ],
  [
    /an occlusion query cannot span a split/,
    (gpu, pass) => {
      pass.beginOcclusionQuery(0);
      paint(gpu, pass, reading);
    },
  ],
];

test.each(inPass)("misuse of a pass says %s", async (message, record) => {
  const gpu = await openGpu();
  expect(await refusal(() => render(gpu, [1, 1], (pass) => record(gpu, pass)))).toMatch(message);
});

test("a foreign target serves until a draw must copy it", async () => {
  const gpu = await openGpu();
  const target = targetOf(gpu.device, [1, 1]);
  const draw = (view: GPUTexture | GPUTextureView, stroke = reading) =>
    submitPass(gpu, { colorAttachments: [clearing(view)] }, (pass) => paint(gpu, pass, stroke));
  draw(target.createView(), fill([1, 1, 1, 1], { ...plain, alphaTest: { compare: "less", reference: 0.5 } }));
  expect(await refusal(() => draw(target))).toMatch(/colorAttachments\[0\]: .* lacks the usage COPY_SRC/);
  expect(await refusal(() => draw(target.createView()))).toMatch(/Pass the texture itself/);
});

test("a foreign layout is refused", async () => {
  const gpu = await openGpu();
  const layout = gpu.device.createPipelineLayout({ bindGroupLayouts: [] });
  expect(await refusal(() => gpu.createRenderPipeline({ program: colorShaders, state: plain, layout }))).toMatch(
    /with the wrapped device/,
  );
});

test("a lost or destroyed device says so", async () => {
  const device = await createDevice();
  const [lost, destroyed] = [wrapDevice(device), wrapDevice(device)];
  destroyed.destroy();
  expect(await refusal(() => destroyed.createCommandEncoder())).toMatch(/was destroyed/);
  device.destroy();
  await device.lost;
  expect(await refusal(() => lost.queue.submit([]))).toMatch(/The device was lost/);
});
