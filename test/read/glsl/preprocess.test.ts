import { describe, expect, it } from "vitest";
import { read, refusal, valueOf } from "./read.ts";

const after = (lines: string, expression: string) => valueOf("int", expression, `#version 330\n${lines}`);

describe("macros", () => {
  it.each([
    ["an object", "#define A 1 + 2", "A * 3", 7],
    ["a function", "#define F(a, b) ((a) * (b))", "F(1 + 1, F(2, 3))", 12],
    ["commas in brackets", "#define FIRST(a, b) a", "FIRST(max(1, 2), 3)", 2],
    ["no parameters", "#define F() 4", "F()", 4],
    ["an empty argument", "#define F(a, b) a b", "F(, 5)", 5],
    ["a call over several lines", "#define F(a, b) a - b", "F\n(5,\n3\n)", 2],
    ["a space before the bracket", "#define A (2)", "A", 2],
    ["a function's name with no call", "const int F = 3;\n#define F(a) a", "F + F(1)", 4],
    ["itself, once", "const int A = 3;\n#define A (A + 1)", "A", 4],
    ["itself in an argument", "const int A = 3;\n#define A (A + 1)\n#define F(a) a", "F(F(A))", 4],
    ["a name that takes its arguments from outside", "#define F(a) a + 1\n#define G F", "G(2)", 3],
    ["pasted tokens", "#define JOIN(a, b) a ## b\n#define XY 9\n#define X 1", "JOIN(X, Y) + JOIN(1, 0)", 19],
    ["a paste with an empty side", "#define JOIN(a, b, c) 1 + a ## b ## c", "JOIN(, 2, ) + JOIN(, , 3)", 7],
    ["continued lines", "#define LO\\\nNG 1 + \\\r\n 2", "LONG", 3],
    ["a comment over lines", "#define A 1 /*\n*/ + 2", "A", 3],
    ["#undef", "#define A 1\n#undef A\n#define A 2", "A", 2],
    ["the same definition twice", "#define A 1 + 1\n#define A 1  +  1", "A", 2],
    ["names of JavaScript's", "#define constructor 1\n#define __proto__ 2", "constructor + __proto__", 3],
    ["__VERSION__", "", "__VERSION__", 330],
    ["__LINE__", "\n", "__LINE__", 4],
    ["#line", "#line 100 7", "__LINE__ + __FILE__", 107],
  ])("expands %s", (_, lines, expression, value) => expect(after(lines, expression)).toBe(value));

  it("counts #line from the directive itself before 3.30", () => {
    expect(valueOf("int", "__LINE__", "#version 120\n#line 100")).toBe(101);
  });

  it("takes the caller's definitions", () => {
    const defines = { ON: true, OFF: false, COUNT: 4, SUM: "COUNT + 1" };
    expect(valueOf("int", "ON + SUM", "#version 330\n#ifdef OFF\n#error\n#endif", { defines })).toBe(6);
  });
});

describe("conditions", () => {
  const holds = (condition: string, version = "330") =>
    read(`#version ${version}\n#define TWO 2\n#define HAS defined(TWO)\n#if ${condition}\nuniform int yes;\n#endif
      void main() {}`).resources.length === 1;

  it.each([
    "1 + 2 * 3 == 7",
    "(1 << 4 | 1) % 5 == TWO",
    "-7 / 2 == -3 && ~0 == -1 && !0",
    "0x10 == 020",
    "defined TWO && !defined(THREE) && THREE == 0",
    "HAS",
    "1 || 1 / 0",
    "(2 && 4) == 1",
    "GL_ARB_texture_rectangle && GL_core_profile && !defined GL_ES",
  ])("finds that %s", (condition) => {
    expect([holds(condition), holds(`!(${condition})`)]).toEqual([true, false]);
  });

  it("has the macros of ES, and its extensions by version", () => {
    expect(holds("GL_ES && GL_FRAGMENT_PRECISION_HIGH && defined GL_OES_standard_derivatives", "100")).toBe(true);
    expect(holds("defined GL_OES_standard_derivatives || defined GL_ARB_draw_buffers", "300 es")).toBe(false);
  });

  it("takes what an extension adds, though its macro may be absent", () => {
    const before = "#version 120\n#extension GL_ARB_gpu_shader5 : require\n#ifdef GL_ARB_gpu_shader5\n#error\n#endif";
    expect(valueOf("int", "bitCount(7) * 2", before)).toBe(6);
  });

  it("takes one group, and does not look into the others", () => {
    const lines = `#if 0\n#if ) don't @\n#else\n#error\n#endif\n/*\n#endif\n*/\n#elif 1\n#define A 1\n#elif 1 / 0
      #else\n#define A 3\n#endif`;
    expect(after(lines, "A")).toBe(1);
  });
});

describe("#include", () => {
  const files = new Map([
    ["a.glsl", '#include "b.glsl"\n#define A (B + 1)'],
    ["b.glsl", "#pragma once\nconst int B = 2;"],
    ["bad.glsl", "\nint x = y;"],
    ["loop.glsl", "#include <loop.glsl>"],
    ["open.glsl", "#if 1"],
  ]);
  const include = (name: string) => (files.has(name) ? { name, text: files.get(name)! } : undefined);

  it("reads files through the resolver", () => {
    expect(valueOf("int", "A", '#version 330\n#include "a.glsl" // Why.\n#include <b.glsl>', { include })).toBe(3);
  });

  it.each([
    ["bad.glsl", { file: "bad.glsl", line: 2, column: 9 }],
    ["loop.glsl", { message: '"loop.glsl" includes itself in a cycle.' }],
    ["open.glsl", { file: "open.glsl", message: "This conditional has no #endif." }],
    ["none.glsl", { file: "test.glsl", message: 'Cannot find "none.glsl" to include.' }],
  ])("reports the fault of %s", (name, diagnostic) => {
    expect(refusal(`#include "${name}"`, { include })).toMatchObject(diagnostic);
  });
});

describe("text as people save it", () => {
  const clean = "#version 120\n// note\n#define A 2 /* x */\nuniform int result = A * __LINE__;\nvoid main() {}\n";

  it.each([
    ["a byte order mark", `\uFEFF${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR", clean.replaceAll("\n", "\r")],
    ["a trailing NUL", `${clean}\0`],
    ["no last line end", clean.trim()],
    ["odd spacing", clean.replaceAll("#", " \t# ").replaceAll(" = ", "\u00A0=\f")],
    ["any script in comments", clean.replace("note", "заметка 注 🎨").replace("x", "ü")],
  ])("reads %s alike", (_, text) => expect(read(text).resources[0].initial?.value).toBe(8));

  it("takes blank lines and comments before #version", () => {
    expect(read("\n\n// First.\n  #version 300 es\nout lowp vec4 color;\nvoid main() {}").outputs).toHaveLength(1);
  });

  it("reports faults at their place in the file as saved", () => {
    expect(refusal("#define A \\\r\n  b\r\nfloat x = /* é */ A;")).toMatchObject({ line: 3, column: 19 });
    expect(refusal("#define F(a) a\nfloat x = F(\nb\n);")).toMatchObject({ line: 2, column: 11 });
  });
});
