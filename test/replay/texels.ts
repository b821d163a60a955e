import type { Pixel } from "./backend.ts";

type Kind = "unorm" | "snorm" | "uint" | "sint" | "float" | "ufloat";

interface Layout {
  kind: Kind;
  srgb: boolean;
  /** In RGBA order: where each channel lies in a little-endian texel. */
  channels: { name: string; shift: number; bits: number }[];
  bytes: number;
}

/** Reads a format's name, in which each run of channels is followed by their width: `rgb10a2unorm`. */
export function layoutOf(format: string): Layout {
  const [, runs, kind, srgb] = /^(.*\d)([a-z]+)(-srgb)?$/.exec(format.replace("rgb565", "r5g6b5"))!;
  const channels = [];
  let shift = 0;
  for (const [, names, width] of runs.matchAll(/([a-z]+)(\d+)/g)) {
    for (const name of names) {
      if (name !== "x") channels.push({ name, shift, bits: Number(width) });
      shift += Number(width);
    }
  }
  channels.sort((a, b) => "rgba".indexOf(a.name) - "rgba".indexOf(b.name));
  return { kind: kind as Kind, srgb: srgb !== undefined, channels, bytes: shift / 8 };
}

/** The 32-bit format that can stand in for any format of the same numeric class. */
export function wideFormat(format: string): GPUTextureFormat {
  const { kind } = layoutOf(format);
  return kind === "uint" || kind === "sint" ? `rgba32${kind}` : "rgba32float";
}

/** Floats of 16 bits and fewer have 5 bits of exponent, and only those of 16 have a sign. */
const mantissaBits = (bits: number) => (bits === 16 ? 10 : bits - 5);

function encodeFloat(value: number, bits: number): number {
  if (bits === 32) return new Uint32Array(Float32Array.of(value).buffer)[0];
  const steps = 2 ** mantissaBits(bits);
  const exponent = Math.max(-14, Math.floor(Math.log2(Math.abs(value))));
  const magnitude = (exponent + 14) * steps + Math.round((Math.abs(value) / 2 ** exponent) * steps);
  return (value < 0 ? 0x8000 : 0) + magnitude;
}

function decodeFloat(code: number, bits: number): number {
  if (bits === 32) return new Float32Array(Uint32Array.of(code).buffer)[0];
  const steps = 2 ** mantissaBits(bits);
  const exponent = Math.floor(code / steps) % 32;
  const fraction = (code % steps) / steps;
  const sign = code >= 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

/** The stored value that a shader loads as 1. */
function unit({ kind }: Layout, bits: number): number {
  if (kind === "unorm") return 2 ** bits - 1;
  return kind === "snorm" ? 2 ** (bits - 1) - 1 : 1;
}

function widen(layout: Layout, pixel: Pixel): Pixel {
  const wide = [0, 0, 0, 1];
  layout.channels.forEach(({ name, bits }, i) => {
    const value = pixel[i] / unit(layout, bits);
    wide["rgba".indexOf(name)] = layout.kind === "snorm" ? Math.max(value, -1) : value;
  });
  return wide;
}

function narrow(layout: Layout, wide: Pixel): Pixel {
  return layout.channels.map(({ name, bits }) => {
    const value = wide["rgba".indexOf(name)];
    return layout.kind.endsWith("norm") ? Math.round(value * unit(layout, bits)) : value;
  });
}

/** The bytes of a row of `format` pixels, in an attachment of that format or of its `wideFormat`. */
export function packPixels(pixels: Pixel[], format: string, storedAs = format): Uint8Array<ArrayBuffer> {
  const { kind, channels, bytes } = layoutOf(storedAs);
  const row = new Uint8Array(pixels.length * bytes);
  pixels.forEach((pixel, x) => {
    const values = storedAs === format ? pixel : widen(layoutOf(format), pixel);
    let texel = 0n;
    channels.forEach(({ shift, bits }, i) => {
      const code = kind.endsWith("float") ? encodeFloat(values[i], bits) : values[i];
      texel |= BigInt.asUintN(bits, BigInt(code)) << BigInt(shift);
    });
    for (let i = 0; i < bytes; i++) row[x * bytes + i] = Number(BigInt.asUintN(8, texel >> BigInt(8 * i)));
  });
  return row;
}

/** The inverse of `packPixels`. */
export function unpackPixels(row: Uint8Array, format: string, storedAs = format): Pixel[] {
  const { kind, channels, bytes } = layoutOf(storedAs);
  const layout = layoutOf(format);
  return Array.from({ length: row.length / bytes }, (_, x) => {
    const texel = row.subarray(x * bytes, (x + 1) * bytes).reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
    const values = channels.map(({ shift, bits }) => {
      const code = Number((kind.startsWith("s") ? BigInt.asIntN : BigInt.asUintN)(bits, texel >> BigInt(shift)));
      return kind.endsWith("float") ? decodeFloat(code, bits) : code;
    });
    return storedAs === format ? values : narrow(layout, values);
  });
}
