import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { PNG } from "pngjs";
import type { Backend, Image, Pixel, PixelGroup, Scene } from "./backend.ts";

export type Recording = Scene | { groups: PixelGroup[] };

function recorded(folder: string, extension: string): string[] {
  const path = fileURLToPath(new URL(`../recordings/${folder}`, import.meta.url));
  const names = readdirSync(path).filter((name) => name.endsWith(extension));
  return names.map((name) => join(path, name));
}

export const sceneFiles = () => recorded("scenes", ".json");
export const pixelFiles = () => recorded("pixels", ".json.gz");

export function readRecording<T extends Recording = Recording>(file: string): T {
  const bytes = readFileSync(file);
  return JSON.parse(new TextDecoder().decode(file.endsWith(".gz") ? gunzipSync(bytes) : bytes));
}

export function readImage(file: string): Image {
  const { width, height, data } = PNG.sync.read(readFileSync(file));
  return { width, height, data: new Uint8Array(data) };
}

/** What follows a scene's name in the file name of a target's picture. */
export const imageSuffix = (target: number) => (target === 0 ? ".png" : `.${target}.png`);

export async function replayScene(backend: Backend, file: string, scene: Scene): Promise<Image[]> {
  if (!backend.drawScene) throw new Error("This API replays only pixel files.");
  const backdrop = readImage(join(dirname(file), "..", "backdrop.png"));
  const targets = await backend.drawScene(scene, backdrop);
  return targets.map((data) => ({ ...backdrop, data }));
}

export async function replayPixels(backend: Backend, groups: PixelGroup[]): Promise<Pixel[][][]> {
  const results = [];
  for (const group of groups) results.push(await backend.drawPixels(group));
  return results;
}
