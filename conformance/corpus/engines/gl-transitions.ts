import { createRequire } from "node:module";
import type { EngineProgram } from "../shaders.ts";

export interface Transition {
  name: string;
  /** Defines `vec4 transition(vec2 uv)`, and may declare uniforms. */
  glsl: string;
  defaultParams: Record<string, number | boolean | number[] | null>;
}

export const transitions: Transition[] = createRequire(import.meta.url)("gl-transitions");

/** The whole shader, with what the package's specification says that a host gives to a transition. */
export function fragmentOf({ glsl }: Transition) {
  return `#version 100
precision highp float;
uniform sampler2D from, to;
uniform float progress, ratio;
varying vec2 _uv;
vec4 getFromColor(vec2 uv) { return texture2D(from, uv); }
vec4 getToColor(vec2 uv) { return texture2D(to, uv); }
${glsl}
void main() { gl_FragColor = transition(_uv); }
`;
}

export function extract(): EngineProgram[] {
  return transitions.map((transition) => ({
    name: transition.name,
    language: "glsl",
    fragment: fragmentOf(transition),
  }));
}
