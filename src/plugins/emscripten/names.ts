// The names that `library.js` must offer the linker. The build writes them at its top.
import { glFunctions } from "./functions.ts";
import type { CFunction, Host } from "./host.ts";
import { createRuntime } from "./runtime.ts";

/** A runtime touches no more of its host than this until it is started. */
const { functions } = createRuntime({ calls: [] as CFunction[] } as Host, undefined);

export const names = {
  gl: glFunctions.map(({ name, signature }) => [name, signature]),
  windows: Object.keys(functions),
};
