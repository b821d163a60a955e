// Draws the pictures of the README and the state reference, with the WebGPU runtime.
import { writeFileSync } from "node:fs";
import { PNG } from "pngjs";
import { glyph } from "../examples/text/font.ts";
import { vertexLayoutOf } from "../playground/shaders/attributes.ts";
import { geometries } from "../playground/shaders/geometry.ts";
import { presets } from "../playground/shaders/presets.ts";
import { defaultSettings, stateOf, type Settings } from "../playground/sketch.ts";
import { logicOps, modes } from "../src/blend/index.ts";
import { createProgram } from "../src/index.ts";
import { wrapDevice } from "../src/api/webgpu/index.ts";
import { closeHosts } from "../test/support/lifetime.ts";
import { getDevice, readTexture } from "../test/support/webgpu.ts";

const shaded = (color: string) => ({
  fragment: `#version 120\nvoid main() { vec2 at = gl_TexCoord[0].st - 0.5; ${color} }`,
});

const dusk = createProgram(
  shaded(`vec3 rgb = mix(vec3(0.15, 0.19, 0.42), vec3(1.0, 0.72, 0.46), smoothstep(-0.5, 0.15, at.y));
    for (float hill = 1.0; hill < 4.0; hill++) {
      if (at.y > 0.12 * hill - 0.02 + 0.05 * sin(at.x * (4.0 + 2.0 * hill) + 2.0 * hill)) rgb = vec3(0.56, 0.34, 0.46) / hill;
    }
    gl_FragColor = vec4(rgb, 1.0);`),
);
const wheel = createProgram(
  shaded(`vec3 rgb = 0.58 + 0.42 * cos(atan(at.y, at.x) + vec3(0.0, 2.1, 4.2));
    gl_FragColor = vec4(rgb, 1.0) * (1.0 - smoothstep(0.28, 0.47, length(at)));`),
);
const plain = createProgram({ fragment: presets.Bitmap.fragment });

type Tile = [label: string, program: typeof wheel, settings: Partial<Settings>];

const fromPreset = (label: string, name: string, more = {}): Tile => {
  const { settings, vertex, fragment } = presets[name];
  const program = fragment.includes("image") ? wheel : createProgram({ vertex: vertex || undefined, fragment });
  return [label, program, { ...settings, ...more }];
};

const sheets: Record<string, { size: number; columns: number; scale: number; tiles: Tile[] }> = {
  passes: {
    size: 148,
    columns: 6,
    scale: 2,
    tiles: [
      fromPreset("overlay", "Blend mode"),
      fromPreset("logic op", "Logic op"),
      fromPreset("alpha test", "Alpha test"),
      fromPreset("two sided", "Two-sided colour"),
      fromPreset("point size", "Point size", { pointMin: 4, pointMax: 17 }),
      fromPreset("bitmap", "Bitmap"),
    ],
  },
  companions: {
    size: 148,
    columns: 3,
    scale: 2,
    tiles: [
      fromPreset("flat", "Flat shading"),
      fromPreset("clip plane", "Clip plane"),
      fromPreset("stipple", "Polygon stipple"),
    ],
  },
  modes: { size: 108, columns: 8, scale: 1, tiles: modes.map((blend) => [blend, wheel, { blend }]) },
  "logic-ops": {
    size: 108,
    columns: 8,
    scale: 1,
    tiles: logicOps.map((logicOp) => [logicOp, wheel, { logicOp, writeMask: "rgb" }]),
  },
};

const gpu = wrapDevice(await getDevice());
const glyphsOf = (text: string, scale: number) => [...text.toUpperCase()].map((letter) => glyph(letter, scale));

function use(pass, program: typeof wheel, changes: Partial<Settings>) {
  const settings = { ...defaultSettings, ...changes };
  const { topology, data, count } = geometries[settings.geometry] ?? geometries.quad;
  const buffer = gpu.createBuffer({ size: data.byteLength, usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST });
  gpu.queue.writeBuffer(buffer, 0, data);
  pass.setPipeline(
    gpu.createRenderPipeline({
      program,
      state: stateOf(settings),
      vertex: { buffers: [vertexLayoutOf(program.complete())] },
      primitive: { topology },
    }),
  );
  pass.setVertexBuffer(0, buffer);
  return count;
}

for (const [name, { size, columns, scale, tiles }] of Object.entries(sheets)) {
  const [across, down] = [size + 4, size + 7 * scale + 14];
  const [width, height] = [columns * across + 4, Math.ceil(tiles.length / columns) * down + 4];
  const target = gpu.createTexture({
    size: [width, height],
    format: "rgba8unorm",
    usage: GPUTextureUsage.RENDER_ATTACHMENT,
  });
  const encoder = gpu.createCommandEncoder();
  const clearValue = [0.07, 0.07, 0.1, 1];
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: target.createView(), clearValue, loadOp: "clear", storeOp: "store" }],
  });

  tiles.forEach(([label, program, settings], i) => {
    const [left, top] = [4 + (i % columns) * across, 4 + Math.floor(i / columns) * down];
    const bottom = height - top - size;
    pass.setViewport(left, top, size, size, 0, 1);
    pass.draw(use(pass, dusk, {}));
    const count = use(pass, program, settings);
    if (settings.geometry !== "bitmap") pass.draw(count);
    pass.setViewport(0, 0, width, height, 0, 1);
    if (settings.geometry === "bitmap") pass.drawBitmap(glyphsOf("bit", 7), { position: [left + 14, bottom + 50] });
    use(pass, plain, {});
    pass.drawBitmap(glyphsOf(label, scale), {
      position: [left + (size - 6 * scale * label.length) / 2, bottom - 7 * scale - 6],
    });
  });
  pass.end();
  gpu.queue.submit([encoder.finish()]);
  await gpu.queue.onSubmittedWorkDone();

  // Shown over black, so that a premultiplied colour is what the eye gets.
  const data = Buffer.from(await readTexture(gpu.device, target)).map((value, i) => (i % 4 === 3 ? 255 : value));
  writeFileSync(
    new URL(`../docs/pictures/${name}.png`, import.meta.url),
    PNG.sync.write({ width, height, data }, { colorType: 2 }),
  );
}
await closeHosts();
