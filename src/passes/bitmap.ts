import { definePass, f32, vectorOf } from "../pass.ts";
import type { Bitmap } from "../state/state.ts";

const vec2 = vectorOf(f32, 2);

/** Keeps the fragments under a bitmap's set bits, which its texture stores as 0 (OpenGL 2.1, section 3.7). */
export const bitmap = definePass<Bitmap>({
  name: "bitmap",
  phase: "coverage",
  reason: "No device draws bitmaps.",
  vertex(b) {
    b.setVarying("unfixed_bitmap_coord", b.attribute("bitmapCoordinate", vec2));
  },
  fragment(b, { channel }) {
    const texel = b.texel("bitmap", b.varying("unfixed_bitmap_coord", vec2));
    b.discardIf(b.compare("not-equal", b.swizzle(texel, channel), 0));
  },
});
