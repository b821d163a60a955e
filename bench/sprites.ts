import { summary } from "./timing.js";

/** The scene of the overlap benchmark, for either API. */
export interface SpriteScene {
  count: number;
  width: number;
  height: number;
  /** The side of a sprite's box. */
  size: number;
  /** With less than `size`, a sprite is a streak along its box's diagonal. */
  thickness: number;
}

/** A vertex is a position in pixels, and a premultiplied colour. */
export const spriteLayout = {
  arrayStride: 24,
  attributes: [
    { shaderLocation: 0, format: "float32x2", offset: 0 },
    { shaderLocation: 1, format: "float32x4", offset: 8 },
  ],
} as const;

export const spriteShaders = ({ width, height }: SpriteScene) => ({
  vertex: `#version 330
    layout(location = 0) in vec2 position;
    layout(location = 1) in vec4 color;
    out vec4 tint;
    void main() {
      gl_Position = vec4(2.0 * position / vec2(${width}, ${height}) - 1.0, 0.0, 1.0);
      tint = color;
    }`,
  fragment: `#version 330
    in vec4 tint;
    out vec4 result;
    void main() { result = tint; }`,
});

export const BACKDROP = [0.45, 0.5, 0.55, 1] as const;

/** Six vertices for each sprite, and its box in pixels from the lower left. The same scene is always the same. */
export function scatter({ count, width, height, size, thickness }: SpriteScene) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  const vertices = new Float32Array(36 * count);
  const bounds = new Float32Array(4 * count);
  for (let i = 0; i < count; i++) {
    const [x, y] = [width, height].map((side) => Math.floor(random() * (side - size + 1)));
    const alpha = 0.2 + 0.6 * random();
    const color = [alpha * random(), alpha * random(), alpha * random(), alpha];
    [0, 1, 3, 0, 3, 2].forEach((corner, k) => {
      const [right, top] = [corner & 1, corner >> 1];
      vertices.set([x + size * right, y + (size - thickness) * right + thickness * top, ...color], 36 * i + 6 * k);
    });
    bounds.set([x, y, size, size], 4 * i);
  }
  return { vertices, bounds };
}

export const ways = [
  "hardware source-over",
  "a copy per sprite",
  "with bounds",
  "with bounds, released",
  "no hint",
  "no hint, released",
] as const;
export type Way = (typeof ways)[number];

export const buildFor = (way: Way) => (way.endsWith("released") ? "released" : "now");

/** One way of drawing a scene, ready to be timed. */
export interface Frame {
  /** Resolves when the GPU has finished. */
  draw(): Promise<void>;
  /** What the last `draw` took, and the pixels that it left. */
  inspect(): Promise<{ passes: number; method: string; bytes?: number; pixels: Uint8Array }>;
  destroy(): unknown;
}

const ROUNDS = 5;
const FRAMES_PER_TURN = 3;

function largestDifference(a: Uint8Array, b: Uint8Array) {
  return a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
}

/**
 * Times every way of every scene in turns, so that whatever else the machine does falls on all alike. The error of an
 * overlay is its largest difference, of 255, from the pixels of its scene's first overlay.
 */
export async function timeWays(
  scenes: readonly SpriteScene[],
  chosen: readonly Way[],
  createFrame: (scene: SpriteScene, way: Way) => Frame | Promise<Frame>,
) {
  const frames = [];
  for (const scene of scenes) {
    for (const way of chosen)
      frames.push({ scene, way, frame: await createFrame(scene, way), samples: [] as number[] });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { frame, samples } of frames) {
      // The first frame of a turn pays for what the way before it left to be freed.
      await frame.draw();
      for (let i = 0; i < FRAMES_PER_TURN; i++) {
        const start = performance.now();
        await frame.draw();
        samples.push(performance.now() - start);
      }
    }
  }

  const results = [];
  const references = new Map<SpriteScene, Uint8Array>();
  for (const { scene, way, frame, samples } of frames) {
    const { pixels, ...work } = await frame.inspect();
    const isOverlay = way !== "hardware source-over";
    const error = isOverlay && references.has(scene) ? largestDifference(pixels, references.get(scene)!) : undefined;
    if (isOverlay && !references.has(scene)) references.set(scene, pixels);
    results.push({ scene, way, ...summary(samples), ...work, error });
    await frame.destroy();
  }
  return scenes.map((scene) => results.filter((result) => result.scene === scene));
}
