import type { State } from "../../src/index.ts";
import type { Backend, Pixel, PixelGroup, Scene } from "./backend.ts";
import { imageSuffix, readImage, readRecording, replayPixels, replayScene } from "./files.ts";
import { layoutOf } from "./texels.ts";

/** Replays a scene, and describes each target that is not as recorded. */
export async function sceneMismatches(backend: Backend, file: string): Promise<string[]> {
  const scene = readRecording<Scene>(file);
  const ignored = new Set(scene.ignore);
  const images = await replayScene(backend, file, scene);
  const targetCount = Math.max(...scene.draws.map((draw) => draw.state.targets.length));
  return Array.from({ length: targetCount }).flatMap((_, target) => {
    const { data } = images[target];
    const { data: expected, width } = readImage(file.replace(/\.json$/, imageSuffix(target)));
    const wrong = new Set<number>();
    expected.forEach((value, i) => {
      if (!(Math.abs(data[i] - value) <= scene.tolerance) && !ignored.has(i >> 2)) wrong.add(i >> 2);
    });
    if (wrong.size === 0) return [];
    const [first] = wrong;
    const at = (bytes: Uint8Array) => bytes.subarray(4 * first, 4 * first + 4).join();
    const place = `(${first % width}, ${Math.floor(first / width)})`;
    return [`target ${target}: ${wrong.size} pixels differ; ${place} is ${at(data)}, not ${at(expected)}`];
  });
}

function matches({ format, tolerance }: PixelGroup, actual: Pixel, expected: Pixel, slack: number): boolean {
  const { kind, channels } = layoutOf(format);
  return expected.every((value, i) => {
    const lowest = kind === "snorm" ? 1 - 2 ** (channels[i].bits - 1) : -Infinity;
    const error = Math.abs(Math.max(actual[i], lowest) - Math.max(value, lowest));
    return error <= slack * (tolerance.absolute + tolerance.relative * Math.abs(value));
  });
}

/** Replays a pixel file, and describes each case that is not as recorded. Hardware blending gets twice the tolerance. */
export async function pixelMismatches(
  backend: Backend,
  file: string,
  hardwareBlends: (state: State, group: PixelGroup) => boolean = () => false,
): Promise<string[]> {
  const { groups } = readRecording<{ groups: PixelGroup[] }>(file);
  const results = await replayPixels(backend, groups);
  return groups.flatMap((group, g) =>
    group.cases.flatMap(({ state, expected }, c) => {
      const actual = results[g][c];
      const slack = hardwareBlends(state, group) ? 2 : 1;
      const x = expected!.findIndex((pixel, x) => pixel && !matches(group, actual[x], pixel, slack));
      return x < 0 ? [] : [`${JSON.stringify(state)}: pixel ${x} is ${actual[x]}, not ${expected![x]}`];
    }),
  );
}
