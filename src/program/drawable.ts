// What the drawing layer and OpenGL use of a program beyond the public interface. The package does not export this.
import type { DrawInfo, LowerOptions } from "../entry/api.ts";
import type { RuntimeDrawInfo } from "../entry/draft.ts";
import type { TargetLanguage } from "../ir/module.ts";
import type { ShaderFacts } from "../reflect/facts.ts";
import type { UniformHandles } from "../reflect/uniform-memory.ts";
import type { State } from "../state/state.ts";
import type { Program, Variant } from "./api.ts";
import type { DynamicParts } from "./cache.ts";

export type { DrawInfo, RuntimeDrawInfo, ShaderFacts };
export type { UniformHandle, UniformHandles } from "../reflect/uniform-memory.ts";

export interface DrawableVariant<Target extends TargetLanguage = TargetLanguage> extends Variant<Target> {
  readonly facts: ShaderFacts;
  /** `writeUniforms` with no checks, for a state whose numbers are known to be good. */
  writeNumbers(view: DataView, byteOffset: number, state: State, draw: RuntimeDrawInfo): void;
}

/** Every program that the compiler makes is one of these. */
export interface DrawableProgram extends Program {
  complete(): DrawableProgram;
  createUniforms(): UniformHandles;
  /** Throws if a pass does not accept the state's numbers. It looks at nothing else of the state. */
  checkNumbers(this: void, state: State): void;
  /** The parts of a state whose numbers may change without choosing another variant. */
  readonly dynamicParts: DynamicParts;
  /** `lower`, but GLSL output also adds the draw's `firstInstance` to the instance index, which WebGL2 cannot. */
  lowerToDraw<Target extends TargetLanguage>(state: State, options: LowerOptions<Target>): DrawableVariant<Target>;
  /**
   * A variant that tells where the vertices of `lowerToDraw`'s would be. Drawn as a point list to one `rgba32uint`
   * target, each vertex writes the bits of its clip position to the pixel that the draw's `positions` give it.
   */
  lowerPositions(state: State, options: LowerOptions<"wgsl">): DrawableVariant<"wgsl">;
  /**
   * The same fragment stage and bindings, behind a vertex stage for bitmaps. Its attributes are `gl_Vertex`, an OpenGL
   * clip position, and one for each fragment input, named as that input.
   */
  forBitmaps(): DrawableProgram;
  /**
   * The same shaders with OpenGL's matrices in one more uniform block, and the rest of its built-in uniforms in another.
   * Every other binding keeps its slot. A program with nothing to split gives itself.
   */
  withSplitUniforms(): DrawableProgram;
}
