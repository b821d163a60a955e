// Asks the planner which modes hardware blending gives exactly on a target, and hands its factors to Pixi.
import { GpuBlendModesToPixi, State, type BLEND_MODES } from "pixi.js";
import { isSame, mapFactors, onBoth, overOpaque, replace, type Component, type Factors } from "../../state/factors.ts";
import { exactFactors } from "../hardware-factors.ts";
import { standardModeOf } from "./modes.ts";
import { isWebGl, type Renderer } from "./renderer.ts";
import type { Surface } from "./surface.ts";

export type Target = Pick<Surface, "format" | "opaque">;

/** What holds for a target that has alpha and does not clamp holds for all. */
export const ANY_TARGET: Target = { format: "rgba16float", opaque: false };

/** Pixi's own modes whose factors may be those of one of ours. */
const pixiModes = ["normal", "add", "multiply", "screen", "erase"] as const;

interface Plan {
  readonly factors?: Factors;
  readonly pixiMode?: string;
}

function makePlan(mode: string, { format, opaque }: Target): Plan {
  const standard = standardModeOf(mode);
  const exact = standard && exactFactors(standard, opaque && format.endsWith("8unorm") ? "rgbx8unorm" : format);
  if (!exact) return {};
  // A canvas that shows no alpha may still store one, which must not count.
  const color = opaque ? overOpaque(exact.color, true) : exact.color;
  const alpha = mapFactors(exact.alpha, (factor) => factor.replace(/(src|dst)$/, "$1-alpha"));
  const pixiMode = pixiModes.find((name) => {
    const own = GpuBlendModesToPixi[name] as Factors;
    return isSame(own.color, color) && (opaque || isSame(own.alpha, alpha));
  });
  return { factors: { color, alpha }, pixiMode };
}

const plans = new Map<string, Plan>();

function planOf(mode: string, target: Target): Plan {
  const key = `${target.format} ${target.opaque} ${mode}`;
  if (!plans.has(key)) plans.set(key, makePlan(mode, target));
  return plans.get(key)!;
}

/** Nothing where only a shader gives the mode. */
export const hardwareFactors = (mode: string, target: Target): Factors | undefined => planOf(mode, target).factors;

/** The one of Pixi's own modes that is exactly this mode on the target, if any is. */
export const pixiModeFor = (mode: string, target: Target): string | undefined => planOf(mode, target).pixiMode;

/** Whether the renderer has factors under this name, of Pixi's or of another plugin's. */
export const rendererHasMode = (renderer: Renderer, name: string): boolean =>
  Object.hasOwn(isWebGl(renderer) ? glModesOf(renderer) : GpuBlendModesToPixi, name);

const glModesOf = (renderer: Renderer): Record<string, number[]> =>
  Reflect.get(renderer.state, "blendModesMap") as never;

function inGlTerms(gl: WebGL2RenderingContext, { color, alpha }: Factors): number[] {
  const constant = (name: string): number => Reflect.get(gl, name.toUpperCase().replaceAll("-", "_")) as number;
  const factorsOf = ({ srcFactor, dstFactor }: Component): number[] =>
    [srcFactor, dstFactor].map((factor) => constant(factor.replace(/(src|dst)$/, "$1-color")));
  return [
    ...factorsOf(color),
    ...factorsOf(alpha),
    ...[color, alpha].map((part) => constant(`func-${part.operation}`)),
  ];
}

const states = new Map<Factors, State>();
const replacing = onBoth(replace);

/** Pixi takes factors only by name, from a table for each API. Its own "none" draws black on WebGPU in old versions. */
export function stateFor(renderer: Renderer, factors = replacing): State {
  let state = states.get(factors);
  if (!state) {
    state = State.for2d();
    state.blendMode = `unfixed-${states.size}` as BLEND_MODES;
    state.blend = factors !== replacing;
    states.set(factors, state);
  }
  if (isWebGl(renderer)) glModesOf(renderer)[state.blendMode] ??= inGlTerms(renderer.gl, factors);
  else GpuBlendModesToPixi[state.blendMode] ??= factors as GPUBlendState;
  return state;
}
