// The letters that the shape "bitmap" draws.
import type { Program } from "unfixed";
import type { RenderPass } from "unfixed/webgl2";
import { glyph } from "../../examples/text/font.ts";
import { SIZE } from "../sketch.ts";
import { fieldFor } from "./attributes.ts";
import { uvUnder } from "./geometry.ts";

const color = [1, 0.9, 0.6, 1];

const letters = [
  { text: "BIT", scale: 18, left: 39, bottom: 200 },
  { text: "MAPS", scale: 13, left: 42, bottom: 70 },
].flatMap(({ text, scale, left, bottom }) =>
  [...text].map((letter, i) => {
    const position = [left + 6 * scale * i, bottom] as const;
    // Drawn in towards the middle, where the built-in image is opaque.
    const centre = [position[0] + 2.5 * scale, bottom + 3.5 * scale].map((pixels) => 0.6 * ((2 * pixels) / SIZE - 1));
    return {
      bits: glyph(letter, scale),
      position,
      fields: { position: centre, normal: [0, 0, 1], uv: uvUnder(centre), color },
    };
  }),
);

/** A bitmap runs no vertex shader, so each letter gives the fragment shader's inputs one value. */
export function drawLetters(pass: RenderPass, { varyings }: Program) {
  for (const { bits, position, fields } of letters) {
    const inputs = varyings.map(({ name }) => [name, fields[fieldFor(name) as keyof typeof fields] ?? fields.uv]);
    pass.drawBitmap(bits, { position, color, inputs: Object.fromEntries(inputs) });
  }
}
