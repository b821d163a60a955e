// Makes a display list. Vertex calls are kept as numbers until another command comes, and whole blocks among them then
// become meshes. The rest are made again at each run: half a block, or one whose first vertices lack an attribute that
// its later ones have, and so take it from outside the list.
import type { Context } from "../context.ts";
import { makeCall } from "../vertices/attributes.ts";
import { Batch, layoutOf } from "../vertices/batch.ts";
import { Call } from "../vertices/immediate.ts";
import { cornersOf } from "../vertices/primitives.ts";
import { Slot, SLOT_COUNT } from "../vertices/slots.ts";
import { Mesh } from "./mesh.ts";

export interface Step {
  /** The function, for messages. */
  readonly name: string;
  readonly inPrimitive: boolean;
  readonly run: () => unknown;
}

export interface DisplayList {
  readonly steps: readonly Step[];
  readonly meshes: readonly Mesh[];
}

/** A call, and four arguments. */
const CALL_SIZE = 5;

/** The commands after which the current values are no longer known. */
const forgetters = ["callList", "callLists", "popAttrib"];

export class ListMaker implements DisplayList {
  readonly steps: Step[] = [];
  readonly meshes: Mesh[] = [];
  readonly #gl: Context;
  #calls: number[] = [];
  /** The slots that the list has set so far, and their values. */
  readonly #known = new Set<number>();
  readonly #values = new Float32Array(4 * SLOT_COUNT);
  /** The mesh that blocks are joining, and then the calls that follow it. */
  #batch: Batch | undefined;
  #loose: number[] = [];

  constructor(gl: Context) {
    this.#gl = gl;
  }

  addCall(call: number, x: number, y: number, z: number, w: number): void {
    this.#calls.push(call, x, y, z, w);
  }

  addStep(step: Step): void {
    this.finishCalls();
    this.steps.push(step);
    // Any command may turn colour material on, which changes materials.
    for (const slot of this.#known)
      if (slot >= Slot.material || forgetters.includes(step.name)) this.#known.delete(slot);
  }

  finishCalls(): void {
    const calls = this.#calls;
    this.#calls = [];
    for (let at = 0; at < calls.length;) {
      const end = calls[at] === Call.begin ? endOfBlock(calls, at) : -1;
      if (end < 0 || !this.#addBlock(calls, at, end)) {
        this.#addLoose(calls, at);
        at += CALL_SIZE;
      } else at = end + CALL_SIZE;
    }
    this.#closeMesh();
    this.#closeLoose();
  }

  #note(calls: readonly number[], at: number): void {
    this.#known.add(calls[at]);
    for (let lane = 0; lane < 4; lane++) this.#values[4 * calls[at] + lane] = calls[at + 1 + lane];
  }

  #addLoose(calls: readonly number[], at: number): void {
    const call = calls[at];
    // A mesh sets the values of its own attributes after it has drawn.
    const isOfMesh = call > Slot.position && this.#batch?.layout.slots.includes(call);
    if (!isOfMesh) this.#closeMesh();
    if (call > Slot.position) this.#note(calls, at);
    if (!isOfMesh) this.#loose.push(call, calls[at + 1], calls[at + 2], calls[at + 3], calls[at + 4]);
  }

  /** Gives false, having done nothing, if the block cannot be part of a mesh. */
  #addBlock(calls: readonly number[], begin: number, end: number): boolean {
    let first = begin + CALL_SIZE;
    const known = new Set(this.#known);
    for (; first < end && calls[first] !== Slot.position; first += CALL_SIZE) known.add(calls[first]);
    let last = end;
    while (last > first && calls[last - CALL_SIZE] !== Slot.position) last -= CALL_SIZE;

    // A material is an attribute only where it changes within a block.
    const slots = new Set([...known].filter((slot) => slot < Slot.material));
    for (let at = first; at < last; at += CALL_SIZE) {
      if (calls[at] !== Slot.position && !known.has(calls[at])) return false;
      slots.add(calls[at]);
    }

    const mode = calls[begin + 1];
    const layout = layoutOf(slots);
    for (let at = begin + CALL_SIZE; at < first; at += CALL_SIZE) this.#addLoose(calls, at);
    if (this.#batch?.layout !== layout || cornersOf[this.#batch.runs.modes[0]] !== cornersOf[mode]) this.#closeMesh();
    this.#closeLoose();
    const batch = (this.#batch ??= new Batch(layout, 0));
    const start = batch.count;
    for (let at = first; at < last; at += CALL_SIZE) {
      if (calls[at] === Slot.position)
        batch.add(this.#values, calls[at + 1], calls[at + 2], calls[at + 3], calls[at + 4]);
      else this.#note(calls, at);
    }
    batch.endRun(mode, start);
    for (let at = last; at < end; at += CALL_SIZE) this.#addLoose(calls, at);
    return true;
  }

  #closeMesh(): void {
    const batch = this.#batch;
    this.#batch = undefined;
    if (!batch) return;
    if (batch.runs.length === 0) {
      for (const slot of batch.layout.slots.slice(1))
        this.#loose.push(slot, ...this.#values.subarray(4 * slot, 4 * slot + 4));
      return;
    }
    batch.data = batch.data.slice(0, batch.end);
    const mesh = new Mesh(batch, this.#values.slice());
    const gl = this.#gl;
    this.meshes.push(mesh);
    this.steps.push({ name: "begin", inPrimitive: true, run: () => mesh.draw(gl) });
  }

  #closeLoose(): void {
    if (this.#loose.length === 0) return;
    const calls = new Float32Array(this.#loose);
    const gl = this.#gl;
    this.#loose = [];
    this.steps.push({ name: "begin", inPrimitive: true, run: () => makeCalls(gl, calls) });
  }
}

/** Where the block that begins at `begin` ends, or -1 if that is not among these calls. */
function endOfBlock(calls: readonly number[], begin: number): number {
  let at = begin + CALL_SIZE;
  while (at < calls.length && calls[at] >= 0) at += CALL_SIZE;
  return calls[at] === Call.end ? at : -1;
}

function makeCalls(gl: Context, calls: Float32Array): void {
  for (let at = 0; at < calls.length; at += CALL_SIZE) {
    try {
      makeCall(gl, calls[at] | 0, calls[at + 1], calls[at + 2], calls[at + 3], calls[at + 4]);
    } catch (error) {
      gl.report(error, calls[at] === Call.end ? "end" : "begin", []);
    }
  }
}
