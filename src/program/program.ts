import { failField } from "../base/error.ts";
import type { EntryPoint, KeptModule, Module, Reader, StageCode, TargetLanguage, Writer } from "../ir/module.ts";
import { checkState } from "../state/check.ts";
import type { State } from "../state/state.ts";
import type { LowerOptions } from "../entry/api.ts";
import type { Program, Variant } from "./api.ts";
import { attributesOf } from "../reflect/attributes.ts";
import { describeBindings } from "../reflect/bindings.ts";
import { VariantCache } from "./cache.ts";
import { colorOutputsOf, describeOutputs, type ColorOutputs } from "../reflect/color-outputs.ts";
import { absentStage, linkForBitmaps } from "../link/stand-in-stages.ts";
import { link, type Linked } from "../link/link.ts";
import { makeVariant, type VariantHost } from "./make-variant.ts";
import type { Capture, TextReader } from "../entry/draft.ts";
import type { Settings } from "../entry/api.ts";
import { settingsOf, withFeatureList } from "./options.ts";
import type { PassSet } from "./pass-set.ts";
import type { Pass } from "../builder/pass.ts";
import type { Attribute, Binding, Output, Uniform, UniformValues, Varying } from "../reflect/reflection.ts";
import type { Modules } from "../ir/module.ts";
import { configOf } from "../entry/entry-builder.ts";
import { readTextFunction } from "./text-functions.ts";
import { describeUniforms, uniformBlocks, type UniformBlock } from "../reflect/uniform-blocks.ts";
import { UniformMemory } from "../reflect/uniform-memory.ts";
import { describeVaryings } from "../reflect/varyings.ts";
import { Varyings } from "../link/varyings.ts";

export interface Toolchain {
  readonly readers: readonly Reader[];
  readonly writers: readonly Writer[];
  readonly passes: PassSet;
}

/** A linked program, with everything that its variants share: the printed stages, reflection and the cache. */
export class LinkedProgram implements Program, VariantHost {
  readonly linked: Linked;
  readonly colors: ColorOutputs;
  readonly outputs: readonly Output[];
  readonly bindings: readonly Binding[];
  readonly #tools: Toolchain;
  readonly #modules: Modules;
  readonly #cache = new VariantCache<Variant>();
  readonly #kept: { module: Module; target: TargetLanguage; printed: KeptModule }[] = [];
  #blocks: UniformBlock[] | undefined;
  #uniforms: Uniform[] | undefined;
  #complete: LinkedProgram | undefined;
  #forBitmaps: LinkedProgram | undefined;

  constructor(tools: Toolchain, modules: Modules, linked = link(modules), bindings = describeBindings(linked)) {
    this.#tools = tools;
    this.#modules = modules;
    this.linked = linked;
    this.colors = colorOutputsOf(linked.fragment);
    this.outputs = describeOutputs(this.colors);
    this.bindings = bindings;
  }

  get attributes(): Attribute[] {
    return attributesOf(this.linked.vertex).map(([, attribute]) => attribute);
  }

  get varyings(): Varying[] {
    return describeVaryings(new Varyings(this.linked));
  }

  get uniforms(): Uniform[] {
    return (this.#uniforms ??= describeUniforms(this.#uniformBlocks()));
  }

  get passes(): readonly Pass[] {
    return this.#tools.passes.ordered;
  }

  get checkNumbers(): (state: State) => void {
    return this.#tools.passes.check;
  }

  #uniformBlocks(): UniformBlock[] {
    return (this.#blocks ??= uniformBlocks(this.linked, this.bindings));
  }

  createUniforms(): UniformValues {
    return new UniformMemory(this.#uniformBlocks());
  }

  complete(): LinkedProgram {
    if (this.linked.vertex && this.linked.fragment) return this;
    return (this.#complete ??= new LinkedProgram(
      this.#tools,
      this.#modules,
      link(this.#modules, absentStage(this.#modules)),
    ));
  }

  /** Its bindings are those of the complete program, so the same bind groups serve both. */
  forBitmaps(): LinkedProgram {
    const { linked, bindings } = this.complete();
    return (this.#forBitmaps ??= new LinkedProgram(this.#tools, this.#modules, linkForBitmaps(linked), bindings));
  }

  lower<Target extends TargetLanguage>(state: State, given: LowerOptions<Target>): Variant<Target> {
    const { passes } = this.#tools;
    const options = withFeatureList(given);
    const entry = this.#cache.entryFor(state, options, options?.bake ? undefined : passes.dynamic);
    if (entry.item) {
      passes.check(state);
      return entry.item;
    }
    // Other spellings of this state and these options, in any order, lead to the same variant.
    const settings = settingsOf(options);
    const checked = this.#check(state);
    const canonical = this.#cache.entryFor(checked, settings, settings.bake ? undefined : passes.dynamic);
    return (entry.item = canonical.item ??= makeVariant(this, checked, settings));
  }

  /** A variant whose fragments go to `capture`, unless a user's pass needs them to be merged. It is not cached. */
  lowerCaptured(state: State, options: LowerOptions<"wgsl">, capture: Capture): Variant<"wgsl"> | undefined {
    const { ordered, ownKeys } = this.#tools.passes;
    const merges = (pass: Pass): boolean => pass.phase === "blend" && configOf(pass, state) !== undefined;
    const needsMerge = ordered.some((pass) => ownKeys.includes(pass.name) && merges(pass));
    if (needsMerge && capture !== "positions") return undefined;
    const settings = settingsOf(withFeatureList(options));
    return makeVariant(this, this.#check(state), settings, capture);
  }

  #check(state: State): State {
    const checked = checkState(state, this.#tools.passes.ownKeys);
    this.#tools.passes.check(checked);
    return checked;
  }

  textReader({ target }: Settings): TextReader {
    return (text, field, name) => readTextFunction(this.#tools.readers, target, text, field, name);
  }

  write(module: Module, entry: EntryPoint, { target, features }: Settings): StageCode {
    let kept = this.#kept.find((one) => one.module === module && one.target === target);
    if (!kept) {
      const writer = this.#tools.writers.find((candidate) => candidate.target === target);
      if (!writer) failField("options", "target", `The compiler has no writer for "${target}".`);
      this.#kept.push((kept = { module, target, printed: writer.keep(module) }));
    }
    return kept.printed.write(entry, new Set(features));
  }
}
