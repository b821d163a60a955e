// Small helpers for scenes.
import type { Gl } from "./scene.ts";

/** Makes coordinates count pixels from the bottom left corner, with z from -1 (near) to 1 (far). */
export function pixelSpace(gl: Gl, width = 32, height = width) {
  gl.matrixMode(gl.PROJECTION);
  gl.loadIdentity();
  gl.ortho(0, width, 0, height, 1, -1);
  gl.matrixMode(gl.MODELVIEW);
}

/** A rectangle whose texture coordinates run from `low` to `high` in s and t. */
export function quad(
  gl: Gl,
  x: number,
  y: number,
  width: number,
  height: number,
  { z = 0, r = 0, low = 0, high = 1 } = {},
) {
  gl.begin(gl.QUADS);
  for (const [right, top] of [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ]) {
    gl.texCoord3f(right ? high : low, top ? high : low, r);
    gl.vertex3f(x + right * width, y + top * height, z);
  }
  gl.end();
}

/** A seeded source of numbers from 0 up to 1. Make it inside the scene, so that every run starts afresh. */
export function random(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export function noise(length: number, seed = 1) {
  const next = random(seed);
  return Uint8Array.from({ length }, () => next() * 256);
}

/** One new name from a function such as `genTextures`. */
export function generate(gl: Gl, name: string) {
  const names = new Uint32Array(1);
  gl[name](1, names);
  return names[0];
}

/** What a query writes through its last argument: `ask(gl, "getIntegerv", [gl.VIEWPORT], 4)`. */
export function ask(gl: Gl, name: string, parameters: unknown[], count = 1) {
  const Type = /(fv|Floatv)[A-Z]*$/.test(name)
    ? Float32Array
    : /(dv|Doublev)[A-Z]*$/.test(name)
      ? Float64Array
      : Int32Array;
  const values = new Type(count);
  gl[name](...parameters, values);
  return [...values];
}

/** The error that each of some calls raises. */
export const errorsOf = (gl: Gl, calls: (() => unknown)[]) => calls.map((call) => (call(), gl.getError()));
