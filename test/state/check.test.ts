import { describe, expect, it } from "vitest";
import { UnfixedError } from "../../src/base/error.ts";
import { checkState } from "../../src/state/check.ts";
import { fold, spellingsOf, vocabularies, type Vocabulary } from "../../src/state/spelling.ts";
import { badStates, fullState, withBlend, withTarget } from "./samples.ts";

const check = (state: unknown, passKeys: string[] = []) => checkState(state, passKeys);

function faultIn(state: unknown, passKeys?: string[]) {
  try {
    check(state, passKeys);
  } catch (error) {
    if (error instanceof UnfixedError) return error.diagnostics[0];
    throw error;
  }
}

describe("a good state", () => {
  it("comes back equal, as a copy", () => {
    const checked = check(fullState);
    expect(checked).toEqual(fullState);
    expect(checked.clipPlanes![0]).not.toBe(fullState.clipPlanes[0]);
    expect(check(checked)).toEqual(checked);
  });

  it("has one order of fields, whatever order they were given in", () => {
    const reversed = Object.fromEntries(Object.entries(fullState).reverse());
    expect(JSON.stringify(check(reversed))).toBe(JSON.stringify(check(fullState)));
  });

  it("gets the defaults of a blend", () => {
    expect(check(withBlend({ color: { dstFactor: "one" }, alpha: {} })).targets[0]!.blend).toEqual({
      color: { operation: "add", srcFactor: "one", dstFactor: "one" },
      alpha: { operation: "add", srcFactor: "one", dstFactor: "zero" },
    });
    expect(check(withBlend({ mode: "hue", color: {}, alpha: {} })).targets[0]!.blend).toEqual({
      mode: "hue",
      overlap: "uncorrelated",
      srcPremultiplied: true,
      dstPremultiplied: true,
    });
  });

  it("may have undefined fields and targets", () => {
    const state = {
      targets: [undefined, { format: "r8unorm", blend: undefined }],
      logicOp: undefined,
      other: undefined,
    };
    expect(check(state)).toStrictEqual({ targets: [null, { format: "r8unorm" }] });
  });

  it("may have typed arrays, and signed stipple rows", () => {
    const state = {
      targets: [],
      blendConstant: Float32Array.of(0, 0.5, 1, 2),
      polygonStipple: new Int32Array(32).fill(-1),
    };
    expect(check(state)).toEqual({
      targets: [],
      blendConstant: [0, 0.5, 1, 2],
      polygonStipple: Array(32).fill(2 ** 32 - 1),
    });
  });

  it("keeps the values of the caller's passes as they are", () => {
    const fog = { color: new Float32Array(3) };
    expect((check({ targets: [], fog }, ["fog"]) as { fog?: unknown }).fog).toBe(fog);
    expect(faultIn({ targets: [], fgo: fog }, ["fog"])!.message).toMatch(/Did you mean "fog"/);
    expect(faultIn({ targets: [], logicOp: 1 }, ["logicOp"])!.field).toBe("logicOp");
  });
});

describe("spellings", () => {
  const spelt = {
    factor: {
      GL_ONE_MINUS_SRC_ALPHA: "one-minus-src-alpha",
      GL_SRC_ALPHA_SATURATE: "src-alpha-saturated",
      "ONE-MINUS-DST": "one-minus-dst",
      GL_CONSTANT_COLOR: "constant",
      GL_SRC1_COLOR_EXT: "src1",
    },
    operation: { GL_FUNC_REVERSE_SUBTRACT: "reverse-subtract", Max: "max" },
    compare: { GL_GEQUAL: "greater-equal", GL_LEQUAL: "less-equal", GL_NOTEQUAL: "not-equal", LESS: "less" },
    logicOp: { GL_AND_REVERSE: "and-reverse", Xor: "xor" },
    overlap: { GL_CONJOINT_NV: "conjoint" },
    channel: { GL_ALPHA: "a", R: "r" },
    mode: {
      GL_HSL_HUE_KHR: "hue",
      GL_COLORDODGE_NV: "color-dodge",
      SoftLight: "soft-light",
      normal: "src-over",
      "source-over": "src-over",
      "destination-atop": "dst-atop",
      lighter: "plus",
      "plus-lighter": "plus-clamped",
      copy: "src",
      clear: "zero",
    },
    format: {
      GL_RGBA8: "rgba8unorm",
      GL_SRGB8_ALPHA8: "rgba8unorm-srgb",
      GL_RGBA16F: "rgba16float",
      GL_RG8_SNORM: "rg8snorm",
      GL_R32UI: "r32uint",
      GL_RGB10_A2: "rgb10a2unorm",
      GL_RGB10_A2UI: "rgb10a2uint",
      GL_R11F_G11F_B10F: "rg11b10ufloat",
      GL_RGB5_A1: "rgb5a1unorm",
      GL_RGB8: "rgbx8unorm",
      GL_RGB9_E5: "rgb9e5ufloat",
      "BGRA8Unorm-sRGB": "bgra8unorm-srgb",
    },
  };
  const places = {
    factor: (srcFactor: string) => withBlend({ color: { srcFactor }, alpha: {} }),
    operation: (operation: string) => withBlend({ color: {}, alpha: { operation } }),
    compare: (compare: string) => ({ targets: [], alphaTest: { compare, reference: 0 } }),
    logicOp: (logicOp: string) => ({ targets: [], logicOp }),
    overlap: (overlap: string) => withBlend({ mode: "xor", overlap }),
    channel: (channel: string) => ({ targets: [], bitmap: { channel } }),
    mode: (mode: string) => withBlend({ mode }),
    format: (format: string) => withTarget({ format }),
  };

  it.each(Object.keys(spelt) as (keyof typeof spelt)[])("of each %s become ours", (kind) => {
    for (const [theirs, ours] of Object.entries(spelt[kind])) {
      expect(check(places[kind](theirs))).toEqual(check(places[kind](ours)));
      expect(JSON.stringify(check(places[kind](theirs)))).toContain(`"${ours}"`);
    }
  });

  it("never stand for two values", () => {
    for (const vocabulary of Object.values<Vocabulary>(vocabularies)) {
      for (const name of vocabulary.names) {
        for (const word of [name, ...(vocabulary.aliases?.(name) ?? [])])
          expect(spellingsOf(vocabulary).get(fold(word))).toBe(name);
      }
    }
  });
});

describe("a bad state", () => {
  it.each(badStates)("%j is refused at %s", (state, field, message) => {
    expect(faultIn(state)).toMatchObject({
      file: "state",
      line: 1,
      column: 1,
      field,
      message: expect.stringMatching(message),
    });
  });

  it.each([NaN, Infinity, 1n, Symbol("x"), () => 1, Object.create(null)])(
    "has a sentence for an odd value (%#)",
    (reference) => {
      expect(faultIn({ targets: [], alphaTest: { compare: "less", reference } })!.message).toMatch(
        /^alphaTest.reference: Expected a finite number, but found .+\.$/,
      );
    },
  );

  it("is not echoed at length", () => {
    expect(faultIn(withBlend({ mode: "x".repeat(1e6) }))!.message.length).toBeLessThan(200);
  });

  it.each([
    ["rgba8unorm", "rg8unorm", "too few channels"],
    ["a8unorm", "rg8unorm", "too few channels"],
    ["rgb10a2unorm", "rgba8unorm", "too few bits"],
    ["rgba16unorm", "rgba16float", "too few bits"],
    ["rgba8unorm", "rgba8snorm", "too few bits"],
    ["r32float", "r16float", "too few bits"],
    ["r16uint", "r8uint", "too few bits"],
    ["r8uint", "r32sint", "another numeric class"],
    ["r8unorm", "r32uint", "another numeric class"],
    ["r8snorm", "r16unorm", "no negative values"],
    ["rg11b10ufloat", "rgba16unorm", "no values above 1"],
    ["rgba8unorm", "rgba8unorm-srgb", "sRGB"],
  ])("cannot store %s as %s", (format, storedAs, reason) => {
    expect(faultIn(withTarget({ format, storedAs }))).toMatchObject({
      field: "targets[0].storedAs",
      message: expect.stringContaining(reason),
    });
  });
});
