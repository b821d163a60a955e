// Runs in the page: makes renderers, draws and reads pixels.
import * as THREE from "three";
import { WebGLNodesHandler } from "three/addons/tsl/WebGLNodesHandler.js";
import * as NODES from "three/webgpu";
import * as forBoth from "unfixed/three";
import * as forWebGl from "unfixed/three/webgl";
import { readPremultiplied } from "../canvas.ts";
import { SIZE } from "../pixi/pictures.ts";

export const { setBlendMode } = "WebGPURenderer" in NODES ? forBoth : forWebGl;

/** "fallback" is WebGPURenderer on its WebGL2 backend. */
export type Api = "webgl" | "webgpu" | "fallback";

export interface Surface {
  api: Api;
  antialias?: boolean;
  linearOutput?: boolean;
  /** A WebGL context with no alpha channel. */
  opaque?: boolean;
  /** Compiles the scene before it is drawn. */
  precompile?: boolean;
  /** WebGLRenderer's `outputBufferType` is half floats. */
  outputBuffer?: boolean;
  /** WebGLRenderer takes node materials. */
  nodesHandler?: boolean;
  toneMapping?: "Linear" | "ACESFilmic";
  viewport?: [number, number, number, number];
  /** Without it, the canvas. */
  target?: { samples?: number; srgb?: boolean; float?: boolean; options?: THREE.RenderTargetOptions };
}

const problems: string[] = [];
console.error = (...parts) => problems.push(parts.join(" "));

async function createRenderer({ api, antialias = false, opaque, outputBuffer, nodesHandler }: Surface) {
  if (opaque) {
    const canvas = document.createElement("canvas");
    return new THREE.WebGLRenderer({ canvas, context: canvas.getContext("webgl2", { alpha: false })! });
  }
  if (api === "webgl") {
    const outputBufferType = outputBuffer ? THREE.HalfFloatType : THREE.UnsignedByteType;
    const renderer = new THREE.WebGLRenderer({ alpha: true, antialias, outputBufferType });
    if (nodesHandler) renderer.setNodesHandler(new WebGLNodesHandler());
    return renderer;
  }
  const renderer = await new NODES.WebGPURenderer({ antialias, forceWebGL: api === "fallback" }).init();
  if ("isWebGPUBackend" in renderer.backend !== (api === "webgpu")) throw new Error(`There is no ${api} backend.`);
  renderer.backend.device?.addEventListener("uncapturederror", ({ error }) => problems.push(error.message));
  return renderer;
}

const renderers = new Map();

async function readTarget(renderer, target: THREE.RenderTarget) {
  const { width, height, texture } = target;
  const isFloat = texture.type === THREE.FloatType;
  const buffer = new (isFloat ? Float32Array : Uint8Array)(4 * width * height);
  const read = renderer.isWebGLRenderer
    ? (renderer.readRenderTargetPixels(target, 0, 0, width, height, buffer), buffer)
    : await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
  const row = 4 * width;
  const flip = (at: number) => (height - 1 - Math.floor(at / row)) * row + (at % row);
  return Array.from(buffer, (_, at) => read[renderer.backend?.isWebGPUBackend ? at : flip(at)] * (isFloat ? 255 : 1));
}

function readCanvas(canvas: HTMLCanvasElement) {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d")!;
  context.drawImage(canvas, 0, 0);
  return [...readPremultiplied(context)];
}

/** What the device was asked to copy since these were set to 0. */
const copied = { copies: 0, copiedPixels: 0 };
for (const [owner, name, pixelsOf] of [
  [WebGL2RenderingContext.prototype, "copyTexSubImage2D", (args) => args[6] * args[7]],
  [WebGL2RenderingContext.prototype, "blitFramebuffer", ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0)],
  [
    GPUCommandEncoder.prototype,
    "copyTextureToTexture",
    ([, , size]) => (size.width ?? size[0]) * (size.height ?? size[1]),
  ],
] as const) {
  const original = owner[name];
  owner[name] = function (...args) {
    copied.copies++;
    copied.copiedPixels += pixelsOf(args as never);
    return original.apply(this, args);
  };
}

const scenes = new WeakMap<THREE.Camera, THREE.Scene>();

/** Old versions keep the answers to occlusion queries with the scene and the camera. */
const sceneOf = (camera: THREE.Camera) => scenes.get(camera) ?? scenes.set(camera, new THREE.Scene()).get(camera)!;

const keyOf = ({ api, antialias, opaque, outputBuffer, nodesHandler }: Surface) =>
  [api, antialias, opaque, outputBuffer, nodesHandler].join();

export async function rendererFor(surface: Surface) {
  if (!renderers.has(keyOf(surface))) renderers.set(keyOf(surface), await createRenderer(surface));
  return renderers.get(keyOf(surface));
}

/** Draws objects in order, by default with a unit for a pixel. Gives premultiplied bytes from the top. */
export async function draw(
  surface: Surface,
  height: number,
  objects: THREE.Object3D[],
  camera: THREE.Camera = new THREE.OrthographicCamera(0, SIZE, 0, -height, -1, 1),
) {
  const { linearOutput, target } = surface;
  const renderer = await rendererFor(surface);
  const renderTarget =
    target &&
    new THREE.WebGLRenderTarget(SIZE, height, {
      samples: target.samples ?? 0,
      colorSpace: target.srgb ? THREE.SRGBColorSpace : THREE.NoColorSpace,
      type: target.float ? THREE.FloatType : THREE.UnsignedByteType,
      ...target.options,
    });
  renderer.outputColorSpace = linearOutput ? THREE.LinearSRGBColorSpace : THREE.SRGBColorSpace;
  renderer.setSize(SIZE, height);
  renderer.setRenderTarget(renderTarget ?? null);
  objects.forEach((object, order) => (object.renderOrder = order));
  const scene = sceneOf(camera)
    .clear()
    .add(...objects);
  renderer.toneMapping = THREE[`${surface.toneMapping ?? "No"}ToneMapping`];
  if (surface.viewport) renderer.setViewport(...surface.viewport);
  renderer.shadowMap.enabled = true;
  if (surface.precompile) await renderer.compileAsync(scene, camera);
  renderer.info.reset();
  Object.assign(copied, { copies: 0, copiedPixels: 0 });
  try {
    renderer.render(scene, camera);
  } catch (error) {
    renderers.delete(keyOf(surface));
    throw error;
  }
  const counts = { draws: renderer.info.render.drawCalls ?? renderer.info.render.calls, ...copied };
  const pixels = renderTarget ? await readTarget(renderer, renderTarget) : readCanvas(renderer.domElement);
  renderTarget?.dispose();
  if (problems.length > 0) throw new Error(problems.splice(0).join("\n"));
  return { pixels, ...counts };
}

export const rectangle = (left: number, top: number, width: number, height = 1) =>
  new THREE.PlaneGeometry(width, height).translate(left + width / 2, -top - height / 2, 0);

/** The colour space in which a colour's numbers are the bytes that the surface holds. */
export const spaceOf = ({ target, linearOutput }: Surface) =>
  (target ? target.srgb : !linearOutput) ? THREE.SRGBColorSpace : THREE.LinearSRGBColorSpace;
