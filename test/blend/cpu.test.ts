import { basename } from "node:path";
import { describe, expect, it } from "vitest";
import { blendPixel, logicOps, modes, UnfixedError, type BlendState } from "../../src/blend/index.ts";
import type { Backend } from "../replay/backend.ts";
import { pixelMismatches } from "../replay/compare.ts";
import { pixelFiles } from "../replay/files.ts";
import { expectNear } from "../support/near.ts";
import { decoded, encoded, fromWide, toWide, wideOf } from "./texels.ts";

function cpu(isWide: boolean): Backend {
  return {
    close: async () => {},
    drawPixels: async ({ format, src, src1, dst, cases }) => {
      const loaded = toWide(dst, format).map((color) => (isWide ? color : decoded(color, format)));
      return cases.map(({ state: { targets, logicOp, blendConstant } }) => {
        const blend = blendPixel({ ...targets[0], logicOp, storedAs: isWide ? wideOf(format) : undefined });
        const colors = src.map((color, x) => blend(color, loaded[x], { src1: src1?.[x], constant: blendConstant }));
        return fromWide(isWide ? colors : colors.map((color) => encoded(color, format)), format);
      });
    },
  };
}

describe.each(pixelFiles().map((file) => [basename(file), file]))("the recorded states of %s", (_, file) => {
  it("match in the real format", async () => expect(await pixelMismatches(cpu(false), file)).toEqual([]));
  it("match when stored as 32 bits", async () => expect(await pixelMismatches(cpu(true), file)).toEqual([]));
});

const bytes = (color: number[]) => color.map((x) => Math.round(x * 255));
const clear = [0, 0, 0, 0];
const store = (state: BlendState, color: number[]) => blendPixel(state)(color, clear);

describe("advanced modes", () => {
  it("are 46, beside 16 logic ops", () => expect([modes.length, logicOps.length]).toEqual([46, 16]));

  it.each(["lighten", "multiply", "overlay", "screen", "src-over"] as const)(
    "%s ignores an invisible backdrop",
    (mode) => {
      for (const backdrop of [clear, [1, 1, 1, 0]]) {
        expect(bytes(blendPixel({ blend: { mode } })([170 / 255, 0, 0, 1], backdrop))).toEqual([170, 0, 0, 255]);
      }
    },
  );

  it("are finite for every mix of edge values", () => {
    const colors = [
      clear,
      [1, 1, 1, 0],
      [0, 0, 0, 1],
      [1, 1, 1, 1],
      [0.3, 0.3, 0.3, 0.3],
      [-1, 0.5, 3, 2],
      [1, 0, -1, -1],
    ];
    for (const mode of modes) {
      for (const overlap of ["uncorrelated", "conjoint", "disjoint"] as const) {
        for (const dstPremultiplied of [true, false]) {
          const blend = blendPixel({ format: "rgba32float", blend: { mode, overlap, dstPremultiplied } });
          const results = colors.flatMap((src) => colors.flatMap((dst) => blend(src, dst)));
          expect(results.every(Number.isFinite), `${mode} ${overlap}`).toBe(true);
        }
      }
    }
  });

  it("take a colour that equals its alpha as exactly 1", () => {
    const burn = blendPixel({ blend: { mode: "color-burn" } });
    for (let code = 1; code < 256; code++) {
      expect(bytes(burn([0, 0, 0, 1], Array(4).fill(code / 255)))[0]).toBe(code);
    }
  });

  it("blend sRGB formats in linear light, and others as they are stored", () => {
    const over = (state: BlendState) =>
      blendPixel({ ...state, blend: { mode: "normal" } })([0.5, 0.5, 0.5, 0.5], [0, 0, 0, 1]);
    expect(bytes(over({ format: "rgba8unorm-srgb", storedAs: "rgba8unorm" }))).toEqual([188, 188, 188, 255]);
    expect(bytes(over({ format: "rgba8unorm" }))).toEqual([128, 128, 128, 255]);
  });
});

describe("storage", () => {
  it.each([
    ["rgb565unorm", [0.5, 0.5, 2, 0.5], [16 / 31, 32 / 63, 1, 1]],
    ["rgba4unorm", [0.1, 0.9, -1, 0.55], [2 / 15, 14 / 15, 0, 8 / 15]],
    ["rg8snorm", [-2, 0.25, 1, 0], [-1, 32 / 127, 0, 1]],
    ["a8unorm", [1, 1, 1, 0.2], [0, 0, 0, 0.2]],
    ["rgba16float", [1 + 2 ** -11, 1 + 3 * 2 ** -11, -1e6, 1.4 * 2 ** -24], [1, 1 + 2 ** -9, -65504, 2 ** -24]],
    ["rg11b10ufloat", [1.02, -1, 1.02, 0], [1 + 1 / 64, 0, 1 + 1 / 32, 1]],
    ["rg11b10ufloat", [1e9, 0, 1e9, 0], [65024, 0, 64512, 1]],
    ["rgb9e5ufloat", [256, 1.4, 0.6, 0], [256, 1, 1, 1]],
    ["rgb9e5ufloat", [511.75, 2.9, 0.9, 0], [512, 2, 0, 1]],
    ["rgb10a2uint", [2000, 5, 1023, 9], [1023, 5, 1023, 3]],
    ["rg8sint", [-200, 200, 7, 7], [-128, 127, 0, 1]],
  ] as const)("%s rounds %j", (format, color, expected) => {
    expectNear(store({ format }, [...color]), expected, 1e-12);
  });

  it("keeps a8unorm in the red of a one-channel attachment", () => {
    const add = blendPixel({ format: "a8unorm", storedAs: "r8unorm", blend: { mode: "plus" } });
    expect(bytes(add([1, 1, 1, 0.2], [0.4, 0, 0, 1]))).toEqual([153, 0, 0, 255]);
  });

  it("reads an absent alpha as 1, whatever the attachment holds, and writes it as 1", () => {
    const part = { srcFactor: "dst-alpha", dstFactor: "one-minus-dst-alpha" } as const;
    const blend = blendPixel({ format: "rgbx8unorm", storedAs: "rgba8unorm", blend: { color: part, alpha: part } });
    expect(blend([1, 0, 0, 0.5], [0, 1, 0, 0])).toEqual([1, 0, 0, 1]);
  });

  it("recovers the format's value from an attachment that rounded it again", () => {
    const double = blendPixel({ format: "rgba4unorm", storedAs: "rgba16float", logicOp: "xor" });
    expectNear(double([1, 1, 1, 1], [0.2001, 0.3333, 0, 1]), [12 / 15, 10 / 15, 1, 0]);
  });
});

describe("logic ops", () => {
  it("round the source first, win over a blend, and obey the mask", () => {
    const xor = blendPixel({ logicOp: "xor", writeMask: 13, blend: { mode: "multiply" } });
    expect(bytes(xor(Array(4).fill(0.999), Array(4).fill(0xaa / 255)))).toEqual([85, 0xaa, 85, 85]);
  });

  it("cut an integer source to the channel's width", () => {
    expect(store({ format: "rgba8sint", logicOp: "copy" }, [0x180, 0x7f, -1, 0x101])).toEqual([-128, 127, -1, 1]);
  });
});

describe("the interface", () => {
  it("fills in missing components, and takes typed arrays", () => {
    expect(blendPixel({ blend: { mode: "multiply" } })([1, 1], Float32Array.of(1, 0, 1))).toEqual([1, 0, 0, 1]);
  });

  it("has no CPU form for a custom blend", () => {
    expect(() => blendPixel({ blend: { custom: { wgsl: "fn blend() {}" } } })).toThrow(/no CPU form/);
  });

  it.each([
    [{ blend: { mode: "overlya" } }, /blend.mode: "overlya".*Did you mean "overlay"/],
    [{ targets: [] }, /no field "targets"/],
    [{ format: "rgba16unorm", storedAs: "rgba8unorm" }, /too few bits/],
    [undefined, /Expected an object/],
  ])("refuses %j", (state, message) => {
    expect(() => blendPixel(state as BlendState)).toThrow(UnfixedError);
    expect(() => blendPixel(state as BlendState)).toThrow(message);
  });
});
