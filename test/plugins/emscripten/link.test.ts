// Each of the other window libraries, and each under different flags of Emscripten's, since a link is what costs.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../scripts/toolchain.ts";
import { backendOf, backends, compile, expectScene, newFolder, open, run } from "./programs.ts";

const context = ["version 2.1, depth 24, stencil 8, samples 0", "found: 0.5 1 1 0"];

test.each([
  ["sdl.c", "-O1 -sUSE_SDL=1 -sALLOW_MEMORY_GROWTH -lGL", [...context, "read 255 0 0"]],
  ["glfw.c", "-O3 -sUSE_GLFW=3", [...context, "extension 1"]],
  ["html5.c", "-sASYNCIFY", [...context, "committed 0", "woke in 200 by 100"]],
])("%s draws on both back ends, with %s", async (name, flags, lines) => {
  const folder = newFolder();
  await compile(folder, name, flags);
  for (const backend of backends) {
    const program = await open(folder, `index.html?unfixed-backend=${backend}`);
    for (const line of lines) await program.printed(line);
    await expectScene(program);
    expect(await backendOf(program)).toBe(backend);
  }
});

test("two instances of a modularised EGL program each take the back end that they are given", async () => {
  const folder = newFolder();
  await compile(folder, "egl.c", "-O2 -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -o egl.mjs");
  const page = `<canvas></canvas><canvas></canvas><script type="module">
    import start from "./egl.mjs";
    for (const [index, backend] of ${JSON.stringify(backends)}.entries())
      await start({ canvas: document.querySelectorAll("canvas")[index], unfixed: { backend } });
  </script>`;
  writeFileSync(join(folder, "index.html"), page);
  const program = await open(folder, "index.html");
  for (const index of backends.keys()) {
    for (const line of ["refused 1, error 3009", "first samples 4, stencil 0", ...context]) await program.printed(line);
    await expectScene(program, index);
  }
  const kinds = await program.page.$$eval("canvas", (all) => all.map((canvas) => canvas.getContext("webgpu") !== null));
  expect(kinds).toEqual([true, false]);
});

test("GLUT waits for a callback that sleeps; --backend chooses, and --no-shaders ships no reader", async () => {
  const folder = newFolder();
  await compile(folder, "sleeper.c", "-sASYNCIFY", "--no-shaders --backend webgl2");
  const program = await open(folder, "index.html");
  for (const line of ["shaders 0", "woke", "timer"]) await program.printed(line);
  await expectScene(program);
  expect(await backendOf(program)).toBe("webgl2");

  const ofReaders = [/__LINE__/, /!!ARBvp1/];
  const hasReaders = (file: string) => ofReaders.map((words) => words.test(readFileSync(file, "utf8")));
  expect(hasReaders(join(root, "dist/emscripten/runtime-complete.js"))).toEqual([true, true]);
  expect(hasReaders(join(folder, "index.js"))).toEqual([false, false]);
});

test("Emscripten's own emulation beside it is an error at link time", async () => {
  await expect(compile(newFolder(), "egl.c", "-sLEGACY_GL_EMULATION")).rejects.toThrow(
    "-sLEGACY_GL_EMULATION cannot be linked with unfixed's flags",
  );
});

const emccFlags = (cli: string, cwd: string, ...args: string[]) => run("node", [cli, "emcc-flags", ...args], { cwd });

test.each([
  [["--no-shader"], 'Did you mean "no-shaders"'],
  [["--backend", "metal"], "--backend is webgpu or webgl2"],
  [["gears.c"], "takes no file"],
])("emcc-flags refuses %s", async (args, message) => {
  await expect(emccFlags("dist/node/cli/main.js", root, ...args)).rejects.toThrow(message);
});

test("emcc-flags prints no path that a shell would split", async () => {
  const project = join(newFolder(), "my game");
  const installed = join(project, "node_modules/unfixed");
  mkdirSync(installed, { recursive: true });
  const filter = (path: string) => !/\.(map|ts)$/.test(path);
  for (const name of ["dist", "package.json"])
    cpSync(join(root, name), join(installed, name), { recursive: true, filter });
  const cli = join(installed, "dist/node/cli/main.js");
  expect((await emccFlags(cli, project)).stdout).toContain("--js-library=node_modules/unfixed/dist/");
  await expect(emccFlags(cli, root)).rejects.toThrow("A shell would split");
});
