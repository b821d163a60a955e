// Lowers, ahead of time, every variant that the drawing layer will ask for to draw with one state.
import { failField, UnfixedError } from "../base/error.ts";
import type { LowerOptions } from "../entry/api.ts";
import { stateForBitmaps } from "../state/bitmap-state.ts";
import type { State } from "../state/state.ts";
import type { Program } from "./api.ts";
import type { DrawableVariant, RuntimeDrawInfo } from "./drawable.ts";
import { settingsOf, withFeatureList } from "./options.ts";
import type { LinkedProgram } from "./program.ts";
import type { StoredProgram, StoredVariant, Use } from "./stored.ts";

/** Stands in while the state's numbers are written. Each real draw overwrites what comes from this. */
const anyDraw: RuntimeDrawInfo = {
  targetSize: [1, 1],
  positions: { start: 0, firstVertex: 0, firstInstance: 0, perInstance: 0, width: 1, height: 1 },
};

function lowerFor(use: Use, program: LinkedProgram, state: State, options: LowerOptions): DrawableVariant {
  if (use === "positions") return program.lowerPositions(state, { ...options, target: "wgsl" });
  return (use === "bitmaps" ? program.forBitmaps() : program).lowerToDraw(state, options);
}

function storeVariant(use: Use, program: LinkedProgram, state: State, options: LowerOptions): StoredVariant {
  const variant = lowerFor(use, program, state, options);
  const text = JSON.stringify(variant);
  const isSameWith = (sampleCount: number): boolean => {
    try {
      return JSON.stringify(lowerFor(use, program, state, { ...options, sampleCount })) === text;
    } catch (error) {
      if (error instanceof UnfixedError) return false;
      throw error;
    }
  };
  const numbers = new Uint32Array(variant.uniformSize / 4);
  variant.writeNumbers(new DataView(numbers.buffer), 0, state, anyDraw);
  return {
    use,
    state,
    settings: settingsOf(withFeatureList(options), state),
    sampleCounts: [1, 2, 4, 8, 16].filter(isSameWith),
    variant,
    numbers: [...numbers],
  };
}

export function storeProgram(given: Program, state: State, lowering: LowerOptions, bitmaps: boolean): StoredProgram {
  const { target, topology, destination = "texture", bake } = lowering;
  if (target === "spirv" || destination !== "texture" || bake) {
    failField(
      "options",
      "",
      "A program for a runtime is WGSL or GLSL, reads its destination from a texture, and is not baked.",
    );
  }
  const program = given.complete() as LinkedProgram;
  // The drawing layer lowers a strip as its list, and gives WebGL2 only the extensions that it has.
  const list = topology?.replace("strip", "list") as GPUPrimitiveTopology | undefined;
  const options = { ...lowering, topology: list, features: lowering.features ?? (target === "glsl" ? [] : undefined) };

  const { draw } = program.lowerToDraw(state, options);
  const indexFormats = draw.buffers ? ([undefined, "uint16", "uint32"] as const) : [undefined];
  const uses: Use[] = target === "wgsl" && draw.overlapNeedsCare ? ["draw", "positions"] : ["draw"];
  const variants = uses.flatMap((use) =>
    indexFormats.map((indexFormat) => storeVariant(use, program, state, { ...options, indexFormat })),
  );
  if (bitmaps) {
    const plain = {
      ...options,
      topology: undefined,
      pointSizeOutput: undefined,
      cullMode: undefined,
      frontFace: undefined,
    };
    variants.push(storeVariant("bitmaps", program, stateForBitmaps(state), plain));
  }
  const { attributes, varyings, outputs, uniforms, bindings, uniformBlocks } = program;
  return { state, reflection: { attributes, varyings, outputs, uniforms, bindings }, uniformBlocks, variants };
}
