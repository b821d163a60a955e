import { expect, it } from "vitest";
import { createProgram } from "../../src/index.ts";

function faultIn(fragment: string) {
  try {
    createProgram({ fragment });
  } catch ({ diagnostics: [{ line, column, message }] }) {
    return [line, column, message];
  }
}

/** Each is valid with a semicolon in place of the bar. */
it.each([
  "void main() {\n  gl_FragColor = vec4(1)|\n}",
  "void main() {\n  float a = 1.0|  // a comment; /* or two */\r\n\r\n  gl_FragColor = vec4(a);\n}",
  "#define ONE vec4(1)\nvoid main() {\n  gl_FragColor = ONE| /* one */\n  discard;\n}",
  "precision highp float|\nvoid main() {}",
  "uniform vec4 tint|\n#define A\nvoid main() {}",
  "struct S { float a; }|\nvoid main() {}",
  "struct S { float a; }|\nS s;\nvoid main() {}",
  "struct S {\n  float a|\n};\nvoid main() {}",
  "#version 330\nuniform U { float a; }|\nout vec4 color;\nvoid main() {}",
  "void main() {\n  return|\n}",
  "void main() {}\nfloat last|\n",
  "@fragment fn f() {\n  let a = 1|\n  let b = a;\n}",
  "@fragment fn f() {\n  return| // a comment\n}",
  "@fragment fn f() -> @location(0) vec4f {\n  return vec4f(1)|\n}",
  "const a = 1|\n@fragment fn f() { _ = a; }",
  "var<private> a: f32|\nfn g() {}\n@fragment fn f() { g(); }",
  "enable f16|\n@fragment fn f() {}",
])("marks a missing semicolon at the end of its own line: %j", (text) => {
  const lines = text.slice(0, text.indexOf("|")).split("\n");
  expect(faultIn(text.replace("|", ";"))).toBeUndefined();
  expect(faultIn(text.replace("|", ""))).toEqual([
    lines.length,
    lines.at(-1).length + 1,
    'Expected ";" at the end of this line.',
  ]);
});

it("marks the next token where that is on the same line", () => {
  expect(faultIn("void main() { float a = 1.0 a; }")).toEqual([1, 29, 'Expected ";", not "a".']);
});
