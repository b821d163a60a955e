import { describe, expect, it } from "vitest";
import { createProgram, UnfixedError } from "../../src/index.ts";
import { expectCases } from "../legalize/cases.ts";
import { apis, draw, shade } from "../support/draw.ts";
import { validateGlsl, validateWgsl } from "../support/validators.ts";

const plain = { targets: [{ format: "rgba8unorm" as const }] };
const blended = { targets: [{ format: "rgba8unorm" as const, blend: { mode: "hue" as const } }] };
const tested = { ...plain, alphaTest: { compare: "greater" as const, reference: 0.5 } };
const times = (count: number, make: (i: number) => string) => Array.from({ length: count }, (_, i) => make(i));

describe("the output reads like the source", () => {
  it("from GLSL to WGSL", () => {
    const fragment = `
      uniform sampler2D image;
      uniform float radius;
      varying vec2 uv;
      const int TAPS = 4;
      float unused(float x) { return x; }
      float weight(int tap) {
        if (tap == 0) return 0.4;
        else if (tap < 3) return 0.15;
        else return 1e-3;
      }
      void main() {
        vec4 sum = vec4(0.0);
        for (int i = -TAPS; i <= TAPS; i++) sum += texture2D(image, uv + radius * (float(i) + 0.5)) * weight(i);
        while (sum.a > 1.0) sum.a /= 2.0;
        sum.rgb = mod(sum.rgb, 1.0);
        gl_FragColor = sum;
      }`;
    expect(createProgram({ fragment }).lower(plain, { target: "wgsl" }).fragment.code).toMatchSnapshot();
  });

  it("from WGSL to GLSL", () => {
    const fragment = `
      struct Light { color: vec3f, power: f32 }
      @group(0) @binding(0) var<uniform> light: Light;
      @group(0) @binding(1) var image: texture_2d<f32>;
      @group(0) @binding(2) var linear: sampler;
      override steps = 3;
      fn brighten(color: ptr<function, vec3f>) { *color += light.color * light.power; }
      @fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
        var color = textureSample(image, linear, uv).rgb;
        var count: i32;
        loop {
          brighten(&color);
          count++;
          continuing { break if count >= steps; }
        }
        switch count {
          case 1, 2 { color *= 0.5; }
          default { return vec4f(1); }
        }
        return vec4f(color, select(0.25, 1.0, all(color > vec3(0.5))));
      }`;
    const { code, glNames } = createProgram({ fragment }).lower(plain, { target: "glsl" }).fragment;
    expect(code).toMatchSnapshot();
    expect(glNames).toEqual([
      { name: "image_with_linear", group: 0, binding: 1, sampler: { group: 0, binding: 2 } },
      { name: "light_fragment", group: 0, binding: 0 },
    ]);
  });
});

describe.each(["wgsl", "glsl"] as const)("writing %s", (target) => {
  const codeOf = (fragment: string) => createProgram({ fragment }).lower(plain, { target }).fragment.code;

  it("gives the same text for a state whatever was written before", () => {
    const fragment = "varying vec4 v; void main() { gl_FragColor = mod(v, 2.0) + dFdx(v); }";
    const program = createProgram({ fragment });
    for (const state of [blended, tested, plain]) {
      const fresh = createProgram({ fragment }).lower(state, { target });
      expect(program.lower(state, { target }).fragment).toEqual(fresh.fragment);
    }
  });

  it("declares a long chain of constants, each before its use", () => {
    const chain = times(5000, (i) => `const int c${i + 1} = c${i} + 1;`).join("\n");
    const code = codeOf(
      `const int c0 = 0; ${chain} void main() { gl_FragColor = vec4(gl_FragCoord.x) + vec4(c5000, c0, c0, c0)[int(gl_FragCoord.y) + c5000]; }`,
    );
    expect(code.match(/(?<=const (int )?c)\d+/g)?.map(Number)).toEqual(Array.from({ length: 5001 }, (_, i) => i));
  });

  it("follows calls that are each deep in an expression", () => {
    const functions = times(95, (i) => `float f${i + 1}(float x) { return f${i}(x)${" + x".repeat(350)}; }`).join("\n");
    const code = codeOf(
      `float f0(float x) { return x; } ${functions} void main() { gl_FragColor = vec4(f95(gl_FragCoord.x)); }`,
    );
    expect(code.match(/(?<=^(fn|float) f)\d+/gm)?.map(Number)).toEqual(Array.from({ length: 96 }, (_, i) => i));
  });
});

describe.each(apis)("on %s", (api) => {
  it("runs a chain of else-if that is too long for the browser", () => {
    const arms = (body: (i: number) => string) => times(150, (i) => `if (n == ${i}) ${body(i)}`).join(" else ");
    return expectCases(
      api,
      [
        ["ivec4(returned(zero), returned(zero + 40), returned(zero + 149), returned(zero + 150))", [0, 80, 298, -1]],
        ["ivec4(counted(zero), counted(zero + 39), counted(zero + 100), counted(zero - 1))", [1, 40, 101, -1]],
      ],
      {
        language: "glsl",
        integers: true,
        declarations: `int returned(int n) { ${arms((i) => `return ${2 * i};`)} else return -1; }
          int counted(int n) { ${arms(() => "n++;")} return n; }`,
      },
    );
  });

  it("draws nothing when every fragment is discarded", async () => {
    const state = { alphaTest: { compare: "never" as const, reference: 0 } };
    const picture = await draw(api, {
      fragment: "void main() { gl_FragColor = vec4(1); }",
      state,
      backdrop: [1, 2, 3, 4],
    });
    expect(picture.pixels).toEqual([[1, 2, 3, 4]]);
  });
});

it("keeps floats that are not finite out of GLSL's constant expressions", async () => {
  const fragment = `float far = 1.0 / 0.0;
    void main() { const vec2 none = vec2(0.0 / 0.0, 1.0); gl_FragColor = none.xyxy * far; }`;
  const { code } = createProgram({ fragment }).lower(plain, { target: "glsl" }).fragment;
  expect(await validateGlsl([{ stage: "fragment", code }])).toEqual([""]);
});

it("uses WebGL's extensions for samples", async () => {
  const fragment = `struct Out { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }
    @fragment fn main(@builtin(sample_index) index: u32, @builtin(sample_mask) mask: u32) -> Out {
      return Out(vec4f(f32(index), f32(mask), 1, 1), mask);
    }`;
  expect(await shade("webgl2", fragment)).toEqual([0, 1, 1, 1]);
});

describe("what an output cannot say", () => {
  function refusal(fragment: string, target: "wgsl" | "glsl", features: string[] = []) {
    try {
      createProgram({ fragment }).lower(plain, { target, features });
    } catch (error) {
      if (error instanceof UnfixedError) return `${error.diagnostics[0].line}: ${error.diagnostics[0].message}`;
      throw error;
    }
  }

  /** The declaration is on line 1, and the value on line 2. */
  const using = (declaration: string, value: string, parameters = "") =>
    `${declaration} @group(1) @binding(0) var s: sampler;
    @fragment fn main(${parameters}) -> @location(0) vec4f { return vec4f(${value}); }`;
  const bound = "@group(0) @binding(0) var";

  it.each([
    [`${bound}<storage> b: array<f32>;`, "b[0]", '1: GLSL ES 3.00 has no storage buffers, such as "b".'],
    [`${bound} t: texture_2d<f32>;`, "textureGather(0, t, s, vec2f())", "2: GLSL ES 3.00 cannot gather texels."],
    [`${bound} t: texture_2d<f32>;`, "f32(textureNumLevels(t))", "2: GLSL ES 3.00 cannot count the levels"],
    [`${bound} t: texture_multisampled_2d<f32>;`, "textureLoad(t, vec2i(), 0)", "2: GLSL ES 3.00 has nothing like"],
    [`${bound} t: texture_cube_array<f32>;`, "textureSample(t, s, vec3f(), 0)", "2: GLSL ES 3.00 has nothing like"],
    [`${bound} t: texture_storage_2d<r32float, read>;`, "textureLoad(t, vec2i())", "2: GLSL ES 3.00 has nothing like"],
    ["override gain: f32;", "gain", '1: GLSL has no overrides, so "gain" needs a default'],
  ])("is an error at its place in GLSL: %s %s", (declaration, value, message) => {
    expect(refusal(using(declaration, value), "glsl")).toContain(message);
  });

  it("is statements nested more deeply than WebGPU allows", async () => {
    const nested = (depth: number) =>
      `\nvoid main() { ${"if (gl_FrontFacing) {".repeat(depth)} gl_FragColor = vec4(1); ${"}".repeat(depth)} }`;
    const { code } = createProgram({ fragment: nested(62) }).lower(plain, { target: "wgsl" }).fragment;
    expect(await validateWgsl(code)).toBe("");
    expect(refusal(nested(63), "wgsl")).toBe('2: The statements of "main" are nested too deeply for a browser.');
  });

  it.each([
    ["glsl", "", "sample_index", "OES_sample_variables"],
    ["wgsl", "enable primitive_index;", "primitive_index", "primitive-index"],
  ] as const)("names the feature that %s needs", (target, directive, builtin, feature) => {
    const fragment = using(directive, "f32(i)", `@builtin(${builtin}) i: u32`);
    expect(refusal(fragment, target)).toContain(`"${feature}" in "features"`);
    expect(refusal(fragment, target, [feature])).toBeUndefined();
  });
});
