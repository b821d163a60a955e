// The state that a pass draws with: its pipeline's, with the changes of `setState` and the pass's blend constant.

import type { Recorder } from "../draw/api.ts";
import { deepCopy } from "../draw/copy.ts";
import type { Dynamic } from "../program/cache.ts";
import type { DrawableProgram } from "../program/drawable.ts";
import type { State } from "../state/state.ts";

type Fields = Record<string, unknown>;

/** An instance of the caller's own class is not copied, so it must never be changed in place. */
const isCopied = (value: object): boolean =>
  value.constructor === Object || Array.isArray(value) || ArrayBuffer.isView(value);

/** `numbers` says where a number may differ: anywhere, within some fields, or unless it is one value. */
function isAlike(old: unknown, value: unknown, numbers: Dynamic | undefined): boolean {
  if (typeof value !== "object" || typeof old !== "object" || value === null || old === null) {
    const mayDiffer = numbers === true || (typeof numbers === "number" && old !== numbers && value !== numbers);
    return old === value || (mayDiffer && typeof old === "number" && Number.isFinite(value));
  }
  if (!isCopied(value) || value.constructor !== old.constructor) return false;
  for (const key in old) if (!(key in value)) return false;
  for (const key in value) {
    const within = numbers === true || (typeof numbers === "object" && numbers.includes(key)) || undefined;
    if (!isAlike((old as Fields)[key], (value as Fields)[key], within)) return false;
  }
  return true;
}

/** Gives `old` the numbers of a value that is alike. */
function withNumbers(old: unknown, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  for (const key in value) (old as Fields)[key] = withNumbers((old as Fields)[key], (value as Fields)[key]);
  return old;
}

export class PassState {
  readonly #recorder: Recorder;
  readonly #adopt: (state: State) => void;
  #program: DrawableProgram | undefined;
  /** The state that the recorder's pipeline has, and the same with the latest numbers. */
  #adopted: State | undefined;
  #state: State | undefined;
  #blendConstant: State["blendConstant"];

  /** `adopt` is given each state that needs another variant. It may keep it, and throws if it is bad. */
  constructor(recorder: Recorder, adopt: (state: State) => void) {
    this.#recorder = recorder;
    this.#adopt = adopt;
  }

  get current(): State {
    return this.#state!;
  }

  /** Starts from a pipeline's own state, which must be a copy that nobody changes. */
  reset(program: DrawableProgram | undefined, state: State): void {
    this.#program = program;
    this.#adopted = this.#state = state;
    this.#giveNumbers();
  }

  /** A change that throws leaves the state as it was. */
  change(changes: Partial<State>): void {
    if (this.#keepsVariant(changes)) this.#changeNumbers(changes);
    else {
      const state = { ...this.#state!, ...deepCopy({ ...changes }) };
      this.#adopt(state);
      this.#adopted = this.#state = state;
    }
    this.#giveNumbers();
  }

  #keepsVariant(changes: Fields): boolean {
    const state = this.#state as unknown as Fields;
    const { dynamicParts } = this.#program!;
    for (const key in changes) if (!isAlike(state[key], changes[key], dynamicParts.get(key))) return false;
    return true;
  }

  /** They go into a copy of the adopted state, which is made once and then changed in place. */
  #changeNumbers(changes: Partial<State>): void {
    this.#program!.checkNumbers(changes as State);
    if (this.#state === this.#adopted) this.#state = deepCopy(this.#adopted);
    withNumbers(this.#state, changes);
  }

  /** It holds for the rest of the pass, wherever the state has no `blendConstant` of its own. */
  setBlendConstant(color: GPUColor): void {
    const [r, g, b, a] = "r" in color ? [color.r, color.g, color.b, color.a] : color;
    this.#blendConstant = [r, g, b, a];
    if (this.#state) this.#giveNumbers();
  }

  #giveNumbers(): void {
    const state = this.#state!;
    const blendConstant = this.#blendConstant;
    if (blendConstant && !state.blendConstant) this.#recorder.setNumbers({ ...state, blendConstant });
    else this.#recorder.setNumbers(state === this.#adopted ? undefined : state);
  }
}
