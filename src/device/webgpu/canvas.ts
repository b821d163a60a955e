// The two ways that pixels leave WebGPU through a canvas: to be shown, and to be read without waiting.

import { failField } from "../../base/error.ts";
import type { Rect } from "../device.ts";

const SHOW_UPRIGHT = `
@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1, 0, 1);
}

@fragment fn show(@builtin(position) at: vec4f) -> @location(0) vec4f {
  let row = textureDimensions(picture).y - 1 - u32(at.y);
  return vec4f(textureLoad(picture, vec2u(u32(at.x), row), 0).rgb, 1);
}`;

export type Presenter = (encoder: GPUCommandEncoder, picture: GPUBindingResource) => void;

export function createPresenter(device: GPUDevice, context: GPUCanvasContext): Presenter {
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format, alphaMode: "opaque" });
  const module = device.createShaderModule({ code: SHOW_UPRIGHT });
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  const groups = new WeakMap<object, GPUBindGroup>();

  return (encoder, resource) => {
    if (context.canvas.width === 0 || context.canvas.height === 0) return;
    if (!groups.has(resource)) {
      groups.set(
        resource,
        device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource }] }),
      );
    }
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, groups.get(resource));
    pass.draw(3);
    pass.end();
  };
}

let readingContext: WebGL2RenderingContext | undefined;

/** A page may have only a few WebGL contexts, and loses its oldest. So all devices share one, which is replaced if lost. */
function contextForReading(): WebGL2RenderingContext {
  if (readingContext && !readingContext.isContextLost()) return readingContext;
  const gl =
    new OffscreenCanvas(1, 1).getContext("webgl2") ??
    failField("device", "", "Reading pixels at once on WebGPU needs WebGL2 too, and there is none.");
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  return (readingContext = gl);
}

export type PixelReader = (from: GPUTexelCopyTextureInfo, region: Rect, into: Uint8Array) => void;

/**
 * WebGPU cannot read at once, but WebGL2 can, and it takes a WebGPU canvas as a texture. Both sides call the colours
 * premultiplied, so neither changes them, whatever their alpha.
 */
export function createPixelReader(device: GPUDevice): PixelReader {
  const canvas = new OffscreenCanvas(1, 1);
  const context = canvas.getContext("webgpu")!;
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
  context.configure({ device, format: "rgba8unorm", alphaMode: "premultiplied", usage });

  return (from, [, , width, height], into) => {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToTexture(from, { texture: context.getCurrentTexture() }, [width, height]);
    device.queue.submit([encoder.finish()]);
    const gl = contextForReading();
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, into);
  };
}
