// Runs in the page. Recordings cross as JSON text, which is far faster than the browser driver's own encoding.
import { createProgram, type State } from "../../src/index.ts";
import { wrapContext, type RenderPass } from "../../src/api/webgl2/index.ts";
import type { Image, Pixel, PixelGroup, Scene, SceneDraw } from "./backend.ts";
import { layoutOf, packPixels, unpackPixels, wideFormat } from "./texels.ts";
import { attachDepthStencil, createBuffer, createFramebuffer, createTexture, readPixels } from "./webgl2-textures.ts";

const gl = document.createElement("canvas").getContext("webgl2", { antialias: false })!;
const gpu = wrapContext(gl);

function chunks<T>(list: T[], size: number): T[][] {
  return Array.from({ length: list.length / size }, (_, i) => list.slice(i * size, (i + 1) * size));
}

function canDrawTo(format: string, pixel: Pixel) {
  createFramebuffer(gl, [createTexture(gl, format, 1, [pixel])]);
  const isComplete = gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
  while (gl.getError() !== gl.NO_ERROR);
  return isComplete;
}

/** Fills the viewport, and outputs what the textures `src` and `src1` hold for each column. */
function sourceProgram({ format, src1 }: PixelGroup) {
  const { kind } = layoutOf(format);
  const prefix = { uint: "u", sint: "i" }[kind as string] ?? "";
  const outputs = src1 ? ["src", "src1"] : ["src"];
  const declare = (name: string, index: number) =>
    `uniform ${prefix}sampler2D ${name}; layout(location = 0, index = ${index}) out ${prefix}vec4 ${name}Out;`;
  return createProgram({
    vertex: `#version 330
      void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`,
    fragment: `#version 330
      ${outputs.map(declare).join("\n")}
      void main() { ${outputs.map((name) => `${name}Out = texelFetch(${name}, ivec2(gl_FragCoord.x, 0), 0);`).join("")} }`,
  });
}

/** Each case is one row of the target. */
export function drawPixels(json: string, native: boolean) {
  const group: PixelGroup = JSON.parse(json);
  const { format, src, src1, dst, cases } = group;
  const storedAs = canDrawTo(format, dst[0]) ? undefined : wideFormat(format);
  const convert = (pixels: Pixel[]) =>
    storedAs ? unpackPixels(packPixels(pixels, format, storedAs), storedAs) : pixels;
  const row = convert(dst);
  const target = createTexture(
    gl,
    storedAs ?? format,
    src.length,
    cases.flatMap(() => row),
  );
  const framebuffer = createFramebuffer(gl, [target]);
  const program = sourceProgram(group);

  const pass = gpu.beginRenderPass({ framebuffer, size: [src.length, cases.length] });
  pass.setTexture("src", createTexture(gl, wideFormat(format), src.length, src));
  if (src1) pass.setTexture("src1", createTexture(gl, wideFormat(format), src.length, src1));
  cases.forEach(({ state }, y) => {
    const targets = state.targets.map((target) => target && { ...target, storedAs });
    pass.setPipeline(gpu.createRenderPipeline({ program, state: { ...state, targets }, native }));
    pass.setScissorRect(0, y, src.length, 1);
    pass.draw(3);
  });
  pass.end();

  const stored = readPixels(gl, storedAs ?? format, src.length, cases.length);
  const pixels = storedAs ? unpackPixels(packPixels(stored, storedAs), format, storedAs) : stored;
  const spellOut = (_: string, value: unknown) => (typeof value === "number" && !isFinite(value) ? `${value}` : value);
  return JSON.stringify(chunks(pixels, src.length), spellOut);
}

const programs = new Map<string, ReturnType<typeof createProgram>>();

/** Scenes share many shaders, and so can share their variants. */
function programFor({ vertex, fragment }: SceneDraw) {
  const key = JSON.stringify([vertex, fragment]);
  if (!programs.has(key)) programs.set(key, createProgram({ vertex, fragment }));
  return programs.get(key)!;
}

function record(pass: RenderPass, draw: SceneDraw, native: boolean) {
  const { topology, frontFace, depth, indices, instances, bitmap } = draw;
  const attributes = Object.entries(draw.attributes ?? {});
  const buffers = attributes.map(([name, { size }]) => ({
    arrayStride: 4 * size,
    attributes: [{ name, format: (size > 1 ? `float32x${size}` : "float32") as GPUVertexFormat }],
  }));
  pass.setPipeline(
    gpu.createRenderPipeline({
      program: programFor(draw),
      state: draw.state as State,
      vertex: { buffers },
      primitive: { topology, frontFace },
      depthStencil: depth && { depthCompare: depth.compare, depthWriteEnabled: depth.write },
      native,
    }),
  );
  for (const [name, { width, data }] of Object.entries(draw.textures ?? {})) {
    pass.setTexture(name, createTexture(gl, "rgba8unorm", width, chunks(data, 4)));
  }
  if (bitmap) {
    const { position, color, bits, ...glyph } = bitmap;
    return pass.drawBitmap({ ...glyph, bits: [...atob(bits)].map((byte) => byte.charCodeAt(0)) }, { position, color });
  }
  attributes.forEach(([, { data }], slot) => pass.setVertexBuffer(slot, createBuffer(gl, new Float32Array(data))));
  if (!indices) return pass.draw(attributes[0][1].data.length / attributes[0][1].size, instances);
  pass.setIndexBuffer(createBuffer(gl, new Uint32Array(indices), gl.ELEMENT_ARRAY_BUFFER), "uint32");
  pass.drawIndexed(indices.length, instances);
}

export function drawScene(json: string, { width, height, data }: Image, native: boolean) {
  const { draws }: Scene = JSON.parse(json);
  const flip = (pixels: Pixel[]) => chunks(pixels, width).reverse().flat();
  const backdrop = flip(chunks([...data], 4));
  const targetCount = Math.max(...draws.map(({ state }) => state.targets.length));
  const targets = Array.from({ length: targetCount }, () => createTexture(gl, "rgba8unorm", width, backdrop));
  const framebuffer = createFramebuffer(gl, targets);
  attachDepthStencil(gl, width, height);

  const pass = gpu.beginRenderPass({ framebuffer, size: [width, height] });
  for (const draw of draws) record(pass, draw, native);
  pass.end();

  return targets.map((_, index) => {
    gl.readBuffer(gl.COLOR_ATTACHMENT0 + index);
    return new Uint8Array(flip(readPixels(gl, "rgba8unorm", width, height)).flat());
  });
}
