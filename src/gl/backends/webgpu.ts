// OpenGL's back end on WebGPU.
import { requestOwnDevice, openOn } from "../../device/webgpu/open.ts";
import { wgslWriter } from "../../write/wgsl/index.ts";
import type { Backend } from "./backend.ts";

/** All the contexts that it opens share one device. */
export async function loadBackend(given: GPUDevice | undefined): Promise<Backend> {
  const device = given ?? (await requestOwnDevice());
  return { name: "webgpu", writer: wgslWriter, open: (options) => openOn(device, options, false) };
}
