// The back end for WebGL2.
import { wrapContext } from "unfixed/webgl2";
import { SIZE } from "../sketch.ts";
import { element } from "../ui/dom.ts";
import { topRowFirst } from "../ui/rows.ts";
import type { Backend, Texels } from "./backend.ts";

function upload(
  gl: WebGL2RenderingContext,
  texture: WebGLTexture,
  { dimension, format, width, height, layers, data }: Texels,
) {
  const target = {
    "2d": gl.TEXTURE_2D,
    "2d-array": gl.TEXTURE_2D_ARRAY,
    "3d": gl.TEXTURE_3D,
    cube: gl.TEXTURE_CUBE_MAP,
  }[dimension];
  const [stored, channels, type] = {
    rgba8unorm: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE],
    rgba8uint: [gl.RGBA8UI, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE],
    rgba8sint: [gl.RGBA8I, gl.RGBA_INTEGER, gl.BYTE],
    depth16unorm: [gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT],
  }[format];
  gl.bindTexture(target, texture);
  // This leaves the texture complete for a shader that reads it with no sampler.
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(target, filter, gl.NEAREST);
  if (dimension === "3d" || dimension === "2d-array") {
    return gl.texImage3D(target, 0, stored, width, height, layers, 0, channels, type, data);
  }
  for (let face = 0; face < layers; face++) {
    const image = dimension === "cube" ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
    gl.texImage2D(image, 0, stored, width, height, 0, channels, type, data, (face * data.length) / layers);
  }
}

export function openWebGl2(): Backend {
  const gl = element("canvas", { width: SIZE, height: SIZE }).getContext("webgl2", { antialias: false });
  if (!gl) throw new Error("This browser gives no WebGL2 context, so the page can show the code but not the picture.");
  const gpu = wrapContext(gl);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);

  return {
    name: "WebGL2",
    gpu,
    isLost: () => gl.isContextLost(),

    sampler(kind) {
      const sampler = gl.createSampler();
      const set = (names: number[], value: number) =>
        names.forEach((name) => gl.samplerParameteri(sampler, name, value));
      set([gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER], kind === "linear" ? gl.LINEAR : gl.NEAREST);
      set([gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R], gl.CLAMP_TO_EDGE);
      set([gl.TEXTURE_COMPARE_MODE], kind === "comparison" ? gl.COMPARE_REF_TO_TEXTURE : gl.NONE);
      return sampler;
    },

    buffer(data) {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
      return buffer;
    },

    texture(texels) {
      const handle = gl.createTexture();
      upload(gl, handle, texels);
      return { handle, destroy: () => gl.deleteTexture(handle) };
    },

    async frame(record) {
      gl.clear(gl.COLOR_BUFFER_BIT);
      const pass = gpu.beginRenderPass();
      record(pass);
      pass.end();
      const pixels = new Uint8Array(4 * SIZE * SIZE);
      gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      const error = gl.getError();
      if (error) throw new Error(`WebGL2 refused the draw, with the error 0x${error.toString(16)}.`);
      return topRowFirst(pixels);
    },
  };
}
