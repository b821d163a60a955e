import { setImmediate } from "node:timers/promises";
import type { Device } from "../../../src/runtime/webgpu/index.ts";

const NAP_MS = 0.5;
const napper = new Int32Array(new SharedArrayBuffer(4));

/** Node's Dawn waits by polling on every turn of the event loop, which would take a whole core from a software driver. */
export async function untilDrawn(gpu: Device) {
  let isDone = false;
  const done = gpu.queue.onSubmittedWorkDone().finally(() => (isDone = true));
  while (!isDone) {
    Atomics.wait(napper, 0, 0, NAP_MS);
    await setImmediate();
  }
  await done;
}
