import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = new URL("../../", import.meta.url);

type Export = string | { default: string };

const manifest = JSON.parse(readFileSync(new URL("package.json", root), "utf8"));
const subpaths: Record<string, Export> = manifest.exports ?? { ".": "./dist/index.js" };

function sourceOf(entry: Export) {
  const built = typeof entry === "string" ? entry : entry.default;
  return fileURLToPath(new URL(built.replace("dist/", "src/").replace(/\.js$/, ".ts"), root));
}

/** `unfixed` and each subpath that the package exports, mapped to the source file that it is built from. */
export const sourceAliases: Record<string, string> = Object.fromEntries(
  Object.entries(subpaths)
    .filter(([, entry]) => typeof entry === "string" || entry.default)
    .map(([subpath, entry]) => [`unfixed${subpath.slice(1)}`, sourceOf(entry)]),
);

/** The same, as Vite and Vitest take it. */
export const viteAliases = Object.entries(sourceAliases).map(([name, path]) => ({
  find: new RegExp(`^${name}$`),
  replacement: path,
}));
