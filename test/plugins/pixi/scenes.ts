// Runs in the page. Each scene is what goes over the backdrop.
import {
  AlphaFilter,
  BitmapFont,
  BitmapText,
  BlurFilter,
  ColorMatrixFilter,
  Container,
  DefaultBatcher,
  extensions,
  ExtensionType,
  Graphics,
  Mesh,
  MeshGeometry,
  MeshPlane,
  NineSliceSprite,
  Particle,
  ParticleContainer,
  Shader,
  Sprite,
  Text,
  Texture,
  TilingSprite,
  type BLEND_MODES,
  type ContainerOptions,
} from "pixi.js";
import { currentRenderer, group, textureOf } from "./kit.ts";
import { paint, SIZE } from "./pictures.ts";

const ramp = paint(24, 24, (x, y) => [x / 24, 0.8 - y / 40, 0.3 + y / 48, 1 - x / 48]);
const texture = textureOf(ramp, 24);
/** Old versions mix up the WebGPU bindings of a texture that several kinds of object share. */
const unshared = () => textureOf(ramp, 24);
const straight = textureOf(ramp, 24, "no-premultiply-alpha");
const fade = textureOf(
  paint(24, 24, (x) => [1, 1, 1, 1 - x / 24]),
  24,
);
const ground = textureOf(
  paint(SIZE, SIZE, (x, y) => [0.15 + y / 90, 0.2 + x / 100, 0.8 - y / 100, x < 28 ? 1 : 0.6]),
  SIZE,
);

export const backdrop = () => new Sprite(ground);
export const sprite = (x = 16, y = 8, options: ContainerOptions = {}) => new Sprite({ texture, x, y, ...options });

/** A rectangle of one colour. */
export const block = (tint: number, [x, y, width, height] = [0, 0, SIZE, SIZE]) =>
  new Sprite({ texture: Texture.WHITE, tint, x, y, width, height });

const having = <Target extends Container>(target: Target, changes: Partial<Container>) =>
  Object.assign(target, changes);
const box = (x: number, y: number, width: number, height: number) =>
  new Graphics().rect(x, y, width, height).fill("#fff");

function masked(target: Container, mask: Container, inverse = false) {
  const holder = group(target, mask);
  target.setMask({ mask, inverse });
  return holder;
}

function unbatched(graphics: Graphics) {
  graphics.context.batchMode = "no-batch";
  return graphics;
}

function sepia() {
  const filter = new ColorMatrixFilter({ resolution: "inherit" });
  filter.sepia(false);
  return filter;
}

const fills = [
  (into: Graphics) => into.rect(4, 6, 40, 30).fill({ color: "#c63", alpha: 0.8 }),
  (into: Graphics) => into.rect(20, 20, 36, 30).fill("#39c"),
];
const bothFills = () => fills.reduce((graphics, fill) => fill(graphics), new Graphics());
const eachFill = () => fills.map((fill) => fill(new Graphics()));

function quadsMesh(lefts: number[], batchMode: "batch" | "no-batch") {
  const geometry = new MeshGeometry({
    positions: new Float32Array(lefts.flatMap((x) => [x, 10, x + 24, 10, x + 24, 34, x, 34])),
    uvs: new Float32Array(lefts.flatMap(() => [0, 0, 1, 0, 1, 1, 0, 1])),
    indices: new Uint32Array(lefts.flatMap((_, quad) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * quad + corner))),
  });
  geometry.batchMode = batchMode;
  return new Mesh({ geometry, texture });
}

const foldedMesh = (batchMode: "batch" | "no-batch"): Scene => ({
  build: () => quadsMesh([10, 22], batchMode),
  parts: () => [sprite(10, 10), sprite(22, 10)],
});

/** Its vertices are in clip space, far from where Pixi thinks they are. */
function shadedMesh() {
  const source = `
    @vertex fn place(@location(0) aPosition: vec2<f32>,) -> @builtin(position) vec4<f32> { return vec4(aPosition, 0, 1); }
    @fragment fn shade() -> @location(0) vec4<f32> { return vec4(0.6, 0.2, 0.4, 0.8); }`;
  const shader = Shader.from({
    gl: {
      vertex: "attribute vec2 aPosition; void main() { gl_Position = vec4(aPosition, 0.0, 1.0); }",
      fragment: "void main() { gl_FragColor = vec4(0.6, 0.2, 0.4, 0.8); }",
    },
    gpu: { vertex: { source, entryPoint: "place" }, fragment: { source, entryPoint: "shade" } },
  });
  const positions = new Float32Array([-0.75, -0.5, 0.5, -0.5, 0.5, 0.5, -0.75, 0.5]);
  return new Mesh({ geometry: new MeshGeometry({ positions }), shader });
}

class OtherBatcher extends DefaultBatcher {
  static extension = { type: [ExtensionType.Batcher], name: "other" };
  name = "other";
}
extensions.add(OtherBatcher);

function inOtherBatcher(target: Sprite) {
  // Old versions give `onRender` no renderer.
  target.onRender = () => (currentRenderer().renderPipes.sprite._getGpuSprite(target).batcherName = "other");
  return target;
}

function bitmapText() {
  BitmapFont.install({ name: "test", style: { fontSize: 40, fill: "#fa4" }, chars: "H" });
  return new BitmapText({ text: "H", x: 12, y: 4, style: { fontFamily: "test", fontSize: 40 } });
}

function cached(container: Container) {
  container.cacheAsTexture(true);
  return container;
}

const pair = () => [sprite(), sprite(26, 20)];

export interface Scene {
  /** The mode is set on what this gives, or on its descendant labelled "blended". */
  build(): Container;
  /** The pictures that must blend one after another. By default there is one: the whole scene. */
  parts?(): Container[];
}

const blended = { label: "blended" };

export const scenes = {
  "a tinted, turned sprite": { build: () => sprite(30, 4, { rotation: 0.6, scale: 1.5, tint: "#fc8", alpha: 0.8 }) },
  "a sprite past the edge": { build: () => sprite(-10, 50, { scale: 2 }) },
  "a sprite on rounded pixels": { build: () => Object.assign(sprite(10.3, 20.8), { roundPixels: true }) },
  "a texture that is not premultiplied": { build: () => new Sprite({ texture: straight, x: 16, y: 8 }) },
  "a nine-slice sprite": {
    build: () =>
      new NineSliceSprite({
        texture,
        leftWidth: 4,
        rightWidth: 4,
        topHeight: 4,
        bottomHeight: 4,
        width: 50,
        height: 40,
      }),
  },
  "a tiling sprite": { build: () => new TilingSprite({ texture: unshared(), x: 6, y: 4, width: 50, height: 40 }) },
  "a tiling sprite from an atlas": {
    build: () => {
      const frame = texture.frame.clone().pad(-4);
      return new TilingSprite({
        texture: new Texture({ source: unshared().source, frame }),
        x: 6,
        width: 50,
        height: 40,
      });
    },
  },
  "graphics whose fills overlap": { build: bothFills, parts: eachFill },
  "graphics too large to batch": { build: () => unbatched(bothFills()), parts: eachFill },
  "a stroke that crosses itself": {
    build: () => new Graphics().poly([8, 8, 56, 40, 56, 8, 8, 40], false).stroke({ color: "#f84", width: 7 }),
  },
  "lines of one pixel": {
    build: () => new Graphics().moveTo(2, 20.5).lineTo(60, 20.5).stroke({ color: "#f84", pixelLine: true }),
  },
  text: { build: () => new Text({ text: "Ag", x: 4, y: 4, style: { fontSize: 40, fill: "#4af" } }) },
  "bitmap text": { build: bitmapText },
  "a large mesh": { build: () => new MeshPlane({ texture, verticesX: 13, verticesY: 13, x: 8, y: 4, scale: 2 }) },
  "a batched mesh that lies over itself": foldedMesh("batch"),
  "an unbatched mesh that lies over itself": foldedMesh("no-batch"),
  "a mesh with its own shader": { build: shadedMesh },
  "sprites of another batcher": { build: () => group(...pair().map(inOtherBatcher)), parts: pair },
  particles: {
    build: () => {
      const texture = unshared();
      const options = [16, 26].map((x) => ({ texture, x, y: x, anchorX: 0.5, scaleY: 1.5, tint: "#fc8" }));
      const container = new ParticleContainer({ x: 4, alpha: 0.9 });
      container.addParticle(...options.map((option) => new Particle(option)));
      return container;
    },
    parts: () => [16, 26].map((x) => sprite(x - 8, x, { scale: { x: 1, y: 1.5 }, tint: 0xffcc88, alpha: 0.9 })),
  },
  "a container": { build: () => group(...pair()), parts: pair },
  "a render group": {
    build: () =>
      having(group(having(group(...pair()), { isRenderGroup: true })), { isRenderGroup: true, y: 5, alpha: 0.8 }),
    parts: () => pair().map((part) => having(part, { y: part.y + 5, alpha: 0.8 })),
  },
  "a container cached as a texture": { build: () => cached(group(...pair())) },
  "a stencil mask": {
    build: () => masked(group(...pair()), box(20, 12, 24, 24)),
    parts: () => pair().map((part) => masked(part, box(20, 12, 24, 24))),
  },
  "an inverse mask inside another": {
    build: () => masked(masked(sprite(), box(24, 16, 8, 8), true), box(18, 10, 18, 18)),
  },
  "a sprite mask": { build: () => masked(sprite(16, 8, blended), new Sprite({ texture: fade, x: 20, y: 10 })) },
  "a filter": { build: () => having(sprite(), { filters: [sepia()] }) },
  "a filter that spreads": {
    build: () => having(sprite(), { filters: [new BlurFilter({ strength: 3, quality: 1 })] }),
  },
  "a filtered container": { build: () => having(group(sprite(), unbatched(bothFills())), { filters: [sepia()] }) },
  "a filter inside a stencil mask": {
    build: () => masked(having(sprite(16, 8, blended), { filters: [sepia()] }), box(20, 12, 24, 12)),
  },
} satisfies Record<string, Scene>;

export type SceneName = keyof typeof scenes;

export function withMode(container: Container, mode: string) {
  (container.getChildByLabel("blended", true) ?? container).blendMode = mode as BLEND_MODES;
  return container;
}

/** A filter that changes nothing. */
export const passThrough = (blendMode = "normal") =>
  new AlphaFilter({ alpha: 1, resolution: "inherit", antialias: "inherit", blendMode: blendMode as BLEND_MODES });

/** Every scene, in the modes that stay Pixi's own. */
export function ordinaryScene() {
  const modes = ["normal", "add", "normal", "min", "erase", "normal", "max"];
  const children = Object.values(scenes).map(({ build }, at) => withMode(build(), modes[at % modes.length]));
  return group(backdrop(), ...children.map((child) => having(child, { alpha: 0.3 })), withMode(sprite(), "screen"));
}
