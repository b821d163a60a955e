import { expect, test } from "vitest";
import { createProgram } from "unfixed";
import { fragmentOf, transitions } from "../../conformance/corpus/engines/gl-transitions.ts";
import { validateWgsl } from "../support/validators.ts";

test("the package has 125 transitions", () => {
  expect(transitions).toHaveLength(125);
});

test.each(transitions)(
  "$name lowers with soft light and an alpha test to WGSL that Dawn and naga accept",
  async (transition) => {
    const variant = createProgram({ fragment: fragmentOf(transition) }).lower(
      {
        targets: [{ format: "rgba8unorm", blend: { mode: "soft-light" } }],
        alphaTest: { compare: "greater", reference: 0.5 },
      },
      { target: "wgsl" },
    );
    expect(variant.bindings.map(({ role }) => role)).toContain("destination");
    expect(variant.fragment.code).toContain("discard");
    expect(await validateWgsl(variant.fragment.code)).toBe("");
  },
);
