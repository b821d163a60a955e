// Draws a shader of the gl-transitions package over a picture, with soft light and an alpha test, to a PNG.
// Usage: npm run transition -- [NAME] [OUT.png]
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { PNG } from "pngjs";
import { wrapDevice } from "unfixed/webgpu";
import { closeHosts } from "../../test/support/lifetime.ts";
import { getDevice, readTexture } from "../../test/support/webgpu.ts";
import { sunset } from "../sunset.ts";

const [name = "InvertedPageCurl", out = "out/transition.png"] = process.argv.slice(2);
const transition = createRequire(import.meta.url)("gl-transitions").find((entry) => entry.name === name);
if (!transition) {
  console.error(`gl-transitions has no "${name}".`);
  process.exit(1);
}

const program = {
  vertex: `#version 330
    out vec2 uv;
    void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0; gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0); }`,
  // From stripes to a grid of dots. Where a transition keeps their alpha, the test cuts out what is between them.
  fragment: `varying vec2 uv;
    uniform float progress, ratio;
    vec4 getFromColor(vec2 at) { return vec4(step(0.5, fract(vec3(6.0, 6.0, 3.0) * (at.x + at.y))), 1.0); }
    vec4 getToColor(vec2 at) { return vec4(0.0, 0.9, 1.0, 1.0) * step(length(fract(at * vec2(16, 10)) - 0.5), 0.35); }
    ${transition.glsl}
    void main() { gl_FragColor = transition(uv); }`,
};

const [width, height, format] = [640, 400, "rgba8unorm"] as const;
const gpu = wrapDevice(await getDevice());
const target = gpu.createTexture({ size: [width, height], format, usage: GPUTextureUsage.RENDER_ATTACHMENT });
const encoder = gpu.createCommandEncoder();
const pass = encoder.beginRenderPass({
  colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }],
});

pass.setPipeline(gpu.createRenderPipeline({ program: sunset, state: { targets: [{ format }] } }));
pass.draw(3);

const state = {
  targets: [{ format, blend: { mode: "soft-light" } }],
  alphaTest: { compare: "greater", reference: 0.5 },
} as const;
pass.setPipeline(gpu.createRenderPipeline({ program, state }));
for (const [uniform, value] of Object.entries({ progress: 0.45, ratio: width / height, ...transition.defaultParams })) {
  if (value !== null) pass.setUniform(uniform, value);
}
pass.draw(3);
pass.end();
gpu.queue.submit([encoder.finish()]);
await gpu.queue.onSubmittedWorkDone();

const data = Buffer.from(await readTexture(gpu.device, target));
mkdirSync(dirname(out), { recursive: true });
writeFileSync(out, PNG.sync.write({ width, height, data }));
console.log(`Wrote ${out}.`);
await closeHosts();
