import { expect, test } from "vitest";
import { createContext } from "../../../src/gl/index.ts";
import { getNullDevice } from "../../support/webgpu.ts";
import { noise, quad } from "../support/kit.ts";
import { attachRenderbuffer, newFramebuffer, newTexture, noiseLevel } from "./kit.ts";

/** A context, and the textures that it has made on the device and not destroyed. */
async function watchedContext() {
  const device = await getNullDevice();
  const live = new Set<GPUTexture>();
  const { createTexture } = Object.getPrototypeOf(device);
  device.createTexture = (descriptor) => {
    const texture = createTexture.call(device, descriptor);
    const destroy = texture.destroy.bind(texture);
    live.add(texture);
    return Object.assign(texture, { destroy: () => (live.delete(texture), destroy()) });
  };
  return { gl: await createContext({ device, width: 8, height: 8 }), live };
}

test("deleting textures, renderbuffers and framebuffers frees them, and so does destroying the context", async () => {
  const { gl, live } = await watchedContext();
  const counts = Array.from({ length: 40 }, () => {
    const texture = newTexture(gl, "TEXTURE_2D", { MIN_FILTER: "LINEAR_MIPMAP_LINEAR" });
    noiseLevel(gl, 8, 8, { format: "RGBA16F_ARB" });
    gl.generateMipmap(gl.TEXTURE_2D);
    const framebuffer = newFramebuffer(gl);
    const renderbuffer = attachRenderbuffer(gl, "DEPTH_STENCIL_ATTACHMENT", "DEPTH24_STENCIL8", 4);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    quad(gl, 0, 0, 1, 1);
    gl.drawPixels(2, 2, gl.RGB, gl.UNSIGNED_BYTE, noise(16));
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
    gl.copyPixels(0, 0, 2, 2, gl.STENCIL);
    gl.deleteTextures(1, [texture]);
    gl.deleteRenderbuffers(1, [renderbuffer]);
    gl.deleteFramebuffers(1, [framebuffer]);
    gl.flush();
    return live.size;
  });
  // The window's colour, and its depth and stencil.
  expect([gl.getError(), ...new Set(counts)]).toEqual([0, 2]);
  gl.destroy();
  expect(live.size).toBe(0);
});

test("textures that are made, drawn and deleted do not pile up while the program never flushes", async () => {
  const { gl, live } = await watchedContext();
  const texels = new Uint8Array(4 << 20);
  for (let i = 0; i < 100; i++) {
    const texture = newTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1024, 1024, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    quad(gl, 0, 0, 1, 1);
    gl.deleteTextures(1, [texture]);
  }
  expect(live.size).toBeLessThan(80);
  gl.destroy();
});

test("a device that has S3TC holds the blocks, and no decoded copy", async () => {
  const { gl, live } = await watchedContext();
  newTexture(gl);
  gl.compressedTexImage2D(gl.TEXTURE_2D, 0, gl.COMPRESSED_RGBA_S3TC_DXT5_EXT, 16, 16, 0, 256, noise(256));
  quad(gl, 0, 0, 1, 1);
  gl.flush();
  expect([...live].filter(({ width }) => width === 16).map(({ format }) => format)).toEqual(["bc3-rgba-unorm"]);
  gl.destroy();
});
