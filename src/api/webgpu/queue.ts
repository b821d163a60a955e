// WebGPU's queue, and the command buffers that it takes.

import { failField } from "../../base/error.ts";
import type { Batch } from "../../draw/batch.ts";
import { deepCopy } from "../../draw/copy.ts";
import type { CommandBuffer, Queue } from "./api.ts";
import { presentLater } from "./canvas.ts";
import type { Runtime } from "./runtime.ts";
import { bytesIn, outlastsWait } from "./watched.ts";

export class Recording implements CommandBuffer {
  label = "";
  readonly runtime: Runtime;
  /** What its commands use, apart from draws. */
  readonly resources = new Set<GPUBuffer | GPUTexture | GPUTextureView | GPUQuerySet>();
  /** Whether it can be held back unnoticed, which it can if nothing that it uses may expire or be mapped meanwhile. */
  canWait = true;
  /** Present from `finish` until it is submitted. */
  batch: Batch | undefined = undefined;

  constructor(runtime: Runtime) {
    this.runtime = runtime;
  }
}

function submit(runtime: Runtime, recording: Recording): void {
  if (recording.runtime !== runtime) failField("queue", "", "The command buffer belongs to another wrapped device.");
  const batch = recording.batch ?? failField("queue", "", "A command buffer can be submitted only once.");
  recording.batch = undefined;
  batch.submit(recording.canWait);
  recording.resources.forEach(presentLater);
}

/** While a submission is held back, later writes keep a copy of their data and take their turn behind it. */
export function createQueue(runtime: Runtime): Queue {
  const { timeline } = runtime;
  const { queue } = runtime.device;
  const copyOf = (bytes: Uint8Array): Uint8Array<ArrayBuffer> => bytes.slice();

  return {
    submit(commandBuffers) {
      runtime.checkAlive();
      for (const commands of commandBuffers) {
        if (commands instanceof Recording) submit(runtime, commands);
        else queue.submit([commands as GPUCommandBuffer]);
      }
    },

    writeBuffer(...args) {
      const [buffer, offset, ...source] = args;
      if (timeline.isIdle || !outlastsWait(buffer)) return queue.writeBuffer(...args);
      const data = copyOf(bytesIn(...source));
      timeline.call(() => queue.writeBuffer(buffer, offset, data));
    },

    writeTexture(destination, data, layout, size: GPUExtent3D) {
      if (timeline.isIdle || !outlastsWait(destination.texture))
        return queue.writeTexture(destination, data, layout, size);
      const kept = [deepCopy(destination), copyOf(bytesIn(data)), deepCopy(layout), deepCopy(size)] as const;
      timeline.call(() => queue.writeTexture(...kept));
    },

    // An image may change at any time, so this never waits.
    copyExternalImageToTexture: (source, destination, size: GPUExtent3D) =>
      queue.copyExternalImageToTexture(source, destination, size),
    onSubmittedWorkDone: () => queue.onSubmittedWorkDone(),
  };
}
