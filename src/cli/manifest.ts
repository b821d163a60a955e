import type { JsonFile } from "../files/json.ts";
import { beside } from "../files/text.ts";
import type { LowerOptions } from "../index.ts";
import { didYouMean } from "../internal.ts";

type Fields = Record<string, unknown>;

export interface ManifestShader {
  readonly name: string;
  readonly vertex: string[];
  readonly fragment: string[];
  readonly defines: Record<string, string> | undefined;
  readonly to: LowerOptions["target"][];
  readonly options: Fields;
  /** Each is a state, or the path of a state file. */
  readonly states: [string, unknown][];
}

export interface Manifest {
  readonly out: string;
  readonly shaders: ManifestShader[];
}

/** Checks a manifest's shape, and makes its paths relative to the working folder. */
export function manifestOf(json: JsonFile): Manifest {
  const objectAt = (path: string, value: unknown, keys?: string[]): Fields => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) json.fail(path, "Expected an object.");
    const unknown = keys && Object.keys(value).find((key) => !keys.includes(key));
    if (unknown !== undefined)
      json.fail(path ? `${path}.${unknown}` : unknown, `There is no such field.${didYouMean(unknown, keys!)}`);
    return value as Fields;
  };

  const stringsAt = (path: string, value: unknown): string[] =>
    [value]
      .flat()
      .map((item) => (typeof item === "string" ? item : json.fail(path, "Expected a string, or a list of them.")));

  /** Names become parts of file names. */
  const namedAt = (path: string, value: unknown): [string, unknown][] => {
    const entries = Object.entries(objectAt(path, value));
    const bad = entries.find(([name]) => !/^[\p{L}\p{N}_ -]+$/u.test(name));
    if (bad) json.fail(`${path}.${bad[0]}`, "A name may have letters, digits, spaces, _ and - only.");
    return entries.length > 0 ? entries : json.fail(path, "Expected at least one entry.");
  };

  const shaderOf = ([name, value]: [string, unknown]): ManifestShader => {
    const path = `shaders.${name}`;
    const fields = objectAt(path, value, ["vertex", "fragment", "defines", "to", "options", "states"]);
    const filesAt = (key: string): string[] =>
      stringsAt(`${path}.${key}`, fields[key] ?? []).map((file) => beside(json.name, file));
    if (!fields.vertex && !fields.fragment) json.fail(path, "Name a vertex shader, a fragment shader, or both.");
    return {
      name,
      vertex: filesAt("vertex"),
      fragment: filesAt("fragment"),
      defines: objectAt(`${path}.defines`, fields.defines ?? {}) as Record<string, string>,
      to: stringsAt(`${path}.to`, fields.to ?? "wgsl").map((target) => target.toLowerCase() as LowerOptions["target"]),
      options: objectAt(`${path}.options`, fields.options ?? {}),
      states: namedAt(`${path}.states`, fields.states),
    };
  };

  const { out = "lowered", shaders } = objectAt("", json.value, ["out", "shaders"]);
  if (typeof out !== "string") json.fail("out", "Expected a folder's path.");
  return { out: beside(json.name, out), shaders: namedAt("shaders", shaders).map(shaderOf) };
}
