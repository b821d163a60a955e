import { describe, expect, it } from "vitest";
import { checkState } from "../../src/state/check.ts";
import { formatInfo } from "../../src/state/formats.ts";
import { modes } from "../../src/state/names.ts";
import { defaultFeatures, planTargets, type PlanInput } from "../../src/state/plan.ts";

type Input = Partial<Omit<PlanInput, "features">> & { features?: string[] };

function plan(targets: (object | null)[], { features, ...input }: Input = {}, rest: object = {}) {
  const state = checkState(
    { targets: targets.map((target) => target && { format: "rgba8unorm", ...target }), ...rest },
    [],
  );
  return planTargets(state, {
    target: "wgsl",
    native: true,
    sampleCount: 1,
    outputs: state.targets.map((target) => formatInfo(target?.format ?? "rgba8unorm").numericClass),
    features: features ? new Set(features) : defaultFeatures,
    ...input,
  });
}

const part = (srcFactor: string, dstFactor: string, operation = "add") => ({ operation, srcFactor, dstFactor });
const factors = (color: object, alpha = color) => ({ color, alpha });
const over = factors(part("src-alpha", "one-minus-src-alpha"), part("one", "one-minus-src-alpha"));
const additive = factors(part("one", "one"));

function whoBlends(target: object, input?: Input) {
  const { decisions, hardware } = plan([target], input);
  const { where } = decisions.find(({ field }) => field === "targets[0].blend")!;
  expect(hardware[0]!.blend !== undefined).toBe(where === "hardware");
  return where;
}

describe("factors", () => {
  it("stay in hardware as they are, with the write mask", () => {
    expect(plan([{ blend: over, writeMask: 7 }])).toMatchObject({
      hardware: [{ format: "rgba8unorm", blend: over, writeMask: 7 }],
      targets: [{ written: true, readsDestination: false }],
    });
  });

  it("are put in the terms that WebGPU accepts", () => {
    const { hardware, decisions } = plan([
      { blend: factors(part("src1", "dst", "min"), part("constant-alpha", "zero")) },
    ]);
    expect(hardware[0]!.blend).toEqual(factors(part("one", "one", "min"), part("constant", "zero")));
    expect(decisions).toContainEqual(expect.objectContaining({ field: "blendConstant", where: "caller" }));
  });

  const constantAlpha = { blend: factors(part("constant-alpha", "zero")) };
  const bothConstants = { blend: factors(part("constant-alpha", "one-minus-constant")) };
  const dual = { blend: factors(part("one", "src1")) };
  const tier1 = { features: ["texture-formats-tier1"] };

  it.each<[object, Input, string]>([
    [{ blend: over }, { native: false }, "shader"],
    [{ blend: factors(part("one", "zero")) }, { native: false }, "nowhere"],
    [{ format: "rgba8uint", blend: over }, {}, "nowhere"],
    [constantAlpha, {}, "shader"],
    [{ ...constantAlpha, writeMask: 8 }, {}, "hardware"],
    [constantAlpha, { target: "glsl" }, "hardware"],
    [bothConstants, { target: "glsl" }, "shader"],
    [bothConstants, { target: "spirv" }, "hardware"],
    [dual, {}, "shader"],
    [dual, { features: ["dual-source-blending"] }, "hardware"],
    [dual, { target: "glsl", features: ["WEBGL_blend_func_extended"] }, "hardware"],
    [{ format: "rgba32float", blend: over }, {}, "shader"],
    [{ format: "rgba32float", blend: over }, { features: ["float32-blendable"] }, "hardware"],
    [{ format: "rgba32float", blend: over }, { target: "glsl", features: ["EXT_color_buffer_float"] }, "shader"],
    [{ format: "rgba16float", blend: over }, { target: "glsl", features: ["EXT_color_buffer_float"] }, "hardware"],
    [{ format: "rgba8snorm", blend: additive }, {}, "shader"],
    [{ format: "rgba8snorm", blend: additive }, tier1, "hardware"],
    [{ format: "rgba8snorm", blend: over }, tier1, "shader"],
    [{ format: "rg11b10ufloat", blend: over }, { features: ["texture-formats-tier2"] }, "hardware"],
    [{ format: "rgb565unorm", blend: over }, {}, "shader"],
    [{ format: "rgb565unorm", blend: over }, { target: "glsl" }, "hardware"],
    [{ format: "bgra8unorm", storedAs: "rgba8unorm", blend: over }, {}, "hardware"],
    [{ format: "rgba8unorm-srgb", storedAs: "rgba8unorm", blend: over }, {}, "shader"],
    [{ format: "rgbx8unorm", blend: additive }, {}, "hardware"],
    [{ format: "rgbx8unorm", blend: over }, {}, "shader"],
    [{ format: "a8unorm", blend: over }, {}, "hardware"],
    [{ blend: { custom: { wgsl: "fn blend() {}" } } }, {}, "shader"],
  ])("of %j with %j go to: %s", (target, input, where) => expect(whoBlends(target, input)).toBe(where));

  it("keep the second source only for hardware, on one target", () => {
    const features = ["dual-source-blending", ...defaultFeatures];
    expect(plan([dual], { features }).keepsSecondSource).toBe(true);
    expect(plan([dual], { features, native: false }).keepsSecondSource).toBe(false);
    expect(plan([dual, {}], { features }).keepsSecondSource).toBe(false);
  });
});

describe("modes", () => {
  const inHardware = (options: object, format = "rgba8unorm") =>
    modes.filter((mode) => whoBlends({ format, blend: { mode, ...options } }) === "hardware");
  const porterDuff = modes.slice(0, 12);

  it("go to hardware only where factors are exact", () => {
    expect(inHardware({})).toEqual([...porterDuff, "screen", "plus", "plus-clamped", "minus", "minus-clamped"]);
    expect(inHardware({ srcPremultiplied: false }, "rgba16float")).toEqual([...porterDuff, "screen", "plus", "minus"]);
    expect(inHardware({ overlap: "disjoint" }, "rgba16float")).toEqual(["zero", "src", "dst", "plus", "minus"]);
    expect(inHardware({ dstPremultiplied: false })).toEqual([]);
  });

  it("do not show the destination through hardware where rounding can hide a colour under an alpha of 0", () => {
    const shown = inHardware({}, "rgb10a2unorm").filter((mode) => porterDuff.includes(mode) || mode === "screen");
    expect(shown).toEqual(["zero", "src", "src-in", "src-out"]);
  });
});

describe("the destination", () => {
  it.each<[object, string | undefined, boolean]>([
    [{ blend: factors(part("src-alpha", "zero")) }, undefined, false],
    [{ blend: factors(part("src-alpha-saturated", "zero")) }, undefined, true],
    [{ blend: factors(part("one", "zero", "max")) }, undefined, true],
    [{ blend: factors(part("src", "zero"), part("one", "one")), writeMask: 7 }, undefined, false],
    [{ format: "rg8unorm", blend: factors(part("dst-alpha", "one-minus-dst-alpha")) }, undefined, false],
    [{ blend: { mode: "src", overlap: "conjoint" } }, undefined, false],
    [{ blend: { mode: "src-in" } }, undefined, true],
    [{ format: "rgb565unorm", blend: { mode: "src-in" } }, undefined, false],
    [{ format: "rgb565unorm", writeMask: 2 }, undefined, false],
    [{ blend: over }, "copy-inverted", false],
    [{}, "xor", true],
    [{ format: "rgba16float", blend: over }, "xor", false],
  ])("of %j with the logic op %s is read: %s", (target, logicOp, reads) => {
    expect(plan([target], { native: false }, { logicOp }).targets[0]!.readsDestination).toBe(reads);
  });
});

describe("a target", () => {
  it.each<[object, Input, object]>([
    [{ writeMask: 0, blend: over }, {}, {}],
    [{ format: "rg8unorm", writeMask: 12 }, {}, {}],
    [{}, {}, { logicOp: "noop" }],
    [{ blend: over }, { outputs: [] }, {}],
  ])("is not written with %j, %j and %j", (target, input, rest) => {
    const { targets, hardware } = plan([target], input, rest);
    expect(targets[0]).toMatchObject({ written: false, readsDestination: false });
    expect(hardware[0]).toEqual({ format: expect.any(String), writeMask: 0 });
  });

  it("is written by noop where the format has no logic ops", () => {
    expect(plan([{ format: "rgba8unorm-srgb", blend: over }], {}, { logicOp: "noop" }).hardware).toEqual([
      { format: "rgba8unorm-srgb", writeMask: 15 },
    ]);
  });

  it.each<[string, Input, string]>([
    ["rgb565unorm", {}, "rgba8unorm"],
    ["a8unorm", { target: "glsl" }, "r8unorm"],
    ["rg8snorm", {}, "rg16float"],
    ["rgba16unorm", {}, "rgba32float"],
    ["rgba16unorm", { target: "glsl", features: ["EXT_texture_norm16"] }, "rgba16unorm"],
    ["rg11b10ufloat", {}, "rgba16float"],
    ["rgb9e5ufloat", { target: "spirv" }, "rgba16float"],
  ])("of %s with %j gets an attachment of %s", (format, input, attachment) => {
    const { hardware, decisions } = plan([{ format }], input);
    expect(hardware[0]!.format).toBe(attachment);
    expect(decisions.some(({ reason }) => reason.includes(`stored as "${attachment}"`))).toBe(attachment !== format);
  });

  it("names the extension when nothing else can hold its format", () => {
    expect(plan([{ format: "rgba32float" }], { target: "glsl" }).decisions).toEqual([
      {
        field: "targets[0].format",
        where: "caller",
        reason: 'Rendering to "rgba32float" needs "EXT_color_buffer_float".',
      },
    ]);
  });

  it.each<[object, Input, RegExp]>([
    [
      { format: "r8uint" },
      { outputs: ["float"] },
      /targets\[0\].format: "r8uint" takes uint values, but the shader's output 0 is float/,
    ],
    [{ format: "rgba4unorm", storedAs: "rgba4unorm" }, {}, /storedAs: The API cannot render to "rgba4unorm"/],
    [{ format: "rgba16unorm" }, { sampleCount: 4 }, /"rgba32float", which the API cannot multisample/],
  ])("of %j with %j is refused", (target, input, message) => expect(() => plan([target], input)).toThrow(message));
});

describe("several targets", () => {
  const shares = (targets: (object | null)[], input: Input) => {
    const { hardware, targets: plans } = plan(targets, input);
    return hardware.map(
      (state, i) => state && [state.blend ? "blend" : "none", state.writeMask, plans[i]!.readsDestination].join(),
    );
  };
  const webGl = { target: "glsl", features: [] } satisfies Input;
  const different = [{ blend: over, writeMask: 3 }, null, { blend: additive, writeMask: 7 }];

  it.each<Input>([{}, { target: "glsl", features: ["OES_draw_buffers_indexed"] }])(
    "keep their own state with %j",
    (input) => {
      expect(shares(different, input)).toEqual(["blend,3,false", null, "blend,7,false"]);
    },
  );

  it.each<Input>([webGl, { features: [] }])("share one state with %j", (input) => {
    expect(shares(different, input)).toEqual(["none,7,true", null, "none,7,true"]);
    expect(shares([{ blend: over }, {}], input)).toEqual(["none,15,true", "none,15,false"]);
    expect(shares([{ blend: over }, { format: "r8unorm", blend: over, writeMask: 1 }], input)).toEqual([
      "blend,15,false",
      "blend,15,false",
    ]);
  });

  it("let WebGL2 switch one off, where compatibility mode writes its destination back", () => {
    expect(shares([{ blend: over }, { writeMask: 0 }], webGl)).toEqual(["blend,15,false", "none,0,false"]);
    expect(shares([{ blend: over }, { writeMask: 0 }], { features: [] })).toEqual(["none,15,true", "none,15,true"]);
  });
});

describe("alpha to coverage", () => {
  it.each<[object | null, Input, object, string | undefined]>([
    [{ blend: over }, {}, {}, "hardware"],
    [{ blend: { mode: "src-over" } }, {}, {}, "hardware"],
    [{}, { sampleCount: 1 }, {}, undefined],
    [{ format: "rgba8uint" }, {}, {}, undefined],
    [{}, {}, { alphaToOne: true }, "shader"],
    [{}, {}, { logicOp: "xor" }, "shader"],
    [{ blend: over }, { native: false }, {}, "shader"],
    [{ format: "rgba4unorm" }, {}, {}, "shader"],
    [{ writeMask: 0 }, {}, {}, "shader"],
    [null, {}, {}, "shader"],
    [{}, { writesSampleMask: true }, {}, "shader"],
    [{ format: "rg8unorm" }, {}, {}, "shader"],
    [{ format: "rg8unorm" }, { target: "glsl" }, {}, "hardware"],
  ])("for %j with %j and %j is left to: %s", (target, input, rest, who) => {
    expect(plan([target], { sampleCount: 4, ...input }, { alphaToCoverage: true, ...rest }).alphaToCoverage).toBe(who);
  });
});
