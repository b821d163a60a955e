import type { Binding, Variant } from "../../index.ts";
import { failField } from "../../internal.ts";
import { textureTargets } from "./enums.ts";
import { EXT } from "./extensions.ts";
import type { GlState } from "./gl-state.ts";
import { perObject } from "./memo.ts";

export type GlslVariant = Variant<"glsl">;

/** One GLSL sampler. Its texture unit is its place in the list. */
export interface TextureUse {
  readonly name: string;
  readonly texture: Binding;
  readonly sampler: Binding | undefined;
  readonly target: GLenum;
}

/** What a variant must have bound. A block's binding point is its place in the list. */
export interface Resources {
  readonly blocks: readonly { readonly name: string; readonly binding: Binding }[];
  readonly textures: readonly TextureUse[];
}

function listResources({ vertex, fragment, bindings }: GlslVariant): Resources {
  const at = (slot?: { group: number; binding: number }): Binding | undefined =>
    bindings.find(({ group, binding }) => group === slot?.group && binding === slot.binding);
  const names = new Map([...vertex.glNames!, ...fragment.glNames!].map((entry) => [entry.name, entry]));
  const all = [...names.values()].map((entry) => ({ ...entry, binding: at(entry)!, sampler: at(entry.sampler) }));
  return {
    blocks: all.filter(({ binding }) => binding.kind === "uniform-buffer"),
    textures: all
      .filter(({ binding }) => binding.kind === "texture")
      .map(({ name, binding, sampler }) => {
        const target = textureTargets[binding.layout.texture?.viewDimension ?? "2d"]!;
        return { name, texture: binding, sampler, target };
      }),
  };
}

export const resourcesOf = perObject(listResources);

/** Variants that differ only in what hardware does have the same code, and share a program. */
export const codeOf = perObject(({ vertex, fragment }: GlslVariant) => vertex.code + fragment.code);

/** WebGL2 counts instances from 0 in every draw, so a uniform supplies the first. */
function withFirstInstance(code: string): { code: string; uniform?: string } {
  if (!code.includes("gl_InstanceID")) return { code };
  let uniform = "firstInstance";
  while (code.includes(uniform)) uniform += "1";
  const offset = code.replace(/\bgl_InstanceID\b/g, `(gl_InstanceID + ${uniform})`);
  return { code: offset.replace(/^(?![#\n])/m, `uniform highp int ${uniform};\n`), uniform };
}

const NO_FRAGMENT = "#version 300 es\nvoid main() {}\n";

/** A variant, linked. The link runs in the background until the program is first needed. */
export class GlProgram {
  readonly handle: WebGLProgram;
  readonly #gl: WebGL2RenderingContext;
  readonly #variant: GlslVariant;
  readonly #shaders: WebGLShader[];
  readonly #firstInstanceName: string | undefined;
  #firstInstance: WebGLUniformLocation | null = null;
  #isChecked = false;
  #isConnected = false;

  /** With `captured`, the program only writes those outputs of the vertex stage to a buffer. */
  constructor(gl: WebGL2RenderingContext, variant: GlslVariant, captured?: string[]) {
    const vertex = withFirstInstance(variant.vertex.code);
    this.handle = gl.createProgram();
    this.#gl = gl;
    this.#variant = variant;
    this.#firstInstanceName = vertex.uniform;
    this.#shaders = [
      this.#attach(gl.VERTEX_SHADER, vertex.code),
      this.#attach(gl.FRAGMENT_SHADER, captured ? NO_FRAGMENT : variant.fragment.code),
    ];
    if (captured) gl.transformFeedbackVaryings(this.handle, captured, gl.INTERLEAVED_ATTRIBS);
    gl.linkProgram(this.handle);
  }

  #attach(stage: GLenum, code: string): WebGLShader {
    const gl = this.#gl;
    const shader = gl.createShader(stage)!;
    gl.shaderSource(shader, code);
    gl.compileShader(shader);
    gl.attachShader(this.handle, shader);
    return shader;
  }

  /** Needs `KHR_parallel_shader_compile`. */
  get isLinking(): boolean {
    return this.#gl.getProgramParameter(this.handle, EXT.COMPLETION_STATUS) === false;
  }

  /** Waits for the link, and reports a failure, such as a shader that is past the device's limits. */
  check(): void {
    const gl = this.#gl;
    this.#isChecked ||= gl.getProgramParameter(this.handle, gl.LINK_STATUS) === true;
    if (this.#isChecked || gl.isContextLost()) return;
    const logs = [...this.#shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(this.handle)];
    failField("pipeline", "program", `This WebGL2 context refused the shaders: ${logs.join("").trim()}`);
  }

  use(state: GlState): void {
    this.check();
    state.program(this.handle);
    if (!this.#isConnected) this.#connect();
  }

  #connect(): void {
    const { blocks, textures } = resourcesOf(this.#variant);
    const gl = this.#gl;
    blocks.forEach(({ name }, point) => {
      const index = gl.getUniformBlockIndex(this.handle, name);
      if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(this.handle, index, point);
    });
    textures.forEach(({ name }, unit) => gl.uniform1i(gl.getUniformLocation(this.handle, name), unit));
    if (this.#firstInstanceName) this.#firstInstance = gl.getUniformLocation(this.handle, this.#firstInstanceName);
    this.#isConnected = true;
  }

  setFirstInstance(first: number): void {
    if (this.#firstInstance) this.#gl.uniform1i(this.#firstInstance, first);
  }

  delete(): void {
    this.#gl.deleteProgram(this.handle);
    for (const shader of this.#shaders) this.#gl.deleteShader(shader);
  }
}
