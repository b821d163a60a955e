import type { JobTexture } from "../../test/support/job.ts";
import type { Transition } from "../corpus/engines/gl-transitions.ts";

export const size = 64;

/** The moments at which each transition is drawn. Many change their course at a half. */
export const moments = [0.3, 0.7];

export const vertex = `#version 100
attribute vec2 position;
varying vec2 _uv;
void main() { _uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0.0, 1.0); }`;

/** Waves that run another way in each channel, so that a picture that is shifted or mirrored does not match. */
function picture(phase: number): JobTexture {
  const side = 32;
  const data = new Uint8Array(4 * side * side).map((_, index) => {
    const [channel, x, y] = [index % 4, (index >> 2) % side, Math.floor(index / (4 * side))];
    const wave = Math.sin(phase + ((1 + channel) * x + (3 - 2 * channel) * y) * 0.07 + phase * channel);
    return channel === 3 ? 215 + 40 * wave : 128 + 120 * wave;
  });
  return {
    format: "rgba8unorm",
    width: side,
    height: side,
    data,
    sampler: { minFilter: "linear", magFilter: "linear" },
  };
}

export function texturesOf({ glsl }: Transition): Record<string, JobTexture> {
  const own = Array.from(glsl.matchAll(/uniform sampler2D (\w+)/g), ([, name]) => name);
  return Object.fromEntries(["from", "to", ...own].map((name, index) => [name, picture(1 + 2 * index)]));
}

export function uniformsOf({ defaultParams }: Transition, progress: number): Record<string, number[]> {
  const given = Object.entries({ ...defaultParams, progress, ratio: 1 }).filter(([, value]) => value !== null);
  return Object.fromEntries(given.map(([name, value]) => [name, [value].flat().map(Number)]));
}
