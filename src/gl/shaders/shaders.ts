// Chooses the program that the present state draws with, and keeps its uniforms and textures up to date.
import type { Recorder } from "../../draw/api.ts";
import type { Context } from "../context.ts";
import type { ActiveProgram, DrawKind, ShaderStages } from "../draw/stages.ts";
import { Dirty } from "../state/dirty.ts";
import { Trie } from "../trie.ts";
import { Choice } from "./choice.ts";
import { ChosenProgram } from "./chosen-program.ts";
import { CpuStages } from "./on-cpu.ts";
import type { PixelStages } from "./pixel-stages.ts";

/** Stands for a fixed stage where the caller's would be a key. */
const FIXED = {};

/** Far more than an application needs. Past it the cache starts afresh, so that endless states cannot fill memory. */
const MOST_PROGRAMS = 2048;

const PIXELS: DrawKind = { hasPoints: false, materials: 0, isProjective: true };

export class Shaders implements ShaderStages {
  readonly #gl: Context;
  readonly #choice: Choice;
  /** By vertex stage and then by fragment stage, so that a deleted stage takes its programs with it. */
  #programs = new WeakMap<object, WeakMap<object, Trie<ChosenProgram>>>();
  #count = 0;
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
    return (this.#chosen = this.#find(choice.vertex));
  }

  /** The present fragment stage, for bitmaps or images. To draw, `bind` it with `Dirty.all`. It may flush. */
  selectForPixels(pixels: PixelStages): ChosenProgram {
    this.#chosen = this.#bound = undefined;
    this.#choice.update(Dirty.all, PIXELS, true);
    return this.#find(pixels, pixels);
  }

  #find(vertex: object = FIXED, pixels?: PixelStages): ChosenProgram {
    const choice = this.#choice;
    const { fragment = FIXED, words } = choice;
    if (this.#count > MOST_PROGRAMS) [this.#programs, this.#count] = [new WeakMap(), 0];
    let byFragment = this.#programs.get(vertex);
    if (!byFragment) this.#programs.set(vertex, (byFragment = new WeakMap()));
    let node = byFragment.get(fragment);
    if (!node) byFragment.set(fragment, (node = new Trie()));
    for (let i = 0; i < choice.length; i++) node = node.at(words[i]);
    if (!node.value) this.#count++;
    return (node.value ??= new ChosenProgram(this.#gl, choice, pixels));
  }

  bind(recorder: Recorder, dirty: number): void {
    this.#chosen!.bind(recorder, this.#chosen === this.#bound ? dirty : Dirty.all);
    this.#bound = this.#chosen;
  }

  vertexRunner(): ReturnType<ShaderStages["vertexRunner"]> {
    return this.#gl.part(CpuStages).runner();
  }
}
