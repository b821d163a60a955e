import { definePass } from "../pass.ts";
import type { ColorPair } from "../state/state.ts";

const legacyPairs: readonly ColorPair[] = [
  { front: "gl_FrontColor", back: "gl_BackColor" },
  { front: "gl_FrontSecondaryColor", back: "gl_BackSecondaryColor" },
];

/** Gives back-facing triangles the vertex shader's back colours (OpenGL 2.1, section 2.14.1). */
export const twoSidedColor = definePass<true | readonly ColorPair[]>({
  name: "twoSidedColor",
  phase: "inputs",
  reason: "No device chooses between varyings by facing.",
  vertex(b, pairs, { primitive }) {
    if (primitive !== "triangle") return;
    for (const { front, back } of pairs === true ? legacyPairs : pairs) {
      // A fragment stage that is lowered apart from this one counts on a back colour.
      const color = b.varying(back) ?? b.varying(front);
      if (color) b.setVarying(back, color, front);
    }
  },
  fragment(b, pairs, { primitive }) {
    if (primitive !== "triangle") return;
    (pairs === true ? legacyPairs : pairs).forEach(({ front, back }, i) => {
      const field = (side: string): string | undefined => (pairs === true ? undefined : `twoSidedColor[${i}].${side}`);
      b.hasVarying(front, field("front"));
      const color = b.input(front);
      if (!b.hasVarying(back, field("back")) || !color) return;
      b.setInput(front, b.select(b.frontFacing(), color, b.varying(back, color.type, front)));
    });
  },
});
