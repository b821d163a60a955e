// Linked programs, shared by their text. A link runs in the background until the program is first needed.

import { failField } from "../../base/error.ts";
import type { Pipeline, PipelineDescriptor } from "../device.ts";
import type { ContextState } from "./context-state.ts";
import { EXT, textureTargets } from "./enums.ts";

type Variant = PipelineDescriptor["variant"];

/** What a variant must have bound. A block's binding point, and a texture's unit, is its place in its list. */
export interface Resources {
  /** `position` and `sampler` are places in the variant's `bindings`. A texture with no sampler has -1. */
  readonly blocks: readonly { readonly name: string; readonly position: number; readonly size: number }[];
  readonly textures: readonly {
    readonly name: string;
    readonly position: number;
    readonly sampler: number;
    readonly target: GLenum;
  }[];
}

export function resourcesOf({ vertex, fragment, bindings, uniformSize }: Variant): Resources {
  const positionOf = (slot?: { group: number; binding: number }): number =>
    bindings.findIndex(({ group, binding }) => group === slot?.group && binding === slot.binding);
  const byName = new Map([...vertex.glNames!, ...fragment.glNames!].map((entry) => [entry.name, entry]));
  const all = [...byName.values()].map((entry) => {
    const position = positionOf(entry);
    const { kind, size = uniformSize, layout } = bindings[position];
    const target = textureTargets[layout.texture?.viewDimension ?? "2d"]!;
    const sampler = positionOf(entry.sampler);
    return { name: entry.name, kind, position, size: 16 * Math.ceil(size / 16), sampler, target };
  });
  return {
    blocks: all.filter(({ kind }) => kind === "uniform-buffer"),
    textures: all.filter(({ kind }) => kind === "texture"),
  };
}

interface Shader {
  readonly key: string;
  readonly handle: WebGLShader;
  users: number;
}

export class GlProgram {
  readonly handle: WebGLProgram;
  readonly shaders: readonly Shader[];
  /** The cache's clock when the program was last used. */
  usedAt = 0;
  isDeleted = false;
  readonly #gl: WebGL2RenderingContext;
  #isChecked = false;
  #isConnected = false;

  constructor(gl: WebGL2RenderingContext, shaders: readonly Shader[], captured?: string[]) {
    this.#gl = gl;
    this.shaders = shaders;
    this.handle = gl.createProgram();
    for (const { handle } of shaders) gl.attachShader(this.handle, handle);
    if (captured) gl.transformFeedbackVaryings(this.handle, captured, gl.INTERLEAVED_ATTRIBS);
    gl.linkProgram(this.handle);
  }

  /** Needs `KHR_parallel_shader_compile`. */
  get isLinking(): boolean {
    return this.#gl.getProgramParameter(this.handle, EXT.COMPLETION_STATUS) === false;
  }

  /** Waits for the link, and reports a failure. A program of a context that has been lost has no status. */
  check(): void {
    if (this.#isChecked) return;
    const gl = this.#gl;
    this.#isChecked = gl.getProgramParameter(this.handle, gl.LINK_STATUS) !== false;
    if (this.#isChecked || gl.isContextLost()) return;
    const logs = [...this.shaders.map(({ handle }) => gl.getShaderInfoLog(handle)), gl.getProgramInfoLog(this.handle)];
    failField("pipeline", "program", `This WebGL2 context refused the shaders: ${logs.join("").trim()}`);
  }

  use(state: ContextState, resources: Resources): void {
    this.check();
    state.program.set(this.handle);
    if (!this.#isConnected) this.#connect(resources);
  }

  /** Every block starts at point 0, and every sampler at unit 0. */
  #connect({ blocks, textures }: Resources): void {
    const gl = this.#gl;
    for (let point = 1; point < blocks.length; point++) {
      const index = gl.getUniformBlockIndex(this.handle, blocks[point].name);
      if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(this.handle, index, point);
    }
    for (let unit = 1; unit < textures.length; unit++) {
      gl.uniform1i(gl.getUniformLocation(this.handle, textures[unit].name), unit);
    }
    this.#isConnected = true;
  }
}

const NO_FRAGMENT = "#version 300 es\nvoid main() {}\n";

export class ProgramCache {
  /** Advances with each flush. */
  #clock = 0;
  readonly #gl: WebGL2RenderingContext;
  readonly #onLink: () => void;
  readonly #programs = new Map<string, GlProgram>();
  readonly #shaders = new Map<string, Shader>();

  constructor(gl: WebGL2RenderingContext, onLink: () => void) {
    this.#gl = gl;
    this.#onLink = onLink;
  }

  /** With `captured`, a program that only writes those outputs of the vertex stage to a buffer. */
  get({ vertex, fragment }: Variant, captured?: string[]): GlProgram {
    const gl = this.#gl;
    const key = vertex.code + (captured?.join() ?? fragment.code);
    let program = this.#programs.get(key);
    if (!program) {
      const shaders = [
        this.#shader(gl.VERTEX_SHADER, vertex.code),
        this.#shader(gl.FRAGMENT_SHADER, captured ? NO_FRAGMENT : fragment.code),
      ];
      this.#programs.set(key, (program = new GlProgram(gl, shaders, captured)));
      this.#onLink();
    }
    program.usedAt = this.#clock;
    return program;
  }

  /** A pipeline's program, which is linked again if it has been deleted. */
  linked(pipeline: Pipeline & { program: GlProgram }): GlProgram {
    if (pipeline.program.isDeleted) pipeline.program = this.get(pipeline.descriptor.variant);
    pipeline.program.usedAt = this.#clock;
    return pipeline.program;
  }

  #shader(stage: GLenum, code: string): Shader {
    const gl = this.#gl;
    const key = stage + code;
    let shader = this.#shaders.get(key);
    if (!shader) {
      this.#shaders.set(key, (shader = { key, handle: gl.createShader(stage)!, users: 0 }));
      gl.shaderSource(shader.handle, code);
      gl.compileShader(shader.handle);
    }
    shader.users++;
    return shader;
  }

  /** Deletes the least recently used, until `count` are left. */
  trim(count: number): void {
    this.#clock++;
    const surplus = this.#programs.size - count;
    if (surplus <= 0) return;
    const oldestFirst = [...this.#programs].sort(([, a], [, b]) => a.usedAt - b.usedAt);
    for (const [key, program] of oldestFirst.slice(0, surplus)) {
      this.#programs.delete(key);
      this.#gl.deleteProgram(program.handle);
      program.isDeleted = true;
      for (const shader of program.shaders) {
        if (--shader.users > 0) continue;
        this.#shaders.delete(shader.key);
        this.#gl.deleteShader(shader.handle);
      }
    }
  }
}
