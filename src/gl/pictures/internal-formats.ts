// The internal formats of textures and renderbuffers, and how each is held (OpenGL 2.1, tables 3.15 to 3.18).
import type { BaseFormat } from "../../fixed/sampling-key.ts";
import * as GL from "../api/enums.ts";
import { ONE, ZERO, unswizzled, type Swizzle } from "../pixels/convert.ts";
import { depthAndStencil, rgbaBytes, rgbaFloats, type Encoding } from "../pixels/encodings.ts";

export const DEPTH_STENCIL_FORMAT = "depth24plus-stencil8";

export interface Base {
  /** What a combiner makes of it. Depth and stencil have none. */
  readonly name?: BaseFormat;
  /** By initial: red, green, blue, alpha, luminance, intensity, depth and stencil. */
  readonly components: string;
  /** A colour is held as the four components that sampling it gives. This makes them from RGBA. */
  readonly stored: Swizzle;
  /** Makes from those what reading it back gives (table 6.1). */
  readonly read: Swizzle;
}

const color = (name: BaseFormat, components: string, stored: Swizzle, read = unswizzled): Base => ({
  name,
  components,
  stored,
  read,
});
const alpha = color("alpha", "a", [ZERO, ZERO, ZERO, 3]);
const luminance = color("luminance", "l", [0, 0, 0, ONE], [0, ZERO, ZERO, ONE]);
const luminanceAlpha = color("luminance-alpha", "la", [0, 0, 0, 3], [0, ZERO, ZERO, 3]);
const intensity = color("intensity", "i", [0, 0, 0, 0], [0, ZERO, ZERO, ONE]);
const rgb = color("rgb", "rgb", [0, 1, 2, ONE]);
const rgba = color("rgba", "rgba", unswizzled);
const [depth, stencil, depthStencil] = ["d", "s", "ds"].map((components): Base => ({
  components,
  stored: unswizzled,
  read: unswizzled,
}));

export interface InternalFormat extends Base {
  /** What a query of the internal format answers. */
  readonly id: number;
  readonly device: GPUTextureFormat;
  /** How the CPU holds its texels. */
  readonly encoding: Encoding;
  /** Of each colour component. */
  readonly bits: number;
}

const table = new Map<number, InternalFormat>();

function define(base: Base, device: GPUTextureFormat, ...ids: number[]): void {
  const bits = Number(/\d+/.exec(device));
  const encoding = !base.name ? depthAndStencil : bits > 8 ? rgbaFloats : rgbaBytes;
  for (const id of ids) table.set(id, { ...base, id, device, encoding, bits });
}

const run = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, i) => first + i);

// The sizes that a program asks for are wishes. Every fixed-point component has 8 bits, and every depth 24.
define(alpha, "rgba8unorm", GL.ALPHA, ...run(GL.ALPHA4, GL.ALPHA16));
define(luminance, "rgba8unorm", 1, GL.LUMINANCE, ...run(GL.LUMINANCE4, GL.LUMINANCE16));
define(luminanceAlpha, "rgba8unorm", 2, GL.LUMINANCE_ALPHA, ...run(GL.LUMINANCE4_ALPHA4, GL.LUMINANCE16_ALPHA16));
define(intensity, "rgba8unorm", ...run(GL.INTENSITY, GL.INTENSITY16));
define(rgb, "rgba8unorm", 3, GL.RGB, GL.R3_G3_B2, ...run(GL.RGB4, GL.RGB16), GL.COMPRESSED_RGB_S3TC_DXT1_EXT);
define(rgba, "rgba8unorm", 4, GL.RGBA, ...run(GL.RGBA2, GL.RGBA16));
define(rgba, "rgba8unorm", ...run(GL.COMPRESSED_RGBA_S3TC_DXT1_EXT, GL.COMPRESSED_RGBA_S3TC_DXT5_EXT));
define(luminance, "rgba8unorm-srgb", GL.SLUMINANCE, GL.SLUMINANCE8);
define(luminanceAlpha, "rgba8unorm-srgb", GL.SLUMINANCE_ALPHA, GL.SLUMINANCE8_ALPHA8);
define(rgb, "rgba8unorm-srgb", GL.SRGB, GL.SRGB8, GL.COMPRESSED_SRGB_S3TC_DXT1_EXT);
define(rgba, "rgba8unorm-srgb", GL.SRGB_ALPHA, GL.SRGB8_ALPHA8);
define(rgba, "rgba8unorm-srgb", ...run(GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, GL.COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT));
[rgba, rgb, alpha, intensity, luminance, luminanceAlpha].forEach((base, i) => {
  define(base, "rgba32float", GL.RGBA32F_ARB + i);
  define(base, "rgba16float", GL.RGBA16F_ARB + i);
});
define(depth, DEPTH_STENCIL_FORMAT, GL.DEPTH_COMPONENT, ...run(GL.DEPTH_COMPONENT16, GL.DEPTH_COMPONENT32));
define(depthStencil, DEPTH_STENCIL_FORMAT, GL.DEPTH_STENCIL, GL.DEPTH24_STENCIL8);
define(stencil, DEPTH_STENCIL_FORMAT, GL.STENCIL_INDEX, ...run(GL.STENCIL_INDEX1, GL.STENCIL_INDEX16));

// A format that leaves the compression to the implementation is not compressed.
[GL.ALPHA, GL.LUMINANCE, GL.LUMINANCE_ALPHA, GL.INTENSITY, GL.RGB, GL.RGBA].forEach((id, i) =>
  table.set(GL.COMPRESSED_ALPHA + i, table.get(id)!),
);
[GL.RGB, GL.RGBA, GL.LUMINANCE, GL.LUMINANCE_ALPHA].forEach((id, i) =>
  table.set(GL.COMPRESSED_SRGB + i, { ...table.get(id)!, device: "rgba8unorm-srgb" }),
);

export const internalFormats: ReadonlyMap<number, InternalFormat> = table;

export const rgba8 = table.get(GL.RGBA8)!;
export const rgba32Float = table.get(GL.RGBA32F_ARB)!;
export const depth24Stencil8 = table.get(GL.DEPTH24_STENCIL8)!;

export const isSrgb = ({ device }: InternalFormat): boolean => device === "rgba8unorm-srgb";

export const isFloat = ({ encoding }: InternalFormat): boolean => encoding === rgbaFloats;

/** The size of a component, named by its initial. */
export function bitsOf(format: InternalFormat | undefined, component: string): number {
  return !format?.components.includes(component) ? 0 : component === "s" ? 8 : format.bits;
}
