import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { mergeCode } from "../../src/blend/code.ts";
import { blendCode, blendPixel, type BlendCodeOptions, type BlendState } from "../../src/blend/index.ts";
import { formatInfo, formats } from "../../src/state/formats.ts";
import { mergeOf } from "../../src/state/merge.ts";
import type { Target } from "../../src/state/state.ts";
import type { Backend, PixelGroup } from "../replay/backend.ts";
import { pixelMismatches } from "../replay/compare.ts";
import { pixelFiles, readRecording } from "../replay/files.ts";
import { expectNear } from "../support/near.ts";
import { runFunctions, type Language } from "./run-functions.ts";
import { fromWide, toWide, wideOf } from "./texels.ts";

function device(language: Language): Backend {
  return {
    close: async () => {},
    async drawPixels({ format, src, src1, dst, cases }) {
      const storedAs = wideOf(format);
      const inputs = { src, src1, dst: toWide(dst, format) };
      const calls = cases.map(({ state: { targets, logicOp, blendConstant } }, i) => ({
        code: blendCode({ ...targets[0], logicOp, storedAs }, { language, name: `blend${i}` }),
        inputs: { ...inputs, constant: blendConstant && src.map(() => blendConstant) },
      }));
      return (await runFunctions(language, storedAs, calls)).map((row) => fromWide(row, format));
    },
  };
}

const folder = mkdtempSync(join(tmpdir(), "unfixed-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Compiling all 1,883 functions takes a software driver a minute. This stride reaches every mode, op and format. */
const STRIDE = 11;

function sampleOf(file: string) {
  const { groups } = readRecording<{ groups: PixelGroup[] }>(file);
  const sample = groups.map((group, g) => ({
    ...group,
    cases: group.cases.filter((_, i) => i === 0 || (g + i) % STRIDE === 0),
  }));
  const path = join(folder, "sample.json");
  writeFileSync(path, JSON.stringify({ groups: sample }));
  return path;
}

const average = {
  wgsl: "\uFEFFfn blend(src: vec4f, dst: vec4f) -> vec4f {\r\n  return (src + dst) / 2;\r\n} // the end",
  glsl: "vec4 blend(vec4 src, vec4 dst) { return (src + dst) / 2.0; } // the end",
};

describe.each(["wgsl", "glsl"] as const)("%s", (language) => {
  it.each(pixelFiles().map((file) => [basename(file), file]))("draws a sample of the states of %s", async (_, file) => {
    expect(await pixelMismatches(device(language), sampleOf(file))).toEqual([]);
  });

  it("calls custom blends with a clamped source, several in one shader, and masks their result", async () => {
    const inputs = { src: [[2, 1, 0.5, 1]], dst: [[0, 0.5, 0.5, 0]] };
    const calls = [15, 1].map((writeMask) => ({
      code: blendCode({ writeMask, blend: { custom: average } }, { language, name: `masked${writeMask}` }),
      inputs,
    }));
    expectNear(
      await runFunctions(language, "rgba32float", calls),
      [[[0.5, 0.75, 0.5, 0.5]], [[0.5, 0.5, 0.5, 0]]],
      1e-3,
    );
  });

  it("takes a colour function of the caller's own", async () => {
    const merge = mergeOf({ format: "rgba8unorm", blend: { mode: "src-over" } }, undefined, formatInfo("rgba8unorm"));
    const code = mergeCode(merge, {
      language,
      name: "subtract",
      colorFunction: (b, s, d) => b.math("max", b.subtract(d, s), 0),
    });
    const inputs = { src: [[0.125, 0.5, 0, 0.5]], dst: [[0.5, 0.25, 0.25, 0.5]] };
    expectNear(await runFunctions(language, "rgba32float", [{ code, inputs }]), [[[0.5, 0.375, 0.25, 0.75]]]);
  });
});

describe("a layer of the overlap resolve", () => {
  const floats = [0.0001, 0.013, 0.21, 0.37, 0.77, 0.999, 1.3, 777.7, 70000, -0.31, -5];
  const integers = [0, 1, 77, 200, 5000, 70000, 2 ** 31 - 1];

  it.each(["rgba32float", "rgba32uint", "rgba32sint"] as const)(
    "rounds as the CPU does, for formats of %s",
    async (wide) => {
      const values = wide === "rgba32float" ? floats.map(Math.fround) : integers;
      const src = values.map((_, x) => [0, 1, 2, 3].map((lane) => values[(x + lane) % values.length]));
      const targets = formats.filter((format) => wideOf(format) === wide).map((format): Target => ({ format }));
      const calls = targets.map((target, i) => ({
        code: mergeCode(mergeOf(target, undefined, formatInfo(target.format)), {
          language: "wgsl",
          name: `layer${i}`,
          rounded: true,
        }),
        inputs: { src },
      }));
      const expected = targets.map((target) => src.map((color) => blendPixel(target)(color, [])));
      expectNear(await runFunctions("wgsl", wide, calls), expected, 2e-6);
    },
  );
});

describe("blendCode", () => {
  const wgsl = { language: "wgsl" } as const;
  const withFactors = (srcFactor: string, dstFactor: string) =>
    ({ blend: { color: { srcFactor, dstFactor }, alpha: { srcFactor, dstFactor } } }) as BlendState;

  it("asks only for what the factors use", () => {
    expect(blendCode(withFactors("src-alpha", "zero"), wgsl)).toMatchObject({
      parameters: ["src", "dst"],
      readsDestination: false,
    });
    expect(blendCode(withFactors("constant", "src1"), wgsl)).toMatchObject({
      parameters: ["src", "dst", "src1", "constant"],
      readsDestination: true,
    });
  });

  it("writes nothing for factors that replace the destination", () => {
    expect(blendCode(withFactors("one", "zero"), wgsl).code).toBe(
      "fn blend(src: vec4f, dst: vec4f) -> vec4f {\n  return src;\n}\n",
    );
  });

  it("shares what is used twice", () => {
    expect(blendCode({ blend: { mode: "overlay" } }, wgsl).code).toMatchInlineSnapshot(`
      "fn blend(src: vec4f, dst: vec4f) -> vec4f {
        let t0 = dst.rgb * (1.0 / select(dst.a, 1.0, dst.a == 0.0));
        let t1 = clamp(src, vec4f(0.0), vec4f(1.0));
        let t2 = t1.rgb * (1.0 / select(t1.a, 1.0, t1.a == 0.0));
        let t3 = t0 + t2;
        let t4 = t0 * t2;
        let t5 = t4 + t4;
        let t6 = t1.a * dst.a;
        let t7 = t1.a - t6;
        return vec4f(((select(((t3 + t3) - t5) - 1.0, t5, t0 <= vec3f(0.5)) * t6) + (t2 * t7)) + (t0 * (dst.a - t6)), dst.a + t7);
      }
      "
    `);
    expect(blendCode({ format: "rgb565unorm", logicOp: "nand", writeMask: 3 }, { language: "glsl" }).code)
      .toMatchInlineSnapshot(`
      "highp vec4 blend(highp vec4 src, highp vec4 dst) {
        highp vec4 t0 = vec4((~(ivec4(roundEven(clamp(src, vec4(0.0), vec4(1.0)) * vec4(31.0, 63.0, 31.0, 63.0))) & ivec4(roundEven(clamp(vec4(dst.r, dst.g, dst.b, 1.0), vec4(0.0), vec4(1.0)) * vec4(31.0, 63.0, 31.0, 63.0))))) & ivec4(31, 63, 31, 63)) / vec4(31.0, 63.0, 31.0, 63.0);
        return vec4(t0.r, t0.g, dst.b, t0.a);
      }
      "
    `);
  });

  it.each([
    [{}, { language: "hlsl" }, /language: Expected "wgsl" or "glsl"/],
    [{}, undefined, /language/],
    [{}, { language: "wgsl", name: "f() {} fn g" }, /name: Expected a letter/],
    [{ blend: { custom: { glsl: average.glsl } } }, wgsl, /blend.custom: .* needs "wgsl" text/],
    [{ blend: { custom: { wgsl: "fn other() {}" } } }, wgsl, /no function "blend"/],
  ])("refuses %j with %j", (state, options, message) => {
    expect(() => blendCode(state, options as BlendCodeOptions)).toThrow(message);
  });
});
