// Runs in the page: textures of any format, filled and read with raw WebGL calls.
import { formats } from "../../src/device/webgl2/formats.ts";
import type { Pixel } from "./backend.ts";
import { layoutOf } from "./texels.ts";

type Gl = WebGL2RenderingContext;

/** The enum and the array for one channel of each kind and width. */
const channelTypes = {
  u8: ["UNSIGNED_BYTE", Uint8Array],
  s8: ["BYTE", Int8Array],
  u16: ["UNSIGNED_SHORT", Uint16Array],
  s16: ["SHORT", Int16Array],
  u32: ["UNSIGNED_INT", Uint32Array],
  s32: ["INT", Int32Array],
  float: ["FLOAT", Float32Array],
} as const;

/** How a format's pixels cross to and from WebGL. Channels narrower than a byte cross as bytes. */
function transferOf(gl: Gl, format: string, direction: "upload" | "read") {
  const { kind, channels } = layoutOf(format);
  const isInteger = kind.endsWith("int");
  const count = direction === "read" ? 4 : channels.length;
  const layout = gl[`${["RED", "RG", "RGB", "RGBA"][count - 1]}${isInteger ? "_INTEGER" : ""}` as "RGBA"];
  const readsWide = isInteger && direction === "read";
  if (format.startsWith("rgb10a2") && !readsWide) {
    return {
      layout,
      type: gl.UNSIGNED_INT_2_10_10_10_REV,
      Values: Uint32Array,
      perPixel: 1,
      encode: ([r, g, b, a]: Pixel) => [r | (g << 10) | (b << 20) | (a << 30)],
      decode: ([texel]: Pixel) => [texel & 1023, (texel >>> 10) & 1023, (texel >>> 20) & 1023, texel >>> 30],
    };
  }
  const width = readsWide ? 32 : Math.max(channels[0].bits, 8);
  const [type, Values] = channelTypes[(kind.endsWith("float") ? "float" : `${kind[0]}${width}`) as "u8"];
  const scales = channels.map(({ bits }) => (kind === "unorm" && bits < 8 ? 255 / (2 ** bits - 1) : undefined));
  return {
    layout,
    type: gl[type],
    Values,
    perPixel: count,
    encode: (pixel: Pixel) => scales.map((scale, i) => (scale ? Math.round(pixel[i] * scale) : pixel[i])),
    decode: (values: Pixel) => scales.map((scale, i) => (scale ? Math.round(values[i] / scale) : values[i])),
  };
}

/** `pixels` are stored values, in the order of rows in memory. */
export function createTexture(gl: Gl, format: string, width: number, pixels: Pixel[]) {
  const { layout, type, Values, encode } = transferOf(gl, format, "upload");
  const [internal] = formats[format.replace("bgra", "rgba")];
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  const data = new Values(pixels.flatMap(encode));
  gl.texImage2D(gl.TEXTURE_2D, 0, internal, width, pixels.length / width, 0, layout, type, data);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

/** Leaves the framebuffer bound. */
export function createFramebuffer(gl: Gl, textures: WebGLTexture[]) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  textures.forEach((texture, i) => {
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + i, gl.TEXTURE_2D, texture, 0);
  });
  return framebuffer;
}

/** One RGBA8 attachment of four samples. Leaves the framebuffer bound. */
export function createMultisampledFramebuffer(gl: Gl, width: number, height: number) {
  const framebuffer = createFramebuffer(gl, []);
  const color = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, color);
  gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 4, gl.RGBA8, width, height);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, color);
  return framebuffer;
}

/** Adds a depth and stencil buffer to the bound framebuffer, cleared to 1 and 0. */
export function attachDepthStencil(gl: Gl, width: number, height: number, samples = 0) {
  const renderbuffer = gl.createRenderbuffer();
  gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer);
  gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, gl.DEPTH24_STENCIL8, width, height);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT, gl.RENDERBUFFER, renderbuffer);
  gl.clearBufferfi(gl.DEPTH_STENCIL, 0, 1, 0);
  return renderbuffer;
}

export function createBuffer(gl: Gl, data: ArrayBufferView, target: GLenum = gl.ARRAY_BUFFER) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return buffer;
}

/** The stored values of the current read buffer, in the order of rows in memory. */
export function readPixels(gl: Gl, format: string, width: number, height: number): Pixel[] {
  const { layout, type, Values, perPixel, decode } = transferOf(gl, format, "read");
  const values = new Values(width * height * perPixel);
  gl.readPixels(0, 0, width, height, layout, type, values);
  checkErrors(gl);
  return Array.from({ length: width * height }, (_, i) =>
    decode([...values.subarray(i * perPixel, (i + 1) * perPixel)]),
  );
}

export function checkErrors(gl: Gl) {
  const error = gl.getError();
  if (error !== gl.NO_ERROR) throw new Error(`WebGL error 0x${error.toString(16)}.`);
}
