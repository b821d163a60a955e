import { expect, test } from "vitest";
import { createProgram, type State } from "../../../src/index.ts";
import type { Device, RenderPassEncoder } from "../../../src/api/webgpu/index.ts";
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

test("a texture may be given whole or as a view, and its default sampler clamps", async () => {
  const gpu = await openGpu();
  const image = targetOf(gpu, [2, 1], {
    format: "r8unorm",
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  gpu.queue.writeTexture({ texture: image }, Uint8Array.of(34, 102), {}, [2, 1]);
  const fragment = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(1.25, 0.5)); }";
  const picture = await render(gpu, [2, 1], (pass) => {
    pass.setPipeline(gpu.createRenderPipeline({ program: { vertex, fragment }, state: plain }));
    pass.setTexture("image", image);
    drawColumn(pass, 0);
    pass.setTexture("image", image.createView(), gpu.createSampler({ addressModeU: "repeat" }));
    drawColumn(pass, 1);
  });
  expect(asText(picture)).toEqual(["62"]);
});
