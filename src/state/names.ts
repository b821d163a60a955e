// Every value that a field of the state can take. The types, the checker and the JSON Schema all come from these.

export const operations = ["add", "subtract", "reverse-subtract", "min", "max"] as const;

// prettier-ignore
export const factors = [
  "zero", "one", "src", "one-minus-src", "src-alpha", "one-minus-src-alpha",
  "dst", "one-minus-dst", "dst-alpha", "one-minus-dst-alpha", "src-alpha-saturated",
  "constant", "one-minus-constant", "constant-alpha", "one-minus-constant-alpha",
  "src1", "one-minus-src1", "src1-alpha", "one-minus-src1-alpha",
] as const;

/** In OpenGL's order. */
// prettier-ignore
export const logicOps = [
  "clear", "and", "and-reverse", "copy", "and-inverted", "noop", "xor", "or",
  "nor", "equiv", "invert", "or-reverse", "copy-inverted", "or-inverted", "nand", "set",
] as const;

// prettier-ignore
export const modes = [
  "zero", "src", "dst", "src-over", "dst-over", "src-in", "dst-in", "src-out", "dst-out", "src-atop", "dst-atop", "xor",
  "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn", "hard-light", "soft-light",
  "difference", "exclusion", "invert", "invert-rgb", "linear-dodge", "linear-burn", "vivid-light", "linear-light",
  "pin-light", "hard-mix", "hue", "saturation", "color", "luminosity",
  "plus", "plus-clamped", "plus-clamped-alpha", "plus-darker", "minus", "minus-clamped", "contrast", "invert-ovg",
  "red", "green", "blue",
] as const;

export const overlaps = ["uncorrelated", "conjoint", "disjoint"] as const;

/** In OpenGL's order. */
// prettier-ignore
export const compares = [
  "never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always",
] as const;

export const bitmapChannels = ["r", "a"] as const;

export const polygonModes = ["fill", "line", "point"] as const;
export const pointShapes = ["square", "sprite", "smooth"] as const;
export const pointOrigins = ["upper-left", "lower-left"] as const;
export const fogModes = ["linear", "exp", "exp2"] as const;

export const maxTargets = 8;
export const maxClipPlanes = 8;
export const maxAlphaBits = 16;
/** More than any device has varyings. */
export const maxColorPairs = 32;
export const stippleRows = 32;
export const maxStippleFactor = 256;
