import { wrapContext } from "unfixed/webgl2";
import { animate, canvas, slider } from "../page.ts";
import { gear } from "./gear.ts";

const vertex = `#version 120
  uniform vec3 paint;
  void main() {
    float light = dot(normalize(mat3(gl_ModelViewMatrix) * gl_Normal), normalize(vec3(0.4, 0.5, 0.9)));
    gl_FrontColor = vec4(paint * (0.25 + 0.8 * max(light, 0.0)), 1.0);
    gl_BackColor = vec4(vec3(1.0, 0.8, 0.35) * (0.35 + 0.7 * max(-light, 0.0)), 1.0);
    gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex;
    gl_Position = gl_ProjectionMatrix * gl_ClipVertex;
  }`;

const gl = canvas.getContext("webgl2")!;
const gpu = wrapContext(gl);

const pipeline = gpu.createRenderPipeline({
  program: { vertex },
  state: { targets: [{ format: "rgba8unorm" }], twoSidedColor: true, flatShading: true },
  vertex: {
    buffers: [
      {
        arrayStride: 24,
        attributes: [
          { name: "gl_Vertex", format: "float32x3", offset: 0 },
          { name: "gl_Normal", format: "float32x3", offset: 12 },
        ],
      },
    ],
  },
  primitive: { topology: "quad-list" },
  depthStencil: { depthCompare: "less", depthWriteEnabled: true },
});

const gears = [
  { hole: 1, radius: 4, width: 1.2, teeth: 20, x: -3, y: -2, speed: 1, phase: 0, paint: [0.9, 0.2, 0.15] },
  { hole: 0.5, radius: 2, width: 2, teeth: 10, x: 3.1, y: -2, speed: -2, phase: -9, paint: [0.15, 0.8, 0.35] },
  { hole: 1.2, radius: 2, width: 0.8, teeth: 10, x: -3.1, y: 4.2, speed: -2, phase: -25, paint: [0.25, 0.4, 1] },
].map((shape) => {
  const vertices = gear(shape);
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
  return { ...shape, buffer, count: vertices.length / 6 };
});

const projection = [3.2, 0, 0, 0, 0, 5.12, 0, 0, 0, 0, -1.2, -1, 0, 0, -11, 0];
const view = new DOMMatrix().translate(1, -0.3, -40).rotate(20, 0, 0).rotate(0, 30, 0);

animate((seconds) => {
  gl.clearColor(0.05, 0.06, 0.09, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);

  const pass = gpu.beginRenderPass();
  pass.setPipeline(pipeline);
  pass.setState({ clipPlanes: [[0.3, 0.3, -0.9, slider() - 36]] });
  pass.setUniform("gl_ProjectionMatrix", projection);
  for (const { x, y, speed, phase, paint, buffer, count } of gears) {
    const model = view.translate(x, y).rotate(phase + 25 * speed * seconds);
    pass.setUniform("gl_ModelViewMatrix", model.toFloat32Array());
    pass.setUniform("paint", paint);
    pass.setVertexBuffer(0, buffer);
    pass.draw(count);
  }
  pass.end();
});
