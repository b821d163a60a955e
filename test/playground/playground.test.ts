import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { hashOf, sketchOf } from "../../playground/link.ts";
import { presets } from "../../playground/presets.ts";
import { expectNear } from "../support/near.ts";
import { choose, openPlayground, pictureOf, pixelAt, problemOf, settled, typeFragment } from "./page.ts";

const solid = "void main() { gl_FragColor = vec4(0.2, 0.6, 1.0, 1.0); }";

/** Drops a file of one colour, as from the desktop. */
async function dropColor(page, selector: string, color: string) {
  const dataTransfer = await page.evaluateHandle(async (fillStyle) => {
    const canvas = new OffscreenCanvas(30, 20);
    Object.assign(canvas.getContext("2d"), { fillStyle }).fillRect(0, 0, 30, 20);
    const transfer = new DataTransfer();
    transfer.items.add(new File([await canvas.convertToBlob()], "color.png"));
    return transfer;
  }, color);
  const before = page.url();
  await page.dispatchEvent(selector, "drop", { dataTransfer });
  await page.waitForFunction((url) => location.href !== url, before);
  await settled(page);
}

describe.each(["WebGPU", "WebGL2"])("the playground on %s", (api) => {
  it("draws an edited shader in a chosen mode over a dropped picture, and its link restores all that", async () => {
    const page = await openPlayground({ api });
    expect(await page.textContent("#renderer")).toContain(api);
    await dropColor(page, ".drop:has([name=backdrop])", "rgb(200, 100, 50)");
    await typeFragment(page, solid);
    await choose(page, "[name=blend]", "multiply");
    // The picture went through lossy compression.
    expectNear(await pixelAt(page, 100, 100), [40, 60, 50, 255], 3);
    await page.getByLabel("GLSL ES").check();
    await settled(page);

    const again = await openPlayground({ api, hash: new URL(page.url()).hash });
    expect(await pictureOf(again)).toBe(await pictureOf(page));
    expect(await again.getByLabel("Fragment shader").textContent()).toBe(solid);
    expect(await again.inputValue("[name=blend]")).toBe("multiply");
    expect(await again.textContent("#code")).toContain("#version 300 es");
    expect(await again.textContent("#decisions")).toContain("shader targets[0].blend");
    await Promise.all([page.close(), again.close()]);
  });

  it("draws a picture of its own for each preset", async () => {
    const page = await openPlayground({ api });
    const pictures = new Set();
    for (const name of Object.keys(presets)) {
      await choose(page, "#preset", name);
      expect(await problemOf(page), name).toBe("");
      pictures.add(await pictureOf(page));
    }
    expect(pictures.size).toBe(Object.keys(presets).length);
    await page.close();
  });
});

it("marks an error at its line, and keeps markup as text", async () => {
  const markup = '</script><img id="injected" src="x" onerror="document.title = 1">';
  const page = await openPlayground();
  await typeFragment(page, `// ${markup}\n#error ${markup}\n${solid}`);

  const again = await openPlayground({ hash: new URL(page.url()).hash });
  expect(await problemOf(again)).toMatch(/^fragment:2:\d+: .*<.*img/);
  expect(await again.locator(".cm-line:has(.cm-lintRange-error, .cm-lintPoint-error)").textContent()).toBe(
    `#error ${markup}`,
  );
  expect([await again.locator("#injected").count(), await again.title()]).toEqual([0, "unfixed playground"]);
  await Promise.all([page.close(), again.close()]);
});

it("works at phone width and by keyboard, with a gallery of every mode and logic op", async () => {
  const page = await openPlayground({ api: "WebGL2", width: 360 });
  for (let tabs = 0; !(await page.evaluate(() => document.activeElement.matches("summary"))); tabs++) {
    expect(tabs).toBeLessThan(40);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await page.waitForSelector('#gallery[aria-busy="false"]');
  const tiles = await page.$$eval("#gallery canvas", (all: HTMLCanvasElement[]) =>
    all.map((canvas) => canvas.toDataURL()),
  );
  expect([tiles.length, new Set(tiles).size > 45]).toEqual([46 + 16, true]);

  await page.getByRole("button", { name: "logic nand" }).press("Enter");
  expect(await page.inputValue("[name=logicOp]")).toBe("nand");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  await page.close();
});

describe("a link", () => {
  it("of version 1 opens whole", async () => {
    const { hash, sketch } = JSON.parse(readFileSync(new URL("link-v1.json", import.meta.url), "utf8"));
    expect(await sketchOf(hash)).toMatchObject(sketch);
  });

  it("that is cut short, or of another version, says so", async () => {
    const hash = await hashOf({ ...presets.Bitmap, output: "wgsl", image: "", backdrop: "" });
    await expect(sketchOf(hash.slice(0, -20))).rejects.toThrow("cut short");
    await expect(sketchOf(hash.replace("v1", "v9"))).rejects.toThrow("newer playground");
  });

  it("cannot make the page fetch a picture", async () => {
    const hash = await hashOf({ ...presets.Bitmap, output: "wgsl", image: "/picture.png", backdrop: "" });
    expect((await sketchOf(hash)).image).toBe("");
  });
});
