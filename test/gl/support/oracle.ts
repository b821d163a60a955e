// Plays one scene on llvmpipe and on both back ends, and compares what they draw and answer.
// GL_BACKEND=webgpu or webgl2 picks one back end, and GL_BACKEND=mesa only checks the scenes.
import { mkdirSync, writeFileSync } from "node:fs";
import { PNG } from "pngjs";
import { expect } from "vitest";
import { loadInPage } from "../../support/browser.ts";
import { shared } from "../../support/lifetime.ts";
import { getDevice, idly } from "../../support/webgpu.ts";
import { closureSource } from "./closure.ts";
import { playOnMesa } from "./mesa.ts";
import { play, windowDefaults, type Outcome, type Scene, type Window } from "./scene.ts";

export type { Gl, Scene } from "./scene.ts";

const backends = (["webgpu", "webgl2"] as const).filter((name) => (process.env.GL_BACKEND ?? name) === name);

const getPage = shared(
  () => loadInPage<typeof import("./page.ts")>(new URL("page.ts", import.meta.url)),
  () => {},
);

async function playOnDawn(scene: Scene, window: Window) {
  const [{ createContext }, device] = await Promise.all([import("../../../src/gl/index.ts"), getDevice()]);
  device.pushErrorScope("validation");
  const playing = createContext({ ...windowDefaults, ...window, device }).then((gl) => play(gl, scene, window));
  await idly(Promise.allSettled([playing]));
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return playing;
}

export interface PlayOptions extends Partial<Window> {
  /** Runs WebGPU in Chromium, since Node cannot read from it synchronously. */
  inPage?: boolean;
}

/** A scene's outcome on each back end, for what llvmpipe cannot judge. The window is 32 by 32 unless it is given. */
export async function playOnBackends(scene: Scene, { inPage, width = 32, height = 32, ...rest }: PlayOptions = {}) {
  const window = { width, height, ...rest };
  const outcomes: (Outcome & { backend: string })[] = [];
  for (const backend of backends) {
    const onDawn = backend === "webgpu" && !inPage;
    const outcome = onDawn ? playOnDawn(scene, window) : (await getPage())[backend](closureSource(scene), window);
    outcomes.push({ ...(await outcome), backend });
  }
  return outcomes;
}

export interface MatchOptions extends Omit<PlayOptions, "doubleBuffer" | "antialias"> {
  /** By how much of 255 a channel may differ. The default is 2. */
  tolerance?: number;
  /** How many pixels may differ by more. The default is none. */
  outliers?: number;
  /** By how much a returned number may differ. The default is 1e-5, and that share of a fraction above 1. */
  precision?: number;
  /** Where Mesa departs from the specification: a scene that makes it draw what this one should. */
  reference?: Scene;
}

/** `value` as plain data, in which each number that is near its counterpart in `goal` has become that. */
function snapped(value: unknown, goal: unknown, precision?: number): unknown {
  if (typeof value === "boolean") return Number(value);
  if (typeof value === "number" && typeof goal === "number") {
    const allowed = precision ?? 1e-5 * (Number.isInteger(goal) ? 1 : Math.max(1, Math.abs(goal)));
    return Math.abs(value - goal) <= allowed ? goal : value;
  }
  if (typeof value !== "object" || !value) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, snapped(item, goal?.[key], precision)]);
  return "length" in value ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Writes two pictures side by side, enlarged, and returns the file's path. */
function savePictures(pictures: Uint8Array[], { width, height }: Window, backend: string) {
  const scale = Math.ceil(256 / Math.max(width, height));
  const png = new PNG({ width: 2 * width * scale, height: height * scale });
  for (let i = 0; i < png.width * png.height; i++) {
    const [x, y] = [i % png.width, i / png.width].map((place) => Math.floor(place / scale));
    const start = ((height - 1 - y) * width + (x % width)) * 4;
    png.data.set([...pictures[Number(x >= width)].subarray(start, start + 3), 255], i * 4);
  }
  const path = `.cache/mismatches/${expect.getState().currentTestName?.replace(/\W+/g, "-").slice(-99)}-${backend}.png`;
  mkdirSync(".cache/mismatches", { recursive: true });
  writeFileSync(path, PNG.sync.write(png));
  return path;
}

/**
 * Expects each back end to draw and return what llvmpipe does, and gives llvmpipe's outcome. A scene that means to
 * raise errors returns what `gl.getError()` says: one that is left over fails the test.
 */
export async function matchesMesa(scene: Scene, options: MatchOptions = {}): Promise<Outcome> {
  const { tolerance = 2, outliers = 0, precision, width = 32, height = 32 } = options;
  const mesa = await playOnMesa(options.reference ?? scene, { width, height });
  expect(mesa.error, "the error that the scene leaves on llvmpipe").toBe(0);
  expect(mesa.result !== undefined || mesa.pixels.some(Boolean), "the scene draws or returns something").toBe(true);

  const inPage = options.inPage ?? mesa.called.some((name) => /^(readPixels|getTexImage|getQueryObject)/.test(name));
  for (const { backend, result, error, pixels } of await playOnBackends(scene, { width, height, inPage })) {
    expect(error, `the error left on ${backend}`).toBe(0);
    expect(snapped(result, mesa.result, precision), `the result on ${backend}`).toEqual(snapped(mesa.result, null));
    const wrong: string[] = [];
    for (let i = 0; i < width * height; i++) {
      const [ours, theirs] = [pixels, mesa.pixels].map((picture) => picture.subarray(i * 4, i * 4 + 4));
      if (ours.every((value, channel) => Math.abs(value - theirs[channel]) <= tolerance)) continue;
      wrong.push(`(${i % width}, ${Math.floor(i / width)}) is ${ours}, not ${theirs}`);
    }
    if (wrong.length <= outliers) continue;
    const path = savePictures([pixels, mesa.pixels], { width, height }, backend);
    expect.fail(`${wrong.length} pixels differ on ${backend} (left in ${path}):\n${wrong.slice(0, 6).join("\n")}`);
  }
  return mesa;
}
