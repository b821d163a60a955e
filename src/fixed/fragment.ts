// The fixed-function fragment stage: texturing and the colour sum (OpenGL 2.1, sections 3.8.15 and 3.9). Fog is a pass.
import { ShaderBuilder } from "../builder/shader-builder.ts";
import type { Module } from "../ir/module.ts";
import { f32, plainType, vec4f } from "../ir/types.ts";
import type { Value } from "../pass.ts";
import { get } from "./bits.ts";
import { textureEnvironment } from "./environment.ts";
import { FragmentBits, UnitBits, UNITS, type FragmentKey, type UnitKey } from "./keys.ts";
import { axesOf, samplingOf } from "./sampling-key.ts";
import { declareTexture, lookUp } from "./sampling.ts";
import { POINT_FADE } from "./vertex.ts";

export const unitTexture = (unit: number): string => `gl_Unit${unit}`;

/** Where q is 1, the varying has only the components that the lookup needs. */
function texelOf(b: ShaderBuilder, unit: number, key: UnitKey): Value {
  const name = unitTexture(unit);
  const sampling = samplingOf(key.sampling);
  const { target, comparison } = sampling;
  const projects = key.bits & UnitBits.projects;
  const given = b.input(`gl_TexCoord[${unit}]`, plainType("f32", projects ? 4 : comparison ? 3 : axesOf(target)));
  const projected = projects && target !== "cube" ? b.divide(given, b.swizzle(given, "w")) : given;

  let coordinates = b.swizzle(projected, "xyz".slice(0, axesOf(target)));
  if (target === "1d") coordinates = b.vector(coordinates, 0.5);
  if (target === "rectangle") coordinates = b.divide(coordinates, b.size(declareTexture(b, name, sampling)));
  return lookUp(b, name, sampling, coordinates, { compare: comparison && b.swizzle(projected, "z") });
}

/** Behind a vertex stage that is not fixed, every unit must project, so that its varying has GLSL's type. */
export function fixedFragmentStage({ bits, units }: FragmentKey): Module {
  const b = new ShaderBuilder("fragment");
  const isEnabled = (unit: number): boolean => !!(get(bits, FragmentBits.units) & (1 << unit));
  const primary = b.input("gl_Color", vec4f);
  // As in Mesa, the texture of a unit that is off counts as zeros.
  const texels = units.map((key, unit) => (isEnabled(unit) ? texelOf(b, unit, key) : b.vector(0, 0, 0, 0)));

  let color = primary;
  for (let unit = 0; unit < UNITS; unit++) {
    if (!isEnabled(unit)) continue;
    const constant = b.uniform(`gl_TextureEnvColor[${unit}]`, vec4f);
    color = textureEnvironment(b, unit, units[unit], [...texels, color, primary, constant]);
  }

  if (bits & FragmentBits.colorSum) {
    const sum = b.add(b.swizzle(color, "rgb"), b.swizzle(b.input("gl_SecondaryColor", vec4f), "rgb"));
    color = b.vector(b.saturate(sum), b.swizzle(color, "a"));
  }
  if (bits & FragmentBits.pointFade) color = b.multiply(color, b.vector(1, 1, 1, b.input(POINT_FADE, f32)));
  b.output("gl_FragColor", color);
  return b.finish();
}
