// Runs in the page: rows and bars of flat colours.
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import * as NODES from "three/webgpu";
import type { BlendMode, BlendOptions } from "unfixed/three";
import { SIZE } from "../pixi/pictures.ts";
import { draw, rectangle, rendererFor, setBlendMode, spaceOf, type Surface } from "./kit.ts";

export { drawRowsOnCanvas } from "../canvas.ts";
export * from "./scenes.ts";

export async function makeRenderer(surface: Surface) {
  await rendererFor(surface);
}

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
    const [under, over] = [destination, source].map((bytes) => rowOf(surface, bytes, row));
    // Some versions' own blending shows translucent colours too bright on the canvas.
    if (!surface.target) setBlendMode(under.material, "copy");
    setBlendMode(over.material, mode);
    return [under, over];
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
  /** An `onBeforeCompile` that is set after the mode, and one more that calls it, give the material its colour. */
  editedLate?: boolean;
}

const glsl = ({ r, g, b }: THREE.Color, opacity: number) => `vec4(${[r, g, b, opacity].map((x) => x.toFixed(6))})`;

const materials = {
  basic: (color: THREE.Color, opacity: number) => new THREE.MeshBasicMaterial({ color, opacity, transparent: true }),
  premultiplied: (color, opacity) => new THREE.MeshBasicMaterial({ color, opacity, premultipliedAlpha: true }),
  doubleSided: (color, opacity) => new THREE.MeshBasicMaterial({ color, opacity, side: THREE.DoubleSide }),
  standard: (emissive, opacity) => new THREE.MeshStandardMaterial({ color: 0, emissive, opacity }),
  sprite: (color, opacity) => new THREE.SpriteMaterial({ color, opacity }),
  node: (color, opacity) => new NODES.MeshBasicNodeMaterial({ color, opacity }),
  outputNode: (color, opacity) => new NODES.MeshBasicNodeMaterial({ outputNode: NODES.TSL.vec4(...color, opacity) }),
  fragmentNode: (color, opacity) =>
    new NODES.MeshBasicNodeMaterial({ fragmentNode: NODES.TSL.vec4(...color, opacity) }),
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
  bundled: (bars, material) => [new NODES.BundleGroup().add(...shapes.meshes(bars, material))],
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
    if (bars.editedLate) {
      material.onBeforeCompile = materials.edited(colorOf(bars.color), bars.color[3] / 255).onBeforeCompile;
      const earlier = material.onBeforeCompile;
      Object.assign(material, { color: new THREE.Color(0), onBeforeCompile: (...args) => earlier(...args) });
    }
    last = await frame(bars.clone ? material.clone() : material);
  }
  return last;
}
