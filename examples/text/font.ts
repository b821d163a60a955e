import type { Glyph } from "unfixed/webgl2";

/** Capitals of 5 by 7 pixels. Each digit, in base 32, is a row from the top. */
// prettier-ignore
const shapes: Record<string, string> = {
  A: "4ahhvhh", B: "uhhuhhu", C: "ehggghe", D: "uhhhhhu", E: "vgguggv", F: "vgguggg", G: "ehgjhhe", H: "hhhvhhh",
  I: "e44444e", J: "3111hhe", K: "hikokih", L: "ggggggv", M: "hrllhhh", N: "hppljjh", O: "ehhhhhe", P: "uhhuggg",
  Q: "ehhhlid", R: "uhhuihh", S: "ehge1he", T: "v444444", U: "hhhhhhe", V: "hhhhaa4", W: "hhhllrh", X: "hha4ahh",
  Y: "hha4444", Z: "v1248gv",
};

/** The arguments that glBitmap would take for a letter, with each pixel `scale` times as large. */
export function glyph(letter: string, scale: number): Glyph {
  const advance = [6 * scale, 0] as const;
  if (!shapes[letter]) return { width: 0, height: 0, advance };

  const [width, height] = [5 * scale, 7 * scale];
  const rowBytes = Math.ceil(width / 8);
  const bits = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; y++) {
    const row = parseInt(shapes[letter][6 - Math.floor(y / scale)], 32);
    for (let x = 0; x < width; x++) {
      if (row & (16 >> Math.floor(x / scale))) bits[y * rowBytes + (x >> 3)] |= 128 >> (x % 8);
    }
  }
  return { width, height, bits, alignment: 1, advance };
}
