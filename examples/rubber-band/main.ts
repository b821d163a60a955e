import { wrapContext } from "unfixed/webgl2";
import { canvas } from "../page.ts";
import { sunset } from "../sunset.ts";

// XOR reads the canvas, which WebGL2 can do exactly only with one sample. The picture is drawn once, and kept.
const gl = canvas.getContext("webgl2", { antialias: false, preserveDrawingBuffer: true })!;
const gpu = wrapContext(gl);

const backdrop = gpu.beginRenderPass();
backdrop.setPipeline(gpu.createRenderPipeline({ program: sunset, state: { targets: [{ format: "rgba8unorm" }] } }));
backdrop.draw(3);
backdrop.end();

const program = {
  vertex: `#version 130
    uniform vec4 band;
    void main() {
      vec2 corners[4] = vec2[](band.xy, band.zy, band.zw, band.xw);
      gl_Position = vec4((corners[gl_VertexID] + 0.5) / vec2(320.0, -200.0) + vec2(-1.0, 1.0), 0.0, 1.0);
    }`,
  fragment: `#version 130
    uniform vec4 bits;
    void main() { gl_FragColor = bits; }`,
};
const state = { targets: [{ format: "rgba8unorm" }], logicOp: "xor" } as const;
const fill = gpu.createRenderPipeline({ program, state, primitive: { topology: "quad-list" } });
const outline = gpu.createRenderPipeline({ program, state, primitive: { topology: "line-loop" } });

/** Draws the band, or erases it if it is already there. */
function toggle(band: number[]) {
  const pass = gpu.beginRenderPass();
  for (const pipeline of [fill, outline]) {
    pass.setPipeline(pipeline);
    pass.setUniform("band", band);
    pass.setUniform("bits", pipeline === fill ? [1, 1, 1, 0] : [0.6, 0.6, 0.6, 0]);
    pass.draw(4);
  }
  pass.end();
}

let band = [300, 110, 530, 290];
toggle(band);

function follow({ type, buttons, offsetX, offsetY }: PointerEvent) {
  if (buttons === 0) return;
  const pointer = [offsetX, offsetY].map((offset) => Math.floor((offset * canvas.width) / canvas.clientWidth));
  toggle(band);
  band = [...(type === "pointerdown" ? pointer : band.slice(0, 2)), ...pointer];
  toggle(band);
}
canvas.addEventListener("pointerdown", follow);
canvas.addEventListener("pointermove", follow);
