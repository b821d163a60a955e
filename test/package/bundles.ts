import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { sourceAliases } from "../support/aliases.ts";

const pair = (reader: string, writer: string) => ({
  code: `import { createCompiler } from "unfixed/core";
    import { ${reader}Reader as reader } from "unfixed/read/${reader}";
    import { ${writer}Writer as writer } from "unfixed/write/${writer}";
    export const createProgram = createCompiler({ readers: [reader], writers: [writer] });`,
  limit: reader === "glsl" ? 92 : 80,
});

const pairs = ["glsl", "wgsl"].flatMap((reader) =>
  ["wgsl", "glsl", "spirv"].map((writer) => [`${reader} to ${writer}`, pair(reader, writer)]),
);

/** What a user might import, and the most kilobytes that it may cost. The compiler's limits only stop it growing. */
export const bundles: Record<string, { code: string; limit: number }> = {
  "every reader and writer": { code: `export { createProgram } from "unfixed";`, limit: 123 },
  ...Object.fromEntries(pairs),
  "the PixiJS plugin": { code: `export * from "unfixed/pixi";`, limit: 20 },
};

/** In kilobytes, minified and gzipped. */
export async function bundledSize(contents: string): Promise<number> {
  const stdin = { contents, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    alias: sourceAliases,
    external: ["pixi.js"],
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000;
}
