// Puts the built-in passes and the caller's in order, and notes which of their numbers select no variant.
import { failField } from "../base/error.ts";
import { phases, type Pass } from "../builder/pass.ts";
import { configOf } from "../entry/entry-builder.ts";
import type { RasterSupport } from "../entry/expander.ts";
import { isReplaceable } from "../state/check.ts";
import type { State } from "../state/state.ts";
import type { Dynamic, DynamicParts } from "./cache.ts";

/** The keys of the state that no pass has as its own. */
const otherKeys = ["blendConstant", "logicOp", "flatShading"];

/** The built-in passes and the user's. */
export interface PassSet {
  /** By phase. Within one, the built-in passes come first. */
  readonly ordered: readonly Pass[];
  /** The keys that the user's passes add to the state. */
  readonly ownKeys: readonly string[];
  readonly dynamic: DynamicParts;
  readonly expand: RasterSupport["expand"] | undefined;
  /** Refuses a state whose numbers a pass does not accept. */
  readonly check: (state: State) => void;
}

function checkPasses(builtIn: readonly Pass[], own: readonly Pass[]): void {
  const names = new Set([...otherKeys, ...builtIn.map(({ name }) => name).filter((name) => !isReplaceable(name))]);
  own.forEach((pass, i) => {
    if (typeof pass?.name !== "string") failField("options", `passes[${i}]`, "Expected a pass, as `definePass` makes.");
    if (names.has(pass.name))
      failField("options", `passes[${i}].name`, `The state already has the key "${pass.name}".`);
    if (!phases.includes(pass.phase))
      failField("options", `passes[${i}].phase`, `Expected one of ${phases.join(", ")}.`);
    names.add(pass.name);
  });
}

export function passSetOf(
  basic: readonly Pass[],
  raster: RasterSupport | undefined,
  own: readonly Pass[] = [],
): PassSet {
  const builtIn = [...basic, ...(raster?.passes ?? [])];
  checkPasses(builtIn, own);
  const ownKeys = own.map(({ name }) => name);
  const kept = builtIn.filter(({ name }) => !ownKeys.includes(name));
  const ordered = [...kept, ...own].sort((a, b) => phases.indexOf(a.phase) - phases.indexOf(b.phase));
  const dynamic = new Map<string, Dynamic>([["blendConstant", true]]);
  // The device draws lines of width 1 itself.
  if (!ownKeys.includes("lineWidth")) dynamic.set("lineWidth", 1);
  for (const pass of ordered) if (pass.dynamic) dynamic.set(pass.name, pass.dynamic);

  const checked = ordered.filter((pass) => "check" in pass);
  const check = (state: State): void => {
    for (const pass of checked) {
      const config = configOf(pass, state);
      const problem = config === undefined ? undefined : pass.check!(config);
      if (problem) failField("state", pass.name, problem);
    }
  };
  return { ordered, ownKeys, dynamic, expand: raster?.expand, check };
}
