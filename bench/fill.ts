import { createProgram } from "../src/index.ts";
import { checked, getDevice, readTexture, uploadTexture } from "../test/support/webgpu.ts";
import { figure, printTable, withSpread } from "./table.ts";
import { summary } from "./timing.js";

const SIZE = 1024;
const ROUNDS = 21;

const vertex = `struct Corner { @builtin(position) clip: vec4f, @location(0) uv: vec2f }
  @vertex fn corner(@builtin(vertex_index) i: u32) -> Corner {
    let uv = vec2f(vec2u(i & 1, i >> 1)) * 2;
    return Corner(vec4f(uv * 2 - 1, 0, 1), uv);
  }`;
const source = "vec4f(vec3f(uv, 0.3) * (0.25 + uv.x / 2), 0.25 + uv.x / 2)";

/** The same equations written by hand, with the guards that make them exact and nothing more. */
const byHand = (functions: string) => `@group(0) @binding(0) var backdrop: texture_2d<f32>;
  fn straight(c: vec4f) -> vec3f { return select(c.rgb * select(0, 1 / c.a, c.a > 0), vec3f(1), c.rgb == vec3f(c.a)); }
  ${functions}
  @fragment fn main(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let src = saturate(${source});
    let dst = textureLoad(backdrop, vec2i(at.xy), 0);
    let mixed = mode(straight(src), straight(dst)) * (src.a * dst.a);
    return vec4f(mixed + src.rgb * (1 - dst.a) + dst.rgb * (1 - src.a), src.a + dst.a * (1 - src.a));
  }`;

const modes = {
  overlay:
    "fn mode(s: vec3f, d: vec3f) -> vec3f { return select(1 - 2 * (1 - s) * (1 - d), 2 * s * d, d <= vec3f(0.5)); }",
  hue: `fn lum(c: vec3f) -> f32 { return dot(c, vec3f(0.3, 0.59, 0.11)); }
    fn low(c: vec3f) -> f32 { return min(min(c.r, c.g), c.b); }
    fn high(c: vec3f) -> f32 { return max(max(c.r, c.g), c.b); }
    fn mode(s: vec3f, d: vec3f) -> vec3f {
      let range = high(s) - low(s);
      let saturated = (s - low(s)) * select(0, (high(d) - low(d)) / range, range > 0);
      let l = lum(d);
      let around = saturated - lum(saturated);
      let down = select(1, l / max(-low(around), 1e-30), l + low(around) < 0);
      let up = select(1, (1 - l) / max(high(around), 1e-30), l + high(around) > 1);
      return l + around * (down * up);
    }`,
};

function filler(device: GPUDevice, code: string, backdrop: GPUTexture) {
  const format = "rgba8unorm";
  const target = device.createTexture({
    size: [SIZE, SIZE],
    format,
    usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
  });
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { module: device.createShaderModule({ code: vertex }) },
    fragment: { module: device.createShaderModule({ code }), targets: [{ format }] },
  });
  const group = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: [{ binding: 0, resource: backdrop.createView() }],
  });

  async function time() {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: "load", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.draw(3, 4);
    pass.end();
    const start = performance.now();
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
    return (performance.now() - start) / 4;
  }
  return { target, time, samples: [] };
}

export async function fill() {
  const device = await getDevice();
  // Premultiplied: each fourth byte, the alpha, is at least as large as any colour.
  const data = new Uint8Array(4 * SIZE * SIZE).map((_, i) => ((i * 2654435761) >>> 25) + (i % 4 === 3 ? 128 : 0));
  const backdrop = uploadTexture(device, { format: "rgba8unorm", width: SIZE, height: SIZE, data });
  const program = createProgram({
    fragment: `@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return ${source}; }`,
  });

  const rows = [];
  for (const [mode, functions] of Object.entries(modes)) {
    const lowered = program.lower({ targets: [{ format: "rgba8unorm", blend: { mode } }] }, { target: "wgsl" }).fragment
      .code;
    const fillers = await checked(device, () =>
      [lowered, byHand(functions)].map((code) => filler(device, code, backdrop)),
    );
    for (let round = 0; round < ROUNDS; round++) for (const { time, samples } of fillers) samples.push(await time());

    const [a, b] = await Promise.all(
      fillers.map(async ({ target }) => new Uint8Array(await readTexture(device, target))),
    );
    if (a.some((value, i) => Math.abs(value - b[i]) > 1))
      throw new Error(`The two ${mode} shaders draw different pictures.`);
    const [ours, theirs] = fillers.map(({ samples }) => summary(samples));
    rows.push([mode, withSpread(ours), withSpread(theirs), `${figure(ours.median / theirs.median)}×`]);
  }
  printTable(`Filling ${SIZE}² on ${device.adapterInfo.device}, ms`, ["Mode", "Lowered", "By hand", "Ratio"], rows);
}
