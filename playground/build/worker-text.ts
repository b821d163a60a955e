// Gives the OpenGL worker as one string. A sandboxed frame has no origin, so it cannot load the site's modules itself.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { Plugin } from "vite";
import { sourceAliases } from "../../test/support/aliases.ts";

const NAME = "virtual:worker-text";
const entry = fileURLToPath(new URL("../opengl/worker.ts", import.meta.url));

export const workerText: Plugin = {
  name: "worker-text",
  resolveId: (id) => (id === NAME ? `\0${NAME}` : undefined),
  async load(id) {
    if (id !== `\0${NAME}`) return;
    const { outputFiles, metafile } = await build({
      entryPoints: [entry],
      alias: sourceAliases,
      bundle: true,
      minify: true,
      metafile: true,
      write: false,
      target: "es2022",
    });
    for (const path of Object.keys(metafile.inputs)) this.addWatchFile(`${process.cwd()}/${path}`);
    return `export default ${JSON.stringify(outputFiles[0].text)};`;
  },
};
