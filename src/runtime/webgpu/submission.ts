import type { Arena, BufferRange } from "./arena.ts";
import type { Recording } from "./recording.ts";
import type { Runtime } from "./runtime.ts";
import type { Waiting } from "./timeline.ts";

/** A command buffer on its way to the device's queue. It goes in several parts if it stops to read something back. */
export class Submission {
  readonly runtime: Runtime;
  readonly arena: Arena;
  readonly #recording: Recording;
  readonly #finished: GPUCommandBuffer[] = [];
  #encoder?: GPUCommandEncoder;

  constructor(recording: Recording) {
    this.#recording = recording;
    this.runtime = recording.runtime;
    this.arena = recording.arena;
  }

  get encoder(): GPUCommandEncoder {
    return (this.#encoder ??= this.runtime.device.createCommandEncoder({ label: this.#recording.label }));
  }

  get canWait(): boolean {
    return !this.runtime.timeline.hurried && this.#recording.canWait;
  }

  append(commands?: GPUCommandBuffer): void {
    if (this.#encoder) this.#finished.push(this.#encoder.finish());
    if (commands) this.#finished.push(commands);
    this.#encoder = undefined;
  }

  flush(): void {
    this.append();
    this.arena.upload();
    this.runtime.device.queue.submit(this.#finished.splice(0));
  }

  /** Gives what `fill` has the GPU put in a buffer, or nothing if there is no waiting for it. */
  *readBack(size: number, fill: (buffer: GPUBuffer) => void): Waiting<ArrayBuffer | undefined> {
    if (!this.canWait) return undefined;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const buffer = this.runtime.device.createBuffer({ label: "unfixed read-back", size, usage });
    try {
      fill(buffer);
      this.flush();
      const mapped = yield buffer;
      this.runtime.checkAlive();
      return mapped?.slice(0);
    } finally {
      buffer.destroy();
    }
  }

  read({ buffer, offset, size }: Required<BufferRange>): Waiting<ArrayBuffer | undefined> {
    return this.readBack(size, (copy) => this.encoder.copyBufferToBuffer(buffer, offset, copy, 0, size));
  }
}
