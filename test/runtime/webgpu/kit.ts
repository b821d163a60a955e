import { UnfixedError } from "../../../src/index.ts";
import {
  wrapDevice,
  type Device,
  type DeviceOptions,
  type RenderPassEncoder,
  type RenderPipelineDescriptor,
} from "../../../src/api/webgpu/index.ts";
import { getDevice, readTexture, untilDrawn, uploadTexture } from "../../support/webgpu.ts";
import type { Picture, Sketch, Stroke } from "../sketch.ts";
import { paintStroke, prepareStroke, type Host } from "../strokes.ts";

export { asText } from "../sketch.ts";

export const DEPTH_STENCIL = "depth24plus-stencil8";

export const openGpu = async (options?: DeviceOptions) => wrapDevice(await getDevice(), options);

/** Works on the wrapped device and on a plain one. */
type Maker = Pick<GPUDevice, "createBuffer" | "createTexture">;

export function bufferOf(maker: Maker, usage: number, data: ArrayBufferView) {
  const buffer = maker.createBuffer({ size: 4 * Math.ceil(data.byteLength / 4), usage, mappedAtCreation: true });
  new Uint8Array(buffer.getMappedRange()).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  buffer.unmap();
  return buffer;
}

export function targetOf(maker: Maker, size: number[], descriptor: Partial<GPUTextureDescriptor> = {}) {
  return maker.createTexture({ format: "rgba8unorm", size, usage: GPUTextureUsage.RENDER_ATTACHMENT, ...descriptor });
}

export const clearing = (
  view: GPUTexture | GPUTextureView,
  clearValue = [0, 0, 0, 0],
): GPURenderPassColorAttachment => ({
  view,
  clearValue,
  loadOp: "clear",
  storeOp: "store",
});

export function submitPass(
  gpu: Device,
  descriptor: GPURenderPassDescriptor,
  record: (pass: RenderPassEncoder) => void,
) {
  const encoder = gpu.createCommandEncoder();
  const pass = encoder.beginRenderPass(descriptor);
  record(pass);
  pass.end();
  gpu.queue.submit([encoder.finish()]);
}

/** The bytes of each pixel, in rows as they lie in memory. */
export async function pictureOf(gpu: Device, texture: GPUTexture): Promise<Picture> {
  await untilDrawn(gpu);
  const bytes = new Uint8Array(await readTexture(gpu.device, texture));
  const { width, height } = texture;
  const size = bytes.length / (width * height);
  const pixel = (i: number) => [...bytes.subarray(i * size, (i + 1) * size)];
  return Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => pixel(y * width + x)));
}

/** Draws one pass to a new, transparent `rgba8unorm` target. */
export function render(gpu: Device, size: number[], record: (pass: RenderPassEncoder) => void) {
  const target = targetOf(gpu, size);
  submitPass(gpu, { colorAttachments: [clearing(target.createView())] }, record);
  return pictureOf(gpu, target);
}

const hostOf = (gpu: Device): Host => ({
  gpu,
  buffer: (usage, data) => bufferOf(gpu, GPUBufferUsage[usage], data),
  sampler: (addressModeU) => gpu.createSampler({ addressModeU }),
  texture: (pixels) =>
    uploadTexture(gpu, { format: "rgba8unorm", width: pixels.length, height: 1, data: new Uint8Array(pixels.flat()) }),
});

type More = Partial<RenderPipelineDescriptor>;

/** Sets all that a stroke needs, but draws nothing. */
export const prepare = (gpu: Device, pass: RenderPassEncoder, stroke: Stroke, more?: More) =>
  prepareStroke(hostOf(gpu), pass, stroke, more);

export const paint = (gpu: Device, pass: RenderPassEncoder, stroke: Stroke, more?: More) =>
  paintStroke(hostOf(gpu), pass, stroke, more);

/** Gives a picture of each target with its rows as they lie in memory, and what each stroke's calls returned. */
export async function drawInMemory(gpu: Device, { size, clear, backdrop, sampleCount, strokes }: Sketch) {
  const formats = strokes[0].state.targets.map((target) => target!.storedAs ?? (target!.format as GPUTextureFormat));
  const data = backdrop && new Uint8Array(backdrop.flat());
  const targets = formats.map((format) =>
    data ? uploadTexture(gpu, { format, width: size[0], height: size[1], data }) : targetOf(gpu, size, { format }),
  );
  const colorAttachments = targets.map((target): GPURenderPassColorAttachment => {
    if (backdrop) return { view: target.createView(), loadOp: "load", storeOp: "store" };
    if (!sampleCount) return clearing(target.createView(), clear);
    const samples = targetOf(gpu, size, { format: target.format, sampleCount });
    return { ...clearing(samples.createView(), clear), storeOp: "discard", resolveTarget: target.createView() };
  });
  const hasDepth = strokes.some(({ depthStencil }) => depthStencil);
  const depthStencilAttachment: GPURenderPassDepthStencilAttachment = {
    view: targetOf(gpu, size, { format: DEPTH_STENCIL, sampleCount }).createView(),
    ...({ depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "discard" } as const),
    ...({ stencilLoadOp: "clear", stencilStoreOp: "discard" } as const),
  };

  const results: unknown[][] = [];
  submitPass(gpu, hasDepth ? { colorAttachments, depthStencilAttachment } : { colorAttachments }, (pass) => {
    for (const stroke of strokes) {
      const depthStencil = { format: DEPTH_STENCIL, depthWriteEnabled: false, ...stroke.depthStencil } as const;
      const more = { multisample: { count: sampleCount }, depthStencil: hasDepth ? depthStencil : undefined };
      results.push(paint(gpu, pass, stroke, more));
    }
  });
  return { pictures: await Promise.all(targets.map((target) => pictureOf(gpu, target))), results };
}

/** Gives an upright picture of each target. */
export async function drawTargets(gpu: Device, sketch: Sketch): Promise<Picture[]> {
  const { pictures } = await drawInMemory(gpu, sketch);
  return sketch.strokes[0].flipY ? pictures.map((rows) => rows.toReversed()) : pictures;
}

export const drawSketch = async (gpu: Device, sketch: Sketch) => (await drawTargets(gpu, sketch))[0];

/** The message of the UnfixedError that the steps throw. */
export async function refusal(steps: () => unknown) {
  try {
    await steps();
  } catch (error) {
    if (error instanceof UnfixedError) return error.message;
    throw error;
  }
  throw new Error("The steps were not refused.");
}
