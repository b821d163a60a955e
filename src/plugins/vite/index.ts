// `unfixed/vite`: lowers shaders at build time, so that a page ships no compiler.
import { resolve } from "node:path";
import type { Plugin } from "vite";
import { requestOf } from "../../files/flags.ts";
import { lowerRequest, storeRequest, type LoweredProgram } from "../../files/job.ts";
import { stagesOf, withoutCode, type LoweredShader } from "../../files/outputs.ts";
import { beside, Files } from "../../files/text.ts";
import { UnfixedError, type Variant } from "../../index.ts";
import { accessCheckFor, requireViteVersion } from "./access.ts";

export type { LoweredProgram, LoweredShader };

/** The last word of an import's query, by which both this plugin and TypeScript know it. */
const MARKER = "unfixed";

/** With `unfixed=program`, this word also lowers the variant that `drawBitmap` needs. */
const BITMAPS = "bitmaps";

/** Flags whose values are files, which are found beside the imported one. */
const pathFlags = ["vertex", "fragment", "state"];

/** Vite's development server adds these to a query. */
const viteParameters = ["import", "t"];

/** The file and the query of an id that is meant for this plugin. */
function partsOf(id: string): [path: string, query: string] | undefined {
  const at = id.indexOf("?");
  return at >= 0 && new URLSearchParams(id.slice(at)).has(MARKER) ? [id.slice(0, at), id.slice(at + 1)] : undefined;
}

function moduleText(variant: Variant): string {
  const stages = stagesOf(variant).map(([stage, code]) => {
    const text = typeof code === "string" ? JSON.stringify(code) : `new Uint32Array([${code.join()}])`;
    return `shader.${stage}.code = ${text};\n`;
  });
  return `const shader = ${JSON.stringify(withoutCode(variant))};\n${stages.join("")}export default shader;\n`;
}

/** Makes `import shader from "./a.frag?blend=overlay&unfixed"` give a lowered shader. The query has the CLI's flags. */
export function unfixed(): Plugin {
  requireViteVersion();
  return {
    name: "unfixed",
    enforce: "pre",
    // Vite tidies a whole id as if it were a path, which would take `../` out of a query. So slashes are escaped.
    resolveId(id, importer, options) {
      const [path, query] = partsOf(id) ?? [];
      if (!query || !/[\\/]/.test(query)) return undefined;
      return this.resolve(`${path}?${query.replace(/[\\/]/g, encodeURIComponent)}`, importer, options);
    },
    load(id) {
      const parts = partsOf(id);
      if (!parts) return undefined;

      const [path, query] = [resolve(parts[0]), new URLSearchParams(parts[1])];
      const isProgram = query.get(MARKER) === "program";
      const notFlags = [MARKER, ...viteParameters, ...(isProgram ? [BITMAPS] : [])];
      const given = [...query].filter(([name]) => !notFlags.includes(name));
      const files = new Files(accessCheckFor(this.environment));
      try {
        const request = requestOf(
          given.map(([name, value]) => [name, pathFlags.includes(name) ? beside(path, value) : value]),
        );
        if (isProgram) {
          const stored = storeRequest(files, request, path, query.has(BITMAPS));
          return { code: `export default ${JSON.stringify(stored)};\n`, moduleType: "js" };
        }
        request.options.bake = true;
        const variant = lowerRequest(files, request, [path], (message) => this.warn(`${path}: ${message}`));
        return { code: moduleText(variant), moduleType: "js" };
      } catch (error) {
        if (!(error instanceof UnfixedError)) throw error;
        const [{ file, line, column }] = error.diagnostics;
        return this.error({ message: error.message, id: file, loc: { file, line, column } });
      } finally {
        for (const file of files.read) this.addWatchFile(file);
      }
    },
  };
}
