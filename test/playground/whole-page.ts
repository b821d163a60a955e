// What belongs to neither tab: the introduction, the choice of API, links, the history and the layout.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, it, onTestFinished } from "vitest";
import { sketchOf } from "../../playground/link.ts";
import { presets } from "../../playground/shaders/presets.ts";
import { act, apis, choose, clipboard, DESKTOP, editorText, expectDrawn, field, fill, getSite, go } from "./page.ts";
import { linkTo, markedLines, open, page, pixelAt, press, saved, textOf } from "./page.ts";
import { rustPicture, SKY, skyScript, skyShader } from "./samples.ts";

/** For a test that needs a browser to be different from the start. */
async function secondPage() {
  const second = await page.context().newPage();
  onTestFinished(() => second.close());
  return second;
}

const notesOn = (on: Page) => on.textContent("#notes");

export function wholePage() {
  it("says what unfixed does, explains its badges, and links to a manual that is there", async () => {
    await expectDrawn("WebGPU");
    expect(await page.innerText("#about")).toMatch(/^unfixed brings OpenGL's .* to WebGPU and WebGL2/);
    expect(await page.innerText("#key")).toMatch(/shader \w.*hardware \w.*caller \w.*nowhere \w/s);
    const links = await page.$$eval("a", (all) => all.map(({ href }) => href));
    const texts = await Promise.all(links.map(async (link) => (await fetch(link)).text()));
    expect(texts.map((text) => text.match(/<h1 id="(unfixed|opengl)/)?.[1])).toEqual(["unfixed", "opengl"]);
    expect(texts[0]).toContain('<a href="docs/opengl.html">');
  });

  it("draws with the API that is chosen", async () => {
    await open({ fragment: skyShader });
    for (const api of apis.toReversed()) {
      await choose("#api", api);
      await expectDrawn(api);
      expect(await pixelAt()).toEqual(SKY);
    }
  });

  it("falls back to WebGL2 when WebGPU refuses a device, and says so", async () => {
    const second = await secondPage();
    await second.addInitScript(`{
      const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = function () {
        return requestDevice.call(this, { requiredLimits: { maxBindGroups: 1000 } });
      };
    }`);
    await act(second.goto((await getSite()).url + (await linkTo({ fragment: skyShader }))), second);
    expect(await notesOn(second)).toBe("This browser gives no WebGPU device, so WebGL2 draws the picture.");
    expect(await pixelAt(9, 9, second)).toEqual(SKY);
  });

  it("draws and copies its link on plain http", async () => {
    const [second, { outDir }] = [await secondPage(), await getSite()];
    // Loopback counts as secure, so the files are handed to the browser under another name.
    await second.route("**", (route) => route.fulfill({ path: join(outDir, new URL(route.request().url()).pathname) }));
    const link = `http://playground.test/index.html${await linkTo({ tab: "opengl", script: skyScript })}`;
    await act(second.goto(link), second);
    await act(second.click("#run"), second);
    expect(await notesOn(second)).toBe("WebGPU needs https or localhost, so WebGL2 draws the picture.");
    expect(await pixelAt(9, 9, second)).toEqual(SKY);
    await second.click("#copy-link");
    await second.getByText("The link is copied").waitFor();
    const { origin, hash } = new URL(await clipboard());
    expect([origin, (await sketchOf(hash)).script]).toEqual(["http://playground.test", skyScript]);
  });

  it("says that a link is damaged, and keeps the markup of a whole one as text", async () => {
    await go("#v1=AAAA");
    expect(await textOf("#notice")).toContain("damaged");
    const markup = '</script><img id="injected" src="x" onerror="document.title = 1">';
    await open({ fragment: `// ${markup}\n#error ${markup}\n${skyShader}` });
    expect(await textOf("#problem")).toMatch(/^fragment:2:\d+: .*<.*img/);
    expect([await markedLines(), await textOf("#notice")]).toEqual([[`#error ${markup}`], ""]);
    expect([await page.locator("#injected").count(), await page.title()]).toEqual([0, "unfixed playground"]);
  });

  it("opens a link of format v1 whole, and passes it on whole", async () => {
    const { hash, sketch } = JSON.parse(readFileSync(new URL("link-v1.json", import.meta.url), "utf8"));
    await go(hash);
    expect(await textOf("#problem")).toBe("");
    expect(await editorText("Vertex shader")).toBe(sketch.vertex);
    expect(await editorText("Fragment shader")).toBe(sketch.fragment);
    expect(await field("SPIR-V").isChecked()).toBe(true);
    const controls = await page.$$eval("#controls [name]", (all: HTMLInputElement[]) =>
      all.map(({ name, type, checked, value }) => [name, { checkbox: checked, range: Number(value) }[type] ?? value]),
    );
    expect(Object.fromEntries(controls)).toMatchObject(sketch.settings);
    await press("Copy link");
    await page.getByText("The link is copied").waitFor();
    expect(await sketchOf(new URL(await clipboard()).hash)).toMatchObject(sketch);
  });

  it("keeps the picture beside what is being changed on a phone", async () => {
    await page.setViewportSize({ width: 360, height: 640 });
    onTestFinished(() => page.setViewportSize(DESKTOP));
    await open({ api: "WebGL2", ...presets["Blend mode"] });
    await page.evaluate(() => scrollTo(0, 0));
    const [picture, editor] = [
      (await page.locator("#picture").boundingBox())!,
      await field("Fragment shader").boundingBox(),
    ];
    expect(editor!.y - (picture.y + picture.height)).toBeLessThan(100);
    await page.focus("[name=stipple]");
    expect((await page.locator("#picture").boundingBox())!.y).toBeGreaterThanOrEqual(0);
    expect(await page.evaluate(() => [scrollY > 0, document.documentElement.scrollWidth])).toEqual([true, 360]);
  });

  it("has a gallery of every mode and logic op, which works by keyboard", async () => {
    await open({ api: "WebGL2", fragment: skyShader });
    await page.press("#gallery summary", "Enter");
    await page.waitForSelector('#gallery[aria-busy="false"]');
    const tiles = await page.$$eval("#gallery canvas", (all: HTMLCanvasElement[]) => all.map((one) => one.toDataURL()));
    expect([tiles.length, new Set(tiles).size > 45]).toEqual([46 + 16, true]);
    await act(page.getByRole("button", { name: "logic nand" }).press("Enter"));
    expect(await page.inputValue("[name=logicOp]")).toBe("nand");
    await page.press("#gallery summary", "Enter");
  });
}

export function keptWork(api: string) {
  it("survives a preset and Back, a reload and an undo", async () => {
    await open({ api, ...presets["Alpha test"], backdrop: rustPicture });
    await saved(() => fill("Fragment shader", skyShader));
    await choose("[name=blend]", "multiply");
    await choose("#preset", "Logic op");
    await expect
      .poll(async () => (await sketchOf(new URL(page.url()).hash)).settings.logicOp, { timeout: 60_000 })
      .toBe("xor");

    await act(page.reload());
    expect(await page.inputValue("#preset")).toBe("Logic op");
    await act(field("Fragment shader").press("ControlOrMeta+z"));
    expect(await editorText("Fragment shader")).toBe(presets["Logic op"].fragment);

    await go(-1);
    await expectDrawn(api);
    expect([await editorText("Fragment shader"), await pixelAt()]).toEqual([skyShader, [40, 60, 50, 255]]);
    expect(await textOf("#preset :checked")).toBe("Your own sketch");
  });
}
