// `unfixed/vite`: lowers shaders at build time, so that a page ships no compiler.
import type { Plugin } from "vite";
import { requestOf } from "../../files/flags.ts";
import { lowerRequest } from "../../files/job.ts";
import { stagesOf, withoutCode, type LoweredShader } from "../../files/outputs.ts";
import { beside, Files } from "../../files/text.ts";
import { UnfixedError, type Variant } from "../../index.ts";

export type { LoweredShader };

/** The last word of an import's query, by which both this plugin and TypeScript know it. */
const MARKER = "unfixed";

/** Flags whose values are files, which are found beside the imported one. */
const pathFlags = ["vertex", "fragment", "state"];

/** Vite's development server adds these to a query. */
const viteParameters = ["import", "t"];

function moduleText(variant: Variant): string {
  const stages = stagesOf(variant).map(([stage, code]) => {
    const text = typeof code === "string" ? JSON.stringify(code) : `new Uint32Array([${code.join()}])`;
    return `shader.${stage}.code = ${text};\n`;
  });
  return `const shader = ${JSON.stringify(withoutCode(variant))};\n${stages.join("")}export default shader;\n`;
}

/** Makes `import shader from "./a.frag?blend=overlay&unfixed"` give a lowered shader. The query has the CLI's flags. */
export function unfixed(): Plugin {
  return {
    name: "unfixed",
    enforce: "pre",
    load(id) {
      const at = id.indexOf("?");
      const [path, query] = [id.slice(0, at), new URLSearchParams(id.slice(at + 1))];
      if (at < 0 || !query.has(MARKER)) return undefined;

      const given = [...query].filter(([name]) => name !== MARKER && !viteParameters.includes(name));
      const files = new Files();
      try {
        const request = requestOf(
          given.map(([name, value]) => [name, pathFlags.includes(name) ? beside(path, value) : value]),
        );
        request.options.bake = true;
        return { code: moduleText(lowerRequest(files, request, [path])), moduleType: "js" };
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
