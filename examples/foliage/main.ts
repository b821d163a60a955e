import { requestDevice, wrapDevice } from "unfixed/webgpu";
import { animate, canvas, random, requestAdapter, slider } from "../page.ts";

const vertex = `#version 330
  uniform float time;
  in vec4 leaf; // x, y, depth and angle
  out vec2 uv;
  out vec3 tint;
  void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    tint = mix(vec3(0.55, 0.8, 0.25), vec3(0.05, 0.25, 0.15), leaf.z) + vec3(0.2 * sin(leaf.w * 40.0), 0.0, 0.0);
    float angle = leaf.w + 0.12 * sin(1.5 * time + 3.0 * leaf.x);
    vec2 corner = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * vec2(uv.x - 0.5, uv.y);
    gl_Position = vec4(leaf.xy + corner * vec2(0.625, 1.0) * (0.55 - 0.25 * leaf.z), leaf.z, 1.0);
  }`;

// The shader never discards. It only says how opaque each texel is.
const fragment = `#version 330
  in vec2 uv;
  in vec3 tint;
  out vec4 color;
  void main() {
    float across = abs(uv.x - 0.5);
    float edge = 0.36 * sin(3.14 * pow(uv.y, 0.75)) - 0.03 * fract(9.0 * (uv.y - across));
    float vein = min(60.0 * across, 12.0 * abs(fract(5.0 * (uv.y - across)) - 0.5));
    color = vec4(tint * (1.3 - 0.3 * min(vein, 1.0) - 0.7 * across), 3.0 * (edge - across));
  }`;

const gpu = wrapDevice(await requestDevice(await requestAdapter()));
const format = navigator.gpu.getPreferredCanvasFormat();
const context = gpu.configure(canvas.getContext("webgpu")!, { format });
const depth = gpu.createTexture({ size: canvas, format: "depth24plus", usage: GPUTextureUsage.RENDER_ATTACHMENT });

const pipeline = gpu.createRenderPipeline({
  program: { vertex, fragment },
  state: { targets: [{ format }] },
  vertex: {
    buffers: [
      { arrayStride: 16, stepMode: "instance", attributes: [{ name: "leaf", format: "float32x4", offset: 0 }] },
    ],
  },
  primitive: { topology: "triangle-strip" },
  depthStencil: { format: "depth24plus", depthCompare: "less", depthWriteEnabled: true },
});

const leaves = Array.from({ length: 500 }, () => {
  const [angle, reach] = [3.4 * (random() - 0.5), Math.sqrt(random())];
  return [-0.8 * reach * Math.sin(angle), 1.35 * reach * Math.cos(angle) - 0.95, random(), angle + random() - 0.5];
});
const buffer = gpu.createBuffer({ size: 16 * leaves.length, usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST });
gpu.queue.writeBuffer(buffer, 0, new Float32Array(leaves.flat()));

animate((seconds) => {
  const encoder = gpu.createCommandEncoder();
  const view = context.getCurrentTexture().createView();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view, loadOp: "clear", storeOp: "store", clearValue: [0.74, 0.87, 0.95, 1] }],
    depthStencilAttachment: {
      view: depth.createView(),
      depthLoadOp: "clear",
      depthStoreOp: "discard",
      depthClearValue: 1,
    },
  });
  pass.setPipeline(pipeline);
  pass.setState({ alphaTest: { compare: "greater", reference: slider() } });
  pass.setUniform("time", seconds);
  pass.setVertexBuffer(0, buffer);
  pass.draw(4, leaves.length);
  pass.end();
  gpu.queue.submit([encoder.finish()]);
});
