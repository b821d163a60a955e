import { createProgram, type Program, type State } from "../../src/index.ts";
import { wrapDevice, type Device, type RenderPassEncoder } from "../../src/api/webgpu/index.ts";
import { closeHosts } from "../support/lifetime.ts";
import { checked, getDevice, readTexture, untilDrawn } from "../support/webgpu.ts";
import type { Backend, Image, PixelGroup, Scene, SceneDraw } from "./backend.ts";
import { layoutOf, packPixels, unpackPixels, wideFormat } from "./texels.ts";

const DEPTH_FORMAT = "depth24plus";

function createTexture(gpu: Device, format: GPUTextureFormat, { width, height, data }: Image) {
  const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_DST } = GPUTextureUsage;
  const texture = gpu.createTexture({
    format,
    size: [width, height],
    usage: RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_DST,
  });
  gpu.queue.writeTexture({ texture }, data.slice(), { bytesPerRow: data.length / height }, [width, height]);
  return texture;
}

function createBuffer(gpu: Device, usage: number, data: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>) {
  const buffer = gpu.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  gpu.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

/** Draws one pass over what the targets hold, and reads them back. */
async function render(
  gpu: Device,
  targets: GPUTexture[],
  depth: GPUTexture | undefined,
  record: (pass: RenderPassEncoder) => void,
) {
  await checked(gpu.device, () => {
    const encoder = gpu.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: targets.map((target) => ({ view: target.createView(), loadOp: "load", storeOp: "store" })),
      depthStencilAttachment: depth && {
        view: depth.createView(),
        depthClearValue: 1,
        depthLoadOp: "clear",
        depthStoreOp: "discard",
      },
    });
    record(pass);
    pass.end();
    gpu.queue.submit([encoder.finish()]);
  });
  await untilDrawn(gpu);
  return Promise.all(targets.map(async (target) => new Uint8Array(await readTexture(gpu.device, target))));
}

const programs = new Map<string, Program>();

/** Recordings share many shaders, and so can share their variants. */
function programFor(vertex: string | undefined, fragment: string): Program {
  const key = JSON.stringify([vertex, fragment]);
  if (!programs.has(key)) programs.set(key, createProgram({ vertex, fragment }).complete());
  return programs.get(key)!;
}

/** Fills the viewport, and outputs what the textures `src` and `src1` hold for each column. */
function sourceProgram({ format, src1 }: PixelGroup) {
  const prefix = { uint: "u", sint: "i" }[layoutOf(format).kind as string] ?? "";
  const sources = src1 ? ["src", "src1"] : ["src"];
  const declarations = sources.map(
    (name, index) =>
      `uniform ${prefix}sampler2D ${name}; layout(location = 0, index = ${index}) out ${prefix}vec4 ${name}Out;`,
  );
  const stores = sources.map((name) => `${name}Out = texelFetch(${name}, ivec2(gl_FragCoord.x, 0), 0);`);
  return programFor(
    "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
    `#version 330\n${declarations.join("\n")}\nvoid main() { ${stores.join(" ")} }`,
  );
}

/** Each case is one row of the target. */
async function drawPixels(gpu: Device, group: PixelGroup) {
  const { format, src, src1, dst, cases } = group;
  const [width, height] = [src.length, cases.length];
  const program = sourceProgram(group);
  const wide = wideFormat(format);
  const planned = program.lower({ targets: [{ format }] } as State, { target: "wgsl", features: gpu.features });
  const isMissing = format === "bgra8unorm-srgb" && !gpu.features.has("core-features-and-limits");
  const storedAs = planned.targets[0]!.format === format && !isMissing ? undefined : wide;

  const row = packPixels(dst, format, storedAs);
  const data = new Uint8Array(row.length * height).map((_, i) => row[i % row.length]);
  const target = createTexture(gpu, storedAs ?? (format as GPUTextureFormat), { width, height, data });
  const sourceTexture = (pixels: number[][]) =>
    createTexture(gpu, wide, { width, height: 1, data: packPixels(pixels, wide) });

  const [stored] = await render(gpu, [target], undefined, (pass) => {
    pass.setTexture("src", sourceTexture(src));
    if (src1) pass.setTexture("src1", sourceTexture(src1));
    cases.forEach(({ state }, y) => {
      const targets = state.targets.map((each) => each && { ...each, storedAs });
      pass.setPipeline(gpu.createRenderPipeline({ program, state: { ...state, targets } }));
      pass.setScissorRect(0, y, width, 1);
      pass.draw(3);
    });
  });
  return cases.map((_, y) => unpackPixels(stored.subarray(y * row.length, (y + 1) * row.length), format, storedAs));
}

function recordDraw(gpu: Device, pass: RenderPassEncoder, draw: SceneDraw, targetCount: number) {
  const { vertex, fragment, state, topology, frontFace, depth, indices, instances, bitmap } = draw;
  const attributes = Object.entries(draw.attributes ?? {});
  const buffers = attributes.map(([name, { size }]) => ({
    arrayStride: 4 * size,
    attributes: [{ name, offset: 0, format: (size > 1 ? `float32x${size}` : "float32") as GPUVertexFormat }],
  }));
  // A pipeline names every attachment of its pass.
  const targets = Array.from(
    { length: targetCount },
    (_, i) => state.targets[i] ?? ({ format: "rgba8unorm", writeMask: 0 } as const),
  );
  const pipeline = gpu.createRenderPipeline({
    program: programFor(vertex, fragment),
    state: { ...state, targets },
    vertex: { buffers },
    primitive: { topology, frontFace },
    depthStencil: {
      format: DEPTH_FORMAT,
      depthCompare: depth?.compare ?? "always",
      depthWriteEnabled: depth?.write ?? false,
    },
  });
  pass.setPipeline(pipeline);
  for (const [name, image] of Object.entries(draw.textures ?? {})) {
    pass.setTexture(name, createTexture(gpu, "rgba8unorm", { ...image, data: Uint8Array.from(image.data) }));
  }

  if (bitmap) {
    const { position, color, bits, ...glyph } = bitmap;
    pass.drawBitmap({ ...glyph, bits: Buffer.from(bits, "base64") }, { position, color });
    return;
  }
  attributes.forEach(([, { data }], slot) => {
    pass.setVertexBuffer(slot, createBuffer(gpu, GPUBufferUsage.VERTEX, new Float32Array(data)));
  });
  if (indices) {
    pass.setIndexBuffer(createBuffer(gpu, GPUBufferUsage.INDEX, new Uint32Array(indices)), "uint32");
    pass.drawIndexed(indices.length, instances);
  } else {
    const [[, { data, size }]] = attributes;
    pass.draw(data.length / size, instances);
  }
}

function drawScene(gpu: Device, { draws }: Scene, backdrop: Image) {
  const targetCount = Math.max(...draws.map(({ state }) => state.targets.length));
  const targets = Array.from({ length: targetCount }, () => createTexture(gpu, "rgba8unorm", backdrop));
  const size = [backdrop.width, backdrop.height];
  const depth = gpu.createTexture({ format: DEPTH_FORMAT, size, usage: GPUTextureUsage.RENDER_ATTACHMENT });
  return render(gpu, targets, depth, (pass) => draws.forEach((draw) => recordDraw(gpu, pass, draw, targetCount)));
}

/** Replays through `unfixed/webgpu` on Dawn. */
export async function open({
  native,
  device,
}: {
  native: boolean;
  device?: GPUDevice;
}): Promise<Backend & { gpu: Device }> {
  const gpu = wrapDevice(device ?? (await getDevice()), { native, maxPipelines: 1024 });
  return {
    gpu,
    drawPixels: (group) => drawPixels(gpu, group),
    drawScene: (scene, backdrop) => drawScene(gpu, scene, backdrop),
    close: closeHosts,
  };
}
