// Texture formats, by WebGPU's names. Those that only WebGL2 has are named as the state names them.

const BYTE = 0x1400;
const UNSIGNED_BYTE = 0x1401;
const SHORT = 0x1402;
const UNSIGNED_SHORT = 0x1403;
const INT = 0x1404;
const UNSIGNED_INT = 0x1405;
const FLOAT = 0x1406;
const HALF_FLOAT = 0x140b;

/** WebGL takes pixels only in the array that goes with their type. */
// prettier-ignore
const families = {
  "8unorm":  [UNSIGNED_BYTE,  Uint8Array,   0x8229, 0x822b, 0x8058],
  "8snorm":  [BYTE,           Int8Array,    0x8f94, 0x8f95, 0x8f97],
  "8uint":   [UNSIGNED_BYTE,  Uint8Array,   0x8232, 0x8238, 0x8d7c],
  "8sint":   [BYTE,           Int8Array,    0x8231, 0x8237, 0x8d8e],
  "16unorm": [UNSIGNED_SHORT, Uint16Array,  0x822a, 0x822c, 0x805b],
  "16snorm": [SHORT,          Int16Array,   0x8f98, 0x8f99, 0x8f9b],
  "16uint":  [UNSIGNED_SHORT, Uint16Array,  0x8234, 0x823a, 0x8d76],
  "16sint":  [SHORT,          Int16Array,   0x8233, 0x8239, 0x8d88],
  "16float": [HALF_FLOAT,     Uint16Array,  0x822d, 0x822f, 0x881a],
  "32uint":  [UNSIGNED_INT,   Uint32Array,  0x8236, 0x823c, 0x8d70],
  "32sint":  [INT,            Int32Array,   0x8235, 0x823b, 0x8d82],
  "32float": [FLOAT,          Float32Array, 0x822e, 0x8230, 0x8814],
} as const;

const layouts = { r: [0x1903, 0x8d94], rg: [0x8227, 0x8228], rgba: [0x1908, 0x8d99] };
const RGB = 0x1907;
const [RGBA, RGBA_INTEGER] = layouts.rgba;

type PixelArray = new (buffer: ArrayBufferLike, offset: number, length: number) => ArrayBufferView;

/** The internal format, and how pixels cross to and from it. Depth and stencil have only the first. */
export type Format = readonly [
  internal: GLenum,
  layout?: GLenum,
  type?: GLenum,
  Values?: PixelArray & { BYTES_PER_ELEMENT: number },
];

export const formats: Record<string, Format> = {
  "rgba8unorm-srgb": [0x8c43, RGBA, UNSIGNED_BYTE, Uint8Array],
  rgbx8unorm: [0x8051, RGB, UNSIGNED_BYTE, Uint8Array],
  rg11b10ufloat: [0x8c3a, RGB, 0x8c3b, Uint32Array],
  rgb10a2unorm: [0x8059, RGBA, 0x8368, Uint32Array],
  rgb10a2uint: [0x906f, RGBA_INTEGER, 0x8368, Uint32Array],
  rgb565unorm: [0x8d62, RGB, 0x8363, Uint16Array],
  rgb5a1unorm: [0x8057, RGBA, 0x8034, Uint16Array],
  rgba4unorm: [0x8056, RGBA, 0x8033, Uint16Array],
  depth16unorm: [0x81a5],
  depth24plus: [0x81a6],
  depth32float: [0x8cac],
  "depth24plus-stencil8": [0x88f0],
  "depth32float-stencil8": [0x8cad],
  stencil8: [0x88f0],
};
for (const [family, [type, Values, ...internals]] of Object.entries(families)) {
  Object.entries(layouts).forEach(([channels, [plain, integer]], i) => {
    formats[channels + family] = [internals[i], family.endsWith("int") ? integer : plain, type, Values];
  });
}

[1, 2, 3].forEach((n) => {
  formats[`bc${n}-rgba-unorm`] = [0x83f0 + n, RGBA];
  formats[`bc${n}-rgba-unorm-srgb`] = [0x8c4c + n, RGBA];
});

export const isColor = (format: string): boolean => formats[format].length > 1;
export const hasStencil = (format: string): boolean => format.endsWith("stencil8");

/** The same bytes, as the array that the format's type needs. They are copied only if they are not aligned for it. */
export function asPixels(format: string, bytes: Uint8Array): ArrayBufferView {
  const Values = formats[format][3]!;
  const { buffer, byteOffset, length } = bytes.byteOffset % Values.BYTES_PER_ELEMENT === 0 ? bytes : bytes.slice();
  return new Values(buffer, byteOffset, length / Values.BYTES_PER_ELEMENT);
}
