// What the build needs of the runtime: the names that `library.js` must offer the linker, and one object file.
import { glFunctions } from "./functions.ts";
import type { CFunction, Host } from "./host.ts";
import { createRuntime } from "./runtime.ts";

export { declarationsObject } from "./wrapped.ts";

/** A runtime touches no more of its host than this until it is started. */
const { functions } = createRuntime({ calls: [] as CFunction[] } as Host, undefined);

export const names = {
  gl: glFunctions.map(({ name, signature }) => [name, signature]),
  windows: Object.keys(functions),
};
