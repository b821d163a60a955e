// Every function of OpenGL under its C name, with its signature as Emscripten spells it.
import { cName } from "../../gl/api/entry-points.ts";
import { renamed, signatures, suffixed } from "../../gl/api/signatures.ts";

type Name = keyof typeof signatures;

/** The result and then each parameter: `f` and `d` for floats, `i` for integers and pointers, `v` for no result. */
function wasmSignature(name: Name): string {
  const [parameters, result] = signatures[name].split(":");
  return (result ? "i" : "v") + parameters.replace(/[*&]\w|[^fd]/g, "i");
}

const aliases = [
  ...Object.entries(suffixed).flatMap(([suffix, names]) => names.map((name) => [name + suffix, name] as const)),
  ...Object.entries(renamed),
];

export const glFunctions = [...Object.keys(signatures).map((name) => [name, name as Name] as const), ...aliases].map(
  ([name, original]) => ({ name: cName(name), signature: wasmSignature(original) }),
);
