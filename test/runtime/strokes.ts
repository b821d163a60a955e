// Turns a stroke into calls on a pass of either runtime. It runs in Node and in the page.
import { createCompiler, createProgram, type Program } from "../../src/index.ts";
import { loadProgram } from "../../src/program/load.ts";
import { glslReader } from "../../src/read/glsl/index.ts";
import { glslWriter } from "../../src/write/glsl/index.ts";
import { wgslWriter } from "../../src/write/wgsl/index.ts";
import type { Call, Resource, Stroke } from "./sketch.ts";

/** What the runtimes leave to the caller, and so what a test must do differently for each. */
export interface Host {
  gpu;
  buffer(usage: "VERTEX" | "INDEX" | "UNIFORM", data: ArrayBufferView): unknown;
  texture(pixels: number[][]): unknown;
  sampler(addressMode: "clamp-to-edge" | "repeat"): unknown;
}

const programs = new Map<string, Program>();

function programOf({ vertex, fragment, lowered, pair }: Stroke): Program {
  if (lowered) return loadProgram(...lowered);
  const writers = [pair === "wgsl" ? wgslWriter : glslWriter];
  if (pair) return createCompiler({ readers: [glslReader], writers })({ vertex, fragment });
  const key = JSON.stringify([vertex, fragment]);
  if (!programs.has(key)) programs.set(key, createProgram({ vertex, fragment }).complete());
  return programs.get(key)!;
}

const indexArrays = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array };

function realize(host: Host, argument: Resource) {
  if (typeof argument !== "object" || argument === null) return argument;
  if ("indices" in argument) return host.buffer("INDEX", indexArrays[argument.format].from(argument.indices));
  if ("vertices" in argument) return host.buffer("VERTEX", new Float32Array(argument.vertices));
  if ("vertexShorts" in argument) return host.buffer("VERTEX", new Int16Array(argument.vertexShorts));
  if ("uniforms" in argument) return host.buffer("UNIFORM", new Float32Array(argument.uniforms));
  if ("texture" in argument) return host.texture(argument.texture);
  return "sampler" in argument ? host.sampler(argument.sampler) : argument;
}

/** Changes every number and word in some data, as a caller that reuses its objects would. */
function spoil(data: object) {
  for (const [key, value] of Object.entries(data)) {
    if (typeof value === "object") spoil(value ?? {});
    else data[key] = typeof value === "number" ? value + 1 : "screen";
  }
}

function makeCall(host: Host, pass, [name, ...given]: Call, { spoilsArguments }: Stroke) {
  const args = spoilsArguments ? structuredClone(given) : given;
  const result = pass[name](...args.map((argument) => realize(host, argument as Resource)));
  if (spoilsArguments) spoil(args);
  return result;
}

/** Sets all that a stroke needs, but draws nothing. `more` has further fields for the pipeline. */
export function prepareStroke(host: Host, pass, stroke: Stroke, more = {}) {
  const state = structuredClone(stroke.state);
  const { topology, frontFace, cullMode, flipY, depthStencil, indices, indexFormat = "uint16" } = stroke;
  const buffers = Object.entries(stroke.attributes ?? {}).map(([name, values], slot) => {
    pass.setVertexBuffer(slot, realize(host, { vertices: values.flat() }));
    const size = values[0].length;
    const format = size > 1 ? `float32x${size}` : "float32";
    const stepMode = stroke.perInstance?.includes(name) ? "instance" : "vertex";
    return { arrayStride: 4 * size, stepMode, attributes: [{ name, format, offset: 0 }] };
  });
  const shape = { vertex: { buffers }, primitive: { topology, frontFace, cullMode }, depthStencil, flipY };
  pass.setPipeline(
    host.gpu.createRenderPipeline({ program: programOf(stroke), state, ...shape, ...more, ...stroke.pipeline }),
  );
  if (stroke.spoilsArguments) spoil(state);
  if (indices) pass.setIndexBuffer(realize(host, { indices, format: indexFormat }), indexFormat);
  for (const [name, value] of Object.entries(stroke.constants ?? {})) pass.setConstantAttribute(name, value);
  for (const [name, value] of Object.entries(stroke.uniforms ?? {})) pass.setUniform(name, value);
  if (stroke.viewport) pass.setViewport(...stroke.viewport, 0, 1);
  pass.setStencilReference(stroke.stencilReference ?? 0);
  pass.setOverlap(stroke.hint);
}

function wholeDraw({ attributes = {}, perInstance, indices, instances = 1, bitmap }: Stroke): Call {
  if (bitmap) return ["drawBitmap", bitmap.glyphs, bitmap.raster];
  if (indices) return ["drawIndexed", indices.length, instances];
  return ["draw", Object.entries(attributes).find(([name]) => !perInstance?.includes(name))![1].length, instances];
}

/** Gives what each of the stroke's calls returned. */
export function paintStroke(host: Host, pass, stroke: Stroke, more = {}) {
  prepareStroke(host, pass, stroke, more);
  return (stroke.calls ?? [wholeDraw(stroke)]).map((call) => makeCall(host, pass, call, stroke));
}
