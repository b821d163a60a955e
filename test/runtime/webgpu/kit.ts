import { createProgram, UnfixedError, type Program } from "../../../src/index.ts";
import {
  wrapDevice,
  type Device,
  type DeviceOptions,
  type RenderPassEncoder,
  type RenderPipelineDescriptor,
} from "../../../src/runtime/webgpu/index.ts";
import { getDevice, readTexture, untilDrawn } from "../../support/webgpu.ts";
import type { Picture, Sketch, Stroke } from "../sketch.ts";

export const DEPTH_STENCIL = "depth24plus-stencil8";

export const openGpu = async (options?: DeviceOptions) => wrapDevice(await getDevice(), options);

const programs = new Map<string, Program>();

export function programOf({ vertex, fragment }: Pick<Stroke, "vertex" | "fragment">): Program {
  const key = JSON.stringify([vertex, fragment]);
  if (!programs.has(key)) programs.set(key, createProgram({ vertex, fragment }).complete());
  return programs.get(key)!;
}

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

const indexArrays = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array };

/** Sets all that a stroke needs, but draws nothing. */
export function prepare(
  gpu: Device,
  pass: RenderPassEncoder,
  stroke: Stroke,
  more: Partial<RenderPipelineDescriptor> = {},
) {
  const { state, topology, frontFace, cullMode, flipY, indices, indexFormat = "uint16" } = stroke;
  const buffers = Object.entries(stroke.attributes ?? {}).map(([name, values], slot) => {
    pass.setVertexBuffer(slot, bufferOf(gpu, GPUBufferUsage.VERTEX, new Float32Array(values.flat())));
    const size = values[0].length;
    const format = (size > 1 ? `float32x${size}` : "float32") as GPUVertexFormat;
    const stepMode: GPUVertexStepMode = stroke.perInstance?.includes(name) ? "instance" : "vertex";
    return { arrayStride: 4 * size, stepMode, attributes: [{ name, format, offset: 0 }] };
  });
  const primitive = { topology, frontFace, cullMode };
  pass.setPipeline(
    gpu.createRenderPipeline({ program: programOf(stroke), state, vertex: { buffers }, primitive, flipY, ...more }),
  );
  if (indices)
    pass.setIndexBuffer(bufferOf(gpu, GPUBufferUsage.INDEX, indexArrays[indexFormat].from(indices)), indexFormat);
  for (const [name, value] of Object.entries(stroke.constants ?? {})) pass.setConstantAttribute(name, value);
  if (stroke.viewport) pass.setViewport(...stroke.viewport, 0, 1);
  pass.setStencilReference(stroke.stencilReference ?? 0);
  pass.setOverlap(stroke.hint);
}

export function paint(gpu: Device, pass: RenderPassEncoder, stroke: Stroke, more?: Partial<RenderPipelineDescriptor>) {
  const { attributes = {}, perInstance, indices, instances, bitmap } = stroke;
  prepare(gpu, pass, stroke, more);
  if (bitmap) pass.drawBitmap(bitmap.glyphs, bitmap.raster);
  else if (indices) pass.drawIndexed(indices.length, instances);
  else pass.draw(Object.entries(attributes).find(([name]) => !perInstance?.includes(name))![1].length, instances);
}

/** Gives a picture of each target. */
export async function drawTargets(gpu: Device, { size, clear, sampleCount, strokes }: Sketch): Promise<Picture[]> {
  const formats = strokes[0].state.targets.map((target) => target!.storedAs ?? (target!.format as GPUTextureFormat));
  const targets = formats.map((format) => targetOf(gpu, size, { format }));
  const colorAttachments = targets.map((target): GPURenderPassColorAttachment => {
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

  submitPass(gpu, hasDepth ? { colorAttachments, depthStencilAttachment } : { colorAttachments }, (pass) => {
    for (const stroke of strokes) {
      const depthStencil = { format: DEPTH_STENCIL, depthWriteEnabled: false, ...stroke.depthStencil } as const;
      paint(gpu, pass, stroke, {
        multisample: { count: sampleCount },
        depthStencil: hasDepth ? depthStencil : undefined,
      });
    }
  });
  const pictures = await Promise.all(targets.map((target) => pictureOf(gpu, target)));
  return strokes[0].flipY ? pictures.map((rows) => rows.toReversed()) : pictures;
}

export const drawSketch = async (gpu: Device, sketch: Sketch) => (await drawTargets(gpu, sketch))[0];

/** A line of text for each row: `.` for no red, and otherwise its value in hexadecimal. */
export const asText = (picture: Picture) =>
  picture.map((row) => row.map(([red]) => (red === 0 ? "." : Math.round(red / 17).toString(16))).join(""));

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
