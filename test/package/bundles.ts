import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { sourceAliases } from "../support/aliases.ts";

const compiler = (reader: string, writer: string) => `import { createCompiler } from "unfixed/core";
  import { ${reader}Reader as reader } from "unfixed/read/${reader}";
  import { ${writer}Writer as writer } from "unfixed/write/${writer}";
  export const createProgram = createCompiler({ readers: [reader], writers: [writer] });`;

const pairs = Object.entries({ glsl: 100, wgsl: 87 }).flatMap(([reader, limit]) =>
  ["wgsl", "glsl", "spirv"].map((writer) => [`${reader} to ${writer}`, { code: compiler(reader, writer), limit }]),
);

const runtimes = [
  { api: "webgpu", wrap: "wrapDevice", writer: "wgsl", limits: { glsl: 133, wgsl: 120 } },
  { api: "webgl2", wrap: "wrapContext", writer: "glsl", limits: { glsl: 138, wgsl: 125 } },
].flatMap(({ api, wrap, writer, limits }) => [
  [`${api} with no compiler`, { code: `export * from "unfixed/${api}/core";`, limit: 45 }],
  ...Object.entries(limits).map(([reader, limit]) => [
    `${api} with the ${reader} reader`,
    { code: `${compiler(reader, writer)} export { ${wrap} } from "unfixed/${api}/core";`, limit },
  ]),
]);

/** A page loads one back end, so the other's chunk is left out. */
const openGl = Object.entries({ "unfixed/gl": 254, "unfixed/gl/fixed": 211 }).flatMap(([entry, limit]) =>
  Object.entries({ webgpu: "webgl2", webgl2: "webgpu" }).map(([backend, other]) => [
    `${entry} on ${backend}`,
    { code: `export * from "${entry}";`, limit, unloaded: `./backends/${other}.ts` },
  ]),
);

interface Bundle {
  code: string;
  limit: number;
  unloaded?: string;
}

/**
 * What a user might import, and the most kilobytes that it may cost. The compiler's limits only stop it growing. A limit
 * rises only in a commit of its own that says why.
 */
export const bundles: Record<string, Bundle> = {
  "every reader and writer": { code: `export { createProgram } from "unfixed";`, limit: 137 },
  ...Object.fromEntries(pairs),
  ...Object.fromEntries(runtimes),
  ...Object.fromEntries(openGl),
  createGlState: { code: `export { createGlState } from "unfixed";`, limit: 10 },
  "the PixiJS plugin": { code: `export * from "unfixed/pixi";`, limit: 20 },
};

/** In kilobytes, minified and gzipped, from the sources. With no aliases, it is from the built package. */
export async function bundledSize({ code, unloaded }: Bundle, alias = sourceAliases): Promise<number> {
  const stdin = { contents: code, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    alias,
    external: unloaded ? [unloaded] : ["pixi.js"],
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000;
}
