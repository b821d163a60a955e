import { describe, expect, it } from "vitest";
import { definePass, f32 } from "../../src/index.ts";
import { draw } from "../support/draw.ts";
import { expectNear } from "../support/near.ts";
import { createChecked, everyApi } from "./checked.ts";

const vertex = "attribute vec2 position; void main() { gl_Position = vec4(position, 0.0, 1.0); }";
const grey = "void main() { gl_FragColor = vec4(0.5); }";
const targets = [{ format: "rgba8unorm" as const }];

function powerPass(onBuild = () => {}) {
  return definePass<number>({
    name: "power",
    phase: "color",
    fragment(b, power) {
      const raised = b.formula("raise", `${power}`, { color: b.output("color0"), unused: b.pixel() }, ({ color }) => {
        onBuild();
        return b.math("pow", color, power);
      });
      b.setOutput("color0", raised);
    },
  });
}

describe("a formula", () => {
  it.each(everyApi)("gives each key its own result on %s", async (api) => {
    const program = createChecked({ vertex, fragment: grey, passes: [powerPass()] });
    expectNear((await draw(api, { program, state: { power: 2 } })).pixels, [[64, 64, 64, 64]], 1);
    expectNear((await draw(api, { program, state: { power: 3 } })).pixels, [[32, 32, 32, 32]], 1);
  });

  it("is built once for all programs and targets, without the arguments that it does not use", () => {
    let builds = 0;
    const passes = [powerPass(() => builds++)];
    for (const target of ["wgsl", "glsl", "spirv"] as const) {
      const variant = createChecked({ fragment: grey, passes }).lower({ targets, power: 2 }, { target });
      expect(variant.uniformSize).toBe(0);
    }
    expect(builds).toBe(1);
  });

  it("may use its arguments only", () => {
    const pass = definePass({
      name: "mine",
      phase: "color",
      uniforms: { scale: () => 1 },
      fragment: (b) => void b.formula("scaled", "", {}, () => b.uniform("scale", f32)),
    });
    const program = createChecked({ fragment: grey, passes: [pass] });
    expect(() => program.lower({ targets, mine: true }, { target: "wgsl" })).toThrow("may use its arguments only");
  });

  it.each(everyApi)("gets the helpers that it needs in each program on %s", async (api) => {
    const pass = definePass({
      name: "wrap",
      phase: "color",
      fragment(b) {
        const args = { color: b.output("color0") };
        b.setOutput(
          "color0",
          b.formula("wrap", "", args, ({ color }) => b.math("mod", color, 0.3)),
        );
      },
    });
    for (const fragment of [grey, `${grey}\n`]) {
      const program = createChecked({ vertex, fragment, passes: [pass] });
      expectNear((await draw(api, { program, state: { wrap: true } })).pixels, [[51, 51, 51, 51]], 1);
    }
  });
});

describe("the shared function of a blend", () => {
  const state = { targets: [{ format: "rgba8unorm" as const, blend: { mode: "difference" as const } }] };
  const namesakes = {
    "its locals": `struct src { float x; }; struct t0 { src s; }; float t1 = 0.25; float dst() { return t1; }
      void main() { t0 t = t0(src(dst())); gl_FragColor = vec4(vec3(t.s.x), 1.0); }`,
    itself: "float merge() { return 0.25; } void main() { gl_FragColor = vec4(vec3(merge()), 1.0); }",
  };

  describe.each(Object.entries(namesakes))("works where the shader has the names of %s", (_, fragment) => {
    it.each(everyApi)("on %s", async (api) => {
      const program = createChecked({ vertex, fragment });
      expectNear(
        (await draw(api, { program, state, backdrop: [255, 255, 255, 255] })).pixels,
        [[191, 191, 191, 255]],
        1,
      );
    });
  });

  it("is refused where an override hides a built-in that it needs", () => {
    const main = "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }";
    createChecked({ fragment: main }).lower(state, { target: "wgsl" });
    const program = createChecked({ fragment: `override abs = 1.0; ${main}` });
    expect(() => program.lower(state, { target: "wgsl" })).toThrow('The override "abs" hides');
  });
});
