import { getCompatibilityDevice } from "../support/webgpu.ts";
import { open as openWebGpu } from "./webgpu.ts";

/** Replays through `unfixed/webgpu` on Dawn, in WebGPU's compatibility mode. */
export const open = async ({ native }: { native: boolean }) =>
  openWebGpu({ native, device: await getCompatibilityDevice() });
