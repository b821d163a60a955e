// The colour formats, with the width and the kind of their channels.
const regularLayouts = ["r", "rg", "rgba"] as const;

// prettier-ignore
const regularEncodings = [
  "8unorm", "8snorm", "8uint", "8sint",
  "16unorm", "16snorm", "16uint", "16sint", "16float",
  "32uint", "32sint", "32float",
] as const;

/** The width of red, green, blue and alpha in the formats whose names follow no one pattern. */
const irregularBits = {
  "rgba8unorm-srgb": [8, 8, 8, 8],
  bgra8unorm: [8, 8, 8, 8],
  "bgra8unorm-srgb": [8, 8, 8, 8],
  rgb10a2unorm: [10, 10, 10, 2],
  rgb10a2uint: [10, 10, 10, 2],
  rg11b10ufloat: [11, 11, 10, 0],
  rgb9e5ufloat: [9, 9, 9, 0],
  rgb565unorm: [5, 6, 5, 0],
  rgb5a1unorm: [5, 5, 5, 1],
  rgba4unorm: [4, 4, 4, 4],
  rgbx8unorm: [8, 8, 8, 0],
  a8unorm: [0, 0, 0, 8],
};

export type ColorFormat =
  `${(typeof regularLayouts)[number]}${(typeof regularEncodings)[number]}` | keyof typeof irregularBits;

export type NumericClass = "float" | "uint" | "sint";
export type Encoding = "unorm" | "snorm" | "float" | "ufloat" | "uint" | "sint";

export interface FormatInfo {
  readonly name: ColorFormat;
  readonly encoding: Encoding;
  readonly numericClass: NumericClass;
  readonly srgb: boolean;
  /** The width of red, green, blue and alpha, whatever their order in memory. An absent channel has 0. */
  readonly bits: readonly number[];
  /** The same without the sign and the exponent: a float's leading 1 counts. */
  readonly precision: readonly number[];
  /** The channels that it has, as write mask bits. */
  readonly channels: number;
}

export const RED = 1;
export const RGB = 7;
export const ALPHA = 8;
export const RGBA = 15;

const floatPrecisions: Record<number, number> = { 32: 24, 16: 11, 11: 7, 10: 6, 9: 9 };

function describe(name: ColorFormat, bits: readonly number[]): FormatInfo {
  const encoding = /[us]norm|u?float|[us]int/.exec(name)![0] as Encoding;
  const signBits = encoding === "snorm" ? 1 : 0;
  return {
    name,
    encoding,
    numericClass: encoding === "uint" || encoding === "sint" ? encoding : "float",
    srgb: name.endsWith("srgb"),
    bits,
    precision: bits.map((width) => width && (encoding.endsWith("float") ? floatPrecisions[width] : width - signBits)),
    channels: bits.reduce((mask, width, i) => (width ? mask | (1 << i) : mask), 0),
  };
}

const table = new Map<string, FormatInfo>();
for (const encoding of regularEncodings) {
  for (const layout of regularLayouts) {
    const bits = [0, 1, 2, 3].map((i) => (i < layout.length ? parseInt(encoding) : 0));
    table.set(layout + encoding, describe(`${layout}${encoding}`, bits));
  }
}
for (const [name, bits] of Object.entries(irregularBits)) table.set(name, describe(name as ColorFormat, bits));

export const formats = [...table.keys()] as readonly ColorFormat[];

/** Takes a format from a checked state. */
export const formatInfo = (format: string): FormatInfo => table.get(format)!;

export const isFloatFormat = ({ encoding }: FormatInfo): boolean => encoding === "float" || encoding === "ufloat";

export const isNormalized = ({ encoding }: FormatInfo): boolean => encoding === "unorm" || encoding === "snorm";

export const isSigned = ({ encoding }: FormatInfo): boolean =>
  encoding === "snorm" || encoding === "sint" || encoding === "float";

/** An alpha-only format in a one-channel attachment is the one case where a channel changes its name. */
export const keepsAlphaInRed = (format: FormatInfo, attachment: FormatInfo): boolean =>
  format.channels === ALPHA && attachment.channels === RED;

const precisionFor = (format: FormatInfo, attachment: FormatInfo, channel: number): number =>
  attachment.precision[keepsAlphaInRed(format, attachment) ? 0 : channel];

/** Whether writing to the attachment rounds each of the format's channels as the format itself would. */
export const roundsAlike = (format: FormatInfo, attachment: FormatInfo): boolean =>
  format.encoding === attachment.encoding &&
  format.srgb === attachment.srgb &&
  format.precision.every((bits, i) => bits === 0 || bits === precisionFor(format, attachment, i));

/** What keeps the attachment from holding every value of the format, if anything does. */
export function whyCannotHold(format: FormatInfo, attachment: FormatInfo): string | undefined {
  if (format.numericClass !== attachment.numericClass) return "it is of another numeric class";
  if (format.channels & ~attachment.channels && !keepsAlphaInRed(format, attachment)) return "it has too few channels";
  if (isSigned(format) && !isSigned(attachment)) return "it has no negative values";
  if (isFloatFormat(format) && !isFloatFormat(attachment)) return "it has no values above 1";
  if (attachment.srgb && !format.srgb) return "its sRGB encoding loses bits";
  if (format.precision.some((bits, i) => bits > precisionFor(format, attachment, i))) return "it has too few bits";
  return undefined;
}
