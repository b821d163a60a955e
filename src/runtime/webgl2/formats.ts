import type { GlState } from "./gl-state.ts";

/** The internal format, and the bytes in a pixel, of each colour format that WebGL2 can draw to. */
// prettier-ignore
const formats: Readonly<Record<string, readonly [GLenum, number]>> = {
  r8unorm:  [0x8229, 1], rg8unorm:  [0x822b, 2], rgba8unorm:  [0x8058, 4],
  r8snorm:  [0x8f94, 1], rg8snorm:  [0x8f95, 2], rgba8snorm:  [0x8f97, 4],
  r8uint:   [0x8232, 1], rg8uint:   [0x8238, 2], rgba8uint:   [0x8d7c, 4],
  r8sint:   [0x8231, 1], rg8sint:   [0x8237, 2], rgba8sint:   [0x8d8e, 4],
  r16unorm: [0x822a, 2], rg16unorm: [0x822c, 4], rgba16unorm: [0x805b, 8],
  r16snorm: [0x8f98, 2], rg16snorm: [0x8f99, 4], rgba16snorm: [0x8f9b, 8],
  r16uint:  [0x8234, 2], rg16uint:  [0x823a, 4], rgba16uint:  [0x8d76, 8],
  r16sint:  [0x8233, 2], rg16sint:  [0x8239, 4], rgba16sint:  [0x8d88, 8],
  r16float: [0x822d, 2], rg16float: [0x822f, 4], rgba16float: [0x881a, 8],
  r32uint:  [0x8236, 4], rg32uint:  [0x823c, 8], rgba32uint:  [0x8d70, 16],
  r32sint:  [0x8235, 4], rg32sint:  [0x823b, 8], rgba32sint:  [0x8d82, 16],
  r32float: [0x822e, 4], rg32float: [0x8230, 8], rgba32float: [0x8814, 16],
  "rgba8unorm-srgb": [0x8c43, 4], rgbx8unorm: [0x8051, 4], rg11b10ufloat: [0x8c3a, 4],
  rgb10a2unorm: [0x8059, 4], rgb10a2uint: [0x906f, 4],
  rgb565unorm: [0x8d62, 2], rgb5a1unorm: [0x8057, 2], rgba4unorm: [0x8056, 2],
};

export const internalFormat = (format: string): GLenum | undefined => formats[format]?.[0];

export const bytesPerPixel = (format: string): number => formats[format][1];

/** How names begin where they are not just the channels and one width, by the bits in each channel. */
const irregularNames: Readonly<Record<string, string>> = {
  "8,8,8": "rgbx8",
  "5,6,5": "rgb565",
  "5,5,5,1": "rgb5a1",
  "10,10,10,2": "rgb10a2",
  "11,11,10": "rg11b10u",
};

/** WebGPU's name for the format of an attachment of the bound draw framebuffer. */
export function askFormat(gl: WebGL2RenderingContext, attachment: GLenum): string {
  const ask = (what: GLenum): number =>
    gl.getFramebufferAttachmentParameter(gl.DRAW_FRAMEBUFFER, attachment, what) as number;
  const kinds: Record<GLenum, string> = {
    [gl.UNSIGNED_NORMALIZED]: "unorm",
    [gl.SIGNED_NORMALIZED]: "snorm",
    [gl.UNSIGNED_INT]: "uint",
    [gl.INT]: "sint",
    [gl.FLOAT]: "float",
  };
  const bits = (["RED", "GREEN", "BLUE", "ALPHA"] as const)
    .map((channel) => ask(gl[`FRAMEBUFFER_ATTACHMENT_${channel}_SIZE`]))
    .filter((width) => width > 0);
  const channels = irregularNames[bits.join()] ?? `${"rgba".slice(0, bits.length)}${bits[0]}`;
  const encoding = ask(gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) === gl.SRGB ? "-srgb" : "";
  return channels + kinds[ask(gl.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)] + encoding;
}

/** WebGL hides the order of channels in memory, and an attachment with no alpha reads it as 1. */
export function canStandFor(actual: string, declared: string): boolean {
  const inRgbaOrder = declared.replace("bgra", "rgba");
  return actual === inRgbaOrder || (actual === "rgbx8unorm" && inRgbaOrder === "rgba8unorm");
}

/** An unfiltered texture of one level. */
export function createTexture(
  gl: WebGL2RenderingContext,
  state: GlState,
  format: string,
  [width, height]: readonly [number, number],
): WebGLTexture {
  const texture = gl.createTexture();
  state.editTexture(texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, internalFormat(format)!, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}
