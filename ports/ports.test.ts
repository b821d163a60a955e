import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { cached } from "../conformance/corpus/cache.ts";
import { debianSource, emscriptenEnvironment, root } from "../scripts/toolchain.ts";
import {
  backendOf,
  backends,
  compile,
  expectScene,
  newFolder,
  open,
  run,
} from "../test/plugins/emscripten/programs.ts";
import type { Colors } from "../test/plugins/emscripten/watch.ts";
import { buildGallery, site } from "./build.ts";
import { startRace } from "./visit.ts";

describe("from a tarball installed in an empty folder", () => {
  const folder = newFolder(afterAll);
  beforeAll(async () => {
    await run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], { cwd: root });
    writeFileSync(join(folder, "package.json"), "{}");
    await run("npm", ["install", "--offline", `./${readdirSync(folder).find((name) => name.endsWith(".tgz"))}`], {
      cwd: folder,
    });
  }, 600_000);

  const hasGears = (colors: Colors) =>
    [/^[^0].[0-2].00$/, /^00[^0].[0-3].$/, /^[1-4].[1-4].[^0-4].$/].every((gear) =>
      [...colors.keys()].some((color) => gear.test(color)),
    );

  test.each(["3", "4"])("one line builds gears.c with Emscripten %s, and it turns", async (version) => {
    const demos = join(await debianSource("trixie", "mesa-demos"), "src");
    cpSync(join(demos, "demos/gears.c"), join(folder, "gears.c"));
    const env = { ...emscriptenEnvironment(version), CPATH: join(demos, "util") };
    await run("bash", ["-c", "emcc gears.c $(npx unfixed emcc-flags) -o gears.html"], { cwd: folder, env });
    for (const backend of backends) {
      const program = await open(folder, `gears.html?unfixed-backend=${backend}`);
      const first = await program.shown(hasGears);
      await program.shown((colors, png) => hasGears(colors) && !png.equals(first.png));
      expect(await backendOf(program)).toBe(backend);
      await program.page.close();
    }
  });
});

test("SDL2 gets a context, at the screen's pixel ratio", async () => {
  const source = await debianSource("trixie", "libsdl2");
  // Emscripten copies a local port, and stops at a link that leads nowhere.
  const port = await cached("sdl2-port", (folder) => {
    mkdirSync(folder, { recursive: true });
    for (const name of ["include", "src"]) cpSync(join(source, name), join(folder, name), { recursive: true });
  });
  const folder = newFolder();
  const env = { ...emscriptenEnvironment("4"), EMCC_LOCAL_PORTS: `sdl2=${port}` };
  await compile(folder, "sdl.c", "-sUSE_SDL=2 -sALLOW_MEMORY_GROWTH", "", env);
  for (const backend of backends) {
    const program = await open(folder, `index.html?unfixed-backend=${backend}`, { deviceScaleFactor: 2 });
    for (const line of ["version 2.1, depth 24, stencil 8", "found: 0.5 1 1 0", "read 255 0 0"])
      await program.printed(line);
    await expectScene(program);
    expect(await program.page.locator("canvas").getAttribute("width")).toBe("400");
  }
});

test.each(backends)("GLtron reaches play and answers a key, on %s", async (backend) => {
  await buildGallery(["gltron"]);
  const game = await open(site, `gltron.html?unfixed-backend=${backend}`, { viewport: { width: 1024, height: 900 } });
  onTestFinished(() => expect(game.errors).toEqual([]));
  await startRace(game);
  // The game itself says when player 1 looks left, which it allows only while that player is in the race.
  await game.page.keyboard.down("q");
  await game.printed("glance left down");
  await game.page.keyboard.up("q");
  const first = await game.shown((colors) => colors.size > 200);
  await game.shown((_, png) => !png.equals(first.png));
});
