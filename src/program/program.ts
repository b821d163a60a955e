// A program: stages that are read and linked once, and the variants that have been made of them.
import { failField } from "../base/error.ts";
import type { Pass } from "../builder/pass.ts";
import type { LowerOptions, Settings } from "../entry/api.ts";
import type { Purpose, TextReader } from "../entry/draft.ts";
import type {
  EntryPoint,
  KeptModule,
  Module,
  Modules,
  Reader,
  StageCode,
  TargetLanguage,
  Writer,
} from "../ir/module.ts";
import { link, type Linked, type LinkOptions } from "../link/link.ts";
import { absentStage, linkForBitmaps } from "../link/stand-in-stages.ts";
import { Varyings } from "../link/varyings.ts";
import { attributesOf } from "../reflect/attributes.ts";
import { describeBindings } from "../reflect/bindings.ts";
import { colorOutputsOf, describeOutputs, type ColorOutputs } from "../reflect/color-outputs.ts";
import type { Attribute, Binding, Output, Uniform, Varying } from "../reflect/reflection.ts";
import { describeUniforms, uniformBlocks, type UniformBlock } from "../reflect/uniform-blocks.ts";
import { UniformMemory } from "../reflect/uniform-memory.ts";
import { describeVaryings } from "../reflect/varyings.ts";
import { checkState } from "../state/check.ts";
import type { State } from "../state/state.ts";
import type { Variant } from "./api.ts";
import { VariantCache, type DynamicParts } from "./cache.ts";
import type { DrawableProgram, DrawableVariant } from "./drawable.ts";
import { makeVariant, type VariantHost } from "./make-variant.ts";
import { settingsOf, withFeatureList } from "./options.ts";
import type { PassSet } from "./pass-set.ts";
import { readTextFunction } from "./text-functions.ts";

export interface Toolchain {
  readonly readers: readonly Reader[];
  readonly writers: readonly Writer[];
  readonly passes: PassSet;
}

/** OpenGL's matrices change with nearly every draw, its other state less often, and a shader's own uniforms apart from both. */
function openGlBlockOf(uniform: string): string | undefined {
  if (!uniform.startsWith("gl_")) return undefined;
  return /^gl_(ModelView|Projection|Normal)/.test(uniform) ? "matrices" : "lighting";
}

/** A linked program, with everything that its variants share: the printed stages, reflection and the cache. */
export class LinkedProgram implements DrawableProgram, VariantHost {
  readonly linked: Linked;
  readonly colorOutputs: ColorOutputs;
  readonly outputs: readonly Output[];
  readonly bindings: readonly Binding[];
  readonly #tools: Toolchain;
  readonly #modules: Modules;
  readonly #linking: LinkOptions;
  readonly #caches: Partial<Record<Purpose, VariantCache<DrawableVariant>>> = {};
  readonly #kept: { module: Module; target: TargetLanguage; printed: KeptModule }[] = [];
  #blocks: UniformBlock[] | undefined;
  #uniforms: Uniform[] | undefined;
  #complete: LinkedProgram | undefined;
  #split: LinkedProgram | undefined;
  #forBitmaps: LinkedProgram | undefined;

  constructor(
    tools: Toolchain,
    modules: Modules,
    linking: LinkOptions = {},
    linked = link(modules, linking),
    bindings = describeBindings(linked),
  ) {
    this.#tools = tools;
    this.#modules = modules;
    this.#linking = linking;
    this.linked = linked;
    this.colorOutputs = colorOutputsOf(linked.fragment);
    this.outputs = describeOutputs(this.colorOutputs);
    this.bindings = bindings;
  }

  get attributes(): Attribute[] {
    return attributesOf(this.linked.vertex).map(([, attribute]) => attribute);
  }

  get varyings(): Varying[] {
    return describeVaryings(new Varyings(this.linked));
  }

  get uniforms(): Uniform[] {
    return (this.#uniforms ??= describeUniforms(this.uniformBlocks));
  }

  get passes(): readonly Pass[] {
    return this.#tools.passes.ordered;
  }

  get dynamicParts(): DynamicParts {
    return this.#tools.passes.dynamic;
  }

  get expand(): PassSet["expand"] {
    return this.#tools.passes.expand;
  }

  get ownKeys(): readonly string[] {
    return this.#tools.passes.ownKeys;
  }

  get checkNumbers(): (state: State) => void {
    return this.#tools.passes.check;
  }

  get uniformBlocks(): UniformBlock[] {
    return (this.#blocks ??= uniformBlocks(this.linked, this.bindings));
  }

  createUniforms(): UniformMemory {
    return new UniformMemory(this.uniformBlocks);
  }

  complete(): LinkedProgram {
    if (this.linked.vertex && this.linked.fragment) return this;
    return (this.#complete ??= new LinkedProgram(
      this.#tools,
      this.#modules,
      this.#linking,
      link(this.#modules, this.#linking, absentStage(this.#modules)),
    ));
  }

  /** Its bindings are those of the complete program, so the same bind groups serve both. */
  forBitmaps(): LinkedProgram {
    const { linked, bindings } = this.complete();
    return (this.#forBitmaps ??= new LinkedProgram(
      this.#tools,
      this.#modules,
      this.#linking,
      linkForBitmaps(linked),
      bindings,
    ));
  }

  withSplitUniforms(): LinkedProgram {
    return (this.#split ??= this.#splitUniforms());
  }

  #splitUniforms(): LinkedProgram {
    const blocks = new Set([...this.linked.resources.loose.keys()].map(openGlBlockOf));
    if (this.#linking.blockOf || blocks.size < 2) return this;
    const split = new LinkedProgram(this.#tools, this.#modules, { ...this.#linking, blockOf: openGlBlockOf });
    return this.complete() === this ? split.complete() : split;
  }

  lower<Target extends TargetLanguage>(state: State, options: LowerOptions<Target>): Variant<Target> {
    return this.#variant(state, options, "caller");
  }

  lowerToDraw<Target extends TargetLanguage>(state: State, options: LowerOptions<Target>): DrawableVariant<Target> {
    return this.#variant(state, options, "draw");
  }

  lowerPositions(state: State, options: LowerOptions<"wgsl">): DrawableVariant<"wgsl"> {
    return this.#variant(state, options, "positions");
  }

  #variant<Target extends TargetLanguage>(
    state: State,
    given: LowerOptions<Target>,
    purpose: Purpose,
  ): DrawableVariant<Target> {
    const cache = (this.#caches[purpose] ??= new VariantCache());
    const { passes } = this.#tools;
    const options = withFeatureList(given);
    const entry = cache.entryFor(state, options, options?.bake ? undefined : passes.dynamic);
    if (entry.item) {
      passes.check(state);
      return entry.item;
    }
    // Other spellings of this state and these options, in any order, lead to the same variant.
    const settings = settingsOf(options, state);
    const checked = this.#check(state);
    const canonical = cache.entryFor(checked, settings, settings.bake ? undefined : passes.dynamic);
    return (entry.item = canonical.item ??= makeVariant(this, checked, settings, purpose));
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
