import type { Counters } from "../../draw/overlap/hints.ts";
import type { ContextOptions, Method } from "./api.ts";
import { enableExtensions, type Extensions } from "./extensions.ts";
import { GlState, type OwnVertexArray } from "./gl-state.ts";
import { GlyphPages } from "./glyphs.ts";
import { Pool } from "../../base/pool.ts";
import { askLimits, type Limits } from "./limits.ts";
import { codeOf, GlProgram, type GlslVariant } from "./programs.ts";
import { Stream } from "./stream.ts";

/** All that the runtime holds in one life of a context. A lost context takes it along, and a new one is made. */
export class Device {
  readonly gl: WebGL2RenderingContext;
  readonly counters: Counters<Method>;
  readonly extensions: Extensions;
  readonly limits: Limits;
  readonly state: GlState;
  readonly vertexArray: OwnVertexArray;
  readonly uniforms: Stream;
  readonly vertices: Stream;
  readonly indices: Stream;
  readonly glyphs: GlyphPages;
  readonly scratch: Pool<string, WebGLTexture>;
  /** Multisampled targets are resolved into this. */
  readonly resolveFramebuffer: WebGLFramebuffer;
  readonly feedback: WebGLTransformFeedback;
  readonly feedbackBuffer: WebGLBuffer;
  /** The format that each attachment had when it was last asked. */
  readonly knownFormats = new WeakMap<object, string>();
  /** Once set, every object here is dead, even after the context is restored. */
  isLost = false;
  readonly #programs: Pool<string, GlProgram>;
  readonly #vertexArrayObject: WebGLVertexArrayObject;

  constructor(gl: WebGL2RenderingContext, options: ContextOptions, counters: Counters<Method>) {
    const { maxPipelines = 256, scratchMemory = 128 * 2 ** 20 } = options;
    this.gl = gl;
    this.counters = counters;
    this.extensions = enableExtensions(gl);
    this.limits = askLimits(gl);
    this.state = new GlState(gl, this.extensions);
    this.#vertexArrayObject = gl.createVertexArray();
    this.vertexArray = this.state.ownVertexArray(this.#vertexArrayObject);
    this.uniforms = new Stream(gl, Math.max(gl.getParameter(gl.UNIFORM_BUFFER_OFFSET_ALIGNMENT) as number, 16));
    this.vertices = new Stream(gl, 4);
    this.indices = new Stream(gl, 4);
    this.glyphs = new GlyphPages(gl, this.state);
    this.scratch = new Pool(scratchMemory, (texture) => gl.deleteTexture(texture));
    this.resolveFramebuffer = gl.createFramebuffer();
    this.feedback = gl.createTransformFeedback();
    this.feedbackBuffer = gl.createBuffer();
    this.#programs = new Pool(maxPipelines, (program) => program.delete());
  }

  /** With `captured`, a program that only gives those outputs of the variant's vertex stage. */
  program(variant: GlslVariant, captured?: string[]): GlProgram {
    return this.#programs.get(captured ? `${captured.join()}${variant.vertex.code}` : codeOf(variant), () => {
      this.counters.pipelines++;
      return new GlProgram(this.gl, variant, captured);
    });
  }

  /** Lets go of what only the last pass needed. */
  tidy(): void {
    if (this.isLost) return;
    for (const stream of [this.uniforms, this.vertices, this.indices]) stream.reset();
    this.glyphs.dropOldPages();
    this.scratch.trim();
    this.#programs.trim();
  }

  destroy(): void {
    const { gl } = this;
    this.glyphs.destroy();
    this.scratch.trim(0);
    this.#programs.trim(0);
    for (const { buffer } of [this.uniforms, this.vertices, this.indices]) gl.deleteBuffer(buffer);
    gl.deleteBuffer(this.feedbackBuffer);
    gl.deleteTransformFeedback(this.feedback);
    gl.deleteFramebuffer(this.resolveFramebuffer);
    gl.deleteVertexArray(this.#vertexArrayObject);
  }
}
