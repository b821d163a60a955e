import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { hashOf, sketchOf } from "../../playground/link.ts";
import { blankSketch } from "../../playground/sketch.ts";

describe("a link of the playground", () => {
  it.each(["v1", "v2"])("in format %s is read whole", async (version) => {
    const { hash, sketch } = JSON.parse(readFileSync(new URL(`link-${version}.json`, import.meta.url), "utf8"));
    expect(await sketchOf(hash)).toMatchObject(sketch);
  });

  it("that is cut short, or of another version, says so", async () => {
    const hash = await hashOf(blankSketch);
    await expect(sketchOf(hash.slice(0, -20))).rejects.toThrow("cut short");
    await expect(sketchOf(hash.replace("v2", "v9"))).rejects.toThrow("newer playground");
  });

  it("cannot make the page fetch a picture", async () => {
    expect((await sketchOf(await hashOf({ ...blankSketch, image: "/picture.png" }))).image).toBe("");
  });
});
