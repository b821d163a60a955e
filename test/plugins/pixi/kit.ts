// Runs in the page. It does not import the plugin, so that a page can also be without it.
import {
  autoDetectRenderer,
  BufferImageSource,
  Container,
  Rectangle,
  Texture,
  type RendererOptions,
  type WebGLRenderer,
  type WebGPURenderer,
} from "pixi.js";
import { SIZE } from "./pictures.ts";

export type Api = "webgl" | "webgpu";
export type Renderer = WebGLRenderer | WebGPURenderer;
export type Options = Partial<RendererOptions>;

const problems: string[] = [];

// Old versions size WebGPU's batches by WebGL's limit, which on this driver is more than WebGPU's default.
for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  const { getParameter } = prototype;
  prototype.getParameter = function (this: WebGLRenderingContext, name: number) {
    return name === this.MAX_TEXTURE_IMAGE_UNITS ? 16 : getParameter.call(this, name);
  };
}

let rendering: Renderer;

/** The one that last began to render. */
export const currentRenderer = () => rendering;

export async function createRenderer(api: Api, options: Options = {}) {
  const all = { preference: api, width: SIZE, height: SIZE, background: 0, backgroundAlpha: 0, ...options };
  const renderer = (await autoDetectRenderer(all)) as Renderer;
  if (renderer.name !== api) throw new Error(`Asked for ${api}, and got ${renderer.name}.`);
  if ("gpu" in renderer) renderer.gpu.device.onuncapturederror = ({ error }) => problems.push(error.message);
  renderer.runners.prerender.add({ prerender: () => (rendering = renderer) });
  return renderer;
}

const renderers = new Map<string, Promise<Renderer>>();

export function sharedRenderer(api: Api, options: Options = {}) {
  const key = api + JSON.stringify(options);
  if (!renderers.has(key)) renderers.set(key, createRenderer(api, options));
  return renderers.get(key)!;
}

function readWebGl({ gl, canvas: { width, height } }: WebGLRenderer) {
  const pixels = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  // Pixi lays its back buffer over the canvas, which the browser clears only between frames.
  gl.clear(gl.COLOR_BUFFER_BIT);
  const error = gl.getError();
  if (error) problems.push(`WebGL error ${error}`);
  const row = 4 * width;
  return pixels.map((_, at) => pixels[(height - 1 - Math.floor(at / row)) * row + (at % row)]);
}

async function readWebGpu({ gpu: { device }, canvas }: WebGPURenderer) {
  const texture = canvas.getContext("webgpu")!.getCurrentTexture();
  const { width, height, format } = texture;
  const bytesPerRow = 256 * Math.ceil(width / 64);
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = new Uint8Array(buffer.getMappedRange());
  const channels = format === "bgra8unorm" ? [2, 1, 0, 3] : [0, 1, 2, 3];
  return new Uint8Array(4 * width * height).map((_, at) => {
    const pixel = at >> 2;
    return bytes[Math.floor(pixel / width) * bytesPerRow + 4 * (pixel % width) + channels[at % 4]];
  });
}

/** The canvas's bytes as they are stored, from the top. A fault that the device reported is thrown. */
export async function read(renderer: Renderer) {
  const pixels = "gl" in renderer ? readWebGl(renderer) : await readWebGpu(renderer);
  if (problems.length > 0) throw new Error(problems.splice(0).join("\n"));
  return pixels;
}

export function draw(renderer: Renderer, container: Container) {
  renderer.render(container);
  // Old versions leave this on after they upload text, and then premultiply the bytes of the next texture again.
  if ("gl" in renderer && !("_premultiplyAlpha" in renderer.texture))
    renderer.gl.pixelStorei(renderer.gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
  return read(renderer);
}

export const group = (...children: Container[]) => new Container({ children });

export function textureOf(
  bytes: Uint8Array,
  width: number,
  alphaMode: "premultiplied-alpha" | "no-premultiply-alpha" = "premultiplied-alpha",
) {
  // Old versions upload only square pictures to WebGPU.
  const height = bytes.length / 4 / width;
  const side = Math.max(width, height);
  const resource = new Uint8Array(4 * side * side);
  for (let y = 0; y < height; y++) resource.set(bytes.subarray(4 * width * y, 4 * width * (y + 1)), 4 * side * y);
  const source = new BufferImageSource({ resource, width: side, height: side, alphaMode, format: "rgba8unorm" });
  return new Texture({ source, frame: new Rectangle(0, 0, width, height) });
}

/** Counts the calls to the device that `run` makes. */
export function countCalls(run: () => void) {
  const counts = { draws: 0, copies: 0, passes: 0 };
  const watched = [
    [WebGL2RenderingContext.prototype, "drawElements", "draws"],
    [WebGL2RenderingContext.prototype, "drawArrays", "draws"],
    [WebGL2RenderingContext.prototype, "copyTexSubImage2D", "copies"],
    [GPURenderPassEncoder.prototype, "drawIndexed", "draws"],
    [GPURenderPassEncoder.prototype, "draw", "draws"],
    [GPUCommandEncoder.prototype, "beginRenderPass", "passes"],
    [GPUCommandEncoder.prototype, "copyTextureToTexture", "copies"],
  ] as const;
  const restorers = watched.map(([owner, name, kind]) => {
    const original = Reflect.get(owner, name);
    Reflect.set(owner, name, function (this: unknown, ...args: unknown[]) {
      counts[kind]++;
      return original.apply(this, args);
    });
    return () => Reflect.set(owner, name, original);
  });
  run();
  for (const restore of restorers) restore();
  return counts;
}
