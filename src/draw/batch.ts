// The work between two flushes, with the memory that it holds until it has been played. This runs once a frame, so
// it stays unoptimised for seconds, and there a counted loop costs a fraction of an iterator.

import type { Device } from "../device/device.ts";
import type { SharedParts } from "./drawer.ts";
import { playPass, playPlainPass } from "./play.ts";
import {
  BindingList,
  DrawRecord,
  DynamicValues,
  Recycler,
  VertexList,
  type Command,
  type RecordedPass,
} from "./records.ts";
import { ChunkStream } from "./stream.ts";
import type { Waiting } from "./timeline.ts";

let lastBatchId = 0;

export class Batch {
  readonly shared: SharedParts;
  readonly device: Device;
  /** Marks what this batch uses. It is new each time that the object is reused. */
  id = ++lastBatchId;
  /** Passes, and the calls between them. */
  readonly steps: (RecordedPass | (() => void))[] = [];
  /** The commands of all its passes. The list may be longer. */
  readonly commands: Command[] = [];
  commandCount = 0;
  /** What to do once it has been played. */
  readonly afterwards: (() => void)[] = [];

  readonly draws = new Recycler(() => new DrawRecord());
  readonly bindingLists = new Recycler(() => new BindingList());
  readonly vertexLists = new Recycler(() => new VertexList());
  readonly dynamicValues = new Recycler(() => new DynamicValues());
  readonly #recyclers = [this.draws, this.bindingLists, this.vertexLists, this.dynamicValues];
  readonly vertices: ChunkStream;
  readonly indices: ChunkStream;
  readonly uniforms: ChunkStream;
  /** Constant attributes and glyphs, which must not come between a caller's own reservations. */
  readonly ownVertices: ChunkStream;
  readonly #streams: readonly ChunkStream[];

  #canWait = true;

  constructor(shared: SharedParts) {
    this.shared = shared;
    this.device = shared.device;
    this.vertices = new ChunkStream(shared.scratch, "vertex");
    this.indices = new ChunkStream(shared.scratch, "index");
    this.uniforms = new ChunkStream(shared.scratch, "uniform");
    this.ownVertices = new ChunkStream(shared.scratch, "vertex", 2 ** 16);
    this.#streams = [this.vertices, this.indices, this.uniforms, this.ownVertices];
  }

  /** Whether playing may stop for a read-back. WebGL2 answers at once, so there it always may. */
  get canWait(): boolean {
    return !this.shared.timeline.isHurried && this.#canWait;
  }

  get isEmpty(): boolean {
    return this.steps.length === 0 && this.afterwards.length === 0;
  }

  /** Plays it when its turn comes. `canWait` says whether it can be held back unnoticed. */
  submit(canWait: boolean): void {
    this.#canWait = canWait;
    this.shared.batchesWaiting++;
    this.shared.timeline.run(this.#play(), canWait);
  }

  upload(): void {
    for (let i = 0; i < this.#streams.length; i++) this.#streams[i].upload(this.device);
  }

  *#play(): Waiting<void> {
    try {
      for (let i = 0; i < this.steps.length; i++) {
        const step = this.steps[i];
        if (typeof step === "function") step();
        else if (step.isPlain) playPlainPass(this, step);
        else yield* playPass(this, step);
      }
    } finally {
      this.shared.batchesWaiting--;
      this.device.flush();
      this.release();
    }
  }

  /** Lets go of everything, and offers the object for reuse. */
  release(): void {
    const { afterwards, steps, commands } = this;
    for (let i = 0; i < afterwards.length; i++) afterwards[i]();
    for (let i = 0; i < this.#streams.length; i++) this.#streams[i].release();
    for (let i = 0; i < this.#recyclers.length; i++) this.#recyclers[i].reset();
    // Popping keeps an array's memory for the next frame, where setting its length frees it.
    while (afterwards.length > 0) afterwards.pop();
    while (steps.length > 0) steps.pop();
    if (commands.length > this.commandCount) commands.length = this.commandCount;
    this.commandCount = 0;
    this.id = ++lastBatchId;
    this.shared.recycle(this);
  }
}
