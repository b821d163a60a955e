// What a recorded draw holds. Consecutive draws share each part until the caller changes it, and every object here is
// reused once its batch has been played, so a steady frame allocates nothing.

import type {
  Bindings,
  Buffer,
  Clear,
  Draw,
  DynamicState,
  IndexFormat,
  Pipeline,
  Resource,
  Target,
  VertexBuffers,
} from "../device/device.ts";
import type { State } from "../state/state.ts";
import type { OverlapHint } from "./overlap/hints.ts";
import type { PipelineForm } from "./pipeline.ts";

export class BindingList implements Bindings {
  readonly resources: (Resource | undefined)[] = [];
  readonly offsets: number[] = [];
  native: unknown = undefined;
}

export function copyBindings({ resources, offsets, native }: Bindings): BindingList {
  return { resources: resources.slice(), offsets: offsets.slice(), native };
}

export class VertexList implements VertexBuffers {
  readonly buffers: (Buffer | undefined)[] = [];
  readonly offsets: number[] = [];
}

export class DynamicValues implements DynamicState {
  readonly viewport = [0, 0, 0, 0, 0.5, 1];
  readonly scissor = [0, 0, 0, 0];
  readonly blendConstant = [0.5, 0, 0, 0];
  stencilReference = 0;
}

/** Where the GPU holds a draw's counts. The draw's `first` then says where its index buffer starts. */
export interface IndirectCounts {
  readonly buffer: Buffer;
  readonly offset: number;
}

/** A draw as the caller gave it. One whose form `isPlain` goes to the device as it is. */
export class DrawRecord implements Draw {
  form!: PipelineForm;
  pipeline!: Pipeline;
  bindings!: BindingList;
  vertices!: VertexBuffers;
  dynamic!: DynamicState;
  indexBuffer: Buffer | undefined = undefined;
  indexFormat: IndexFormat = "uint16";
  first = 0;
  count = 0;
  baseVertex = 0;
  firstInstance = 0;
  instanceCount = 0;
  native: IndirectCounts | undefined = undefined;
  hint: OverlapHint | undefined = undefined;
  /** The state's numbers as they were, kept only where playing may have to write them again. */
  numbers: State | undefined = undefined;
}

export const changed = (draw: DrawRecord, changes: Partial<DrawRecord>): DrawRecord =>
  Object.assign(new DrawRecord(), draw, changes);

/** Something that an adapter does inside a pass. Draws are never moved across it. */
export type PassCall = () => void;
export type Command = DrawRecord | PassCall;

/** Consecutive work on one target. */
export interface RecordedPass {
  readonly target: Target;
  clear: Clear | undefined;
  /** Where its commands lie in the batch's list. */
  readonly start: number;
  end: number;
  drawCount: number;
  /** Whether the device can take every draw as it is. */
  isPlain: boolean;
}

/** Hands out objects, and then the same ones again. */
export class Recycler<Item> {
  readonly #items: Item[] = [];
  readonly #make: () => Item;
  #taken = 0;

  constructor(make: () => Item) {
    this.#make = make;
  }

  take(): Item {
    if (this.#taken === this.#items.length) this.#items.push(this.#make());
    return this.#items[this.#taken++];
  }

  /** Keeps about as many as were last needed. */
  reset(): void {
    const most = 4 * this.#taken + 4096;
    if (this.#items.length > most) this.#items.length = most;
    this.#taken = 0;
  }
}
