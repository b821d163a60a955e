import { describe, expect, test } from "vitest";
import { ATLAS_SIZE, GlyphAtlas } from "../../src/draw/atlas.ts";
import { placeGlyphs, rasterInput, unpackGlyph } from "../../src/draw/bitmap.ts";

const picture = (glyph) => [...unpackGlyph(glyph)].map((texel) => (texel === 0 ? "#" : ".")).join("");

describe("unpacking", () => {
  test.each([
    ["rows of 4 bytes by default", { bits: [0xa0, 0, 0, 0, 0x60] }],
    ["an alignment of 1", { bits: [0xa0, 0x60], alignment: 1 }],
    ["the lowest bit first", { bits: [0b101, 0, 0b110], alignment: 2, lsbFirst: true }],
    ["a row length", { bits: [0xa0, 0xff, 0x60], alignment: 1, rowLength: 9 }],
    ["skips", { bits: [0xff, 0xff, 0x01, 0x40, 0x00, 0xc0], alignment: 1, rowLength: 16, skipRows: 1, skipPixels: 7 }],
    ["a view into a buffer", { bits: new DataView(new Uint8Array([0, 0xa0, 0x60]).buffer, 1), alignment: 1 }],
  ])("follows %s", (_, unpack) => {
    expect(picture({ width: 3, height: 2, ...unpack })).toBe("#.#" + ".##");
  });

  test("says how many bytes are missing", () => {
    expect(() => unpackGlyph({ width: 3, height: 2, bits: [1, 2] })).toThrow("needs 5 bytes, but there are 2");
  });
});

describe("placing", () => {
  test("floors the corner, and keeps fractions in the position", () => {
    const glyph = { width: 1, height: 1, origin: [0.5, 2], advance: [1.5, 0] };
    const space = { width: 0, height: 0, advance: [4, 1] };
    const { placed, position } = placeGlyphs([glyph, space, glyph], [0, 0]);
    expect(placed.map(({ x, y }) => `${x},${y}`)).toEqual(["-1,-2", "5,-1"]);
    expect(position).toEqual([7, 1]);
  });

  test.each([
    [{ width: -1, height: 1 }, "width"],
    [{ width: 1 }, "height"],
    [{ width: 1, height: 1, alignment: 3 }, "alignment"],
    [{ width: 1, height: 1, advance: 11 }, "advance"],
  ])("refuses %o", (glyph, field) => {
    expect(() => placeGlyphs([glyph], [0, 0])).toThrow(`${field}: `);
  });

  test("inputs take OpenGL's defaults", () => {
    const raster = { position: [0, 0], inputs: { uv: [2, 3] } };
    expect(rasterInput(raster, "gl_Color")).toEqual([1, 1, 1, 1]);
    expect(rasterInput(raster, "uv")).toEqual([2, 3, 0, 1]);
    expect(rasterInput(raster, "constructor")).toEqual([0, 0, 0, 1]);
  });
});

describe("the atlas", () => {
  const glyph = (byte) => ({ width: 8, height: 1, bits: [byte], advance: [8, 0] });
  const layOut = (atlas, glyphs, top = false) => atlas.layOut(glyphs, { position: [0, 0] }, [32, 16], top).batches;

  test("makes a line one draw, and uploads each shape once", () => {
    const atlas = new GlyphAtlas();
    const batches = layOut(atlas, [glyph(1), glyph(2), glyph(1)]);
    expect(batches.map(({ uploads, vertices }) => [uploads.length, vertices.length])).toEqual([[2, 3 * 36]]);
    expect([...batches[0].vertices.slice(12, 18)]).toEqual([-0.5, -0.875, -1, 1, 8 / ATLAS_SIZE, 1 / ATLAS_SIZE]);
    expect(layOut(atlas, glyph(2))[0].uploads).toEqual([]);
  });

  test("counts bounds in rows of memory", () => {
    expect(layOut(new GlyphAtlas(), glyph(1), true)[0].hint.bounds).toEqual([0, 15, 8, 1]);
  });

  test("cuts up a glyph that is larger than a page", () => {
    const side = ATLAS_SIZE + 8;
    const bits = new Uint8Array((side * side) / 8);
    bits[bits.length - 1] = 1;
    const batches = layOut(new GlyphAtlas(), { width: side, height: side, bits, alignment: 1 });
    expect(batches.map(({ page }) => page)).toEqual([0, 1, 2]);
    expect(batches[2].hint.bounds).toEqual([0, ATLAS_SIZE, ATLAS_SIZE, 8, ATLAS_SIZE, ATLAS_SIZE, 8, 8]);
    expect(batches[2].uploads.at(-1).texels.indexOf(0)).toBe(63);
  });

  test("is unchanged by a line that fails", () => {
    const atlas = new GlyphAtlas();
    expect(() => layOut(atlas, [glyph(1), { width: 8, height: 1 }])).toThrow("bits");
    expect(layOut(atlas, glyph(1))[0].uploads).toHaveLength(1);
  });
});
