import { createProgram } from "../../src/index.ts";
import type { TargetLanguage } from "../../src/ir/module.ts";
import type { State } from "../../src/state/state.ts";
import type { DrawChanges, LowerOptions } from "../../src/entry/api.ts";
import type { Program, ProgramOptions } from "../../src/program/api.ts";
import type { Attribute, Binding, UniformValue } from "../../src/reflect/reflection.ts";
import { arrayTypes, type HostFormat, type Job, type JobTexture, type Numbers, type Texture } from "./job.ts";

/** One draw, in the terms of the shaders' source. */
export interface Drawing extends ProgramOptions {
  /** Instead of the sources. */
  program?: Program;
  /** The default is one `rgba8unorm` target. Attachments must be among `arrayTypes`. */
  state?: Partial<State> & Record<string, unknown>;
  options?: Omit<LowerOptions, "target">;
  /** The default is one pixel. */
  size?: readonly [number, number];
  /** Every target's stored values beforehand: one pixel for all, or each, top row first. The default is zeros. */
  backdrop?: ArrayLike<number>;
  uniforms?: Record<string, UniformValue>;
  /** By binding name. A WGSL sampler takes the first texture's `sampler`, unless `samplers` names it. */
  textures?: Record<string, Texture>;
  samplers?: Record<string, GPUSamplerDescriptor>;
  /** The bytes of storage buffers, or of whole uniform buffers, by binding name. */
  buffers?: Record<string, ArrayBufferView>;
  /** A value for each vertex. The default is a triangle over the whole target, as `position` or `gl_Vertex`. */
  attributes?: Record<string, readonly (number | readonly number[])[]>;
  /** The default is the number of values that an attribute has. */
  vertexCount?: number;
  instanceCount?: number;
}

/** Each covers the target, and gives `uv` from (0, 0) at the lower left to (1, 1). */
const defaultVertex = {
  glsl: `attribute vec2 position;
    varying vec2 uv;
    void main() { uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0.0, 1.0); }`,
  wgsl: `struct Corner { @builtin(position) clip: vec4f, @location(0) uv: vec2f }
    @vertex fn corner(@location(0) position: vec2f) -> Corner {
      return Corner(vec4f(position, 0.5, 1), position * 0.5 + 0.5);
    }`,
};

const cover = [
  [-1, -1],
  [3, -1],
  [-1, 3],
];

function programOf({ program, vertex, fragment, passes, include }: Drawing): Program {
  if (program) return program.complete();
  vertex ??= /@fragment/.test(JSON.stringify(fragment)) ? defaultVertex.wgsl : defaultVertex.glsl;
  return createProgram({ vertex, fragment, passes, include }).complete();
}

/** Turns rows that run top to bottom into rows that run bottom to top, or back. */
export function flipRows<Data extends Numbers>(data: Data, height: number): Data {
  const flipped = data.slice() as Data;
  const row = data.length / height;
  for (let y = 0; y < height; y++) flipped.set(data.subarray(y * row, (y + 1) * row), (height - 1 - y) * row);
  return flipped;
}

/** Lowers a drawing, and works out from the variant's reflection all that a host must bind. */
export function prepare<Target extends TargetLanguage>(drawing: Drawing, target: Target, features: Iterable<string>) {
  const { size: [width, height] = [1, 1], backdrop = [0, 0, 0, 0] } = drawing;
  const program = programOf(drawing);
  const state: State = { targets: [{ format: "rgba8unorm" }], ...drawing.state };
  const variant = program.lower(state, { features, ...drawing.options, target });

  const targets = variant.targets.map((hardware) => {
    if (!hardware) return null;
    const format = hardware.format as HostFormat;
    const data = new arrayTypes[format](width * height * 4).map((_, index) => backdrop[index % backdrop.length]);
    return { state: hardware, format, data: target === "glsl" ? flipRows(data, height) : data };
  });

  const given = drawing.attributes ?? { position: cover, gl_Vertex: cover };
  const count = drawing.vertexCount ?? Object.values(given)[0].length;
  const order = vertexOrder(count, variant.draw.indexOrder, variant.draw.topology);
  const attributes = variant.attributes.map((attribute) => pack(attribute, given[attribute.name], order));

  const uniforms = program.createUniforms();
  for (const [name, value] of Object.entries(drawing.uniforms ?? {})) uniforms.set(name, value);
  const added = new Uint8Array(variant.uniformSize);
  if (added.length > 0) variant.writeUniforms(added, state, { targetSize: [width, height] });

  function contents(binding: Binding): { bytes?: Uint8Array; texture?: JobTexture } {
    const { name, role, index = 0 } = binding;
    if (role === "uniforms") return { bytes: added };
    if (role === "destination") return { texture: { ...targets[index]!, width, height } };
    if (role === "vertex-buffer" && target === "glsl") return { texture: wordTexture(attributes[index].data) };
    if (role === "vertex-buffer") return { bytes: bytesOf(attributes[index].data) };
    if (!binding.layout.buffer) return { texture: textureFor(binding, drawing) };
    const data = drawing.buffers?.[name] ?? uniforms.buffers.find((buffer) => buffer.name === name)?.data;
    if (!data) throw new Error(`The drawing has no buffer "${name}".`);
    return { bytes: bytesOf(data) };
  }

  const stage = <Code>({ code, entryPoint, glNames }: Job<Code>["vertex"]) => ({ code, entryPoint, glNames });
  return {
    vertex: stage(variant.vertex),
    fragment: stage(variant.fragment),
    width,
    height,
    targets,
    blendConstant: state.blendConstant ?? [0, 0, 0, 0],
    draw: variant.draw,
    vertexCount: drawnCount(order.length, variant.draw, drawing.options?.topology),
    instanceCount: drawing.instanceCount ?? 1,
    attributes,
    resources: variant.bindings.map((binding) => ({ ...binding, ...contents(binding) })),
  } satisfies Job<unknown>;
}

function drawnCount(
  count: number,
  { verticesPerVertex, verticesPerPrimitive }: DrawChanges,
  topology = "triangle-list",
) {
  if (!verticesPerPrimitive) return count * verticesPerVertex;
  const corners = topology.startsWith("line") ? 2 : 3;
  return verticesPerPrimitive * (topology.endsWith("strip") ? count - corners + 1 : Math.floor(count / corners));
}

/** One row, with a word in the red of each texel. */
function wordTexture({ buffer }: Numbers): JobTexture {
  const data = Uint32Array.from([...new Uint32Array(buffer)].flatMap((word) => [word, 0, 0, 0]));
  return { width: data.length / 4, height: 1, format: "rgba32uint", data };
}

function bytesOf(data: ArrayBuffer | ArrayBufferView) {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

function vertexOrder(count: number, corners: readonly number[] | undefined, topology: GPUPrimitiveTopology) {
  const vertices = Array.from({ length: count }, (_, index) => index);
  if (!corners) return vertices;
  if (topology.endsWith("strip")) throw new Error("Draw flat values with a list, not a strip.");
  return vertices.map((vertex) => vertex - (vertex % corners.length) + corners[vertex % corners.length]);
}

function pack(attribute: Attribute, values: readonly (number | readonly number[])[] | undefined, order: number[]) {
  const { scalar, components, initial } = attribute;
  const data = new (scalar === "i32" ? Int32Array : scalar === "u32" ? Uint32Array : Float32Array)(
    order.length * components,
  );
  order.forEach((vertex, position) => {
    const value = values ? [values[vertex]].flat() : initial;
    for (let i = 0; i < components; i++) data[position * components + i] = value[i] ?? (i === 3 ? 1 : 0);
  });
  return { ...attribute, data };
}

function textureFor({ name, kind, samplerOf }: Binding, { textures = {}, samplers = {} }: Drawing): JobTexture {
  const texture = textures[samplerOf ?? name] ?? (kind === "sampler" ? Object.values(textures)[0] : undefined);
  if (!texture) throw new Error(`The drawing has no texture "${samplerOf ?? name}".`);
  const format = texture.format ?? "rgba8unorm";
  const store = (data: ArrayLike<number>) => new arrayTypes[format](data);
  const sampler = samplers[name] ?? texture.sampler;
  return { ...texture, format, sampler, data: store(texture.data), mipmaps: texture.mipmaps?.map(store) };
}
