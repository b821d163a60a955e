// Runs in the page.
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { BundleGroup, MeshBasicNodeMaterial, TSL, WebGPURenderer } from "three/webgpu";
import { setBlendMode, type BlendMode, type BlendOptions } from "../../../src/plugins/three/index.ts";
import { readPremultiplied } from "../canvas.ts";
import { SIZE } from "../pixi/pictures.ts";

export { drawRowsOnCanvas } from "../canvas.ts";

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
  /** Without it, the canvas. */
  target?: { samples?: number; srgb?: boolean; float?: boolean };
}

const problems: string[] = [];
console.error = (...parts) => problems.push(parts.join(" "));

async function createRenderer({ api, antialias = false, opaque }: Surface) {
  if (opaque) {
    const canvas = document.createElement("canvas");
    return new THREE.WebGLRenderer({ canvas, context: canvas.getContext("webgl2", { alpha: false })! });
  }
  if (api === "webgl") return new THREE.WebGLRenderer({ alpha: true, antialias });
  const renderer = await new WebGPURenderer({ antialias, forceWebGL: api === "fallback" }).init();
  if ("isWebGPUBackend" in renderer.backend !== (api === "webgpu")) throw new Error(`There is no ${api} backend.`);
  return renderer;
}

const renderers = new Map();

async function readTarget(renderer, target: THREE.RenderTarget) {
  const { width, height, texture } = target;
  const isFloat = texture.type === THREE.FloatType;
  const buffer = new (isFloat ? Float32Array : Uint8Array)(4 * width * height);
  const read = renderer.isWebGLRenderer
    ? await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height, buffer)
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

/** Draws objects in order, with a unit for a pixel. Gives premultiplied bytes from the top. */
async function draw(surface: Surface, height: number, objects: THREE.Object3D[]) {
  const { api, antialias, opaque, linearOutput, target } = surface;
  const key = `${api} ${antialias} ${opaque}`;
  if (!renderers.has(key)) renderers.set(key, await createRenderer(surface));
  const renderer = renderers.get(key);
  const renderTarget =
    target &&
    new THREE.WebGLRenderTarget(SIZE, height, {
      samples: target.samples ?? 0,
      colorSpace: target.srgb ? THREE.SRGBColorSpace : THREE.NoColorSpace,
      type: target.float ? THREE.FloatType : THREE.UnsignedByteType,
    });
  renderer.outputColorSpace = linearOutput ? THREE.LinearSRGBColorSpace : THREE.SRGBColorSpace;
  renderer.setSize(SIZE, height);
  renderer.setRenderTarget(renderTarget ?? null);
  objects.forEach((object, order) => (object.renderOrder = order));
  const scene = new THREE.Scene().add(...objects);
  const camera = new THREE.OrthographicCamera(0, SIZE, 0, -height, -1, 1);
  renderer.shadowMap.enabled = true;
  if (surface.precompile) await renderer.compileAsync(scene, camera);
  renderer.info.reset();
  try {
    renderer.render(scene, camera);
  } catch (error) {
    renderers.delete(key);
    throw error;
  }
  const draws = renderer.info.render.drawCalls ?? renderer.info.render.calls;
  const pixels = renderTarget ? await readTarget(renderer, renderTarget) : readCanvas(renderer.domElement);
  renderTarget?.dispose();
  if (problems.length > 0) throw new Error(problems.splice(0).join("\n"));
  return { pixels, draws };
}

const rectangle = (left: number, top: number, width: number, height = 1) =>
  new THREE.PlaneGeometry(width, height).translate(left + width / 2, -top - height / 2, 0);

/** The colour space in which a colour's numbers are the bytes that the surface holds. */
const spaceOf = ({ target, linearOutput }: Surface) =>
  (target ? target.srgb : !linearOutput) ? THREE.SRGBColorSpace : THREE.LinearSRGBColorSpace;

function rowOf(surface: Surface, bytes: Uint8Array, row: number) {
  const premultiplied = bytes.subarray(4 * SIZE * row, 4 * SIZE * (row + 1));
  const straight = premultiplied.map((value, at) => (at % 4 === 3 ? value : (255 * value) / premultiplied[at | 3]));
  const map = new THREE.DataTexture(straight, SIZE, 1);
  Object.assign(map, { colorSpace: spaceOf(surface), needsUpdate: true });
  return new THREE.Mesh(rectangle(0, row, SIZE), new THREE.MeshBasicMaterial({ map, transparent: true }));
}

/** Blends a row of pixels in each mode. */
export async function drawRows(surface: Surface, modes: BlendMode[], source: Uint8Array, destination: Uint8Array) {
  const rows = modes.flatMap((mode, row) => {
    const over = rowOf(surface, source, row);
    setBlendMode(over.material, mode);
    return [rowOf(surface, destination, row), over];
  });
  return (await draw(surface, modes.length, rows)).pixels;
}

export interface Bars {
  /** Bytes, not premultiplied. The backdrop is opaque. */
  backdrop: number[];
  color: number[];
  lefts: number[];
  width: number;
  shape?: keyof typeof shapes;
  material?: keyof typeof materials;
  /** Set one after the other, with a frame after each. */
  modes: (BlendMode | null)[];
  options?: BlendOptions;
  clone?: boolean;
}

const glsl = ({ r, g, b }: THREE.Color, opacity: number) => `vec4(${[r, g, b, opacity].map((x) => x.toFixed(6))})`;

const materials = {
  basic: (color: THREE.Color, opacity: number) => new THREE.MeshBasicMaterial({ color, opacity, transparent: true }),
  premultiplied: (color, opacity) => new THREE.MeshBasicMaterial({ color, opacity, premultipliedAlpha: true }),
  doubleSided: (color, opacity) => new THREE.MeshBasicMaterial({ color, opacity, side: THREE.DoubleSide }),
  standard: (emissive, opacity) => new THREE.MeshStandardMaterial({ color: 0, emissive, opacity }),
  sprite: (color, opacity) => new THREE.SpriteMaterial({ color, opacity }),
  outputNode: (color, opacity) => new MeshBasicNodeMaterial({ outputNode: TSL.vec4(...color, opacity) }),
  fragmentNode: (color, opacity) => new MeshBasicNodeMaterial({ fragmentNode: TSL.vec4(...color, opacity) }),
  shader: (color, opacity) =>
    new THREE.ShaderMaterial({
      glslVersion: THREE.GLSL3,
      fragmentShader: `out vec4 shade; void main() { shade = linearToOutputTexel(${glsl(color, opacity)}); return; }`,
    }),
  edited: (color, opacity) =>
    Object.assign(new THREE.MeshBasicMaterial(), {
      onBeforeCompile(shader) {
        const edit = `gl_FragColor = ${glsl(color, opacity)};`;
        shader.fragmentShader = shader.fragmentShader.replace("#include <opaque_fragment>", edit);
      },
    }),
};

const shapes = {
  meshes: ({ lefts, width }, material) => lefts.map((left) => new THREE.Mesh(rectangle(left, 0, width), material)),
  merged: ({ lefts, width }, material) => [
    new THREE.Mesh(mergeGeometries(lefts.map((left) => rectangle(left, 0, width))), material),
  ],
  sprites: ({ lefts, width }, material) =>
    lefts.map((left) => {
      const sprite = new THREE.Sprite(material).translateX(left + width / 2).translateY(-0.5);
      sprite.scale.x = width;
      return sprite;
    }),
  /** The light is black, so it changes no colour. */
  shadowed(bars, material) {
    const light = new THREE.DirectionalLight(0);
    light.shadow.mapSize.set(16, 16);
    const objects = [light, ...shapes.instanced(bars, material)];
    return objects.map((object) => Object.assign(object, { castShadow: true, receiveShadow: true }));
  },
  bundled: (bars, material) => [new BundleGroup().add(...shapes.meshes(bars, material))],
  /** All at the first bar's place. */
  stacked({ lefts, width }, material) {
    const geometry = new THREE.InstancedBufferGeometry().copy(rectangle(lefts[0], 0, width) as never);
    return [new THREE.Mesh(Object.assign(geometry, { instanceCount: lefts.length }), material)];
  },
  instanced({ lefts, width }, material) {
    const mesh = new THREE.InstancedMesh(rectangle(0, 0, width), material, lefts.length);
    lefts.forEach((left, i) => mesh.setMatrixAt(i, new THREE.Matrix4().makeTranslation(left, 0, 0)));
    return [mesh];
  },
};

/** Draws bars of one material over a backdrop, in one row of pixels. */
export async function drawBars(surface: Surface, bars: Bars) {
  const space = bars.options?.srgb ? THREE.SRGBColorSpace : spaceOf(surface);
  const colorOf = ([r, g, b]: number[]) => new THREE.Color().setRGB(r / 255, g / 255, b / 255, space);
  const backdrop = new THREE.Mesh(
    rectangle(0, 0, SIZE),
    new THREE.MeshBasicMaterial({ color: colorOf(bars.backdrop) }),
  );
  const material = materials[bars.material ?? "basic"](colorOf(bars.color), bars.color[3] / 255);
  const frame = (used) => draw(surface, 1, [backdrop, ...shapes[bars.shape ?? "meshes"](bars, used)]);
  if (bars.modes.length === 0) return frame(material);
  let last;
  for (const mode of bars.modes) {
    setBlendMode(material, mode, bars.options);
    last = await frame(bars.clone ? material.clone() : material);
  }
  return last;
}
