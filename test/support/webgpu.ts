import { create, globals } from "webgpu";
import { vulkanDriver } from "./chromium.ts";
import { shared } from "./lifetime.ts";

Object.assign(globalThis, globals);

// Dawn crashes if an instance is collected while anything made from it is alive.
const instances = new Map<string, GPU>();
const uncaptured: string[] = [];

async function requestAdapter(backend: "vulkan" | "null", options?: GPURequestAdapterOptions) {
  if (backend === "vulkan") process.env.VK_ICD_FILENAMES = vulkanDriver();
  if (!instances.has(backend)) instances.set(backend, create([`backend=${backend}`]));
  const adapter = await instances.get(backend)!.requestAdapter(options);
  if (!adapter) throw new Error(`Dawn found no adapter on its ${backend} backend.`);
  return adapter;
}

async function openDevice(
  backend: "vulkan" | "null",
  descriptor: GPUDeviceDescriptor = {},
  options?: GPURequestAdapterOptions,
) {
  const adapter = await requestAdapter(backend, options);
  const requiredFeatures = [...adapter.features] as GPUFeatureName[];
  const device = await adapter.requestDevice({ requiredFeatures, ...descriptor });
  device.addEventListener("uncapturederror", (event) => {
    event.preventDefault();
    uncaptured.push(event.error.message);
  });
  return device;
}

const destroy = (device: GPUDevice) => device.destroy();

/** The shared device, with all its adapter's features and the default limits. */
export const getDevice = shared(() => openDevice("vulkan"), destroy);

/** A device in WebGPU's compatibility mode, with no optional feature. */
export const getCompatibilityDevice = shared(
  () => openDevice("vulkan", { requiredFeatures: [] }, { featureLevel: "compatibility" }),
  destroy,
);

/** A device that validates everything and draws nothing. It needs no driver, and has every feature. */
export const getNullDevice = shared(() => openDevice("null"), destroy);

/** A device of the caller's own, to lose or to give other features or limits. `closeHosts` destroys it. */
export function createDevice(descriptor?: GPUDeviceDescriptor) {
  return shared(() => openDevice("vulkan", descriptor), destroy)();
}

/** Throws the errors that no scope has captured since the last call. Tests do this after each case. */
export function throwUncapturedErrors() {
  if (uncaptured.length > 0) throw new Error(`Uncaptured WebGPU error:\n${uncaptured.splice(0).join("\n")}`);
}

/** Runs `work`, and throws the first validation error that it causes before it first awaits. */
export async function checked<T>(device: GPUDevice, work: () => T): Promise<Awaited<T>> {
  device.pushErrorScope("validation");
  const attempt = (async () => work())();
  const [scope] = await Promise.allSettled([device.popErrorScope(), attempt]);
  if (scope.status === "fulfilled" && scope.value) throw new Error(scope.value.message);
  return await attempt;
}

export interface TextureUpload {
  format: GPUTextureFormat;
  width: number;
  height: number;
  /** Tightly packed texels. */
  data: ArrayBufferView;
}

/** A 2D texture that holds `data`, and can be sampled, drawn to and copied. */
export function uploadTexture(device: GPUDevice, { format, width, height, data }: TextureUpload) {
  const { TEXTURE_BINDING, RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const usage = TEXTURE_BINDING | RENDER_ATTACHMENT | COPY_SRC | COPY_DST;
  const texture = device.createTexture({ format, size: [width, height], usage });
  const layout = { bytesPerRow: data.byteLength / height };
  device.queue.writeTexture({ texture }, data as GPUAllowSharedBufferSource, layout, [width, height]);
  return texture;
}

const neverSet = new Int32Array(new SharedArrayBuffer(4));

/** Dawn polls on every turn of the event loop. A nap in each turn leaves the core to the software driver. */
export async function idly(work: Promise<unknown>) {
  let turn = setImmediate(function nap() {
    Atomics.wait(neverSet, 0, 0, 0.5);
    turn = setImmediate(nap);
  });
  await work.finally(() => clearImmediate(turn));
}

export const untilDrawn = ({ queue }: { queue: Pick<GPUQueue, "onSubmittedWorkDone"> }) =>
  idly(queue.onSubmittedWorkDone());

function bytesPerTexel(format: GPUTextureFormat) {
  const plain = /^(r|rg|rgba|bgra)(8|16|32)[a-z]/.exec(format);
  return plain ? (plain[1].length * Number(plain[2])) / 8 : 4;
}

/** The stored bytes of a colour texture's first level, tightly packed, first row first. */
export async function readTexture(device: GPUDevice, texture: GPUTexture): Promise<ArrayBuffer> {
  const { width, height } = texture;
  const rowBytes = width * bytesPerTexel(texture.format);
  const bytesPerRow = Math.ceil(rowBytes / 256) * 256;
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);

  await idly(buffer.mapAsync(GPUMapMode.READ));
  const padded = new Uint8Array(buffer.getMappedRange());
  const packed = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++) {
    packed.set(padded.subarray(y * bytesPerRow, y * bytesPerRow + rowBytes), y * rowBytes);
  }
  buffer.destroy();
  return packed.buffer;
}
