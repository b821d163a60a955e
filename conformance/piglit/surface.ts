import type { Program, State } from "../../src/index.ts";
import type { Topology } from "../../src/draw/primitives.ts";
import type { JobTexture } from "../../test/support/job.ts";

/** What both runtimes' `createRenderPipeline` take. */
export interface PipelineDescriptor {
  program: Program;
  state: State;
  vertex: {
    buffers: { arrayStride: number; attributes: { name: string; format: GPUVertexFormat; offset: number }[] }[];
  };
  primitive: { topology: Topology };
}

export interface DrawCall {
  /** The same object for draws that can share a pipeline. */
  pipeline: PipelineDescriptor;
  vertices?: Uint32Array;
  first: number;
  count: number;
  /** Those that have changed since the last draw. */
  uniforms: [string, number[]][];
  constantAttributes: [string, number[]][];
  textures: { name: string; dimension: GPUTextureViewDimension; texture: JobTexture }[];
}

/** An `rgba8unorm` window on one of the runtimes. */
export interface Surface {
  clear(color: number[]): void;
  draw(call: DrawCall): void;
  /** Bottom row first. */
  read(): Promise<Uint8Array>;
  /** Frees everything, and throws if the API has reported an error. */
  close(): Promise<void>;
}

/** The calls that are alike on both runtimes' passes. */
interface Pass {
  setUniform(name: string, value: number[]): void;
  setConstantAttribute(name: string, value: number[]): void;
  draw(count: number, instances: number, first: number): void;
  end(): void;
}

export function finishPass(pass: Pass, { uniforms, constantAttributes, count, first }: DrawCall) {
  for (const [name, value] of uniforms) pass.setUniform(name, value);
  for (const [name, value] of constantAttributes) pass.setConstantAttribute(name, value);
  pass.draw(count, 1, first);
  pass.end();
}

export function memoize<Key, Value>(make: (key: Key) => Value) {
  const values = new Map<Key, Value>();
  return (key: Key) => values.get(key) ?? values.set(key, make(key)).get(key)!;
}
