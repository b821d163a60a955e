// The versions of the engines that the tests run on. Those that are not development dependencies come from npm.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import type { Plugin } from "esbuild";
import { loadInPage } from "../support/browser.ts";

/** The oldest that work: three.js has one for each renderer. */
export const oldest = { "pixi.js": ["8.6.0"], three: ["0.160.0", "0.180.0"], vite: ["6.0.0"] };

export type Engine = keyof typeof oldest;

export const versionIn = (project: string, name: string): string =>
  JSON.parse(readFileSync(join(project, "node_modules", name, "package.json"), "utf8")).version;

export const newest = (name: Engine) => versionIn(".", name);

/**
 * The newest gets every case, and the oldest get those that tell versions apart. With `ENGINE_VERSIONS=oldest`, or a
 * list such as `ENGINE_VERSIONS="pixi.js@8.14.3 three@0.170.0"`, those alone get every case.
 */
export function versionsToTest(name: Engine): { version: string; isWhole: boolean }[] {
  const asked = process.env.ENGINE_VERSIONS;
  if (!asked) return [newest(name), ...oldest[name]].map((version, at) => ({ version, isWhole: at === 0 }));
  const listed = asked.split(/\s+/).flatMap((spec) => (spec.startsWith(`${name}@`) ? [spec.split("@")[1]] : []));
  return (asked === "oldest" ? oldest[name] : listed).map((version) => ({ version, isWhole: true }));
}

export const npmInstall = (cwd: string, ...args: string[]) =>
  promisify(execFile)("npm", ["install", "--prefer-offline", "--ignore-scripts", "--no-audit", ...args], { cwd });

/** A project that has this version installed. */
async function projectWith(name: Engine, version: string): Promise<string> {
  if (version === newest(name)) return resolve(".");
  const project = resolve(`.cache/engines/${name}@${version}`);
  if (existsSync(project)) return project;
  mkdirSync(".cache/engines", { recursive: true });
  // An install that is cut short must not be taken for a whole one.
  const partial = mkdtempSync(`${project}-`);
  writeFileSync(join(partial, "package.json"), "{}");
  await npmInstall(partial, `${name}@${version}`);
  if (existsSync(project)) rmSync(partial, { recursive: true });
  else renameSync(partial, project);
  return project;
}

/** Loads a module in a new page, where every import of the engine gets this version. What that lacks is empty. */
export async function loadWith<Module>(file: URL, name: Engine, version: string) {
  const resolveDir = await projectWith(name, version);
  const plugin: Plugin = {
    name: "engine version",
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${name}(/|$)`) }, async ({ path, kind, pluginData }) => {
        if (pluginData) return undefined;
        const resolved = await build.resolve(path, { kind, resolveDir, pluginData: true });
        return resolved.errors.length > 0 ? { path, namespace: "absent" } : resolved;
      });
      build.onLoad({ filter: /^/, namespace: "absent" }, () => ({ contents: "module.exports = {};" }));
    },
  };
  return loadInPage<Module>(file, { plugins: [plugin] });
}
