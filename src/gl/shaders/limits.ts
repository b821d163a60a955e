// The limits of GLSL programs. They are the same on every device, and the reader's `gl_Max` constants agree with them.
import * as GL from "../api/enums.ts";
import { MAX_IMAGE_UNITS } from "../limits.ts";

export const glslLimits = {
  [GL.MAX_VERTEX_UNIFORM_COMPONENTS]: 1024,
  [GL.MAX_FRAGMENT_UNIFORM_COMPONENTS]: 1024,
  [GL.MAX_VARYING_FLOATS]: 60,
  [GL.MAX_TEXTURE_IMAGE_UNITS]: MAX_IMAGE_UNITS,
  [GL.MAX_VERTEX_TEXTURE_IMAGE_UNITS]: MAX_IMAGE_UNITS,
  [GL.MAX_COMBINED_TEXTURE_IMAGE_UNITS]: MAX_IMAGE_UNITS,
};
