import { describe, expect, test } from "vitest";
import { UnfixedError } from "../../../src/base/error.ts";
import { unfoldedRuns } from "../../../src/plugins/pixi/folds.ts";
import { blendMode, defineBlendMode, takeOverBlendModes } from "../../../src/plugins/pixi/modes.ts";

describe("names", () => {
  test.each(["add", "hue", "negation", "logic-xor", "lighter", "source-atop"] as const)("%s is known", (name) => {
    expect(blendMode(name)).toBe(name);
  });

  test("an unknown one gets the nearest", () => {
    expect(() => blendMode("ovrlay" as never)).toThrow('There is no mode "ovrlay". Did you mean "overlay"?');
    expect(() => blendMode("constructor" as never)).toThrow(UnfixedError);
  });

  test("a choice of modes is checked, and an error gives no place in a file", () => {
    expect(() => takeOverBlendModes(["hu" as never])).toThrow(/^options: modes: There is no mode "hu"/);
    expect(() => takeOverBlendModes("hue" as never)).toThrow("Expected a list of names");
  });

  test("a custom blend needs a new name and some text", () => {
    const glsl = "vec4 blend(vec4 src, vec4 dst) { return dst; }";
    expect(blendMode(defineBlendMode("mine", { glsl }))).toBe("mine");
    for (const name of ["mine", "overlay", "add"]) expect(() => defineBlendMode(name, { glsl })).toThrow("already");
    expect(() => defineBlendMode("", { glsl })).toThrow(UnfixedError);
    for (const custom of [{}, undefined, glsl, { wgsl: 1 }]) {
      expect(() => defineBlendMode("other", custom as never)).toThrow('Expected "glsl" text');
    }
  });
});

describe("runs of triangles that do not overlap", () => {
  const square = (x: number, y: number) => [
    [x, y, x + 4, y, x + 4, y + 4],
    [x, y, x, y + 4, x + 4, y + 4],
  ];
  const grid = Array.from({ length: 400 }, (_, at) => square(4 * (at % 20), 4 * Math.floor(at / 20))).flat();
  const spoke = (at: number) => [100 * Math.cos((at * Math.PI) / 32), 100 * Math.sin((at * Math.PI) / 32)];
  const fan = (count: number) => Array.from({ length: count }, (_, at) => [0, 0, ...spoke(at), ...spoke(at + 1)]);

  test.each([
    ["no triangles", [], [0]],
    ["a grid", grid, [800]],
    ["a grid with a patch on it", [...grid, ...square(33, 41)], [800, 802]],
    ["a full fan", fan(64), [64]],
    ["a fan that goes on", fan(70), [64, 70]],
    ["one triangle inside another", [[0, 0, 90, 0, 0, 90], square(10, 10)[0]], [1, 2]],
    ["a triangle without area", [...square(0, 0), [0, 1, 2, 1, 4, 1]], [3]],
  ])("%s", (_, triangles, ends) => {
    expect(unfoldedRuns(triangles)).toEqual(ends);
  });
});
