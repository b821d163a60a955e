import { describe, expect, it } from "vitest";
import { read, refusal } from "./read.ts";

/** "^" marks where the fault is reported. */
function expectFault(version: string, marked: string, message: string, stage?: "vertex") {
  const diagnostic = refusal(`#version ${version}\n${marked.replace("^", "")}`, { stage });
  expect(diagnostic.message).toContain(message);
  const lines = marked.slice(0, marked.indexOf("^")).split("\n");
  expect([diagnostic.line, diagnostic.column]).toEqual([lines.length + 1, lines.at(-1)!.length + 1]);
}

describe("a fault", () => {
  it.each([
    ["#^error Too old.", "#error Too old."],
    ["#^pragmatic", 'no directive "pragmatic"'],
    ["#^version 120", "#version must come before"],
    ["#^else", "has no #if"],
    ["#^if 1", "has no #endif"],
    ["#^if 1 +", "cannot have the end of the line"],
    ["#^if 1 / 0", "divides by zero"],
    ["#define A 1\n#define ^A 2", "already defined"],
    ["#define ^GL_MINE", "reserved"],
    ["#define F(a) a\nint x = F^(1, 2);", "takes 1 arguments, not 2"],
    ["#^extension GL_EXT_unheard_of : require", "not supported"],
    ['#^include "a"', 'option "include"'],
    ["^/* open", "never closed"],
    ["int x = ^@;", 'The character "@"'],
    ["int ^\uFFFD;", "not UTF-8"],
  ])("in the preprocessor: %j", (text, message) => expectFault("330", text, message));

  it.each([
    ["330", "float color; float x = ^colr;", '"colr" is not declared. Did you mean "color"?'],
    ["330", "float x = 1.0 ^}", 'Expected ";", not "}"'],
    ["330", "int x = ^089;", "not a number"],
    ["330", "int x = ^4294967296;", "32 bits"],
    ["110", "float ^x = 1;", "must be float, not int"],
    ["300 es", "float x = 1.0 ^* 2;", '"*" cannot take float and int'],
    ["120", "int x = 5 ^% 2;", "needs #version 130"],
    ["120", "^uint x;", "needs #version 130"],
    ["100", "float ^half;", "reserved word"],
    ["330", "vec3 v = ^vec3(1, 2);", "needs 3 components"],
    ["330", "vec2 v = ^vec2(1, 2, 3);", "too many"],
    ["330", "vec2 v; float x = v.^z;", 'vec2 has no "z"'],
    ["330", "vec2 v; v.xx ^= v;", "none twice"],
    ["330", "float a, b; (a, b) ^= 1.0;", "can be assigned"],
    ["330", "const int k = 1; k^++;", '"k" is a constant'],
    ["330", "gl_FragCoord.x ^= 1.0;", "is an input"],
    ["330", "float a[2]; a^[2] = 1.0;", "outside float[2]"],
    ["330", "int n = 2; float a[^n];", "constant integer"],
    ["120", "float a[]; int i; a^[i] = 1.0;", "has no length"],
    ["330", "float x = ^clamp(vec2(1), vec3(0), 1.0);", 'No "clamp" takes (vec2, vec3, float)'],
    ["300 es", "^texture2D(1, 2);", 'has no "texture2D"'],
    ["330", "if (^1) {}", "must be bool"],
    ["330", "^break;", "a loop or a switch"],
    ["330", "^return 1;", "void function"],
    ["330", "switch (1) { case 1: case ^1: break; }", "this label already"],
    ["330", "int a; int ^a;", "already declared"],
    ["450", "^imageLoad(1);", "not supported"],
  ])("in a %s function: %s", (version, text, message) => expectFault(version, `void main() {\n${text} }`, message));

  it.each([
    ["330", "void ^f() { f(); }", "cannot recurse"],
    ["330", "void ^f(); void main() { f(); }", "never defined"],
    ["330", "void f() {} void ^f() {}", "already defined"],
    ["330", "float f() { ^}", "has no return"],
    ["330", "void f(int a, float b) {} void f(float a, int b) {} void main() { ^f(1, 1); }", "More than one"],
    ["330", "void f(out int a) {} void main() { ^f(1); }", "can be assigned"],
    ["300 es", "float ^sin(int x) { return 1.0; }", "cannot redefine"],
    ["330", "in int ^id;", "must be flat"],
    ["330", "out mat2 ^m;", "cannot be mat2"],
    ["330", "sampler2D ^s;", "opaque"],
    ["120", "attribute vec4 ^a;", 'cannot be "attribute"'],
    ["330", "layout(early_fragment_tests) ^in;", "not supported"],
    ["330", "uniform sampler2D s; ivec2 o; vec4 c = ^textureOffset(s, vec2(0), o);", "offset must be constant"],
    ["120", "void main() { ^gl_FragData[0] = gl_FragColor = vec4(1); }", "cannot assign both"],
    ["450", "layout(binding = 0) uniform B { vec4 a; layout(offset = 4) float ^b; };", "overlaps"],
  ])("at the top of a %s shader: %s", (version, text, message) => expectFault(version, text, message));

  it.each([
    ["void main() { ^discard; }", "only in a fragment shader"],
    ["void main() { ^dFdx(1.0); }", "fragment stage only"],
    ["in bool ^b;", "cannot be bool"],
  ])("in a vertex shader: %s", (text, message) => expectFault("330", text, message, "vertex"));

  it("of a shader with no #version is the one from the dialect that fits best", () => {
    expect(refusal("precision mediump float;\nvoid main() { x; }").message).toBe('"x" is not declared.');
    expect(refusal("uniform sampler1D s; // precision \nvoid main() { x; }").message).toBe('"x" is not declared.');
  });

  it.each(["", " \n", "// Nothing."])("says that %j has no main", (text) => {
    expect(refusal(text)).toMatchObject({ line: 1, message: "The fragment shader has no main function." });
  });
});

describe("the limits", () => {
  const inMain = (body: string) => `#version 330\nuniform int u; out int x;\nvoid main() { ${body} }`;
  const lines = (count: number, line: (i: number) => string) =>
    Array.from({ length: count }, (_, i) => line(i)).join("\n");
  const many = 100_000;

  it.each([
    ["brackets", () => inMain(`x = ${"(".repeat(many)}1${")".repeat(many)};`), "nested"],
    ["blocks", () => inMain("{".repeat(many) + "}".repeat(many)), "nested"],
    ["ifs", () => inMain(`${"if (u > 0) ".repeat(many)};`), "nested"],
    ["signs", () => inMain(`x = ${"- ".repeat(many)}u;`), "nested"],
    ["assignments", () => inMain(`${"x = ".repeat(many)}u;`), "nested"],
    ["dimensions", () => `#version 450\nint a${"[1]".repeat(many)};`, "nested"],
    ["#ifs", () => "#if 1\n".repeat(many), "nested"],
    ["brackets in #if", () => `#if ${"(".repeat(many)}`, "nested"],
    ["macro calls", () => `#define F(a) a\n${"F(".repeat(1000)}1${")".repeat(1000)}`, "nested"],
    ["operators", () => inMain(`x = u${" + u".repeat(many)};`), "400 operators"],
    ["doubling macros", () => `#define M0\n${lines(40, (i) => `#define M${i + 1} M${i} M${i}`)}\nM40`, "tokens"],
    ["doubling pastes", () => `#define P(a) a##a\n#define D(a) P(a)\n${"D(".repeat(40)}x${")".repeat(40)}`, "tokens"],
    ["a huge array", () => inMain("float a[2000000000];"), "holds more than"],
    ["a huge index", () => inMain("float a[]; a[2000000000] = 1.0;"), "holds more than"],
    [
      "doubling structs",
      () => `struct S0 { int a; };${lines(40, (i) => `struct S${i + 1} { S${i} a, b; };`)}`,
      "holds",
    ],
    ["samplers", () => "uniform sampler2D s[1000];", "textures and samplers"],
    [
      "choices of sampler",
      () => `uniform sampler2D s[200]; int i; void main() { ${"s[i];".repeat(1000)} }`,
      "too many",
    ],
    ["calls", () => `void f0() {}\n${lines(5000, (i) => `void f${i + 1}() { f${i}(); }`)}`, "in a chain"],
  ])("refuse too many %s", (_, text, message) => expect(refusal(text()).message).toContain(message));

  it.each([
    ["20,000 statements", () => lines(20_000, (i) => `x += u * ${i};`)],
    ["5,000 else-ifs", () => `${lines(5000, (i) => `if (u == ${i}) x = ${i}; else`)} x = -1;`],
    ["5,000 cases that fall through", () => `switch (u) { ${lines(5000, (i) => `case ${i}: x++;`)} }`],
    ["a sum of 399 terms", () => `x = u${" + u".repeat(398)};`],
    ["a constant sum of 5,000 terms", () => `x = 1${" + 1".repeat(5000)};`],
    ["brackets 100 deep", () => `x = ${"(".repeat(100)}u${")".repeat(100)};`],
  ])("allow %s", (_, body) => expect(read(inMain(body())).functions).toHaveLength(1));
});
