// Runs in the page: the kinds of object that overlap themselves or each other.
import * as THREE from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { Line2 as NodeLine2 } from "three/addons/lines/webgpu/Line2.js";
import * as NODES from "three/webgpu";
import type { BlendMode } from "unfixed/three";
import { seeded, SIZE } from "../pixi/pictures.ts";
import { draw, rectangle, rendererFor, setBlendMode, type Surface } from "./kit.ts";

/** It fills any view, and hides nothing. */
function wall(color: number) {
  const material = new THREE.MeshBasicMaterial({ color, depthWrite: false });
  return new THREE.Mesh(new THREE.PlaneGeometry(1000, 1000), material);
}

const perspective = () => new THREE.PerspectiveCamera(50).translateZ(3);

function spriteAt(material: THREE.SpriteMaterial, x: number, y: number, size: number) {
  const sprite = new THREE.Sprite(material).translateX(x).translateY(y);
  sprite.scale.setScalar(size);
  return sprite;
}

type Random = () => number;
type Prepare = <M extends THREE.Material>(material: M, mode: BlendMode) => M;

const scattered = (random: Random, count: number, reach: number) =>
  Array.from({ length: count }, () =>
    new THREE.Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(reach),
  );

const coloured = (geometry: THREE.BufferGeometry, random: Random) =>
  geometry.setAttribute("color", new THREE.BufferAttribute(geometry.attributes.position.array.map(random), 3));

const crowds = {
  "sprites and meshes"(random: Random, prepare: Prepare, offCenter = false) {
    const modes = ["difference", "overlay", "screen"] as const;
    const common = { color: 0x70c0a0, depthTest: false };
    const sprites = modes.map((mode, at) =>
      prepare(new THREE.SpriteMaterial({ ...common, rotation: at, sizeAttenuation: at !== 1 }), mode),
    );
    const solid = prepare(new THREE.MeshBasicMaterial(common), "difference");
    const box = new THREE.BoxGeometry(0.2, 0.5, 0.3);
    return scattered(random, 40, 2.4).map((position, at) => {
      const object =
        at % 4 === 3 ? new THREE.Mesh(box, solid) : spriteAt(sprites[at % 4], 0, 0, at % 4 === 1 ? 0.1 : 0.3);
      if (offCenter && object instanceof THREE.Sprite) object.center.set(random(), random());
      object.position.copy(position);
      return object.rotateY(at);
    });
  },
  "sprites about other centres": (random: Random, prepare: Prepare): THREE.Object3D[] =>
    crowds["sprites and meshes"](random, prepare, true),
  points(random: Random, prepare: Prepare) {
    const geometry = coloured(new THREE.BufferGeometry().setFromPoints(scattered(random, 120, 2.2)), random);
    const material = new THREE.PointsMaterial({ size: 0.4, vertexColors: true, depthTest: false });
    return [new THREE.Points(geometry, prepare(material, "difference"))];
  },
  lines(random: Random, prepare: Prepare) {
    const ends = scattered(random, 40, 2.2).flatMap((end) => [end, scattered(random, 1, 0.6)[0].add(end)]);
    const material = new THREE.LineBasicMaterial({ vertexColors: true, depthTest: false });
    const geometry = coloured(new THREE.BufferGeometry().setFromPoints(ends), random);
    return [new THREE.LineSegments(geometry, prepare(material, "difference"))];
  },
};

export type Crowd = keyof typeof crowds;

/** As the plugin draws it, and then with a shader that might move it, so that each part has a copy of everything. */
export async function drawCrowd(surface: Surface, crowd: Crowd) {
  const results = [];
  for (const mayMove of [false, true]) {
    const isSplit = crowd === "lines" || (crowd === "points" && mayMove);
    const prepare: Prepare = (material, mode) => {
      if (mayMove) material.onBeforeCompile = () => {};
      return setBlendMode(material, mode, isSplit ? { split: "primitives" } : {});
    };
    results.push(await draw(surface, SIZE, [wall(0xc08040), ...crowds[crowd](seeded(5), prepare)], perspective()));
  }
  return results;
}

/** Ten by ten sprites of two pixels, which at a spread of 1 reach every edge. */
export function drawGrid(surface: Surface, mode: BlendMode, spread: number) {
  const material = setBlendMode(new THREE.SpriteMaterial({ color: 0x202020 }), mode);
  const place = (at: number) => 1 + Math.round((spread * at * (SIZE - 2)) / 9);
  const sprites = Array.from({ length: 100 }, (_, at) =>
    spriteAt(material, place(at % 10), -place(Math.floor(at / 10)), 2),
  );
  return draw(surface, SIZE, [wall(0x808080), ...sprites]);
}

/** The pixel near the middle. */
export async function drawBox(surface: Surface, mode: BlendMode) {
  const material = setBlendMode(new THREE.MeshBasicMaterial({ side: THREE.DoubleSide }), mode);
  const box = new THREE.Mesh(new THREE.BoxGeometry(), material).rotateY(2);
  const { pixels } = await draw(surface, SIZE, [wall(0xc08040), box], perspective());
  const middle = 4 * (30 * SIZE + 32);
  return pixels.slice(middle, middle + 4);
}

export function drawWideLine(surface: Surface) {
  const geometry = new LineGeometry().setPositions([8, -8, 0, 30, -40, 0, 40, -12, 0, 56, -50, 0]);
  const options = { color: 0x404040, linewidth: 9, opacity: 0.5, alphaToCoverage: false };
  const line =
    surface.api === "webgl"
      ? new Line2(geometry, new LineMaterial({ ...options, resolution: new THREE.Vector2(SIZE, SIZE) }))
      : new NodeLine2(geometry, new NODES.Line2NodeMaterial(options));
  setBlendMode(line.material, "difference");
  return draw(surface, SIZE, [wall(0xc08040), line]);
}

/** Discs that fade out, in overlapping pairs, as points and as sprites. */
export async function drawSoftPoints(surface: Surface, mode: BlendMode) {
  const size = 16;
  const texels = Array.from({ length: size * size }, (_, at) => {
    const distance = Math.hypot((at % size) - 7.5, Math.floor(at / size) - 7.5);
    return [255, 255, 255, Math.max(0, 255 - 32 * distance)];
  });
  const map = Object.assign(new THREE.DataTexture(Uint8Array.from(texels.flat()), size, size), { needsUpdate: true });
  const options = { map, color: 0x6080ff, depthWrite: false };
  const places = [
    [12, -12],
    [18, -16],
    [44, -12],
    [48, -18],
    [16, -44],
    [20, -50],
  ];
  const geometry = new THREE.BufferGeometry().setFromPoints(places.map(([x, y]) => new THREE.Vector3(x, y, 0)));
  const points = new THREE.Points(geometry, setBlendMode(new THREE.PointsMaterial({ ...options, size }), mode));
  const material = setBlendMode(new THREE.SpriteMaterial(options), mode);
  return {
    points: await draw(surface, SIZE, [wall(0xc08040), points]),
    sprites: await draw(surface, SIZE, [wall(0xc08040), ...places.map(([x, y]) => spriteAt(material, x, y, size))]),
  };
}

export async function warningsOfShadedPoints(surface: Surface, mode: BlendMode) {
  const geometry = new THREE.BufferGeometry().setFromPoints([new THREE.Vector3(4, -4, 0), new THREE.Vector3(8, -4, 0)]);
  const points = new THREE.Points(geometry, setBlendMode(new THREE.ShaderMaterial(), mode));
  const [warnings, { warn }] = [[] as string[], console];
  console.warn = (text) => warnings.push(text);
  for (let frame = 0; frame < 2; frame++) await draw(surface, SIZE, [points]);
  console.warn = warn;
  return warnings;
}

/** A half that sets the stencil, something behind it, and a blended row that tests the stencil. Each has a query. */
export async function drawQueried(surface: Surface) {
  const stencil = { stencilWrite: true, stencilRef: 3 };
  const materials = [
    new THREE.MeshBasicMaterial({ color: 0xff00ff, ...stencil, stencilZPass: THREE.ReplaceStencilOp }),
    new THREE.MeshBasicMaterial(),
    setBlendMode(new THREE.MeshBasicMaterial({ ...stencil, stencilFunc: THREE.EqualStencilFunc }), "difference"),
  ];
  const objects = [rectangle(0, 0, SIZE / 2), rectangle(0, 0, 4).translate(0, 0, -0.5), rectangle(0, 0, SIZE)].map(
    (geometry, at) => Object.assign(new THREE.Mesh(geometry, materials[at]), { occlusionTest: true }),
  );
  // Old versions set a frame's first reference only if the frame before ended with another.
  const last = new THREE.MeshBasicMaterial({ stencilWrite: true, stencilRef: 1, transparent: true, colorWrite: false });
  const renderer = await rendererFor(surface);
  const camera = new THREE.OrthographicCamera(0, SIZE, 0, -1, -1, 1);
  let occluded: boolean[] = [];
  objects[0].onBeforeRender = () => void (occluded = objects.map((object) => !!renderer.isOccluded(object)));
  // The answers come a few frames late.
  for (let frame = 0; ; frame++) {
    const { pixels } = await draw(surface, 1, [...objects, new THREE.Mesh(objects[1].geometry, last)], camera);
    if (occluded.includes(true) || frame === 20) return { pixels, occluded };
  }
}
