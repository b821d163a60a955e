const MANY = 100_000;
const lines = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");

const glsl = (body: string, before = "") => ({ "a.frag": `#version 120\n${before}\nvoid main() { ${body} }` });
const wgsl = (body: string, before = "") => ({
  "a.wgsl": `${before}\n@fragment fn main() -> @location(0) f32 { var x = 1.0; ${body} return x; }`,
});
const nested = (open: string, middle: string, close: string) => open.repeat(MANY) + middle + close.repeat(MANY);
const doubling = (first: string, next: (previous: string) => string) =>
  `#define M0 ${first}\n${lines(40, (i) => `#define M${i + 1} ${next(`M${i}`)}`)}`;

/** Input that must be refused quickly. Files named `a.*` go on the command line. */
export const badInputs: Record<string, { files: Record<string, string>; message: RegExp }> = {
  "empty source": { files: { "a.frag": "" }, message: /main/ },
  "recursion in GLSL": {
    files: glsl("f();", "void f(); void g() { f(); } void f() { g(); }"),
    message: /recurs|itself/,
  },
  "recursion in WGSL": { files: wgsl("f();", "fn f() { g(); } fn g() { f(); }"), message: /recurs|itself/ },
  "nested brackets in GLSL": { files: glsl(`float x = ${nested("(", "1.0", ")")};`), message: /nested/ },
  "nested brackets in WGSL": { files: wgsl(`x = ${nested("(", "x", ")")};`), message: /nested/ },
  "nested blocks in GLSL": { files: glsl(nested("{", "", "}")), message: /nested/ },
  "nested blocks in WGSL": { files: wgsl(nested("{", "", "}")), message: /nested/ },
  "nested conditionals": { files: glsl("", nested("#if 1\n", "", "#endif\n")), message: /nested/ },
  "nested macro calls": {
    files: glsl(`float x = ${nested("F(", "1.0", ")")};`, "#define F(a) a"),
    message: /nested|tokens/,
  },
  "a long chain of operators": { files: glsl(`float x = 1.0; x = x${" + x".repeat(MANY)};`), message: /operators/ },
  "macros that double 40 times": {
    files: glsl(
      "M40",
      doubling(";", (macro) => `${macro} ${macro}`),
    ),
    message: /tokens/,
  },
  "empty macros that double 40 times": {
    files: glsl(
      "M40",
      doubling("", (macro) => `${macro} ${macro}`),
    ),
    message: /tokens/,
  },
  "an include cycle": {
    files: { "a.frag": '#include "b.glsl"\n', "b.glsl": '#include "a.frag"\n' },
    message: /includ/,
  },
  "a huge array in GLSL": { files: glsl("float a[2000000000];"), message: /holds more than/ },
  "a huge array in WGSL": { files: wgsl("var a: array<array<f32, 60000>, 60000>;"), message: /holds more than/ },
  "a huge file": { files: glsl(" ".repeat(5_000_000)), message: /longer than/ },
  "stages that do not link": {
    files: {
      "a.vert": "varying vec2 uv; void main() { gl_Position = vec4(uv, uv); }",
      ...glsl("gl_FragColor = uv;", "varying vec4 uv;"),
    },
    message: /do not link/,
  },
};

export const longFunctions = {
  "a.frag": glsl(`float x = gl_FragCoord.x; ${lines(20_000, (i) => `x = x * 0.5 + ${i}.0;`)} gl_FragColor = vec4(x);`)[
    "a.frag"
  ],
  "a.wgsl": wgsl(lines(20_000, (i) => `x = x * 0.5 + ${i};`))["a.wgsl"],
};
