import { expect, test } from "vitest";
import { boxes, colorShaders, fill, plain, red, xor } from "../sketch.ts";
import type { Backend } from "./backends.ts";

const { fragment } = colorShaders;

export function bitmaps({ draw }: Backend) {
  test.each([
    [plain, 0],
    [xor, 1],
  ])("a line of text is one draw, whatever the viewport and culling", async (state, copies) => {
    const corner = { width: 2, height: 2, bits: [0xc0, 0x80], alignment: 1, origin: [0, 1], advance: [2.5, 0] };
    const space = { width: 0, height: 0, advance: [1, 1] };
    const bitmap = { glyphs: [corner, corner, space, corner], raster: { position: [0, 1] } };
    for (const culling of [{ cullMode: "front" }, { cullMode: "back", frontFace: "cw" }]) {
      const stroke = { fragment, state, bitmap, viewport: [0, 0, 1, 1], ...culling };
      const { text, results, counters } = await draw({ strokes: [stroke] });
      expect(text.slice(5)).toEqual(["......f.", "f.f...ff", "ffff...."]);
      expect(results).toEqual([[[8.5, 2]]]);
      expect(counters).toMatchObject({ draws: 1, copies });
    }
  });

  test.each([false, true])("planes, stipple and bitmaps are upright with flipY %s", async (flipY) => {
    const polygonStipple = Array.from({ length: 32 }, (_, y) => (y === 0 ? 0xa0000000 : 0xffffffff));
    const clipped = { ...fill(red(1), { ...plain, clipPlanes: [[0, -1, 0, 1 / 3]], polygonStipple }), flipY };
    const bitmap = {
      glyphs: [{ width: 2, height: 2, bits: [0x80, 0x40], alignment: 1 }],
      raster: { position: [2, 1], color: red(8) },
    };
    const { text } = await draw({ size: [4, 3], strokes: [clipped, { fragment, state: xor, bitmap, flipY }] });
    expect(text).toEqual(["...8", "1191", "1.1."]);
  });

  test("bitmaps take the raster depth, the program's uniforms and constant inputs", async () => {
    const depthStencil = { depthCompare: "less", depthWriteEnabled: true };
    const stroke = {
      vertex: "varying float level; void main() { level = 1.0; gl_Position = gl_Vertex; }",
      fragment: "uniform float scale; varying float level; void main() { gl_FragColor = vec4(scale * level); }",
      state: plain,
      depthStencil,
      uniforms: { scale: 1 / 15 },
      bitmap: {
        glyphs: [{ width: 8, height: 1, bits: [0xfe] }],
        raster: { position: [0, 7], depth: 0.45, inputs: { level: [3] } },
      },
    };
    const { text } = await draw({ strokes: [boxes([[0, 0, 4, 8, 0.4]], red(1), { depthStencil }), stroke] });
    expect(text[0]).toBe("1111333.");
  });

  test("the shader may use the names that the bitmap pass adds", async () => {
    const fragment = `uniform sampler2D bitmap; varying vec2 bitmapCoordinate;
      void main() { gl_FragColor = texture2D(bitmap, bitmapCoordinate); }`;
    const calls = [
      ["setTexture", "bitmap", { texture: [17, 34].map((level) => Array(4).fill(level)) }],
      ["drawBitmap", { width: 8, height: 1, bits: [0xcc] }, { position: [0, 7], inputs: { bitmapCoordinate: [0.75] } }],
    ];
    expect((await draw({ strokes: [{ fragment, state: plain, calls }] })).text[0]).toBe("22..22..");
  });

  test("a bitmap that fills several pages of the atlas is drawn whole", async () => {
    const bits = Array.from({ length: 129 * 1032 }, (_, i) => [0xf0, 0x0c][(i % 129) - 127] >> Number(i >= 129 * 1024));
    const glyph = { width: 1032, height: 1032, bits, alignment: 1 };
    const calls = [-1019, -1026].map((x) => ["drawBitmap", glyph, { position: [x, -1023] }]);
    const { text } = await draw({ strokes: [{ fragment, state: plain, calls }] });
    expect(text.slice(6)).toEqual(["ff.ff...", "f.ff...."]);
  });
}
