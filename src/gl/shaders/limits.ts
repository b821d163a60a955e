// The limits of GLSL programs.
import type { Limits } from "../../device/device.ts";
import { MAX_IMAGE_UNITS } from "../limits.ts";

export const MAX_VARYING_FLOATS = 60;

/** How many textures one stage can sample. */
export const texturesPerStage = ({ maxSampledTexturesPerShaderStage, maxSamplersPerShaderStage }: Limits): number =>
  Math.min(maxSampledTexturesPerShaderStage, maxSamplersPerShaderStage, MAX_IMAGE_UNITS);

/** The bytes that a program's own uniforms can take. A draw adds some, for a fixed stage's state and for sampling. */
export const uniformBytes = ({ maxUniformBufferBindingSize }: Limits): number => maxUniformBufferBindingSize - 2048;

/** What each stage is told that it can have. The two share those bytes. */
export const uniformComponents = (limits: Limits): number => Math.min(4096, uniformBytes(limits) / 8);
