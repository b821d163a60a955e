import type { BuiltinName } from "../../ir/builtins.ts";

/** The position of the highest bit that is set in `x`, or -1. */
const highestBit = `
  U position = U(0);
  for (uint width = 16u; width > 0u; width >>= 1) {
    U shift = min(x >> width, 1u) * width;
    x >>= shift;
    position += shift;
  }
  return T(position + x - 1u);`;

const packBytes = (low: string, scale: string): string => `
  ivec4 codes = ivec4(floor(clamp(a, ${low}, 1.0) * ${scale} + 0.5));
  uvec4 bytes = uvec4(codes & 255) << uvec4(0, 8, 16, 24);
  return bytes.x | bytes.y | bytes.z | bytes.w;`;

/**
 * The bodies of functions for the built-ins that GLSL ES 3.00 lacks. The parameters are `a` to `d`. `T` is the type of
 * the first, and `U` is that shape of `uint`.
 */
export const polyfills: Partial<Record<BuiltinName, string>> = {
  countOneBits: `
  U x = U(a);
  x -= (x >> 1) & 0x55555555u;
  x = (x & 0x33333333u) + ((x >> 2) & 0x33333333u);
  return T((((x + (x >> 4)) & 0x0f0f0f0fu) * 0x01010101u) >> 24);`,

  reverseBits: `
  U x = U(a);
  uint mask = ~0u;
  for (uint width = 16u; width > 0u; width >>= 1) {
    mask ^= mask << width;
    x = ((x >> width) & mask) | ((x << width) & ~mask);
  }
  return T(x);`,

  // The two shifts give all ones for a negative number, and otherwise zero.
  firstLeadingBit: `
  U x = U(a ^ (a >> 31 >> 1));${highestBit}`,

  firstTrailingBit: `
  U x = U(a) & (~U(a) + 1u);${highestBit}`,

  extractBits: `
  uint offset = min(b, 32u);
  uint count = min(c, 32u - offset);
  return count == 0u ? T(0) : (a << (32u - offset - count)) >> (32u - count);`,

  insertBits: `
  uint offset = min(c, 32u);
  uint count = min(d, 32u - offset);
  if (count == 0u) return a;
  T mask = T((~0u >> (32u - count)) << offset);
  return (a & ~mask) | ((b << offset) & mask);`,

  // Two factors, since the power of two may be out of range where the product is not.
  ldexp: `
  b = clamp(b, -252, 254);
  return a * intBitsToFloat(((b >> 1) + 127) << 23) * intBitsToFloat((b - (b >> 1) + 127) << 23);`,

  pack4x8unorm: packBytes("0.0", "255.0"),
  pack4x8snorm: packBytes("-1.0", "127.0"),

  unpack4x8unorm: `
  return vec4((uvec4(a) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;`,

  unpack4x8snorm: `
  return max(vec4((ivec4(a) << ivec4(24, 16, 8, 0)) >> 24) / 127.0, -1.0);`,
};
