// The work between two flushes, with the memory that it holds until it has been played.

import type { Device } from "../device/device.ts";
import type { SharedParts } from "./drawer.ts";
import { playPass } from "./play.ts";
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

  /** Plays it when its turn comes. `canWait` says whether it can be held back unnoticed. */
  submit(canWait: boolean): void {
    this.#canWait = canWait;
    this.shared.batchesWaiting++;
    this.shared.timeline.run(this.#play(), canWait);
  }

  upload(): void {
    for (const stream of this.#streams) stream.upload(this.device);
  }

  *#play(): Waiting<void> {
    try {
      for (const step of this.steps) {
        if (typeof step === "function") step();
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
    for (const action of this.afterwards) action();
    for (const stream of this.#streams) stream.release();
    for (const recycler of [this.draws, this.bindingLists, this.vertexLists, this.dynamicValues]) recycler.reset();
    this.commands.length = this.commandCount;
    this.steps.length = this.afterwards.length = this.commandCount = 0;
    this.id = ++lastBatchId;
    this.shared.recycle(this);
  }
}
