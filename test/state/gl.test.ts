import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { createGlState, type GlState } from "../../src/state/gl.ts";
import * as enums from "../../src/state/gl-enums.ts";
import { compares, factors, logicOps, modes, operations, overlaps } from "../../src/state/names.ts";
import type { AdvancedBlend, FactorBlend } from "../../src/state/state.ts";

function after(calls: (gl: GlState) => void, attachments?: Parameters<GlState["toState"]>[0]) {
  const gl = createGlState();
  calls(gl);
  return gl.toState(attachments);
}

function blendAfter<Blend>(calls: (gl: GlState) => void) {
  const { targets } = after((gl) => {
    gl.enable(gl.BLEND);
    calls(gl);
  });
  return targets[0]!.blend as Blend;
}

describe("the enums", () => {
  it("have the values in the Khronos headers", () => {
    const headers = ["gl.h", "glext.h"].map((name) => readFileSync(`/usr/include/GL/${name}`, "utf8")).join("\n");
    const values = new Map(
      [...headers.matchAll(/^#define GL_(\w+)\s+(\w+)/gm)].map(([, name, value]) => [name, Number(value)]),
    );
    const ours = Object.values(enums).flatMap((group) => Object.entries(group));
    expect(ours).toEqual(ours.map(([name]) => [name, values.get(name)]));
  });

  const reached = (group: object, nameFor: (value: number) => unknown) => [
    ...new Set(Object.values(group).map(nameFor)),
  ];

  it("reach every factor, operation, mode and overlap", () => {
    expect(
      reached(enums.glFactors, (e) => blendAfter<FactorBlend>((gl) => gl.blendFunc(e, e)).color.srcFactor).sort(),
    ).toEqual(factors.toSorted());
    expect(
      reached(enums.glOperations, (e) => blendAfter<FactorBlend>((gl) => gl.blendEquation(e)).alpha.operation),
    ).toEqual(operations);
    expect(reached(enums.glModes, (e) => blendAfter<AdvancedBlend>((gl) => gl.blendEquation(e)).mode).sort()).toEqual(
      modes.toSorted(),
    );
    const overlapOf = (e: number) =>
      blendAfter<AdvancedBlend>((gl) => {
        gl.blendEquation(gl.XOR_NV);
        gl.blendParameter(gl.BLEND_OVERLAP_NV, e);
      }).overlap;
    expect(reached(enums.glOverlaps, overlapOf).sort()).toEqual(overlaps.toSorted());
  });

  it("give the logic ops and comparisons in OpenGL's order", () => {
    const gl = createGlState();
    gl.enable(gl.COLOR_LOGIC_OP);
    gl.enable(gl.ALPHA_TEST);
    logicOps.forEach((op, i) => {
      gl.logicOp(gl.CLEAR + i);
      gl.alphaFunc(gl.NEVER + (i % 8), 0);
      expect(gl.toState()).toMatchObject({ logicOp: op, alphaTest: { compare: compares[i % 8] } });
    });
  });
});

describe("the calls", () => {
  it("change nothing until their capability is enabled", () => {
    const state = after((gl) => {
      gl.blendFunc(gl.ONE, gl.ONE);
      gl.logicOp(gl.XOR);
      gl.alphaFunc(gl.LESS, 0.5);
      gl.clipPlane(gl.CLIP_PLANE0, [1, 0, 0, 0]);
      gl.polygonStipple(new Uint8Array(128));
      gl.enable(gl.SAMPLE_ALPHA_TO_ONE);
      gl.disable(gl.SAMPLE_ALPHA_TO_ONE);
    });
    expect(state).toStrictEqual({ targets: [{ format: "rgba8unorm" }] });
  });

  it("keep factors and equations apart, and the factors through an advanced equation", () => {
    const blend = blendAfter((gl) => {
      gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.DST_COLOR);
      gl.blendEquation(gl.OVERLAY_KHR);
      gl.blendEquationSeparate(gl.FUNC_SUBTRACT, gl.MAX);
    });
    expect(blend).toEqual({
      color: { operation: "subtract", srcFactor: "src-alpha", dstFactor: "one-minus-src-alpha" },
      alpha: { operation: "max", srcFactor: "one", dstFactor: "dst" },
    });
  });

  it("set single draw buffers", () => {
    const { targets } = after(
      (gl) => {
        gl.enable(gl.BLEND);
        gl.disablei(gl.BLEND, 0);
        gl.colorMask(1, 1, 1, 0);
        gl.blendEquationi(2, gl.HSL_HUE_KHR);
        gl.blendParameter(gl.BLEND_PREMULTIPLIED_SRC_NV, gl.FALSE);
        gl.blendFunci(3, gl.ONE, gl.ONE);
        gl.colorMaski(3, true, false, false, true);
      },
      ["rgba8unorm", null, { format: "rgb565unorm", storedAs: "rgba8unorm" }, "r16float"],
    );
    expect(targets[0]).toEqual({ format: "rgba8unorm", writeMask: 7 });
    expect(targets.slice(1)).toMatchObject([
      null,
      { storedAs: "rgba8unorm", writeMask: 7, blend: { mode: "hue", srcPremultiplied: false } },
      { writeMask: 9, blend: { color: { dstFactor: "one" } } },
    ]);
  });

  it.each([
    ["rgba8unorm", 8],
    ["rgb5a1unorm", 8],
    ["rgba16unorm", 16],
    ["rgba16float", undefined],
  ] as const)("test alpha on %s with %s bits", (format, bits) => {
    const state = after(
      (gl) => {
        gl.enable(gl.ALPHA_TEST);
        gl.alphaFunc(gl.GEQUAL, 1.5);
      },
      [format],
    );
    expect(state.alphaTest).toEqual({ compare: "greater-equal", reference: 1, bits });
  });

  it("give the planes that are both set and enabled, in order", () => {
    const { clipPlanes } = after((gl) => {
      for (const i of [5, 1, 3]) gl.clipPlane(gl.CLIP_PLANE0 + i, Float64Array.of(i, 0, 0, 1));
      for (const plane of [gl.CLIP_PLANE5, gl.CLIP_PLANE1, gl.CLIP_DISTANCE7]) gl.enable(plane);
    });
    expect(clipPlanes).toEqual([
      [1, 0, 0, 1],
      [5, 0, 0, 1],
    ]);
  });

  it("give the rest of the state", () => {
    const state = after((gl) => {
      gl.shadeModel(gl.FLAT);
      gl.lightModel(gl.LIGHT_MODEL_TWO_SIDE, gl.TRUE);
      gl.blendColor(0.1, 0.2, 0.3, 0.4);
      gl.pointParameter(gl.POINT_SIZE_MAX, 32);
      gl.polygonStipple(Array.from({ length: 128 }, (_, i) => 255 - i));
      for (const capability of [gl.POLYGON_STIPPLE, gl.SAMPLE_ALPHA_TO_COVERAGE, gl.SAMPLE_ALPHA_TO_ONE])
        gl.enable(capability);
    });
    expect(state).toMatchObject({
      flatShading: true,
      twoSidedColor: true,
      blendConstant: [0.1, 0.2, 0.3, 0.4],
      pointSize: { max: 32 },
      alphaToCoverage: true,
      alphaToOne: true,
    });
    expect(state.polygonStipple!.slice(0, 2)).toEqual([0xfffefdfc, 0xfbfaf9f8]);
  });

  it("pin the point size, unless the program's is enabled", () => {
    const gl = createGlState();
    gl.pointSize(100);
    gl.pointParameter(gl.POINT_SIZE_MAX, 64);
    expect(gl.toState().pointSize).toEqual({ min: 64, max: 64 });
    gl.enable(gl.VERTEX_PROGRAM_POINT_SIZE);
    expect(gl.isEnabled(gl.PROGRAM_POINT_SIZE)).toBe(true);
    expect(gl.toState().pointSize).toEqual({ max: 64 });
  });

  it.each<[(gl: GlState) => void, RegExp]>([
    [(gl) => gl.enable(0x0b50), /enable: 0x0B50 is not a capability/],
    [(gl) => gl.enablei(gl.ALPHA_TEST, 0), /enablei: 0x0BC0/],
    [(gl) => gl.colorMaski(8, 1, 1, 1, 1), /no draw buffer 8/],
    [(gl) => gl.blendFunc(gl.SRC_ALPHA, gl.XOR), /0x1506 is not a blend factor/],
    [(gl) => gl.blendEquationSeparate(gl.MULTIPLY_KHR, gl.FUNC_ADD), /not a blend operation/],
    [(gl) => gl.logicOp(undefined as never), /undefined is not a logic op/],
    [(gl) => gl.polygonStipple([1, 2]), /128 bytes/],
    [(gl) => gl.pointSize(0), /positive size/],
  ])("throw on a bad argument, and leave the state alone (%#)", (call, message) => {
    const gl = createGlState();
    gl.enable(gl.BLEND);
    const before = gl.toState();
    expect(() => call(gl)).toThrow(message);
    expect(gl.toState()).toEqual(before);
  });
});

it("gives the state for lines, polygons, points and fog, and none of it for OpenGL's defaults", () => {
  const gl = createGlState();
  for (const capability of [gl.LINE_STIPPLE, gl.POLYGON_OFFSET_LINE]) gl.enable(capability);
  gl.lineWidth(1);
  gl.polygonMode(gl.FRONT_AND_BACK, gl.FILL);
  expect(gl.toState()).toEqual({ targets: [{ format: "rgba8unorm" }] });

  for (const capability of [gl.LINE_SMOOTH, gl.POINT_SPRITE, gl.FOG]) gl.enable(capability);
  gl.lineWidth(2.5);
  gl.lineStipple(300, 0x1f0f0);
  gl.polygonMode(gl.BACK, gl.LINE);
  gl.polygonOffset(-1, -2);
  gl.pointParameter(gl.POINT_SPRITE_COORD_ORIGIN, gl.LOWER_LEFT);
  gl.fog(gl.FOG_MODE, gl.LINEAR);
  gl.fog(gl.FOG_END, 9);
  gl.fog(gl.FOG_COLOR, [2, 0.5, 0, 1]);
  expect(() => gl.fog(gl.FOG_COLOR, 1)).toThrow(/a list of 3 or 4/);
  expect(() => gl.polygonMode(gl.BACK, gl.LINEAR)).toThrow(/0x2601 is not a polygon mode/);
  expect(gl.toState([])).toEqual({
    targets: [],
    lineWidth: 2.5,
    lineStipple: { factor: 256, pattern: 0xf0f0 },
    lineSmooth: true,
    polygonMode: { front: "fill", back: "line" },
    polygonOffset: { factor: -1, units: -2, line: true, point: false },
    point: { shape: "sprite", origin: "lower-left" },
    fog: { mode: "linear", color: [1, 0.5, 0], density: 1, start: 0, end: 9 },
  });
});
