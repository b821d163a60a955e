// The state that a pass draws with: its pipeline's, with the changes of `setState` and the pass's blend constant.

import type { Recorder } from "../draw/api.ts";
import { deepCopy } from "../draw/copy.ts";
import type { Dynamic } from "../program/cache.ts";
import type { DrawableProgram } from "../program/drawable.ts";
import type { State } from "../state/state.ts";

type Fields = Record<string, unknown>;

/** `numbers` says where a number may differ: anywhere, within some fields, or unless it is one value. */
function isAlike(old: unknown, value: unknown, numbers: Dynamic | undefined): boolean {
  if (typeof value !== "object" || typeof old !== "object" || value === null || old === null) {
    const mayDiffer = numbers === true || (typeof numbers === "number" && old !== numbers && value !== numbers);
    return old === value || (mayDiffer && typeof old === "number" && Number.isFinite(value));
  }
  if (value.constructor !== old.constructor) return false;
  for (const key in old) if (!(key in value)) return false;
  for (const key in value) {
    const within = numbers === true || (typeof numbers === "object" && numbers.includes(key)) || undefined;
    if (!isAlike((old as Fields)[key], (value as Fields)[key], within)) return false;
  }
  return true;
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
    const { dynamicParts, checkNumbers } = this.#program!;
    const next: Fields = { ...this.#state };
    let keepsVariant = true;
    for (const key in changes) {
      const value = (changes as Fields)[key];
      keepsVariant &&= isAlike(next[key], value, dynamicParts.get(key));
      next[key] = deepCopy(value);
    }
    const state = next as unknown as State;
    if (keepsVariant) checkNumbers(state);
    else {
      this.#adopt(state);
      this.#adopted = state;
    }
    this.#state = state;
    this.#giveNumbers();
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
