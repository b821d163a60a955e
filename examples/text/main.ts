import { wrapContext } from "unfixed/webgl2";
import { animate, canvas } from "../page.ts";
import { glyph } from "./font.ts";

// A bitmap's fragments go through the shader, with the raster colour as gl_Color.
const fragment = `#version 120
  uniform float time;
  void main() {
    vec3 rainbow = 0.65 + 0.35 * cos((gl_FragCoord.x + gl_FragCoord.y) / 90.0 - time + vec3(0.0, 2.1, 4.2));
    gl_FragColor = vec4(gl_Color.rgb * rainbow, 1.0);
  }`;

const gl = canvas.getContext("webgl2")!;
const gpu = wrapContext(gl);
const pipeline = gpu.createRenderPipeline({ program: { fragment }, state: { targets: [{ format: "rgba8unorm" }] } });

const lines = [
  { text: "UNFIXED", scale: 12, y: 260 },
  { text: "BITMAPS ARE BACK", scale: 5, y: 180 },
  { text: "JUDGE MY VOW SPHINX", scale: 3, y: 110 },
  { text: "OF BLACK QUARTZ", scale: 3, y: 70 },
].map(({ text, scale, y }) => ({
  glyphs: [...text].map((letter) => glyph(letter, scale)),
  x: (canvas.width - (6 * text.length - 1) * scale) / 2,
  y,
  shadow: scale / 2,
}));

animate((seconds) => {
  gl.clearColor(0.05, 0.06, 0.09, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);

  const pass = gpu.beginRenderPass();
  pass.setPipeline(pipeline);
  pass.setUniform("time", seconds);
  for (const { glyphs, x, y, shadow } of lines) {
    pass.drawBitmap(glyphs, { position: [x + shadow, y - shadow], color: [0.3, 0.3, 0.3, 1] });
    pass.drawBitmap(glyphs, { position: [x, y] });
  }
  pass.end();
});
