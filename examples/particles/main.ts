import { requestDevice, wrapDevice } from "unfixed/webgpu";
import { animate, canvas, random, requestAdapter, slider } from "../page.ts";

const vertex = `#version 120
  uniform float time;
  attribute vec3 star; // distance from the centre, angle and size
  void main() {
    float angle = star.y + 0.15 * time;
    vec2 disc = star.x * vec2(cos(angle), sin(angle));
    gl_Position = vec4(disc.x, 0.85 * disc.y + 0.3 * disc.x, 0.0, 1.0);
    gl_PointSize = star.z;
    gl_FrontColor = vec4(mix(vec3(1.0, 0.55, 0.25), vec3(0.25, 0.45, 1.0), smoothstep(0.0, 0.6, star.x)), 1.0);
  }`;

const fragment = `#version 120
  void main() {
    float glow = max(1.0 - 2.0 * distance(gl_PointCoord, vec2(0.5)), 0.0);
    gl_FragColor = gl_Color * glow * glow;
  }`;

const gpu = wrapDevice(await requestDevice(await requestAdapter()));
const format = navigator.gpu.getPreferredCanvasFormat();
const context = gpu.configure(canvas.getContext("webgpu")!, { format });

const pipeline = gpu.createRenderPipeline({
  program: { vertex, fragment },
  state: { targets: [{ format, blend: { mode: "screen" } }] },
  vertex: { buffers: [{ arrayStride: 12, attributes: [{ name: "star", format: "float32x3", offset: 0 }] }] },
  primitive: { topology: "point-list" },
});

const stars = Array.from({ length: 5000 }, (_, i) => {
  const distance = random() ** 1.3;
  const scatter = 1.2 * Math.tan(2.2 * (random() - 0.5)) * random();
  return [distance, Math.PI * (i % 2) - 6 * distance + scatter, 3 + 45 * random() ** 14];
});
const buffer = gpu.createBuffer({ size: 12 * stars.length, usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST });
gpu.queue.writeBuffer(buffer, 0, new Float32Array(stars.flat()));

animate((seconds) => {
  const encoder = gpu.createCommandEncoder();
  const view = context.getCurrentTexture().createView();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view, loadOp: "clear", storeOp: "store", clearValue: [0.02, 0.02, 0.06, 1] }],
  });
  pass.setPipeline(pipeline);
  pass.setState({ pointSize: { max: slider() } });
  pass.setUniform("time", seconds);
  pass.setVertexBuffer(0, buffer);
  pass.draw(stars.length);
  pass.end();
  gpu.queue.submit([encoder.finish()]);
});
