// Chooses the program that the present state draws with, and keeps its uniforms and textures up to date.
import type { Recorder } from "../../draw/api.ts";
import type { Context } from "../context.ts";
import type { ActiveProgram, DrawKind, ShaderStages } from "../draw/stages.ts";
import { Dirty } from "../state/dirty.ts";
import { Choice } from "./choice.ts";
import { ChosenProgram } from "./chosen-program.ts";
import { KeyTree } from "./key-tree.ts";
import { CpuStages } from "./on-cpu.ts";

/** Stands for a fixed stage where the caller's would be a key. */
const FIXED = {};

export class Shaders implements ShaderStages {
  readonly #gl: Context;
  readonly #choice: Choice;
  /** By vertex stage and then by fragment stage, so that a deleted stage takes its programs with it. */
  readonly #programs = new WeakMap<object, WeakMap<object, KeyTree<ChosenProgram>>>();
  /** The kind of draw that was last chosen for, as bits. */
  #kind = -1;
  /** Nothing after a choice that threw, so that the next starts from the beginning. */
  #chosen: ChosenProgram | undefined;
  #bound: ChosenProgram | undefined;

  constructor(gl: Context) {
    this.#gl = gl;
    this.#choice = new Choice(gl);
  }

  select(dirty: number, kind: DrawKind): ActiveProgram {
    const choice = this.#choice;
    const previous = this.#chosen;
    const kindBits = (kind.materials << 2) | (Number(kind.isProjective) << 1) | Number(kind.hasPoints);
    if (previous && kindBits === this.#kind && !(dirty & choice.dependsOn)) return previous;

    this.#chosen = undefined;
    this.#kind = kindBits;
    if (!choice.update(previous ? dirty : Dirty.all, kind) && previous) return (this.#chosen = previous);
    const place = this.#tree().find(choice.words, choice.length);
    return (this.#chosen = place.item ??= new ChosenProgram(this.#gl, choice));
  }

  #tree(): KeyTree<ChosenProgram> {
    const { vertex = FIXED, fragment = FIXED } = this.#choice;
    let byFragment = this.#programs.get(vertex);
    if (!byFragment) this.#programs.set(vertex, (byFragment = new WeakMap()));
    let tree = byFragment.get(fragment);
    if (!tree) byFragment.set(fragment, (tree = new KeyTree()));
    return tree;
  }

  bind(recorder: Recorder, dirty: number): void {
    this.#chosen!.bind(recorder, this.#chosen === this.#bound ? dirty : Dirty.all);
    this.#bound = this.#chosen;
  }

  vertexRunner(): ReturnType<ShaderStages["vertexRunner"]> {
    return this.#gl.part(CpuStages).runner();
  }
}
