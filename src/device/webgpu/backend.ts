// The device interface on WebGPU. Commands gather in one encoder, which is submitted by `flush`, or before a call on the
// queue that would otherwise overtake them.

import { Pool } from "../../base/pool.ts";
import type {
  Buffer,
  BufferDescriptor,
  Capabilities,
  Clear,
  Device,
  Draw,
  Image,
  Pipeline,
  PipelineDescriptor,
  Rect,
  Target,
  TargetDescriptor,
  Texture,
  TextureDescriptor,
} from "../device.ts";
import { createPixelReader, createPresenter, type PixelReader, type Presenter } from "./canvas.ts";
import { capabilitiesOf } from "./capabilities.ts";
import { layoutKey, type OwnLayout } from "./layouts.ts";
import { checkLimits } from "./limits.ts";
import { OpenPass } from "./pass.ts";
import { LoweredPipeline, type PipelineMaker } from "./pipeline.ts";
import {
  attachmentOf,
  createTarget,
  GpuBuffer,
  GpuTexture,
  isLinear,
  texelsOf,
  type GpuSampler,
  type GpuTarget,
  type GpuView,
} from "./resources.ts";

const MOST_KEPT = 1024;
const ROW_ALIGNMENT = 256;

function remember<Value>(pool: Pool<string, Value>, key: string, make: () => Value): Value {
  const value = pool.get(key, make);
  pool.trim();
  return value;
}

export class WebGpuDevice implements Device, PipelineMaker {
  readonly device: GPUDevice;
  readonly capabilities: Capabilities;
  onCompile?: () => void;
  /** The pass between `beginPass` and `endPass`. */
  pass: OpenPass | undefined = undefined;

  readonly #modules = new Pool<string, GPUShaderModule>(MOST_KEPT);
  readonly #layouts = new Pool<string, OwnLayout>(MOST_KEPT);
  readonly #samplers = new Pool<string, GpuSampler>(MOST_KEPT);
  readonly #presenter: Presenter | undefined;
  readonly #ownsDevice: boolean;
  #pixelReader: PixelReader | undefined;
  #encoder: GPUCommandEncoder | undefined;
  readonly #finished: GPUCommandBuffer[] = [];

  constructor(device: GPUDevice, context?: GPUCanvasContext, ownsDevice = false) {
    this.device = device;
    this.capabilities = capabilitiesOf(device);
    this.#presenter = context && createPresenter(device, context);
    this.#ownsDevice = ownsDevice;
  }

  get #commands(): GPUCommandEncoder {
    return (this.#encoder ??= this.device.createCommandEncoder());
  }

  /** Puts commands that an adapter's caller encoded after those so far. */
  append(commands?: GPUCommandBuffer): void {
    if (this.#encoder) this.#finished.push(this.#encoder.finish());
    if (commands) this.#finished.push(commands);
    this.#encoder = undefined;
  }

  flush(): void {
    this.append();
    if (this.#finished.length > 0) this.device.queue.submit(this.#finished.splice(0));
  }

  moduleOf(code: string): GPUShaderModule {
    return remember(this.#modules, code, () => this.device.createShaderModule({ code }));
  }

  layoutOf(entries: readonly GPUBindGroupLayoutEntry[]): OwnLayout {
    const key = layoutKey(entries);
    return remember(this.#layouts, key, () => ({
      handle: this.device.createBindGroupLayout({ entries }),
      entries,
      key,
      groups: {},
    }));
  }

  defaultSampler(compares: boolean): GpuSampler {
    return this.createSampler(compares ? { compare: "less-equal" } : {});
  }

  createBuffer(descriptor: BufferDescriptor): GpuBuffer {
    const { VERTEX, INDEX, UNIFORM, STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const usage =
      { vertex: VERTEX | STORAGE, index: INDEX | STORAGE, uniform: UNIFORM }[descriptor.usage] | COPY_SRC | COPY_DST;
    return new GpuBuffer(this.device.createBuffer({ size: descriptor.size, usage }), descriptor);
  }

  createTexture(descriptor: TextureDescriptor): GpuTexture {
    const { format } = descriptor;
    return new GpuTexture(
      this.device,
      descriptor,
      this.capabilities.canRender(format),
      this.capabilities.canFilter(format),
    );
  }

  createView(texture: Texture, baseLevel: number, levelCount: number): GpuView {
    return (texture as GpuTexture).viewOf(baseLevel, levelCount);
  }

  createSampler(descriptor: GPUSamplerDescriptor): GpuSampler {
    return remember(this.#samplers, JSON.stringify(descriptor), () => ({
      kind: "sampler",
      handle: this.device.createSampler(descriptor),
      filters: isLinear(descriptor),
    }));
  }

  createTarget(descriptor: TargetDescriptor): GpuTarget {
    return createTarget(descriptor);
  }

  createPipeline(descriptor: PipelineDescriptor): LoweredPipeline {
    checkLimits(this.device, descriptor);
    return new LoweredPipeline(this, descriptor);
  }

  compile(pipeline: Pipeline): Promise<void> {
    return (pipeline as LoweredPipeline).compile();
  }

  destroy(resource: Buffer | Texture | Target): void {
    if (resource.kind === "target") return;
    this.flush();
    (resource as GpuBuffer | GpuTexture).handle.destroy();
  }

  writeBuffer(buffer: Buffer, offset: number, bytes: Uint8Array): void {
    const { handle, isStreamed } = buffer as GpuBuffer;
    if (!isStreamed) this.flush();
    this.device.queue.writeBuffer(handle, offset, bytes as Uint8Array<ArrayBuffer>);
  }

  writeTexture(to: Image, [x, y, width, height]: Rect, bytes: Uint8Array, layerCount = 1): void {
    if (bytes.length === 0) return;
    this.flush();
    const block = to.texture.format.startsWith("bc") ? 4 : 1;
    const [columns, rows] = [Math.ceil(width / block), Math.ceil(height / block)];
    const layout = { bytesPerRow: bytes.length / (rows * layerCount), rowsPerImage: rows };
    // Dawn in Node crashes on shared memory.
    const own = bytes.buffer instanceof ArrayBuffer ? (bytes as Uint8Array<ArrayBuffer>) : bytes.slice();
    this.device.queue.writeTexture(texelsOf(to, x, y), own, layout, [columns * block, rows * block, layerCount]);
  }

  copyTexture(from: Image, [left, top, width, height]: Rect, to: Image, x: number, y: number): void {
    this.#commands.copyTextureToTexture(texelsOf(from, left, top), texelsOf(to, x, y), [width, height]);
  }

  #resolve(view: GPUTextureView | GPUTexture, to: Image): void {
    const resolveTarget = attachmentOf(to).view;
    this.#commands
      .beginRenderPass({ colorAttachments: [{ view, resolveTarget, loadOp: "load", storeOp: "store" }] })
      .end();
  }

  resolve(texture: Texture, to: Image): void {
    this.#resolve(attachmentOf({ texture }).view, to);
  }

  /** A multisampled texture is copied and resolved only whole. */
  copyTarget(from: Target, index: number, region: Rect, texture: Texture): number {
    const target = from as GpuTarget;
    const [x, y, width, height] = target.sampleCount > 1 ? [0, 0, target.width, target.height] : region;
    if (texture.sampleCount < target.sampleCount) this.#resolve(target.colorView(index), { texture });
    else this.#commands.copyTextureToTexture(target.texels(index, x, y), texelsOf({ texture }, x, y), [width, height]);
    return width * height;
  }

  beginPass(given: Target, clear: Clear | undefined, isFirst: boolean, isLast: boolean): void {
    const target = given as GpuTarget;
    this.pass = new OpenPass(target.begin(this.#commands, clear, isFirst, isLast), target);
  }

  draw(draw: Draw): void {
    this.pass!.draw(draw);
  }

  endPass(): void {
    this.pass!.target.end(this.pass!.encoder);
    this.pass = undefined;
  }

  /** Gives the rows that `copy` has the GPU put in a buffer, without their padding. */
  async #read(rowBytes: number, rows: number, stride: number, copy: (buffer: GPUBuffer) => void): Promise<Uint8Array> {
    const bytes = new Uint8Array(rowBytes * rows);
    const buffer = this.device.createBuffer({
      size: stride * rows,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
    copy(buffer);
    this.flush();
    // Mapping fails only if the device is lost.
    const [{ status }] = await Promise.allSettled([buffer.mapAsync(GPUMapMode.READ)]);
    const mapped = status === "fulfilled" && new Uint8Array(buffer.getMappedRange());
    for (let row = 0; mapped && row < rows; row++)
      bytes.set(mapped.subarray(row * stride, row * stride + rowBytes), row * rowBytes);
    buffer.destroy();
    return bytes;
  }

  readBuffer(from: Buffer, offset: number, size: number): Promise<Uint8Array> {
    return this.#read(size, 1, size, (buffer) =>
      this.#commands.copyBufferToBuffer((from as GpuBuffer).handle, offset, buffer, 0, size),
    );
  }

  readTexture(from: Image, [x, y, width, height]: Rect): Promise<Uint8Array> {
    const rowBytes = width * (from.texture.format.startsWith("rgba32") ? 16 : 4);
    const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    return this.#read(rowBytes, height, bytesPerRow, (buffer) =>
      this.#commands.copyTextureToBuffer(texelsOf(from, x, y), { buffer, bytesPerRow }, [width, height]),
    );
  }

  readTextureNow(from: Image, region: Rect, into: Uint8Array): void {
    this.flush();
    (this.#pixelReader ??= createPixelReader(this.device))(texelsOf(from, region[0], region[1]), region, into);
  }

  present(texture: Texture): void {
    this.#presenter?.(this.#commands, (texture as GpuTexture).view.handle);
  }

  close(): void {
    this.flush();
    for (const pool of [this.#modules, this.#layouts, this.#samplers]) pool.trim(0);
    if (this.#ownsDevice) this.device.destroy();
  }
}
