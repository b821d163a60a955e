// Makes a display list. Vertex calls are kept as numbers until another command comes, and whole blocks among them then
// become meshes. The rest are made again at each run: half a block, or one whose first vertices lack an attribute that
// its later ones have, and so take it from outside the list.
import type { Context } from "../context.ts";
import { makeCall } from "../vertices/attributes.ts";
import { Batch, layoutOf } from "../vertices/batch.ts";
import { Call } from "../vertices/immediate.ts";
import { cornersOf } from "../vertices/primitives.ts";
import { attributeBit, materialBit, Slot, SLOT_COUNT } from "../vertices/slots.ts";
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
const forgetters = ["callList", "callLists", "popAttrib", "drawArrays"];

/** Where the block that begins at `begin` ends, or -1 if that is not among these calls. */
function endOfBlock(calls: Float32Array, begin: number): number {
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

// Made outside the class, so that a finished list does not hold its maker.
const meshStep = (gl: Context, mesh: Mesh): Step => ({ name: "begin", inPrimitive: false, run: () => mesh.draw(gl) });
const callsStep = (gl: Context, calls: Float32Array): Step => ({
  name: "begin",
  inPrimitive: true,
  run: () => makeCalls(gl, calls),
});

/** The steps that put the current values aside, and that put them back. */
function keepingSteps({ current }: Context): Step[] {
  const [values, kept] = [current.subarray(0, 4 * Slot.material), new Float32Array(4 * Slot.material)];
  return [() => kept.set(values), () => values.set(kept)].map((run) => ({
    name: "drawArrays",
    inPrimitive: true,
    run,
  }));
}

export class ListMaker implements DisplayList {
  readonly steps: Step[] = [];
  readonly meshes: Mesh[] = [];
  readonly #gl: Context;
  #calls = new Float32Array(64 * CALL_SIZE);
  #length = 0;
  /** Masks of the slots that the list has set so far, and their values. */
  #attributes = 0;
  #materials = 0;
  readonly #values = new Float32Array(4 * SLOT_COUNT);
  /** The mesh that blocks are joining, or else the calls that are in no mesh. */
  #batch: Batch | undefined;
  #loose: number[] = [];
  /** Whether one of those has begun a block that has not ended. Another `glBegin` is then only an error. */
  #isInBlock = false;
  /** Set while the last calls were those of array draws: the step that must follow them. */
  #afterArrays: Step | undefined;

  constructor(gl: Context) {
    this.#gl = gl;
  }

  addCall(call: number, x: number, y: number, z: number, w: number): void {
    if (this.#afterArrays) this.finishCalls();
    const at = this.#length;
    let calls = this.#calls;
    if (at === calls.length) {
      (this.#calls = new Float32Array(4 * at)).set(calls);
      calls = this.#calls;
    }
    calls[at] = call;
    calls[at + 1] = x;
    calls[at + 2] = y;
    calls[at + 3] = z;
    calls[at + 4] = w;
    this.#length += CALL_SIZE;
  }

  /** As in Mesa, array draws that follow each other leave the current values as they were before the first. */
  addArrayDraw(hasAttributes: boolean, addCalls: () => void): void {
    let after = this.#afterArrays;
    if (!after && hasAttributes) {
      const steps = keepingSteps(this.#gl);
      this.addStep(steps[0]);
      after = steps[1];
    }
    this.#afterArrays = undefined;
    addCalls();
    this.#afterArrays = after;
  }

  addStep(step: Step): void {
    this.finishCalls();
    this.steps.push(step);
    // Any command may turn colour material on, which changes materials.
    this.#materials = 0;
    if (forgetters.includes(step.name)) this.#attributes = 0;
  }

  finishCalls(): void {
    const calls = this.#calls.subarray(0, this.#length);
    this.#length = 0;
    for (let at = 0; at < calls.length; at += CALL_SIZE) {
      const end = calls[at] === Call.begin && !this.#isInBlock ? endOfBlock(calls, at) : -1;
      if (end >= 0 && this.#addBlock(calls, at, end)) at = end;
      else this.#addLoose(calls, at);
    }
    this.#closeMesh();
    this.#closeLoose();
    const after = this.#afterArrays;
    this.#afterArrays = undefined;
    if (after) this.addStep(after);
  }

  #keepValue(calls: Float32Array, at: number): void {
    const to = 4 * calls[at];
    for (let lane = 0; lane < 4; lane++) this.#values[to + lane] = calls[at + 1 + lane];
  }

  #addLoose(calls: Float32Array, at: number): void {
    const call = calls[at] | 0;
    // A mesh sets the values of its own attributes after it has drawn.
    const isOfMesh = call > Slot.position && this.#batch?.layout.slots.includes(call);
    if (!isOfMesh) {
      this.#closeMesh();
      this.#loose.push(call, calls[at + 1], calls[at + 2], calls[at + 3], calls[at + 4]);
    }
    if (call < 0) this.#isInBlock = call === Call.begin;
    if (call <= Slot.position) return;
    this.#attributes |= attributeBit(call);
    this.#materials |= materialBit(call);
    this.#keepValue(calls, at);
  }

  /** Gives false, having done nothing, if the block cannot be part of a mesh. */
  #addBlock(calls: Float32Array, begin: number, end: number): boolean {
    let attributes = this.#attributes | attributeBit(Slot.position);
    let materials = this.#materials;
    let first = begin + CALL_SIZE;
    for (; first < end && calls[first] !== Slot.position; first += CALL_SIZE) {
      attributes |= attributeBit(calls[first]);
      materials |= materialBit(calls[first]);
    }
    let last = end;
    while (last > first && calls[last - CALL_SIZE] !== Slot.position) last -= CALL_SIZE;

    // A material is an attribute only where it changes within a block.
    let varying = 0;
    for (let at = first; at < last; at += CALL_SIZE) {
      if (attributeBit(calls[at]) & ~attributes) return false;
      varying |= materialBit(calls[at]);
    }
    if (varying & ~materials) return false;

    const mode = calls[begin + 1] | 0;
    const layout = layoutOf(attributes, varying);
    for (let at = begin + CALL_SIZE; at < first; at += CALL_SIZE)
      if (!layout.slots.includes(calls[at])) this.#addLoose(calls, at);
    if (this.#batch?.layout !== layout || cornersOf[this.#batch.runs.modes[0]] !== cornersOf[mode]) this.#closeMesh();
    this.#closeLoose();
    const batch = (this.#batch ??= new Batch(layout, 0));
    const start = batch.count;
    this.#attributes = attributes;
    this.#materials = materials;
    for (let at = begin + CALL_SIZE; at < last; at += CALL_SIZE) {
      if (calls[at] !== Slot.position) this.#keepValue(calls, at);
      else batch.add(this.#values, calls[at + 1], calls[at + 2], calls[at + 3], calls[at + 4]);
    }
    batch.endRun(mode, start);
    for (let at = last; at < end; at += CALL_SIZE) this.#addLoose(calls, at);
    return true;
  }

  #closeMesh(): void {
    const batch = this.#batch;
    if (!batch) return;
    this.#batch = undefined;
    batch.data = batch.data.slice(0, batch.end);
    const mesh = new Mesh(batch, this.#values.slice());
    this.meshes.push(mesh);
    this.steps.push(meshStep(this.#gl, mesh));
  }

  #closeLoose(): void {
    if (this.#loose.length === 0) return;
    this.steps.push(callsStep(this.#gl, new Float32Array(this.#loose)));
    this.#loose = [];
  }
}
