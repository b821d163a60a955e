// The program of a pipeline's descriptor, with the uniform values that a wrapper keeps for it.

import { failField } from "../base/error.ts";
import { StreamedBlock } from "../draw/uniforms.ts";
import type { Program, ProgramOptions } from "../program/api.ts";
import type { DrawableProgram, UniformHandles } from "../program/drawable.ts";
import type { Binding } from "../reflect/reflection.ts";

/** Makes a program from sources. The entry points that bring no compiler have none. */
export type Compile = (sources: ProgramOptions) => Pick<Program, "complete">;

/** Splitting adds two blocks, and lowering a third. Every device has room for twelve. */
const MOST_BLOCKS_TO_SPLIT = 9;

export class WrappedProgram {
  /** What the caller sees. */
  readonly whole: DrawableProgram;
  /** What is drawn with: the same, but changing one of OpenGL's matrices uploads only the matrices. */
  readonly split: DrawableProgram;
  /** The binding of `whole` that `split` has in pieces. Only `whole` can take the caller's own buffer for it. */
  readonly splitBlock: Binding | undefined;
  readonly uniforms: UniformHandles;
  readonly #blocks: readonly StreamedBlock[];

  constructor(whole: DrawableProgram) {
    const blocks = whole.bindings.filter(({ kind }) => kind === "uniform-buffer");
    this.whole = whole;
    this.split = blocks.length <= MOST_BLOCKS_TO_SPLIT ? whole.withSplitUniforms() : whole;
    this.splitBlock = blocks.find(({ name, size }) =>
      this.split.bindings.every((kept) => kept.name !== name || kept.size !== size),
    );
    this.uniforms = this.split.createUniforms();
    this.#blocks = this.uniforms.buffers.map((buffer) => new StreamedBlock(buffer));
  }

  /** The binding of `whole` that holds a uniform, unless the code does not use its block. */
  bindingOf(name: string): Binding | undefined {
    const { buffer } = this.uniforms.handle(name);
    if (!this.uniforms.buffers.includes(buffer)) return undefined;
    return (
      this.whole.bindings.find(({ group, binding }) => group === buffer.group && binding === buffer.binding) ??
      this.splitBlock
    );
  }

  /** The values for one of the program's uniform buffers. */
  blockFor({ group, binding }: Binding): StreamedBlock {
    return this.#blocks[this.uniforms.buffers.findIndex((each) => each.group === group && each.binding === binding)];
  }
}

export class Programs {
  readonly #compile: Compile | undefined;
  readonly #wrapped = new WeakMap<Program, WrappedProgram>();

  constructor(compile: Compile | undefined) {
    this.#compile = compile;
  }

  /** Pipelines that are given one program share its values. Each that is given sources has a program of its own. */
  wrap(given: Pick<Program, "complete"> | ProgramOptions): WrappedProgram {
    if (typeof given !== "object" || given === null) {
      failField("pipeline", "program", "It must be a program, or { vertex, fragment }.");
    }
    const program = "complete" in given ? given : this.#compile?.(given);
    if (!program) {
      const ways = "Give a program from createCompiler or loadProgram, or import the runtime without /core.";
      failField("pipeline", "program", `This entry point has no compiler to read sources with. ${ways}`);
    }
    const whole = program.complete() as DrawableProgram;
    return this.#wrapped.get(whole) ?? this.#wrapped.set(whole, new WrappedProgram(whole)).get(whole)!;
  }
}
