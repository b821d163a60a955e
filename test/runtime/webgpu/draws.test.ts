import { describe, expect, test } from "vitest";
import type { State } from "../../../src/index.ts";
import { expectNear } from "../../support/near.ts";
import { colorShaders, fill, rectangle, type Stroke } from "../sketch.ts";
import {
  asText,
  bufferOf,
  clearing,
  drawSketch,
  openGpu,
  paint,
  pictureOf,
  prepare,
  render,
  submitPass,
  targetOf,
} from "./kit.ts";

const plain: State = { targets: [{ format: "rgba8unorm" }] };
const xor: State = { ...plain, logicOp: "xor" };
const red = (level: number) => [level / 15, 0, 0, 1];

const textOf = async (size: [number, number], ...strokes: Stroke[]) =>
  asText(await drawSketch(await openGpu(), { size, strokes }));

/** Vertex n has red n + 1. */
function numbered(topology: Stroke["topology"], corners: number[][]): Stroke {
  const attributes = { gl_Vertex: corners, gl_Color: corners.map((_, i) => red(i + 1)) };
  return { ...colorShaders, state: { ...plain, flatShading: true }, topology, attributes, cullMode: "back" };
}

describe("OpenGL's topologies take its provoking vertex", () => {
  // prettier-ignore
  const [a, b, c, d, e, f] = [[-1, -1], [0, -1], [1, -1], [1, 1], [0, 1], [-1, 1]];

  test.each([
    ["quad-list", [a, b, e, f, b, c, d, e], "4488"],
    ["quad-strip", [f, a, e, b, d, c], "4466"],
    ["polygon", [a, c, d, f], "1111"],
    ["triangle-fan", [a, c, d, f], "4433"],
    ["triangle-strip", [f, a, d, c], "3344"],
  ] as const)("%s", async (topology, corners, row) => {
    expect(await textOf([4, 1], numbered(topology, [...corners]))).toEqual([row]);
  });

  test("line-loop", async () => {
    // prettier-ignore
    const [top, middle, bottom] = await textOf([3, 3], numbered("line-loop", [[-2 / 3, -2 / 3], [2 / 3, -2 / 3], [2 / 3, 2 / 3], [-2 / 3, 2 / 3]]));
    expect([top[1], middle, bottom[1]]).toEqual(["4", "1.3", "2"]);
  });

  test.each([
    ["uint8", 0xff],
    ["uint16", 0xffff],
    ["uint32", 0xffffffff],
  ] as const)("fans restart with %s indices", async (indexFormat, restart) => {
    const stroke = {
      ...numbered("triangle-fan", [a, b, c, d, e, f]),
      indices: [0, 1, 4, 5, restart, 1, 2, 3, 4],
      indexFormat,
    };
    expect(await textOf([4, 1], stroke)).toEqual(["6554"]);
  });
});

describe("a draw's ranges hold", () => {
  const columns = [0, 1, 2, 3].flatMap((x) => rectangle(x / 2 - 1, -1, x / 2 - 0.5, 1));

  test.each([plain, xor])("with an offset, a first index and a base vertex", async (state) => {
    const gpu = await openGpu();
    const picture = await render(gpu, [4, 1], (pass) => {
      prepare(gpu, pass, fill(red(3), state, columns));
      pass.setIndexBuffer(bufferOf(gpu, GPUBufferUsage.INDEX, Uint8Array.of(9, 9, 9, 0, 1, 2, 3, 4, 5)), "uint8", 1);
      pass.drawIndexed(6, 1, 2, 12);
      pass.draw(6, 1, 0);
    });
    expect(asText(picture)).toEqual(["3.3."]);
  });

  test("for sized points, which pull their vertices", async () => {
    const gpu = await openGpu();
    const vertex =
      "#version 120\nvoid main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; gl_PointSize = 2.0; }";
    const picture = await render(gpu, [8, 2], (pass) => {
      prepare(gpu, pass, { ...fill(red(5), plain, [[0]]), vertex, topology: "point-list" });
      const centres = Float32Array.of(...Array(65).fill(9), -0.75, -0.25, 0.25, 0.75);
      pass.setVertexBuffer(0, bufferOf(gpu, GPUBufferUsage.VERTEX, centres), 260);
      pass.setIndexBuffer(bufferOf(gpu, GPUBufferUsage.INDEX, Uint16Array.of(0, 0, 2)), "uint16", 2);
      pass.drawIndexed(1, 1, 1, 1);
      pass.draw(1, 1, 1);
    });
    expect(asText(picture)).toEqual(["..55..55", "..55..55"]);
  });

  test.each([plain, xor])("when the counts and indices come from the GPU", async (state) => {
    const gpu = await openGpu();
    const { INDEX, INDIRECT, STORAGE } = GPUBufferUsage;
    const picture = await render(gpu, [4, 1], (pass) => {
      prepare(gpu, pass, { ...fill(red(3), state, columns), topology: "triangle-fan" });
      pass.setIndexBuffer(bufferOf(gpu, INDEX | STORAGE, Uint32Array.of(0, 1, 2, 5)), "uint32");
      pass.drawIndexedIndirect(bufferOf(gpu, INDIRECT, Uint32Array.of(4, 1, 0, 6, 0)), 0);
    });
    expect(asText(picture)).toEqual([".3.."]);
  });

  test("indices are those that the buffer has at each submission", async () => {
    const gpu = await openGpu();
    const indices = gpu.createBuffer({ size: 4, usage: GPUBufferUsage.INDEX | GPUBufferUsage.COPY_DST });
    const drawAfter = (write: () => void) =>
      render(gpu, [4, 1], (pass) => {
        prepare(gpu, pass, { ...fill(red(3), plain, columns), topology: "quad-list" });
        pass.setIndexBuffer(indices, "uint8");
        pass.drawIndexed(4);
        write();
      }).then(asText);

    expect(await drawAfter(() => gpu.queue.writeBuffer(indices, 0, Uint8Array.of(0, 1, 2, 5)))).toEqual(["3..."]);
    expect(await drawAfter(() => gpu.device.queue.writeBuffer(indices, 0, Uint8Array.of(6, 7, 8, 11)))).toEqual([
      ".3..",
    ]);
    const encoder = gpu.createCommandEncoder();
    encoder.copyBufferToBuffer(bufferOf(gpu, GPUBufferUsage.COPY_SRC, Uint8Array.of(12, 13, 14, 17)), 0, indices, 0, 4);
    expect(await drawAfter(() => gpu.queue.submit([encoder.finish()]))).toEqual(["..3."]);
  });
});

describe("a split pass", () => {
  test("keeps its scissor, plain pipelines, bundles and debug groups, and copies only what a draw can reach", async () => {
    const gpu = await openGpu();
    const module = gpu.createShaderModule({
      code: `@vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(vec2f(vec2u(i & 1, i >> 1)) * 4 - 1, 0, 1); }
        @fragment fn f() -> @location(0) vec4f { return vec4f(0.2, 0, 0, 1); }`,
    });
    const pipeline = gpu.createRenderPipeline({
      layout: "auto",
      vertex: { module },
      fragment: { module, targets: [{ format: "rgba8unorm" }] },
    });
    const bundle = gpu.createRenderBundleEncoder({ colorFormats: ["rgba8unorm"] });
    bundle.setPipeline(pipeline);
    bundle.draw(3);

    const picture = await render(gpu, [4, 1], (pass) => {
      pass.pushDebugGroup("all");
      pass.executeBundles([bundle.finish()]);
      pass.setScissorRect(1, 0, 3, 1);
      paint(gpu, pass, { ...fill(red(5), xor), hint: { none: true } });
      pass.setScissorRect(3, 0, 1, 1);
      pass.setPipeline(pipeline);
      pass.draw(3);
      pass.popDebugGroup();
    });
    expect(asText(picture)).toEqual(["3663"]);
    expect(gpu.counters).toMatchObject({ passes: 2, copies: 1, pixelsCopied: 3 });
  });

  test("reads the level, layer and format of its view", async () => {
    const gpu = await openGpu();
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_DST;
    const texture = targetOf(gpu, [4, 2, 2], { mipLevelCount: 2, viewFormats: ["rgba8unorm-srgb"] });
    const view = texture.createView({ format: "rgba8unorm-srgb", dimension: "2d", baseMipLevel: 1, baseArrayLayer: 1 });
    submitPass(gpu, { colorAttachments: [clearing(view, [1, 1, 0.5, 1])] }, (pass) => {
      paint(gpu, pass, fill([0.5, 0, 1, 1], { targets: [{ format: "rgba8unorm-srgb", blend: { mode: "multiply" } }] }));
    });
    const result = targetOf(gpu, [2, 1], { usage });
    const encoder = gpu.createCommandEncoder();
    encoder.copyTextureToTexture({ texture, mipLevel: 1, origin: [0, 0, 1] }, { texture: result }, [2, 1]);
    gpu.queue.submit([encoder.finish()]);
    expectNear((await pictureOf(gpu, result))[0][1], [188, 0, 188, 255], 1);
  });
});

describe("the companions", () => {
  test("alpha to coverage covers the same share with and without a shader blend", async () => {
    for (const state of [plain, xor]) {
      const strokes = [fill([1, 0, 0, 0.5], { ...state, alphaToCoverage: true })];
      expectNear((await drawSketch(await openGpu(), { size: [1, 1], sampleCount: 4, strokes }))[0][0][0], 128, 1);
    }
  });

  test.each([false, true])("planes, stipple and bitmaps are upright with flipY %s", async (flipY) => {
    const polygonStipple = Array.from({ length: 32 }, (_, y) => (y === 0 ? 0xa0000000 : 0xffffffff));
    const clipped = { ...fill(red(1), { ...plain, clipPlanes: [[0, -1, 0, 1 / 3]], polygonStipple }), flipY };
    const bitmap = {
      glyphs: [{ width: 2, height: 2, bits: [0x80, 0x40], alignment: 1 as const }],
      raster: { position: [2, 1] as const, color: red(8) },
    };
    expect(await textOf([4, 3], clipped, { fragment: colorShaders.fragment, state: xor, bitmap, flipY })).toEqual([
      "...8",
      "1191",
      "1.1.",
    ]);
  });

  test("a line of text is one draw, whatever the viewport and culling", async () => {
    const gpu = await openGpu();
    const glyph = { width: 1, height: 1, bits: [0x80], advance: [2, 0] } as const;
    const picture = await render(gpu, [6, 1], (pass) => {
      prepare(gpu, pass, { ...colorShaders, state: plain, cullMode: "front", viewport: [0, 0, 1, 1] });
      expect(pass.drawBitmap([glyph, { width: 0, height: 0, advance: [1, 0] }, glyph], { position: [1, 0] })).toEqual([
        6, 0,
      ]);
    });
    expect(asText(picture)).toEqual([".f..f."]);
    expect(gpu.counters.draws).toBe(1);
  });
});
