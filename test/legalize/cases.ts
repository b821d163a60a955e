import { expect } from "vitest";
import { createProgram } from "../../src/index.ts";
import { draw, getVulkan, type Api, type Drawing } from "../support/draw.ts";
import { prepare } from "../support/drawing.ts";
import { validateSpirv } from "../support/validators.ts";

/** Each storage buffer's and storage texture's bytes after a draw on Vulkan, by name. */
export async function storageAfter(drawing: Drawing) {
  const vulkan = await getVulkan();
  return (await vulkan.run(prepare(drawing, "spirv", vulkan.features))).storage;
}

export const allApis = ["webgpu", "webgl2", "vulkan"] as const;

/** An expression, or statements that end in a `return`, and the value that it should give. */
export type Case = readonly [code: string, expected: number | readonly number[]];

interface Cases extends Drawing {
  language?: "wgsl" | "glsl";
  /** What comes before the cases. */
  declarations?: string;
  /** Integers are compared exactly. The default is floats. */
  integers?: boolean;
  tolerance?: number;
}

const bodyOf = (code: string, vector: string) =>
  code.includes("return ") ? code.replace(/return ([^;]*);/g, `return ${vector}($1);`) : `return ${vector}(${code});`;

/** `zero` is an integer that no compiler can know. Pixel x runs case x. */
const shaders = {
  wgsl(declarations: string, codes: string[], integers: boolean) {
    const vector = integers ? "vec4i" : "vec4f";
    const bodies = codes.map((code) => bodyOf(code, "vec4").replace(/return ([^;]*);/g, `return ${vector}($1);`));
    return `${declarations}
      var<private> zero: i32;
      ${bodies.map((body, x) => `fn case${x}() -> ${vector} { ${body} }`).join("\n")}
      @fragment fn main(@builtin(position) position: vec4f) -> @location(0) ${vector} {
        zero = i32(position.y);
        switch i32(position.x) {
          ${codes.map((_, x) => `case ${x} { return case${x}(); }`).join("\n")}
          default { return ${vector}(); }
        }
      }`;
  },
  glsl(declarations: string, codes: string[], integers: boolean) {
    const vector = integers ? "ivec4" : "vec4";
    return `#version 450
      ${declarations}
      int zero;
      layout(location = 0) out ${vector} color;
      ${codes.map((code, x) => `${vector} case${x}() { ${bodyOf(code, vector)} }`).join("\n")}
      void main() {
        zero = int(gl_FragCoord.y);
        switch (int(gl_FragCoord.x)) { ${codes.map((_, x) => `case ${x}: color = case${x}(); break;`).join("\n")} }
      }`;
  },
};

/** Runs every case in one draw. A case gives four values, or one that stands for all four. */
export async function runCases(api: Api, codes: string[], options: Cases) {
  const { language = "wgsl", declarations = "", integers = false } = options;
  const fragment = shaders[language](declarations, codes, integers);
  const state = { targets: [{ format: integers ? "rgba32sint" : "rgba32float" } as const] };
  if (api === "vulkan") {
    // A driver may run an invalid module all the same.
    const { code } = createProgram({ fragment }).lower(state, { target: "spirv" }).fragment;
    expect(await validateSpirv([code])).toEqual([""]);
  }
  return (await draw(api, { ...options, fragment, state, size: [codes.length, 1] })).pixels;
}

export async function expectCases(api: Api, cases: readonly Case[], options: Cases = {}) {
  const { integers, tolerance = integers ? 0 : 1e-3 } = options;
  const pixels = await runCases(
    api,
    cases.map(([code]) => code),
    options,
  );
  const wrong = cases.flatMap(([code, expected], x) => {
    const goal = typeof expected === "number" ? [expected, expected, expected, expected] : expected;
    const matches = goal.every((value, i) => Math.abs(pixels[x][i] - value) <= tolerance);
    return matches ? [] : [`${code} gave ${pixels[x]}, not ${goal}`];
  });
  expect(wrong).toEqual([]);
}
