// Bitmaps and images are textured, fogged and shaded like any fragment, with the values of the raster position.
import { buildShader, type ShaderBuilder } from "../../builder/shader-builder.ts";
import type { Resource } from "../../device/device.ts";
import { UNITS } from "../../fixed/keys.ts";
import { withPrologue } from "../../fixed/prologue.ts";
import type { Module } from "../../ir/module.ts";
import { f32, vec4f } from "../../ir/types.ts";
import { Shaded } from "../draw/stages.ts";

/** One way to draw pixels. A context must give the same object each time, and may change the numbers in it. */
export interface PixelStages {
  /** Outputs `gl_Position`, and the varyings of `fragment`. */
  vertex(b: ShaderBuilder): void;
  /** Runs before the present fragment stage. It may discard, and output `gl_FragDepth` and that stage's `gl_Color`. */
  fragment(b: ShaderBuilder): void;
  /** The raster position's values, laid out as `Shaded`. */
  readonly raster: Float32Array;
  /** What the two functions ask their builders for, by name. The sampler of the texture `t` is `t_sampler`. */
  readonly uniforms: Readonly<Record<string, Float32Array>>;
  readonly resources: Readonly<Record<string, Resource | undefined>>;
}

const rasterValues = new Map<string, number>([
  ["gl_Color", Shaded.color],
  ["gl_SecondaryColor", Shaded.secondaryColor],
  ["gl_FogFragCoord", Shaded.fogCoord],
  ...Array.from({ length: UNITS }, (_, unit) => [`gl_TexCoord[${unit}]`, Shaded.texCoord + 4 * unit] as const),
]);

const RASTER = "gl_Raster.";

export const pixelUniform = ({ uniforms, raster }: PixelStages, name: string): Float32Array | undefined =>
  name.startsWith(RASTER) ? raster.subarray(rasterValues.get(name.slice(RASTER.length))) : uniforms[name];

export function pixelModules(pixels: PixelStages, stage: Module): { vertex: Module; fragment: Module } {
  const vertex = buildShader("vertex", (b) => {
    pixels.vertex(b);
    b.output("gl_FogFragCoord", b.uniform(`${RASTER}gl_FogFragCoord`, f32));
  });
  const colored = withPrologue(stage, (b) => pixels.fragment(b));
  const fragment = withPrologue(colored, (b) => {
    for (const { name } of colored.inputs) {
      if (name !== "gl_FogFragCoord" && rasterValues.has(name)) b.output(name, b.uniform(RASTER + name, vec4f));
    }
  });
  return { vertex, fragment };
}
