import { describe, expect, test } from "vitest";
import { reports } from "../reports.ts";
import { openKit, renderers } from "./page.ts";

/** Gives the upright picture. For a GLSL source, WebGL2's own row order is the same with and without `flipY`. */
function drawSketch(kit, { size, clear = [0, 0, 0, 0], sampleCount, strokes }, native) {
  const { format, storedAs = format } = strokes[0].state.targets[0];
  const to = sampleCount ? kit.multisampledTarget(size) : kit.target({ size, formats: [storedAs] });
  kit.gl.clearBufferfv(kit.gl.COLOR, 0, clear);
  const record = (pass) => {
    for (const { vertex, fragment, topology, frontFace, constants = {}, bitmap, ...descriptor } of strokes) {
      kit.use(pass, { ...descriptor, program: { vertex, fragment }, primitive: { topology, frontFace }, native });
      for (const [name, value] of Object.entries(constants)) pass.setConstantAttribute(name, value);
      if (bitmap) pass.drawBitmap(bitmap.glyphs, bitmap.raster);
      else pass.draw(Object.values(descriptor.attributes)[0].length);
    }
  };
  if (sampleCount) return kit.refusal(() => kit.render(record, to));
  const pixels = kit.render(record, to);
  return Array.from({ length: size[1] }, (_, y) => pixels.slice(y * size[0], (y + 1) * size[0])).reverse();
}

describe.each(renderers)("faults from the field, on %s", async (renderer) => {
  const inPage = await openKit(renderer);

  for (const { name, check, ...sketch } of reports) {
    test(sketch.sampleCount ? `${name}, or the draw is refused` : name, async () => {
      for (const native of [true, false]) {
        const result = await inPage(drawSketch, sketch, native);
        if (sketch.sampleCount) expect(result).toContain("WebGL2 cannot read single samples");
        else check(result);
      }
    });
  }
});
