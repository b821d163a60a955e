import { wrapContext } from "unfixed/webgl2";
import { requestDevice, wrapDevice } from "unfixed/webgpu";

// The two runtimes take the same pipelines and passes. A back end has what differs: resources and the frame.

async function webGpu(canvas: HTMLCanvasElement, adapter: GPUAdapter) {
  const gpu = wrapDevice(await requestDevice(adapter));
  const context = gpu.configure(canvas.getContext("webgpu"), { format: "rgba8unorm", alphaMode: "premultiplied" });
  const sampler = gpu.createSampler({ minFilter: "linear", magFilter: "linear" });
  return {
    name: "WebGPU",
    gpu,
    sampler,
    buffer(data: Float32Array<ArrayBuffer>) {
      const buffer = gpu.createBuffer({
        size: data.byteLength,
        usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST,
      });
      gpu.queue.writeBuffer(buffer, 0, data);
      return buffer;
    },
    texture(source: HTMLCanvasElement, old?: GPUTexture) {
      const size = [source.width, source.height];
      const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
      const texture = old ?? gpu.createTexture({ size, format: "rgba8unorm", usage });
      gpu.queue.copyExternalImageToTexture({ source }, { texture, premultipliedAlpha: true }, size);
      return texture;
    },
    frame(record) {
      gpu.pushErrorScope("validation");
      let scope: Promise<GPUError | null>;
      try {
        const encoder = gpu.createCommandEncoder();
        const view = context.getCurrentTexture().createView();
        const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
        record(pass);
        pass.end();
        gpu.queue.submit([encoder.finish()]);
      } finally {
        scope = gpu.popErrorScope();
      }
      return scope.then((error) => error?.message);
    },
  };
}

function webGl2(canvas: HTMLCanvasElement) {
  const gl = canvas.getContext("webgl2", { antialias: false });
  if (!gl) throw new Error("This browser has neither WebGPU nor WebGL2.");
  const gpu = wrapContext(gl);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  const sampler = gl.createSampler();
  gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.samplerParameteri(sampler, axis, gl.CLAMP_TO_EDGE);
  return {
    name: "WebGL2",
    gpu,
    sampler,
    buffer(data: Float32Array) {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
      return buffer;
    },
    texture(source: HTMLCanvasElement, texture = gl.createTexture()) {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
      gl.generateMipmap(gl.TEXTURE_2D);
      return texture;
    },
    frame(record) {
      const pass = gpu.beginRenderPass();
      try {
        record(pass);
      } finally {
        pass.end();
      }
      return Promise.resolve(undefined);
    },
  };
}

/** WebGPU if there is an adapter, or else WebGL2. A `frame` gives the device's complaint, if it has one. */
export async function openBackend(canvas: HTMLCanvasElement) {
  const adapter = await navigator.gpu?.requestAdapter();
  return adapter ? webGpu(canvas, adapter) : webGl2(canvas);
}
