import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expectNear } from "../../support/near.ts";
import { openKit, renderers } from "./page.ts";

const sides = ["src", "src-alpha", "dst", "dst-alpha", "constant"];
const factor = fc.constantFrom("zero", "one", "src-alpha-saturated", ...sides.flatMap((f) => [f, `one-minus-${f}`]));
const operation = fc.constantFrom("add", "subtract", "reverse-subtract", "min", "max");
const component = fc.record({ operation, srcFactor: factor, dstFactor: factor });
const mode = fc.constantFrom("src-over", "dst-over", "src-in", "dst-out", "src-atop", "xor", "screen", "plus");
const bytes = fc.tuple(...Array(4).fill(fc.nat(255)));
const premultiplied = bytes.map(([r, g, b, a]) => [...[r, g, b].map((value) => Math.round((value * a) / 255)), a]);

const randomCase = fc.record({
  format: fc.constantFrom("rgba8unorm", "rgba8unorm-srgb"),
  blend: fc.oneof(fc.record({ color: component, alpha: component }), fc.record({ mode })),
  writeMask: fc.oneof(fc.constant(15), fc.nat(15)),
  constant: bytes,
  source: premultiplied,
  backdrop: fc.array(premultiplied, { minLength: 8, maxLength: 8 }),
});

describe.each(renderers)("on %s", async (renderer) => {
  const inPage = await openKit(renderer);

  test("shader and hardware blending agree on random states", async () => {
    let inHardware = 0;
    const property = fc.asyncProperty(randomCase, async (given) => {
      const [shader, hardware] = await inPage(({ gpu, render, paint, target }, given) => {
        const { format, blend, writeMask, constant, source, backdrop } = given;
        const unit = (color) => color.map((byte) => byte / 255);
        const state = { targets: [{ format, blend, writeMask }], blendConstant: unit(constant) };
        return [false, true].map((native) => {
          const to = target({ size: [8, 1], formats: [format], fill: (i) => backdrop[i] });
          const pixels = render((pass) => paint(pass, [[-8, -8, 64, 32]], unit(source), { state, native }), to);
          return { values: pixels.flat(), copies: gpu.counters.copies };
        });
      }, given);
      expectNear(shader.values, hardware.values, 2);
      if (shader.copies > 0 && hardware.copies === 0) inHardware++;
    });
    await fc.assert(property, { seed: 4, numRuns: 50, endOnFailure: true });
    expect(inHardware).toBeGreaterThan(25);
  });

  test.each([
    { glsl: "vec4 blend(vec4 src, vec4 dst) { return src + 2.0 * dst; }" },
    { wgsl: "fn blend(src: vec4f, dst: vec4f) -> vec4f { return src + 2 * dst; }" },
  ])("the custom blend %j sees every layer", async (custom) => {
    const pixel = await inPage(({ render, paint }, custom) => {
      const layers = Array(5).fill([0, 0, 8, 8]);
      return render((pass) => paint(pass, layers, [1 / 255, 2 / 255, 0, 0], { blend: { custom } }))[0];
    }, custom);
    expect(pixel).toEqual([31, 62, 0, 0]);
  });
});
