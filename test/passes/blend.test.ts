import { describe, expect, it } from "vitest";
import { blendPixel } from "../../src/blend/index.ts";
import { createProgram } from "../../src/index.ts";
import type { Blend, Factor, State, Target } from "../../src/state/state.ts";
import { inFours } from "../blend/texels.ts";
import { apis, draw, pictureOf, type Drawing } from "../support/draw.ts";
import { prepare } from "../support/drawing.ts";
import { runOnWebGpu } from "../support/job-webgpu.ts";
import { expectNear } from "../support/near.ts";
import { getDevice } from "../support/webgpu.ts";

// The third source has a colour where its alpha is 0, and the last is out of range.
const sources = [
  [0.1, 0.3, 0.4, 0.4],
  [0.9, 0.2, 0, 1],
  [0.5, 0.5, 0.5, 0],
  [1.5, -1, 0.5, 2],
];
const backdrop = [40, 100, 150, 160, 0, 0, 0, 0, 200, 10, 90, 255, 30, 60, 20, 70];

const fragment = `uniform vec4 sources[4];
  void main() { gl_FragColor = sources[int(gl_FragCoord.x)]; }`;

const factors = (srcFactor: Factor, dstFactor: Factor): Blend => ({
  color: { srcFactor, dstFactor },
  alpha: { srcFactor, dstFactor },
});

const drawing = (state: State, options: Drawing["options"] = {}): Drawing => ({
  fragment,
  state: { ...state },
  options,
  size: [4, 1],
  backdrop,
  uniforms: { sources },
});

/** The bytes that the CPU leaves in one target. */
function expected({ targets, logicOp, blendConstant }: State, index = 0) {
  const blend = blendPixel({ ...targets[index], logicOp });
  const destinations = inFours(backdrop.map((byte) => byte / 255));
  return sources.flatMap((src, x) =>
    blend(src, destinations[x], { constant: blendConstant }).map((value) => value * 255),
  );
}

const one = (target: Partial<Target>): State => ({
  targets: [{ format: "rgba8unorm", ...target }],
  blendConstant: [0.2, 0.4, 0.6, 0.8],
});
const lower = (state: State) =>
  createProgram({ fragment: "void main() { gl_FragColor = gl_Color; }" }).lower(state, { target: "wgsl" });

describe.each(apis)("on %s", (api) => {
  it.each<Partial<Target>>([
    { blend: { mode: "src-over" } },
    { blend: { mode: "src-over", srcPremultiplied: false } },
    { blend: { mode: "screen", srcPremultiplied: false } },
    { format: "rgbx8unorm", storedAs: "rgba8unorm", blend: factors("dst-alpha", "one-minus-src") },
    { format: "a8unorm", storedAs: "rgba8unorm", blend: factors("constant", "one-minus-src-alpha") },
  ])("hardware gives the equation's result for %j", async (target) => {
    const state = one(target);
    expect(lower(state).targets[0]!.blend).toBeDefined();
    expectNear((await draw(api, drawing(state))).targets[0]!, expected(state), 1.5);
  });

  it.each<Partial<Target>>([
    { blend: { mode: "hue" } },
    { blend: factors("constant-alpha", "one-minus-constant") },
    { format: "rgb565unorm", storedAs: "rgba8unorm" },
    { format: "rgba8unorm-srgb", storedAs: "rgba8unorm", blend: { mode: "src-over" }, writeMask: 11 },
  ])("the shader gives it for %j", async (target) => {
    const state = one(target);
    expect(lower(state).targets[0]!.blend).toBeUndefined();
    expectNear((await draw(api, drawing(state))).targets[0]!, expected(state), 1.01);
  });

  it("a second source that the shader lacks is 0", async () => {
    const state = one({ blend: factors("one-minus-src1", "src1") });
    expectNear((await draw(api === "webgl2" ? "llvmpipe" : api, drawing(state))).targets[0]!, expected(state), 1.5);
  });

  it.each([
    { wgsl: "fn blend(src: vec4f, dst: vec4f) -> vec4f { return max(src, dst); }" },
    { glsl: "vec4 blend(vec4 src, vec4 dst) { return max(src, dst); }" },
  ])("a custom blend runs from %j", async (custom) => {
    const greatest = one({ blend: { color: { operation: "max" }, alpha: { operation: "max" } } });
    expectNear((await draw(api, drawing(one({ blend: { custom } })))).targets[0]!, expected(greatest), 1.01);
  });
});

describe("targets that differ", () => {
  const state: State = {
    targets: [
      { format: "rgba8unorm", blend: factors("one", "one"), writeMask: 3 },
      { format: "rgba8unorm", blend: { mode: "src-over" } },
      { format: "rgba8unorm", writeMask: 0 },
    ],
  };
  const all = [0, 1, 2].map((index) => expected(state, index));

  it("are right on WebGL2 without per-target state", async () => {
    expectNear((await draw("webgl2", drawing(state, { features: [] }))).targets as Uint8Array[], all, 1.01);
  });

  it("are right, with one hardware state, in compatibility mode", async () => {
    const job = prepare(drawing(state), "wgsl", []);
    expect(job.targets.map((target) => target!.state)).toEqual(Array(3).fill({ format: "rgba8unorm", writeMask: 15 }));
    expectNear(pictureOf(job, await runOnWebGpu(await getDevice(), job)).targets as Uint8Array[], all, 1.01);
  });
});

describe("the generated code", () => {
  const added = (state: State) =>
    lower(state)
      .bindings.filter((binding) => binding.added)
      .map(({ role }) => role);

  it("has a destination and a constant only where the result depends on them", () => {
    expect(added(one({ blend: factors("constant", "one") }))).toEqual([]);
    expect(added(one({ blend: factors("constant-alpha", "zero") }))).toEqual(["uniforms"]);
    expect(added({ ...one({}), logicOp: "copy-inverted" })).toEqual([]);
    expect(added(one({ blend: { mode: "overlay" } }))).toEqual(["destination"]);
  });

  it("is unchanged by a blend that hardware keeps", () => {
    expect(lower(one({ blend: factors("src-alpha", "one") })).fragment.code).toBe(lower(one({})).fragment.code);
  });
});

it("blends an f16 output in f32", async () => {
  const fragment = "enable f16; @fragment fn main() -> @location(0) vec3h { return vec3h(0.25, 0.5, 1); }";
  const drawing = {
    fragment,
    state: { targets: [{ format: "rgba8unorm", blend: { mode: "multiply" } }] },
    backdrop: [200, 100, 50, 255],
  };
  const hasHalves = (await getDevice()).features.has("shader-f16");
  // GLSL ES computes halves as floats, so every machine runs that.
  for (const api of hasHalves ? (["webgl2", "webgpu"] as const) : (["webgl2"] as const)) {
    expectNear((await draw(api, drawing)).pixels, [[50, 50, 50, 255]], 1);
  }
});
