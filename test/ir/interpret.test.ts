import { expect, test } from "vitest";
import { Interpreter } from "../../src/ir/interpret.ts";
import { glslReader } from "../../src/read/glsl/index.ts";

/** The position that a vertex shader gives on each of two runs, with `x` as 2. */
function positions(main: string, declarations = "") {
  const text = `#version 130\nin float x; ${declarations} void main() { vec4 p = vec4(0); ${main} gl_Position = p; }`;
  const interpreter = new Interpreter(glslReader.read("vertex", [{ source: { name: "vertex", text } }]));
  return [0, 1].map(() => (interpreter.run([2]), interpreter.output("gl_Position")));
}

test.each([
  ["parts of places", "mat2 m = mat2(x); m[1].yx += vec2(1, 2); p.wx = m[1]; p[int(x)] = 7.0;", "", [3, 0, 7, 2]],
  ["products", "mat2 m = mat2(x, 1, 0, 1); p = vec4(m * vec2(1, x), vec2(1, x) * (m * m));", "", [2, 3, 10, 2]],
  ["calls within calls", "p.x = f(x, f(1.0, 2.0));", "float f(float a, float b) { return a - b; }", [3, 0, 0, 0]],
  ["references", "float a[3]; f(a[int(x)]); p.x = a[2];", "void f(out float v) { v = 5.0; }", [5, 0, 0, 0]],
  ["globals, afresh on each run", "g += x; p.x = g;", "float g = 1.0;", [3, 0, 0, 0]],
  [
    "lazy operators",
    "if (x > 0.0 || f()) p.y = 1.0; p.x = g;",
    "float g; bool f() { g = 9.0; return true; }",
    [0, 1, 0, 0],
  ],
  [
    "jumps",
    "int i = 0; do { switch (i++) { case 0: continue; case 1: p.x++; default: p.y++; break; } p.z++; } while (i < 3);",
    "",
    [1, 2, 2, 0],
  ],
  ["integers", "int i = int(x); p = vec4(7 / i, -7 / i, 5 >> i, ~i);", "", [3, -3, 1, -3]],
  ["a loop that never ends", "while (x > 0.0) p.x = 1.0;", "", [1, 0, 0, 0]],
])("%s", (_, main, declarations, position) => {
  expect(positions(main, declarations)).toEqual([position, position]);
});
