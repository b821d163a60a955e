// The bits of `Context.mode`, which say that calls cannot take their usual way.

export const Mode = {
  /** Between `glNewList` and `glEndList`, except while a command of `GL_COMPILE_AND_EXECUTE` runs. */
  compiling: 1,
  /** Between `glBegin` and `glEnd`. */
  inPrimitive: 2,
  /** The device is gone, and calls do nothing. */
  lost: 4,
} as const;
