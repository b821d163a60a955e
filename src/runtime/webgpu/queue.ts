import { failField } from "../../internal.ts";
import type { Queue } from "./api.ts";
import { presentLater } from "./canvas.ts";
import { noteGpuWrite } from "./index-data.ts";
import { encodePass } from "./overlap/encode-pass.ts";
import { Pass } from "./pass.ts";
import { Recording } from "./recording.ts";
import { outlastsWait } from "./resources.ts";
import type { Runtime } from "./runtime.ts";
import { bytesOf, snapshot } from "./snapshot.ts";
import { Submission } from "./submission.ts";
import type { Waiting } from "./timeline.ts";

function* play(recording: Recording): Waiting<void> {
  const submission = new Submission(recording);
  try {
    for (const part of recording.parts) {
      if (part instanceof Pass) {
        yield* encodePass(submission, part);
      } else {
        submission.append(part.commands);
        part.writtenBuffers.forEach(noteGpuWrite);
      }
    }
    submission.flush();
  } finally {
    recording.parts.length = 0;
    recording.arena.release();
    for (const action of recording.afterwards) action();
    recording.runtime.trim();
  }
}

function submit(runtime: Runtime, recording: Recording): void {
  if (recording.runtime !== runtime) failField("queue", "", "The command buffer belongs to another wrapped device.");
  if (recording.submitted) failField("queue", "", "A command buffer can be submitted only once.");
  recording.submitted = true;
  runtime.timeline.run(play(recording), () => recording.canWait);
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
      if (timeline.idle || !outlastsWait(buffer)) return queue.writeBuffer(...args);
      const data = copyOf(bytesOf(...source));
      timeline.call(() => queue.writeBuffer(buffer, offset, data));
    },

    writeTexture(destination, data, layout, size: GPUExtent3D) {
      if (timeline.idle || !outlastsWait(destination.texture))
        return queue.writeTexture(destination, data, layout, size);
      const kept = [snapshot(destination), copyOf(bytesOf(data)), snapshot(layout), snapshot(size)] as const;
      timeline.call(() => queue.writeTexture(...kept));
    },

    // An image may change at any time, so this never waits.
    copyExternalImageToTexture: (source, destination, size: GPUExtent3D) =>
      queue.copyExternalImageToTexture(source, destination, size),
    onSubmittedWorkDone: () => queue.onSubmittedWorkDone(),
  };
}
