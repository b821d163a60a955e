import { openVulkan } from "../replay/vulkan-device.ts";
import { loadInPage, type Renderer } from "./browser.ts";
import { flipRows, prepare, type Drawing } from "./drawing.ts";
import type { Job, Numbers } from "./job.ts";
import { runOnWebGpu } from "./job-webgpu.ts";
import { shared } from "./lifetime.ts";
import { getDevice } from "./webgpu.ts";

export type { Drawing };

/** `llvmpipe` is WebGL2 on another driver, which has dual-source blending. */
export type Api = "webgpu" | "webgl2" | "llvmpipe" | "vulkan";
export const apis = ["webgpu", "webgl2"] as const;

/** Stored values, as a canvas would show them: the top row is first. */
export interface Picture {
  /** Target 0's pixels, each as [r, g, b, a]. */
  pixels: number[][];
  at(x: number, y: number, target?: number): number[];
  /** Each target's values. */
  targets: (Numbers | null)[];
}

function sharedPage(renderer: Renderer) {
  return shared(
    async () => {
      const file = new URL("job-webgl2.ts", import.meta.url);
      const host = await loadInPage<typeof import("./job-webgl2.ts")>(file, { renderer });
      return { ...host, extensions: await host.features() };
    },
    (host) => host.page.close(),
  );
}

/** The pages that run jobs with raw WebGL2 calls. */
export const webGl2Hosts = { webgl2: sharedPage("swiftshader"), llvmpipe: sharedPage("llvmpipe") };

export const getVulkan = shared(openVulkan, (vulkan) => vulkan.close());

/** Lowers the shaders for an API with all its device's features, draws once with raw calls, and reads the pixels. */
export async function draw(api: Api, drawing: Drawing): Promise<Picture> {
  if (api === "webgpu") {
    const device = await getDevice();
    const job = prepare(drawing, "wgsl", [...device.features]);
    return pictureOf(job, await runOnWebGpu(device, job).catch(showCode(job)));
  }
  if (api === "vulkan") {
    const vulkan = await getVulkan();
    const job = prepare(drawing, "spirv", vulkan.features);
    return pictureOf(job, (await vulkan.run(job)).targets);
  }
  const host = await webGl2Hosts[api]();
  const job = prepare(drawing, "glsl", host.extensions);
  const targets = await host.run(job).catch(showCode(job));
  return pictureOf(
    job,
    targets.map((data) => data && flipRows(data, job.height)),
  );
}

/** The one pixel that a fragment shader draws on a float target. */
export async function shade(api: Api, fragment: string, drawing: Drawing = {}): Promise<number[]> {
  const state = { targets: [{ format: "rgba32float" as const }], ...drawing.state };
  return (await draw(api, { ...drawing, fragment, state })).pixels[0];
}

export function pictureOf({ width, height }: Job<unknown>, targets: (Numbers | null)[]): Picture {
  const pixel = (index: number, target: number) => [...targets[target]!.subarray(4 * index, 4 * index + 4)];
  return {
    targets,
    at: (x, y, target = 0) => pixel(y * width + x, target),
    get pixels() {
      return Array.from({ length: width * height }, (_, index) => pixel(index, 0));
    },
  };
}

function showCode({ vertex, fragment }: Job) {
  return (error: Error): never => {
    throw new Error(`${error.message}\n\n${vertex.code}\n${fragment.code}`);
  };
}
