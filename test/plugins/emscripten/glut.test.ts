// EMSCRIPTEN_VERSION=4 runs this folder's tests with Emscripten 4.0.9 instead of Debian's 3.1.6.
import { afterAll, beforeAll, expect, test } from "vitest";
import { backendOf, backends, compile, expectScene, newFolder, open } from "./programs.ts";

const folder = newFolder(afterAll);
beforeAll(async () => expect((await compile(folder, "glut.c")).stderr).not.toMatch(/warning/));

async function start(query = "?unfixed-backend=webgl2", options = {}) {
  const program = await open(folder, `index.html${query}`, options);
  await program.printed("display 1");
  const { x, y } = (await program.page.locator("canvas").boundingBox())!;
  return { ...program, at: (right: number, down: number) => [x + right + 0.5, y + down + 0.5] as const };
}

test.each(backends)(
  "GLUT opens a window with the buffers asked for, and shows what is swapped, on %s",
  async (backend) => {
    const program = await start(`?unfixed-backend=${backend}`);
    await expectScene(program);
    await program.printed("idled 3");
    expect(await backendOf(program)).toBe(backend);
    expect(await program.page.title()).toBe("A <title>");
    expect(program.lines).toEqual(
      expect.arrayContaining([
        "unfixed: glFlush was called with no current context, so it did nothing.",
        "version 2.1, depth 24, stencil 8, samples 4",
        "glut: 0.5 1 1 0",
        "glx: 0.5 1 1 0",
        "extensions 1 0, shaders 1, stencil 8",
        "reshape 200 100, get 200",
        "visible 1",
        "timer 42",
      ]),
    );

    await program.page.keyboard.press("w");
    await program.printed("version 2.1, depth 0, stencil 0, samples 0");
    await program.printed("display 2");
    await expectScene(program, 1);
    await expectScene(program, 0);
  },
);

test("it takes WebGPU where that works, and WebGL2 otherwise", async () => {
  expect(await backendOf(await start(""))).toBe("webgpu");
  const program = await start("", { before: "navigator.gpu.requestAdapter = async () => null" });
  expect(await backendOf(program)).toBe("webgl2");
  await expectScene(program);
});

test("a back end that does not exist stops the program with a message", async () => {
  const program = await open(folder, "index.html?unfixed-backend=vulkan");
  await expect
    .poll(() => program.lines.join(), { timeout: 60_000 })
    .toMatch(/could not start OpenGL.*"webgpu" or "webgl2"/s);
});

test("keys, the mouse and menus reach their callbacks, until the program exits", async () => {
  const { page, printed, at, lines, errors } = await start();
  const keys = { a: "key 97, modifiers 0", "Shift+A": "key 65, modifiers 1", "Control+c": "key 3, modifiers 2" };
  for (const [key, line] of Object.entries({ ...keys, Escape: "up 27", ArrowUp: "special 101", F2: "special 2" })) {
    await page.keyboard.press(key);
    await printed(line);
  }

  await page.mouse.move(...at(10, 20));
  await page.mouse.down();
  await page.mouse.move(...at(300, 30));
  await page.mouse.up();
  await page.mouse.move(...at(10, 20));
  await page.mouse.wheel(0, 100);
  for (const line of ["entry 1", "mouse 0 0 at 10 20", "drag 300 30", "mouse 0 1 at 300 30", "mouse 4 0"])
    await printed(line);

  await page.mouse.click(...at(10, 20), { button: "right" });
  await page.getByText("More").click();
  await page.getByText("<b>Inner</b>").click();
  await printed("menu 1: 7");
  expect(await page.locator("dialog").count()).toBe(0);

  await page.keyboard.press("h");
  await printed("visible 0");
  await page.keyboard.press("q");
  await page.keyboard.press("a");
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
  expect(lines.filter((line) => /^(key|up|timer)/.test(line)).at(-1)).toBe("key 113, modifiers 0");
  expect(errors).toEqual([]);
});

test("the window follows glutReshapeWindow, the page's style and the pixel ratio", async () => {
  const program = await start(undefined, { deviceScaleFactor: 2 });
  const { page, printed, lines, at } = program;
  expect(lines).toContain("reshape 400 200, get 400");
  expect(await page.locator("canvas").boundingBox()).toMatchObject({ width: 200, height: 100 });
  await page.mouse.click(...at(10, 20));
  expect(await printed("mouse 0 0")).toMatch(/at 2[01] 4[01]$/);

  await page.keyboard.press("r");
  await printed("reshape 240 160");
  await page.addStyleTag({ content: "canvas { width: 150px; height: 60px }" });
  await printed("reshape 300 120");
  await printed("display 1");
  await expectScene(program);
});
