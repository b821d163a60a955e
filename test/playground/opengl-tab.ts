// Scripts of OpenGL calls, and the sandbox that they run in.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { presets } from "../../playground/opengl/presets.ts";
import { validateGlsl, validateWgsl } from "../support/validators.ts";
import { act, choose, codeOf, editorText, expectDrawn, field, fill, getSite, markedLines, open, page } from "./page.ts";
import { pictureOf, pixelAt, press, textOf } from "./page.ts";
import { SKY, skyScript } from "./samples.ts";

const EDITOR = "OpenGL script";

async function run(script: string, api = "WebGL2") {
  await open({ tab: "opengl", api });
  await fill(EDITOR, script);
}

export function openGlTab(api: string) {
  it("runs a link's script when asked, and shows its picture and shaders that compile", async () => {
    await open({ tab: "opengl", api, script: `${skyScript} // From a link, for ${api}.` });
    expect([await textOf("#caption"), await pixelAt(), page.frames().length]).toEqual(["Not run yet", [0, 0, 0, 0], 1]);
    await press("Run");
    await expectDrawn(api);
    expect([await pixelAt(9, 191), await pixelAt(9, 192)]).toEqual([SKY, [0, 0, 0, 255]]);
    expect(await page.isVisible("#outputs")).toBe(false);

    const [fragment, vertex] = await codeOf();
    expect(vertex).toContain("ModelViewProjectionMatrix");
    const verdicts =
      api === "WebGPU"
        ? [await validateWgsl(vertex), await validateWgsl(fragment)]
        : await validateGlsl([
            { stage: "vertex", code: vertex },
            { stage: "fragment", code: fragment },
          ]);
    expect(verdicts).toEqual(["", ""]);
  });

  it("draws a picture of its own for each preset, and lists each pair of shaders", async () => {
    const pictures = new Set();
    for (const preset of Object.values(presets)) {
      await open({ tab: "opengl", api, ...preset });
      await expectDrawn(api);
      pictures.add(await pictureOf());
    }
    expect(pictures.size).toBe(Object.keys(presets).length);
    await page.selectOption("#variants", { index: 1 });
    expect(await textOf("#decisions")).toContain("shader logicOp");
  });

  it("moves the manual's example", async () => {
    const [, script] = readFileSync("docs/playground.md", "utf8").match(/```text\n([^]*?)```/)!;
    await open({ tab: "opengl", api, script: `${script}// For ${api}.` });
    await press("Run");
    await expectDrawn(api);
    const first = await pictureOf();
    await press("Play");
    await expect.poll(async () => (await pictureOf()) === first, { timeout: 60_000 }).toBe(false);
    await press("Pause");
  });

  it("marks OpenGL's errors and exceptions at their lines", async () => {
    await open({ tab: "opengl", api, script: `gl.flush(); // For ${api}.\ngl.lineWidth(-1);\n\ngl.begin(gl.QUAD);` });
    await press("Run");
    expect(await textOf("#problem")).toMatch(/^Line 2: .*INVALID_VALUE.*\nLine 4: .*no gl\.QUAD\b/);
    expect(await markedLines()).toEqual(["gl.lineWidth(-1);", "gl.begin(gl.QUAD);"]);
    await fill(EDITOR, "gl.flush();\ngl.flush(;");
    expect(await textOf("#problem")).toMatch(/^Line 2: SyntaxError/);
  });
}

export function sandbox() {
  it("does not take an edit, a change of tab or an undo for a request to run a link's script", async () => {
    await open({ api: "WebGL2", script: `${skyScript} // Never asked for.` });
    await press("OpenGL");
    await act(field(EDITOR).press("Space"));
    expect(await textOf("#caption")).toBe("Not run yet");
    await choose("#preset", "Triangle");
    await expectDrawn("WebGL2");
    await act(field(EDITOR).press("ControlOrMeta+z"));
    expect(await editorText(EDITOR)).toContain("Never asked for");
    expect(await textOf("#caption")).toBe("Not run yet");
  });

  it("keeps a script from the page, its storage and even its own server", async () => {
    const { url } = await getSite();
    await run(`const tries = [() => document, () => indexedDB.open("a"), () => fetch("${url}", { mode: "no-cors" })];
      throw (await Promise.allSettled(tries.map(async (attempt) => attempt()))).map(({ reason }) => reason?.name);`);
    expect(await textOf("#problem")).toBe("ReferenceError,SecurityError,TypeError");
  });

  it("ends an endless loop, and then runs the next script", async () => {
    await run("for (;;);");
    expect(await textOf("#problem")).toContain("Does it have an endless loop?");
    await fill(EDITOR, skyScript);
    expect(await pixelAt(9, 9)).toEqual(SKY);
  });
}
