import { noteWrite } from "./index-data.ts";

/**
 * Work that may stop to read from the GPU. It yields a mappable buffer, and is resumed with the buffer's bytes, or with
 * nothing if it must finish without them.
 */
export type Waiting<T> = Generator<GPUBuffer, T, ArrayBuffer | undefined>;

type Work = Iterator<GPUBuffer, void, ArrayBuffer | undefined>;

const timelines = new WeakMap<GPUDevice, Timeline>();

/** Every wrapper of a device shares one. */
export function timelineOf(device: GPUDevice): Timeline {
  if (!timelines.has(device)) timelines.set(device, new Timeline(device.queue));
  return timelines.get(device)!;
}

function inOneStep(action: () => void): Work {
  return { next: () => ({ done: true, value: action() }) };
}

/**
 * Keeps queue operations in order while one of them waits for a read-back. Later ones wait behind it if they can. One
 * that cannot, such as any call on the device's own queue, first makes all the others finish without waiting.
 */
export class Timeline {
  /** The first is waiting for `#awaited`. */
  readonly #backlog: Work[] = [];
  #awaited?: GPUBuffer;
  #running = false;
  #hurried = false;
  /** What work threw after its caller had returned. The next caller gets it. */
  #failure?: { error: unknown };

  constructor(queue: GPUQueue) {
    this.#watch(queue);
  }

  /** True while work must not stop to wait. */
  get hurried(): boolean {
    return this.#hurried;
  }

  get idle(): boolean {
    return this.#backlog.length === 0;
  }

  /** `canWait` is asked only if something is ahead. */
  run(work: Work, canWait: () => boolean): void {
    if (!this.idle && !canWait()) this.hurry();
    this.#rethrow();
    this.#backlog.push(work);
    if (this.#backlog.length > 1) return;
    this.#advance();
    this.#rethrow();
  }

  call(action: () => void, canWait = true): void {
    this.run(inOneStep(action), () => canWait);
  }

  /** Starts an asynchronous call when its turn comes. */
  start<T>(action: () => Promise<T>): Promise<T> {
    return new Promise((resolve) => {
      const checked = async (): Promise<T> => {
        this.#rethrow();
        return action();
      };
      this.call(() => resolve(checked()));
    });
  }

  /** Finishes everything now, in the slower ways that need no read-back. */
  hurry(): void {
    if (this.idle || this.#running) return;
    this.#hurried = true;
    this.#advance();
    this.#hurried = false;
  }

  #advance(answer?: ArrayBuffer): void {
    this.#running = true;
    this.#awaited = undefined;
    while (!this.idle && !this.#awaited) {
      this.#awaited = this.#step(answer);
      answer = undefined;
      if (!this.#awaited) this.#backlog.shift();
    }
    this.#running = false;
    if (this.#awaited) void this.#resumeAfter(this.#awaited);
  }

  #step(answer?: ArrayBuffer): GPUBuffer | undefined {
    try {
      return this.#backlog[0].next(answer).value ?? undefined;
    } catch (error) {
      this.#failure ??= { error };
      return undefined;
    }
  }

  async #resumeAfter(buffer: GPUBuffer): Promise<void> {
    // The mapping fails if the work was hurried on and destroyed the buffer, or if the device was lost.
    const [{ status }] = await Promise.allSettled([buffer.mapAsync(GPUMapMode.READ)]);
    if (this.#awaited === buffer) this.#advance(status === "fulfilled" ? buffer.getMappedRange() : undefined);
  }

  #rethrow(): void {
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure.error;
  }

  /** Code that holds the device's own queue must neither overtake waiting work nor change indices unseen. */
  #watch(queue: GPUQueue): void {
    for (const name of ["submit", "writeBuffer", "writeTexture", "copyExternalImageToTexture"] as const) {
      const original = queue[name].bind(queue) as (...args: unknown[]) => undefined;
      queue[name] = (...args: unknown[]) => {
        this.hurry();
        original(...args);
        if (name === "writeBuffer") noteWrite(...(args as Parameters<GPUQueue["writeBuffer"]>));
      };
    }
    const workDone = queue.onSubmittedWorkDone.bind(queue);
    queue.onSubmittedWorkDone = () => this.start(workDone);
  }
}
