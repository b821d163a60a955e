// Keeps work in order while some of it waits for a read-back, which only WebGPU makes it do.

import type { Readback } from "../device/device.ts";

/** Work that may stop to read from the GPU. It is resumed with the bytes, or with nothing if it must do without them. */
export type Waiting<Result> = Generator<Promise<Uint8Array>, Result, Uint8Array | undefined>;

type Work = Iterator<Promise<Uint8Array>, void, Uint8Array | undefined>;

export function* bytesOf(readback: Readback): Waiting<Uint8Array | undefined> {
  return readback instanceof Uint8Array ? readback : yield readback;
}

/** Later work waits behind the first if it can. Work that cannot makes all the rest finish first, without waiting. */
export class Timeline {
  /** True while work must not stop to wait. */
  isHurried = false;

  /** The first is waiting for `#awaited`. */
  readonly #backlog: Work[] = [];
  #awaited?: Promise<Uint8Array>;
  #isRunning = false;
  /** What work threw after its caller had returned. The next caller gets it. */
  #failure?: { error: unknown };

  get isIdle(): boolean {
    return this.#backlog.length === 0;
  }

  run(work: Work, canWait: boolean): void {
    if (!canWait) this.hurry();
    this.#backlog.push(work);
    if (this.#backlog.length === 1) this.#advance();
    this.#rethrow();
  }

  call(action: () => void): void {
    this.run({ next: () => ({ done: true, value: action() }) }, true);
  }

  /** Starts an asynchronous call when its turn comes. */
  start<Result>(action: () => Result | Promise<Result>): Promise<Result> {
    return new Promise((resolve) => {
      const checked = async (): Promise<Result> => {
        this.#rethrow();
        return action();
      };
      this.call(() => resolve(checked()));
    });
  }

  /** Finishes everything now, in the slower ways that need no read-back. */
  hurry(): void {
    if (this.isIdle || this.#isRunning) return;
    this.isHurried = true;
    this.#advance();
    this.isHurried = false;
  }

  #advance(answer?: Uint8Array): void {
    this.#isRunning = true;
    this.#awaited = undefined;
    while (!this.isIdle && !this.#awaited) {
      this.#awaited = this.#step(answer);
      answer = undefined;
      if (!this.#awaited) this.#backlog.shift();
    }
    this.#isRunning = false;
    const awaited = this.#awaited;
    const resume = (bytes?: Uint8Array): void => void (this.#awaited === awaited && this.#advance(bytes));
    awaited?.then(resume, () => resume());
  }

  #step(answer?: Uint8Array): Promise<Uint8Array> | undefined {
    try {
      return this.#backlog[0].next(answer).value ?? undefined;
    } catch (error) {
      this.#failure ??= { error };
      return undefined;
    }
  }

  #rethrow(): void {
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure.error;
  }
}
