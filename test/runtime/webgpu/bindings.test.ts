import { expect, test } from "vitest";
import { createProgram, type State } from "../../../src/index.ts";
import type { Device, RenderPassEncoder } from "../../../src/runtime/webgpu/index.ts";
import { asText, bufferOf, openGpu, render, targetOf } from "./kit.ts";

const plain: State = { targets: [{ format: "rgba8unorm" }] };
const xor: State = { ...plain, logicOp: "xor", alphaTest: { compare: "greater", reference: 0.5 } };

const vertex = `@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(i & 1, i >> 1)) * 4 - 1, 0, 1);
}`;

/** Its red, in fifteenths, is the sum of a uniform in each group. */
function summing(groups: number) {
  const names = Array.from({ length: groups }, (_, group) => `u${group}`);
  const fragment = `${names.map((name, group) => `@group(${group}) @binding(0) var<uniform> ${name}: f32;`).join("\n")}
    @fragment fn sum() -> @location(0) vec4f { return vec4f((${names.join(" + ")}) / 15, 0, 0, 1); }`;
  return createProgram({ vertex, fragment });
}

function groupOf(gpu: Device, layout: GPUBindGroupLayout, ...values: number[]) {
  const data = new Float32Array(64 * values.length).map((_, i) => values[i >> 6]);
  const resource = { buffer: bufferOf(gpu, GPUBufferUsage.UNIFORM, data), size: 16 };
  return gpu.createBindGroup({ layout, entries: [{ binding: 0, resource }] });
}

function drawColumn(pass: RenderPassEncoder, x: number) {
  pass.setScissorRect(x, 0, 1, 1);
  pass.draw(3);
}

test.each([1, 4])(
  "%s groups of the automatic layout suit every variant, and names replace their contents",
  async (count) => {
    const gpu = await openGpu();
    const program = summing(count);
    const [first, second] = await Promise.all(
      [plain, xor].map((state) => gpu.createRenderPipelineAsync({ program, state })),
    );
    const picture = await render(gpu, [4, 1], (pass) => {
      for (let i = 0; i < count; i++)
        pass.setBindGroup(i, groupOf(gpu, first.getBindGroupLayout(i), i === count - 1 ? 3 : 0));
      pass.setPipeline(first);
      drawColumn(pass, 0);
      pass.setPipeline(second);
      drawColumn(pass, 1);
      pass.setUniform(`u${count - 1}`, 7);
      drawColumn(pass, 2);
      pass.setBindGroup(count - 1, groupOf(gpu, second.getBindGroupLayout(count - 1), 9));
      drawColumn(pass, 3);
    });
    expect(asText(picture)).toEqual(["3379"]);
    expect(gpu.counters.pipelines).toBe(2);
  },
);

test("an explicit layout keeps its dynamic offsets when lowering shares its last group", async () => {
  const gpu = await openGpu();
  const entry = { binding: 0, visibility: GPUShaderStage.FRAGMENT, buffer: { hasDynamicOffset: true } };
  const groupLayout = gpu.createBindGroupLayout({ entries: [entry] });
  const layout = gpu.createPipelineLayout({ bindGroupLayouts: Array(4).fill(groupLayout) });
  const group = groupOf(gpu, groupLayout, 1, 5);
  const picture = await render(gpu, [2, 1], (pass) => {
    pass.setPipeline(gpu.createRenderPipeline({ program: summing(4), state: xor, layout }));
    for (let i = 0; i < 4; i++) pass.setBindGroup(i, group, [0]);
    drawColumn(pass, 0);
    pass.setBindGroup(3, group, Uint32Array.of(0, 256), 1, 1);
    drawColumn(pass, 1);
  });
  expect(asText(picture)).toEqual(["48"]);
});

test("uniforms take effect draw by draw, and last from pass to pass", async () => {
  const gpu = await openGpu();
  const pipeline = gpu.createRenderPipeline({ program: summing(2), state: plain });
  const first = await render(gpu, [3, 1], (pass) => {
    pass.setPipeline(pipeline);
    [
      ["u0", 1],
      ["u1", 2],
      ["u0", 4],
    ].forEach(([name, value], x) => {
      pass.setUniform(name as string, value);
      drawColumn(pass, x);
    });
  });
  const second = await render(gpu, [1, 1], (pass) => {
    pass.setPipeline(pipeline);
    pass.draw(3);
  });
  expect([...asText(first), ...asText(second)]).toEqual(["136", "6"]);
});

test.each([true, false])("a new reference or constant compiles nothing, with native %s", async (native) => {
  const gpu = await openGpu({ native });
  const component = { srcFactor: "constant", dstFactor: "one" } as const;
  const targets = [{ format: "rgba8unorm", blend: { color: component, alpha: component } }] as const;
  const descriptor = {
    program: summing(1),
    state: { targets, alphaTest: { compare: "greater", reference: 0 } },
  } as const;
  const picture = await render(gpu, [4, 1], (pass) => {
    pass.setPipeline(gpu.createRenderPipeline(descriptor));
    pass.setUniform("u0", 15);
    pass.setBlendConstant({ r: 0.2, g: 0, b: 0, a: 0 });
    drawColumn(pass, 0);
    pass.setState({ blendConstant: [0.4, 0, 0, 0] });
    drawColumn(pass, 1);
    pass.setState({ alphaTest: { compare: "greater", reference: 1 } });
    drawColumn(pass, 2);
    pass.setPipeline(gpu.createRenderPipeline(descriptor));
    drawColumn(pass, 3);
  });
  expect(asText(picture)).toEqual(["36.3"]);
  expect(gpu.counters.pipelines).toBe(1);
});

test("textures and samplers are set by name", async () => {
  const gpu = await openGpu();
  const image = targetOf(gpu, [2, 1], {
    format: "r8unorm",
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  gpu.queue.writeTexture({ texture: image }, Uint8Array.of(34, 102), {}, [2, 1]);
  const repeating = gpu.createSampler({ addressModeU: "repeat" });
  const glsl = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(1.25, 0.5)); }";
  const wgsl = `@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var lookup: sampler;
    @fragment fn look() -> @location(0) vec4f { return textureSample(image, lookup, vec2f(1.25, 0.5)); }`;
  const picture = await render(gpu, [3, 1], (pass) => {
    pass.setPipeline(gpu.createRenderPipeline({ program: { vertex, fragment: glsl }, state: plain }));
    pass.setTexture("image", image);
    drawColumn(pass, 0);
    pass.setTexture("image", image.createView(), repeating);
    drawColumn(pass, 1);
    pass.setPipeline(gpu.createRenderPipeline({ program: { vertex, fragment: wgsl }, state: plain }));
    pass.setSampler("lookup", repeating);
    drawColumn(pass, 2);
  });
  expect(asText(picture)).toEqual(["622"]);
});
