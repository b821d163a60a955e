import { getDevice, throwUncapturedErrors } from "../test/support/webgpu.ts";
import { webGl2Frame } from "./sprites-webgl2.ts";
import { webGpuFrame } from "./sprites-webgpu.ts";
import { timeWays, ways, type SpriteScene, type Way } from "./sprites.ts";
import { figure, printTable, withSpread } from "./table.ts";

type Results = Awaited<ReturnType<typeof timeWays>>[number];

const square: SpriteScene = { count: 10_000, width: 512, height: 512, size: 16, thickness: 16 };
const fullHd: SpriteScene = { ...square, width: 1920, height: 1080 };
const tenfold: SpriteScene = { ...square, count: 100_000, width: 1619, height: 1619 };
/** Large boxes with few fragments, which make many levels. */
const streaks: SpriteScene = { ...square, count: 2000, size: 128, thickness: 2 };

const megabytes = (bytes?: number) => (bytes === undefined ? "" : figure(bytes / 2 ** 20));

async function onWebGpu(scenes: readonly SpriteScene[], chosen: readonly Way[]) {
  const device = await getDevice();
  const results = await timeWays(scenes, chosen, (scene, way) => webGpuFrame(device, scene, way));
  throwUncapturedErrors();
  return results;
}

function rowsOf(api: string, results: Results) {
  const [hardware, perSprite] = results;
  return results.map((result) => {
    const { way, method, passes, median, error, bytes } = result;
    const ratios = [median / hardware.median, perSprite.median / median].map(figure);
    return [api, way, method, `${passes}`, withSpread(result), ...ratios, `${error ?? ""}`, megabytes(bytes)];
  });
}

async function compare(scene: SpriteScene) {
  const [webGpu] = await onWebGpu([scene], ways);
  const [webGl2] = await timeWays([scene], ways, webGl2Frame);
  printTable(
    `${figure(scene.count)} overlay sprites of ${scene.size} × ${scene.thickness} px at ${scene.width} × ${scene.height}`,
    ["API", "Way", "Method", "Passes", "ms", "× hardware", "× faster than a copy each", "Error of 255", "Scratch MiB"],
    [...rowsOf("WebGPU", webGpu), ...rowsOf("WebGL2", webGl2)],
  );
}

async function scale() {
  const [few, many] = await onWebGpu([square, tenfold], ["hardware source-over", "with bounds", "no hint"]);
  printTable(
    `${figure(tenfold.count)} sprites at the same density, against ${figure(square.count)}, on WebGPU`,
    ["Way", "Passes", "ms", "× time", "Scratch MiB", "× memory"],
    many.map((result, i) => [
      result.way,
      `${result.passes}`,
      withSpread(result),
      figure(result.median / few[i].median),
      megabytes(result.bytes),
      result.bytes ? figure(result.bytes / few[i].bytes!) : "",
    ]),
  );
}

/** What exact blending of overlapping sprites costs, beside hardware blending and beside a copy for each sprite. */
export async function overlap() {
  await compare(square);
  await compare(fullHd);
  await compare(streaks);
  await scale();
}
