import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { folderWith } from "../cli/run.ts";
import { validateWgsl } from "../support/validators.ts";
import { newest, npmInstall, oldest, versionIn, type Engine } from "./versions.ts";

const run = promisify(execFile);

let tarball: string;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "unfixed-"));
  await run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
  tarball = join(folder, readdirSync(folder)[0]);
  return () => rmSync(folder, { recursive: true });
});

const projectOf = (dependencies: object, files = {}) =>
  folderWith({ "package.json": JSON.stringify({ type: "module", dependencies }), ...files }).path;

test.each<Partial<Record<Engine, string>>>([
  { "pixi.js": newest("pixi.js"), three: newest("three"), vite: newest("vite") },
  { "pixi.js": "8.14.0", three: oldest.three[1], vite: "7.0.0" },
])("npm adds the tarball to %j, and changes none of them", async (versions) => {
  const project = projectOf(versions);
  await npmInstall(project, "--package-lock-only", tarball);
  const { packages } = JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8"));
  const installed = Object.keys(versions).map((name) => [name, packages[`node_modules/${name}`].version]);
  expect(Object.fromEntries(installed)).toEqual(versions);
  expect(packages).toHaveProperty(["node_modules/unfixed"]);
});

test("the tarball installs beside the oldest of each, and that Vite builds and serves with it", async () => {
  const versions = { "pixi.js": oldest["pixi.js"][0], three: oldest.three[0], vite: oldest.vite[0] };
  const project = projectOf(versions, {
    "a.frag": '#include "tint.glsl"\nvoid main() { gl_FragColor = tint; }',
    "tint.glsl": "uniform vec4 tint;",
    "shader.js": 'export { default } from "./a.frag?blend=overlay&alpha-test=greater:0.5&unfixed";',
    "main.js": `
      import { build, createServer } from "vite";
      import { unfixed } from "unfixed/vite";
      const config = { plugins: [unfixed()], logLevel: "error", configFile: false };
      await build({ ...config, build: { lib: { entry: "shader.js", formats: ["es"], fileName: "shader" } } });
      const server = await createServer({ ...config, server: { middlewareMode: true, ws: false } });
      const shaders = [await import("./dist/shader.js"), await server.ssrLoadModule("/shader.js")];
      await server.close();

      // PixiJS reads this as it loads, and Node 20 lacks it.
      globalThis.navigator ??= { userAgent: "" };
      const { blendMode } = await import("unfixed/pixi");
      const { MeshBasicMaterial } = await import("three");
      const { setBlendMode } = await import("unfixed/three/webgl");
      const { transparent } = setBlendMode(new MeshBasicMaterial(), blendMode("hue"));
      console.log(JSON.stringify([...shaders.map((shader) => shader.default.fragment.code), transparent]));`,
  });
  await npmInstall(project, tarball);
  expect(Object.keys(versions).map((name) => versionIn(project, name))).toEqual(Object.values(versions));

  const [built, served, transparent] = JSON.parse((await run(process.execPath, ["main.js"], { cwd: project })).stdout);
  expect([built.includes("> 0.5"), await validateWgsl(built), served, transparent]).toEqual([true, "", built, true]);
});

test("beside a Vite that is too old, the compiler installs and works, and the plugin names the versions that do", async () => {
  const project = projectOf(
    { vite: "5.0.0" },
    {
      "main.js": `
        import { createProgram } from "unfixed";
        import { unfixed } from "unfixed/vite";
        createProgram({ fragment: "void main() {}" });
        unfixed();`,
    },
  );
  await npmInstall(project, tarball);
  const ran = run(process.execPath, ["main.js"], { cwd: project });
  await expect(ran).rejects.toThrow("UnfixedError: vite: unfixed/vite needs Vite 6 or later, and this is 5.0.0.");
});
