// The recorder as OpenGL uses it: one stream of work, with no passes in sight.

import { expect, test } from "vitest";
import type { Texture, TextureDescriptor } from "../../src/device/device.ts";
import { openDevice } from "../../src/device/webgpu/open.ts";
import type { DrawPipelineDescriptor } from "../../src/draw/api.ts";
import { createDrawer } from "../../src/draw/drawer.ts";
import { createProgram, type State } from "../../src/index.ts";
import { createDevice, idly } from "../support/webgpu.ts";

const plain: State = { targets: [{ format: "rgba8unorm" }] };
const xor: State = { ...plain, logicOp: "xor" };
const vertex = "void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; }";
const colored = { vertex, fragment: "void main() { gl_FragColor = gl_Color; }" };
const textured = {
  vertex,
  fragment: "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }",
};
const buffers = [{ arrayStride: 8, attributes: [{ name: "gl_Vertex", format: "float32x2" }] }] as const;

/** A row of four pixels, on a device with default limits and no optional features. */
async function open() {
  const device = await openDevice({ device: await createDevice({ requiredFeatures: [] }) });
  const drawer = createDrawer(device);
  const recorder = drawer.createRecorder();
  const texture = (more?: Partial<TextureDescriptor>) =>
    device.createTexture({ format: "rgba8unorm", width: 4, height: 1, ...more });
  const row = texture();
  const target = device.createTarget({ colors: [{ texture: row }] });
  recorder.setTarget(target);

  function use(sources: typeof colored, state: State, more?: Partial<DrawPipelineDescriptor>) {
    const pipeline = drawer.createPipeline({
      program: createProgram(sources),
      state,
      buffers,
      lower: { flipY: true },
      ...more,
    });
    recorder.setPipeline(pipeline);
    return pipeline;
  }
  function stream(floats: number[]) {
    const offset = recorder.vertices.reserve(4 * floats.length, 8);
    recorder.vertices.f32.set(floats, offset / 4);
    recorder.setVertexBuffer(0, recorder.vertices.buffer);
    return offset / 8;
  }
  const corners = (x: number) => [x / 2 - 1, x / 2 - 0.5].flatMap((edge) => [edge, -1, edge, 1]);
  const triangles = (x: number) => [0, 1, 2, 2, 1, 3].flatMap((corner) => corners(x).slice(2 * corner, 2 * corner + 2));
  const fill = (x: number, layers = 1) => recorder.draw(6 * layers, stream(Array(layers).fill(triangles(x)).flat()));
  async function reds(from: Texture = row) {
    const reading = recorder.read({ texture: from }, [0, 0, 4, 1]);
    await idly(reading);
    return [...(await reading)].filter((_, i) => i % 4 === 0);
  }
  const colorAt = (pipeline: ReturnType<typeof use>) =>
    pipeline.variant.attributes.find(({ name }) => name === "gl_Color")!.location;
  return { device, drawer, recorder, texture, row, target, use, stream, corners, fill, reds, colorAt };
}

test("a draw sees the texels of its own moment, though the texture is then destroyed", async () => {
  const { recorder, texture, use, fill, reds } = await open();
  const image = texture({ width: 1 });
  recorder.bind(
    use(textured, plain).bindings.findIndex(({ name }) => name === "image"),
    image.view,
  );
  const texel = new Uint8Array(4);
  for (const x of [0, 1, 2]) {
    recorder.writeTexture({ texture: image }, [0, 0, 1, 1], texel.fill(10 + x));
    fill(x);
  }
  recorder.destroy(image);
  expect(await reds()).toEqual([10, 11, 12, 0]);
});

test("clears become load operations, and keep their order with draws and copies", async () => {
  const { drawer, recorder, texture, row, use, fill, reds } = await open();
  const kept = texture();
  use(colored, plain);
  recorder.clear({ colors: [[1, 0, 0, 0]] });
  recorder.clear({ colors: [[0.2, 0, 0, 0]] });
  fill(1);
  recorder.copyTexture({ texture: row }, [0, 0, 2, 1], { texture: kept }, 2, 0);
  recorder.clear({ colors: [[0.4, 0, 0, 0]] });
  fill(3);
  expect([await reds(kept), await reds()]).toEqual([
    [0, 0, 51, 255],
    [102, 102, 102, 255],
  ]);
  expect(drawer.counters.passes).toBe(2);
});

test("uniform blocks, numbers and constants are taken draw by draw, and compile nothing", async () => {
  const { drawer, recorder, use, fill, reds, colorAt } = await open();
  const state = { ...plain, alphaTest: { compare: "greater" as const, reference: 0 } };
  const pipeline = use(
    { vertex, fragment: "uniform float scale; void main() { gl_FragColor = gl_Color * scale; }" },
    state,
  );
  const uniforms = pipeline.descriptor.program.createUniforms();
  const numbers = structuredClone(state);
  recorder.bind(0, drawer.createBlock(uniforms.buffers[0]));
  [
    [1, 0.2, 0],
    [0.5, 0.8, 0],
    [0.5, 0.8, 0.6],
    [1, 0.8, 0.6],
  ].forEach(([scale, red, reference], x) => {
    uniforms.set("scale", scale);
    recorder.setConstantAttribute(colorAt(pipeline), red, 0, 0, 1);
    numbers.alphaTest.reference = reference;
    recorder.setNumbers(numbers);
    fill(x);
  });
  expect(await reds()).toEqual([51, 102, 0, 204]);
  expect(drawer.counters.pipelines).toBe(1);
});

test("work that waits to be measured stays ahead of later writes and reads", async () => {
  const { drawer, recorder, row, use, fill, reds } = await open();
  use(colored, xor);
  fill(0, 33);
  fill(1, 33);
  fill(2, 32);
  const texel = Uint8Array.of(7, 0, 0, 0);
  recorder.writeTexture({ texture: row }, [1, 0, 1, 1], texel);
  texel.fill(9);
  expect(await reds()).toEqual([255, 7, 0, 0]);
  expect(drawer.counters.methods.measured).toBe(3);
});

test("indices that must be rearranged are those of the draw's own moment", async () => {
  const { device, recorder, use, stream, corners, reds } = await open();
  const indices = device.createBuffer({ size: 8, usage: "index" });
  use(colored, plain, { primitive: { topology: "quad-list" } });
  recorder.setIndexBuffer(indices, "uint16");
  for (const x of [1, 3]) {
    recorder.writeBuffer(indices, 0, new Uint8Array(Uint16Array.of(0, 1, 3, 2).map((corner) => 4 * x + corner).buffer));
    recorder.drawIndexed(4, 0, stream([0, 1, 2, 3].flatMap(corners)));
  }
  expect(await reds()).toEqual([0, 255, 0, 255]);
});

test("sized points and bitmaps overlap exactly, and leave the recorder as it was", async () => {
  const { recorder, use, stream, reds, colorAt } = await open();
  const sized = { ...colored, vertex: vertex.replace("}", "gl_PointSize = 2.0; }") };
  recorder.setConstantAttribute(colorAt(use(sized, xor, { primitive: { topology: "point-list" } })), 0.2, 0, 0, 0);
  const first = stream([-0.5, 0, 0, 0]);
  recorder.drawBitmap({ width: 4, height: 1, bits: [0x90] }, { position: [0, 0], color: [0.8, 0, 0, 0] });
  recorder.draw(2, first);
  expect(await reds()).toEqual([0xff, 0, 0x33, 0xcc]);
});

test("a multisampled target resolves into a face of a cube, and depth is sampled as floats", async () => {
  const { device, recorder, texture, target, use, fill, reds } = await open();
  const [samples, cube] = [texture({ height: 4, sampleCount: 4 }), texture({ height: 4, dimension: "cube" })];
  const [depth, copy] = [texture({ format: "depth24plus-stencil8" }), texture()];
  recorder.setTarget(device.createTarget({ colors: [{ texture: samples }] }));
  use(colored, xor, { multisample: { count: 4 } });
  fill(2, 3);
  recorder.resolve(samples, { texture: cube, layer: 3 });
  recorder.copyTexture({ texture: cube, layer: 3 }, [0, 0, 4, 1], { texture: copy }, 0, 0);
  recorder.setTarget(device.createTarget({ colors: [], depthStencil: { texture: depth } }));
  recorder.clear({ depth: 0.4 });
  recorder.setTarget(target);
  recorder.bind(
    use(textured, plain).bindings.findIndex(({ name }) => name === "image"),
    depth.view,
  );
  fill(0);
  expect([await reds(copy), await reds()]).toEqual([
    [0, 0, 255, 0],
    [102, 0, 0, 0],
  ]);
});
