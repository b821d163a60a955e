// What the scenes about images share.
import { generate, noise, quad } from "../support/kit.ts";
import type { Gl } from "../support/scene.ts";

/** Binds and enables a new texture. Parameters are by name, less `TEXTURE_`, and the filters start as nearest. */
export function newTexture(gl: Gl, target = "TEXTURE_2D", parameters: Record<string, string | number> = {}) {
  const name = generate(gl, "genTextures");
  gl.bindTexture(gl[target], name);
  gl.enable(gl[target]);
  for (const [key, value] of Object.entries({ MIN_FILTER: "NEAREST", MAG_FILTER: "NEAREST", ...parameters })) {
    gl.texParameterf(gl[target], gl[`TEXTURE_${key}`], typeof value === "string" ? gl[value] : value);
  }
  return name;
}

/** Gives the bound 2D texture a level of noise. */
export function noiseLevel(
  gl: Gl,
  width: number,
  height = width,
  { level = 0, format = "RGBA8", target = "TEXTURE_2D", seed = level } = {},
) {
  gl.texImage2D(
    gl[target],
    level,
    gl[format],
    width,
    height,
    0,
    gl.RGBA,
    gl.UNSIGNED_BYTE,
    noise(width * height * 4, seed),
  );
}

/** Draws the enabled texture over a cell of a grid that fills a window of 32 pixels. */
export function cell(gl: Gl, index: number, side = 4, options = {}) {
  quad(gl, (index * side) % 32, Math.floor((index * side) / 32) * side, side, side, options);
}

/** Fills the window, or a corner of it, with noise. */
export function backdrop(gl: Gl, side = 32) {
  gl.windowPos2i(0, 0);
  gl.drawPixels(side, side, gl.RGBA, gl.UNSIGNED_BYTE, noise(side * side * 4, 99));
}

export function read(gl: Gl, [x, y, width, height]: number[], format = "RGBA", type = "UNSIGNED_BYTE") {
  const length = width * height * (format === "RGBA" ? 4 : 1);
  const pixels = type === "FLOAT" ? new Float32Array(length) : new Uint8Array(length);
  gl.pixelStorei(gl.PACK_ALIGNMENT, 1);
  gl.readPixels(x, y, width, height, gl[format], gl[type], pixels);
  return pixels;
}

export function newFramebuffer(gl: Gl) {
  const name = generate(gl, "genFramebuffers");
  gl.bindFramebuffer(gl.FRAMEBUFFER, name);
  return name;
}

export function attachRenderbuffer(gl: Gl, point: string, format: string, side: number, samples = 0) {
  const name = generate(gl, "genRenderbuffers");
  gl.bindRenderbuffer(gl.RENDERBUFFER, name);
  gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, gl[format], side, side);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl[point], gl.RENDERBUFFER, name);
  return name;
}

/** Shows depth and stencil as colours, by drawing against them. */
export function showDepthAndStencil(gl: Gl) {
  gl.pushAttrib(gl.ALL_ATTRIB_BITS);
  gl.disable(gl.SCISSOR_TEST);
  gl.disable(gl.TEXTURE_2D);
  gl.colorMask(1, 1, 1, 1);
  gl.depthMask(0);
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE);
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(gl.LESS);
  gl.color4ub(0, 0, 12, 0);
  for (let z = -0.937; z < 1; z += 0.125) quad(gl, 0, 0, 32, 32, { z });
  gl.disable(gl.DEPTH_TEST);
  gl.enable(gl.STENCIL_TEST);
  gl.stencilOp(gl.KEEP, gl.KEEP, gl.KEEP);
  for (let bit = 0; bit < 8; bit++) {
    gl.stencilFunc(gl.EQUAL, 255, 1 << bit);
    gl.color4ub(bit < 4 ? 8 << bit : 0, bit < 4 ? 0 : 8 << (bit - 4), 0, 0);
    quad(gl, 0, 0, 32, 32);
  }
  gl.popAttrib();
}
