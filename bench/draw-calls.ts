import { createProgram, type State } from "../src/index.ts";
import { wrapDevice, type Device, type RenderPassEncoder } from "../src/api/webgpu/index.ts";
import { getDevice, throwUncapturedErrors, untilDrawn } from "../test/support/webgpu.ts";
import { figure, printTable, withSpread } from "./table.ts";
import { summary } from "./timing.js";

const DRAWS = 10_000;
const WARM_UP_ROUNDS = 4;
const ROUNDS = 21;
const SLOT_BYTES = 256;
const format = "rgba8unorm";

const code = `
  @group(0) @binding(0) var<uniform> place: vec4f;
  @vertex fn corner(@location(0) position: vec2f) -> @builtin(position) vec4f {
    return vec4f(position * place.zw + place.xy, 0, 1);
  }
  @fragment fn paint() -> @location(0) vec4f { return vec4f(0.1, 0.2, 0.3, 0.5); }`;

const states = (["src-over", "screen"] as const).map((mode): State => ({ targets: [{ format, blend: { mode } }] }));
const buffers: GPUVertexBufferLayout[] = [
  { arrayStride: 8, attributes: [{ shaderLocation: 0, format: "float32x2", offset: 0 }] },
];
const places = Array.from({ length: DRAWS }, (_, i) => [(i % 100) / 50 - 1, Math.floor(i / 100) / 50 - 1, 0.02, 0.02]);

/** The same objects, made with the wrapped device or with the plain one. */
function setUp(gpu: Device | GPUDevice) {
  const { UNIFORM, VERTEX, COPY_DST } = GPUBufferUsage;
  const entry = { binding: 0, visibility: GPUShaderStage.VERTEX, buffer: { hasDynamicOffset: true } };
  const groupLayout = gpu.createBindGroupLayout({ entries: [entry] });
  const layout = gpu.createPipelineLayout({ bindGroupLayouts: [groupLayout] });
  const program = createProgram({ vertex: code, fragment: code });
  const module = gpu.createShaderModule({ code });
  const pipelines = states.map((state) => {
    if ("counters" in gpu) return gpu.createRenderPipeline({ program, state, layout, vertex: { buffers } });
    const { targets } = program.lower(state, { target: "wgsl" });
    return gpu.createRenderPipeline({ layout, vertex: { module, buffers }, fragment: { module, targets } });
  });

  const uniforms = gpu.createBuffer({ size: DRAWS * SLOT_BYTES, usage: UNIFORM | COPY_DST });
  const slots = new Float32Array(uniforms.size / 4);
  function writePlaces() {
    places.forEach((place, i) => slots.set(place, (i * SLOT_BYTES) / 4));
    gpu.queue.writeBuffer(uniforms, 0, slots);
  }
  writePlaces();
  const group = gpu.createBindGroup({
    layout: groupLayout,
    entries: [{ binding: 0, resource: { buffer: uniforms, size: 16 } }],
  });
  const vertices = gpu.createBuffer({ size: 24, usage: VERTEX | COPY_DST });
  gpu.queue.writeBuffer(vertices, 0, Float32Array.of(0, 0, 1, 0, 0, 1));
  const view = gpu.createTexture({ format, size: [256, 256], usage: GPUTextureUsage.RENDER_ATTACHMENT }).createView();
  return { gpu: gpu as Device, isWrapped: "counters" in gpu, pipelines, group, vertices, view, writePlaces };
}

type Objects = ReturnType<typeof setUp>;

const workloads: Record<string, (pass: RenderPassEncoder, objects: Objects) => void> = {
  "draws alone"(pass) {
    for (let i = 0; i < DRAWS; i++) pass.draw(3);
  },
  "a bind group offset for each"(pass, { group }) {
    for (let i = 0; i < DRAWS; i++) {
      pass.setBindGroup(0, group, [i * SLOT_BYTES]);
      pass.draw(3);
    }
  },
  "that, and a pipeline for each"(pass, { group, pipelines }) {
    for (let i = 0; i < DRAWS; i++) {
      pass.setPipeline(pipelines[i % 2]);
      pass.setBindGroup(0, group, [i * SLOT_BYTES]);
      pass.draw(3);
    }
  },
  "setUniform, against filling one buffer"(pass, { isWrapped, group, writePlaces }) {
    if (!isWrapped) writePlaces();
    for (let i = 0; i < DRAWS; i++) {
      if (isWrapped) pass.setUniform("place", places[i]);
      else pass.setBindGroup(0, group, [i * SLOT_BYTES]);
      pass.draw(3);
    }
  },
};

/** Milliseconds until `submit` returns, and until the GPU has finished. */
async function timeFrame(objects: Objects, workload: (typeof workloads)[string]) {
  const { gpu, view, pipelines, vertices, group } = objects;
  const start = performance.now();
  const encoder = gpu.createCommandEncoder();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
  pass.setPipeline(pipelines[0]);
  pass.setVertexBuffer(0, vertices);
  pass.setBindGroup(0, group, [0]);
  workload(pass, objects);
  pass.end();
  gpu.queue.submit([encoder.finish()]);
  const submitted = performance.now() - start;
  await untilDrawn(gpu);
  return { submitted, finished: performance.now() - start };
}

/** What the wrapper adds to draws whose state hardware keeps. */
export async function drawCalls() {
  const device = await getDevice();
  const gpu = wrapDevice(device);
  const sides = [setUp(device), setUp(gpu)];
  const rows = [];
  for (const [name, workload] of Object.entries(workloads)) {
    const frames = sides.map(() => [] as Awaited<ReturnType<typeof timeFrame>>[]);
    for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      gpu.resetCounters();
      for (const [side, objects] of sides.entries()) frames[side].push(await timeFrame(objects, workload));
    }
    const columns = (["finished", "submitted"] as const).flatMap((until) => {
      const [raw, wrapped] = frames.map((times) => summary(times.slice(WARM_UP_ROUNDS).map((time) => time[until])));
      return [withSpread(raw), figure(wrapped.median / raw.median)];
    });
    rows.push([name, ...columns, `${gpu.counters.passes}`, `${gpu.counters.copies}`]);
  }
  throwUncapturedErrors();
  printTable(
    `${figure(DRAWS)} draws whose state hardware keeps, on WebGPU`,
    ["Calls", "Raw ms, until drawn", "× wrapped", "Raw ms, until submitted", "× wrapped", "Passes", "Copies"],
    rows,
  );
}
