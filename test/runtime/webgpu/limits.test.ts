// What a device cannot do is done another way, or is refused by name before anything is submitted.

import { describe, expect, test } from "vitest";
import {
  wrapDevice,
  type Device,
  type RenderPassEncoder,
  type RenderPipelineDescriptor,
} from "../../../src/api/webgpu/index.ts";
import type { State } from "../../../src/index.ts";
import { shared } from "../../support/lifetime.ts";
import { createDevice, getCompatibilityDevice } from "../../support/webgpu.ts";
import { bufferOf, clearing, refusal, render, submitPass, targetOf } from "./kit.ts";

const getBareDevice = shared(
  () => createDevice({ requiredFeatures: [] }),
  () => {},
);
const openBare = async () => wrapDevice(await getBareDevice());

const plain: State = { targets: [{ format: "rgba8unorm" }] };
const xor: State = { ...plain, logicOp: "xor" };
const cover = "gl_Position = vec4(gl_VertexID % 3 == 1 ? 3 : -1, gl_VertexID % 3 == 2 ? 3 : -1, 0, 1);";
const vertex = `#version 130\nvoid main() { ${cover} gl_FrontColor = vec4(1); }`;
const fragment = "void main() { gl_FragColor = gl_Color; }";
const names = (stem: string, count: number) => Array.from({ length: count }, (_, i) => stem + i);

function withVaryings(count: number) {
  const all = names("v", count);
  return {
    vertex: `#version 130\nout vec4 ${all}; void main() { ${cover} ${all.join(" = ")} = vec4(1.0 / ${count}.0); }`,
    fragment: `#version 130\nin vec4 ${all}; void main() { gl_FragColor = ${all.join(" + ")}; }`,
  };
}

function withTextures(count: number) {
  const all = names("t", count);
  const sum = all.map((name) => `texture2D(${name}, vec2(0))`).join(" + ");
  return { vertex, fragment: `uniform sampler2D ${all}; void main() { gl_FragColor = ${sum}; }` };
}

function pointsFrom(count: number) {
  const all = names("a", count);
  const main = `void main() { gl_Position = vec4(${all.join(" + ")}, 0, 0, 1); gl_FrontColor = vec4(1); gl_PointSize = 2.0; }`;
  const buffers = all.map((name) => ({ arrayStride: 4, attributes: [{ name, format: "float32", offset: 0 }] }));
  const program = { vertex: `attribute float ${all}; ${main}`, fragment };
  return { program, state: plain, vertex: { buffers }, primitive: { topology: "point-list" } };
}

async function pixelOf(gpu: Device, descriptor: RenderPipelineDescriptor, record: (pass: RenderPassEncoder) => void) {
  const picture = await render(gpu, [1, 1], (pass) => {
    pass.setPipeline(gpu.createRenderPipeline(descriptor));
    record(pass);
  });
  return picture[0][0];
}

describe("with default limits", () => {
  const samples = { multisample: { count: 4 } };
  test.each([
    [/17 textures.*"destination0".*maxSampledTexturesPerShaderStage is 16/, { program: withTextures(16), state: xor }],
    [/maxInterStageShaderVariables is 16/, { program: withVaryings(15), state: xor, ...samples }],
    [
      /maxInterStageShaderVariables is 16/,
      { program: withVaryings(16), state: { ...plain, clipPlanes: [[0, 0, 0, 1]] } },
    ],
  ])("a pipeline that lowering takes past one says %s", async (message, descriptor) => {
    const gpu = await openBare();
    expect(await refusal(() => gpu.createRenderPipeline(descriptor))).toMatch(message);
  });

  test("sized points may pull eight buffers, but not their indices too", async () => {
    const gpu = await openBare();
    const drawWith = (draw: (pass: RenderPassEncoder) => void) =>
      pixelOf(gpu, pointsFrom(8), (pass) => {
        for (let slot = 0; slot < 8; slot++)
          pass.setVertexBuffer(slot, bufferOf(gpu, GPUBufferUsage.VERTEX, new Float32Array(1)));
        pass.setIndexBuffer(bufferOf(gpu, GPUBufferUsage.INDEX, new Uint32Array(1)), "uint32");
        draw(pass);
      });
    expect(await drawWith((pass) => pass.draw(1))).toEqual([255, 255, 255, 255]);
    expect(await refusal(() => drawWith((pass) => pass.drawIndexed(1)))).toMatch(
      /maxStorageBuffersPerShaderStage is 8/,
    );
  });

  test("a draw that uses every varying is measured", async () => {
    const gpu = await openBare();
    expect(await pixelOf(gpu, { program: withVaryings(16), state: xor }, (pass) => pass.draw(3 * 65))).toEqual([
      255, 255, 255, 255,
    ]);
    expect(gpu.counters.methods.measured).toBe(1);
  });

  test.each([
    [
      "one bit in the sample mask",
      "@fragment fn f(@builtin(sample_mask) m: u32) -> @location(0) vec4f { return vec4f(f32(m)); }",
    ],
    [
      "repeat its writes",
      `@group(0) @binding(0) var<storage, read_write> n: atomic<u32>;
       @fragment fn f() -> @location(0) vec4f { return vec4f(f32(atomicAdd(&n, 1))); }`,
    ],
  ])(
    "a multisampled blend in the shader is refused where it would change the shader: %s",
    async (message, fragment) => {
      const gpu = await openBare();
      const create = (state: State) => gpu.createRenderPipeline({ program: { vertex, fragment }, state, ...samples });
      expect(create(plain).variant.draw.overlapNeedsCare).toBe(false);
      expect(await refusal(() => create(xor))).toContain(message);
    },
  );
});

describe("a texture that cannot be filtered", () => {
  const sources = {
    GLSL: "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0)).rrrr; }",
    WGSL: `@group(0) @binding(0) var image: texture_2d<f32>; @group(1) @binding(0) var lookup: sampler;
      @fragment fn f() -> @location(0) vec4f { return textureSample(image, lookup, vec2f()).rrrr; }`,
  };

  function filled(gpu: Device, format: GPUTextureFormat) {
    const texture = targetOf(gpu, [1, 1], {
      format,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING,
    });
    const depth = { view: texture, depthClearValue: 0.4, depthLoadOp: "clear", depthStoreOp: "store" };
    const stencil = format.includes("stencil") && { stencilLoadOp: "clear", stencilStoreOp: "store" };
    const colors = { colorAttachments: [clearing(texture, [0.4, 0, 0, 0])] };
    submitPass(
      gpu,
      format.startsWith("depth") ? { colorAttachments: [], depthStencilAttachment: { ...depth, ...stencil } } : colors,
      () => {},
    );
    return texture;
  }

  test.each(Object.entries(sources))(
    "is read from %s by a nearest sampler, and refused with a linear one",
    async (_, fragment) => {
      const gpu = await openBare();
      const read = (format: GPUTextureFormat, magFilter: GPUFilterMode) =>
        pixelOf(gpu, { program: { vertex, fragment }, state: plain }, (pass) => {
          const sampler = gpu.createSampler({ magFilter });
          pass.setTexture("image", filled(gpu, format).createView(), sampler);
          pass.setSampler("lookup", sampler);
          pass.draw(3);
        });
      for (const format of ["rgba32float", "depth32float", "depth24plus-stencil8"] as const) {
        expect(await read(format, "nearest")).toEqual([102, 102, 102, 102]);
        expect(await refusal(() => read(format, "linear"))).toMatch(/image: The sampler is linear/);
      }
      expect(await read("rgba8unorm", "linear")).toEqual([102, 102, 102, 102]);
    },
  );
});

describe("in compatibility mode", () => {
  const program = { vertex, fragment };
  const multisample = { count: 4 };

  test("draws are measured", async () => {
    const gpu = wrapDevice(await getCompatibilityDevice());
    expect(await pixelOf(gpu, { program, state: xor }, (pass) => pass.draw(3 * 65))).toEqual([255, 255, 255, 255]);
    expect(gpu.counters.methods.measured).toBe(1);
  });

  test.each([
    [/cannot take flat values/, { program, state: { ...plain, flatShading: true } }],
    [/cannot blend a multisampled target/, { program, state: xor, multisample }],
    [
      /cannot write the sample mask/,
      { program, state: { ...plain, alphaToCoverage: true, alphaToOne: true }, multisample },
    ],
    [/cannot draw to "bgra8unorm-srgb"/, { program, state: { targets: [{ format: "bgra8unorm-srgb" }] } }],
    [/maxStorageBuffersInVertexStage is 0/, pointsFrom(1)],
  ])("a pipeline says %s", async (message, descriptor) => {
    const gpu = wrapDevice(await getCompatibilityDevice());
    expect(await refusal(() => gpu.createRenderPipeline(descriptor))).toMatch(message);
  });
});

test("the same text is compiled once, however many programs and pipelines have it", async () => {
  const device = await createDevice();
  const modules: string[] = [];
  const createShaderModule = device.createShaderModule.bind(device);
  device.createShaderModule = (descriptor) => (modules.push(descriptor.code), createShaderModule(descriptor));
  const gpu = wrapDevice(device);
  for (let i = 0; i < 10; i++) gpu.createRenderPipeline({ program: { vertex, fragment }, state: plain });
  expect(gpu.counters.pipelines).toBe(1);
  for (const depthCompare of ["less", "greater", "equal"] as const) {
    const depthStencil = { format: "depth24plus", depthWriteEnabled: true, depthCompare } as const;
    gpu.createRenderPipeline({ program: { vertex, fragment }, state: plain, depthStencil });
  }
  expect([gpu.counters.pipelines, modules.length]).toEqual([4, 2]);
});

test("OpenGL's uniforms come by name in several blocks, or from the caller's buffer as the one that reflection shows", async () => {
  const gpu = await openBare();
  const lit =
    "uniform float gain; void main() { gl_FragColor = gain * gl_TextureMatrix[0] * gl_FrontMaterial.diffuse; }";
  const pipeline = gpu.createRenderPipeline({ program: { vertex, fragment: lit }, state: plain });
  const values = pipeline.program.createUniforms();
  values.set("gain", 0.5);
  const resource = { buffer: bufferOf(gpu, GPUBufferUsage.UNIFORM, new Uint8Array(values.buffers[0].data)) };
  const group = gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource }] });
  const steps: ((pass: RenderPassEncoder) => void)[] = [
    (pass) => pass.setUniform("gain", 0.25),
    (pass) => pass.setBindGroup(0, group),
    (pass) => pass.setUniform("gl_FrontMaterial.diffuse", [0.6, 0, 0, 0]),
  ];
  const [row] = await render(gpu, [3, 1], (pass) => {
    pass.setPipeline(pipeline);
    steps.forEach((step, x) => {
      step(pass);
      pass.setScissorRect(x, 0, 1, 1);
      pass.draw(3);
    });
  });
  expect(row.map(([red]) => red)).toEqual([51, 102, 38]);
});
