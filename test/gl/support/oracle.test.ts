import { expect, test } from "vitest";
import { closureSource } from "./closure.ts";
import { ask, noise, pixelSpace, quad } from "./kit.ts";
import { playOnMesa } from "./mesa.ts";

const window = { width: 4, height: 4 };

test("llvmpipe draws, answers and takes every kind of argument", async () => {
  const { pixels, result, error } = await playOnMesa((gl) => {
    pixelSpace(gl, 4);
    gl.color3ub(255, 128, 0);
    quad(gl, 0, 0, 1, 1);
    const shader = gl.createShader(gl.FRAGMENT_SHADER);
    gl.shaderSource(shader, 2, ["void main() {", "}"], null);
    gl.compileShader(shader);
    gl.bindBuffer(gl.ARRAY_BUFFER, 1);
    gl.bufferData(gl.ARRAY_BUFFER, 2, Uint8Array.of(7, 8), gl.STATIC_DRAW);
    gl.vertexPointer(2, gl.FLOAT, 0, 0);
    const compiled = ask(gl, "getShaderiv", [shader, gl.COMPILE_STATUS]);
    return [gl.getString(gl.VERSION).slice(0, 3), ...compiled, ...gl.mapBuffer(gl.ARRAY_BUFFER, gl.READ_ONLY)];
  }, window);
  expect([...pixels.subarray(0, 8)]).toEqual([255, 128, 0, 255, 0, 0, 0, 0]);
  expect([error, result]).toEqual([0, ["2.1", 1, 7, 8]]);
  expect((await playOnMesa(() => {}, window)).pixels.some(Boolean)).toBe(false);
});

test("a function's source carries what it closes over", () => {
  const factorial = (n: number) => (n ? n * factorial(n - 1) : 1);
  const table = {
    floats: Float32Array.of(0.5),
    twice(n: number) {
      return 2 * n;
    },
  };
  const limit = Infinity;
  const scene = () => [factorial(4), table.twice(table.floats[0]), limit, ...noise(2)];
  expect(new Function(closureSource(scene))()()).toEqual(scene());
});
