import type { Device, RenderPassEncoder } from "../src/api/webgpu/index.ts";
import type { State } from "../src/index.ts";
import { getDevice, throwUncapturedErrors, untilDrawn } from "../test/support/webgpu.ts";
import { builds, RELEASE, type Build } from "./builds.ts";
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

/** OpenGL's lighting reads matrices, which change from draw to draw, and much else that does not. */
const lit = {
  vertex: `#version 120
    void main() {
      vec3 normal = normalize(gl_NormalMatrix * gl_Normal);
      gl_FrontColor = gl_FrontMaterial.diffuse * max(dot(normal, gl_LightSource[0].position.xyz), 0.0) + gl_LightSource[7].ambient;
      gl_Position = gl_ProjectionMatrix * gl_ModelViewMatrix * gl_Vertex;
    }`,
  fragment: "void main() { gl_FragColor = gl_Color + 0.5; }",
};
const matrices = places.map(([x, y, size]) => Float32Array.of(size, 0, 0, 0, 0, size, 0, 0, 0, 0, 1, 0, x, y, 0, 1));
const alphaTests = places.map((_, i) => ({ alphaTest: { compare: "greater", reference: i / DRAWS / 4 } }) as const);

/** The same objects, made with the wrapped device or with the plain one. */
function setUp(gpu: Device | GPUDevice, { createProgram }: Build) {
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

  const vertex = {
    buffers: [{ arrayStride: 8, attributes: [{ name: "gl_Vertex", format: "float32x2", offset: 0 }] }],
  } as const;
  const litPipeline =
    "counters" in gpu && gpu.createRenderPipeline({ program: lit, state: { ...states[0], ...alphaTests[0] }, vertex });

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
  return {
    gpu: gpu as Device,
    isWrapped: "counters" in gpu,
    pipelines,
    litPipeline,
    group,
    vertices,
    view,
    writePlaces,
  };
}

type Objects = ReturnType<typeof setUp>;

type Workload = (pass: RenderPassEncoder, objects: Objects) => void;

const workloads: Record<string, Workload> = {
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

function litDraws(change: (pass: RenderPassEncoder, i: number) => void): Workload {
  return (pass, { litPipeline }) => {
    pass.setPipeline(litPipeline as Exclude<typeof litPipeline, false>);
    pass.setUniform("gl_ModelViewMatrix", matrices[0]);
    for (let i = 0; i < DRAWS; i++) {
      change(pass, i);
      pass.draw(3);
    }
  };
}

const changes: Record<string, Workload> = {
  nothing: litDraws(() => {}),
  "one state number": litDraws((pass, i) => pass.setState(alphaTests[i])),
  "one matrix": litDraws((pass, i) => pass.setUniform("gl_ModelViewMatrix", matrices[i])),
};

/** Milliseconds until `submit` returns, and until the GPU has finished. */
async function timeFrame(objects: Objects, workload: Workload) {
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

/** Times the jobs in turns. Gives a summary of each, until it is drawn and until it is submitted. */
async function timeInTurns(jobs: readonly (readonly [Objects, Workload])[]) {
  const frames = jobs.map(() => [] as Awaited<ReturnType<typeof timeFrame>>[]);
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const [i, job] of jobs.entries()) frames[i].push(await timeFrame(...job));
  }
  const until = (end: "finished" | "submitted") =>
    frames.map((times) => summary(times.slice(WARM_UP_ROUNDS).map((time) => time[end])));
  return [until("finished"), until("submitted")];
}

async function againstRawCalls(sides: readonly Objects[]) {
  const rows = [];
  for (const [name, workload] of Object.entries(workloads)) {
    const times = await timeInTurns(sides.map((side) => [side, workload]));
    rows.push([
      name,
      ...times.flatMap(([raw, ...wrapped]) => [
        withSpread(raw),
        ...wrapped.map(({ median }) => figure(median / raw.median)),
      ]),
    ]);
  }
  const ratios = ["× now", `× ${RELEASE}`];
  const header = ["Calls", "Raw ms, until drawn", ...ratios, "Raw ms, until submitted", ...ratios];
  printTable(`${figure(DRAWS)} draws whose state hardware keeps, on WebGPU`, header, rows);
}

async function againstPlainDraws(sides: readonly Objects[]) {
  const names = Object.keys(changes);
  const times = await timeInTurns(sides.flatMap((side) => names.map((name) => [side, changes[name]] as const)));
  const cells = (row: number) =>
    times.flatMap((all) =>
      sides.map((_, side) => {
        const [plain, { median }] = [all[side * names.length], all[side * names.length + row]];
        return `${figure(median)} ms, ${figure(median / plain.median)}×`;
      }),
    );
  const header = ["Each draw changes", "Until drawn: now", RELEASE, "Until submitted: now", RELEASE];
  printTable(
    `${figure(DRAWS)} lit draws with an alpha test, against as many that change nothing`,
    header,
    names.map((name, row) => [name, ...cells(row)]),
  );
}

/** What the wrapper adds to draws whose state hardware keeps, and what a change between draws costs. */
export async function drawCalls() {
  const device = await getDevice();
  const wrapped = [builds.now, builds.released].map(({ module }) => setUp(module.wrapDevice(device), module));
  await againstRawCalls([setUp(device, builds.now.module), ...wrapped]);
  await againstPlainDraws(wrapped);
  throwUncapturedErrors();
}
