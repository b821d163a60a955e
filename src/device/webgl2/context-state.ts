// Every piece of a context's state that the back end sets, with the query that reads it and the call that writes it.

import { EXT } from "./enums.ts";
import { Setting, type Loan } from "./setting.ts";
import { WordTextures } from "./word-textures.ts";

type Bound<Handle> = Setting<Handle | null>;
type Four<Part> = Setting<Part, Part, Part, Part>;

export interface TextureUnit {
  readonly texture: (target: GLenum) => Bound<WebGLTexture>;
  readonly sampler: Bound<WebGLSampler>;
}

export interface StencilSettings {
  readonly test: Setting<GLenum, number, number>;
  readonly operations: Setting<GLenum, GLenum, GLenum>;
  readonly writeMask: Setting<number>;
}

export interface BlendSettings {
  /** The second value is always true. It lets a switch that cannot be read differ from any that is set. */
  readonly enabled: Setting<boolean, boolean>;
  readonly equations: Setting<GLenum, GLenum>;
  readonly factors: Four<GLenum>;
  readonly mask: Four<boolean>;
}

/** Makes one of something for each number, on first use. */
function perNumber<Made>(make: (key: number) => Made): (key: number) => Made {
  const made = new Map<number, Made>();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key)!;
}

/** The values of some parameters, end to end. `index` picks a draw buffer or a binding point. */
function query(gl: WebGL2RenderingContext, parameters: readonly GLenum[], index?: number): unknown[] {
  return parameters.flatMap((parameter) => {
    const value: unknown = index === undefined ? gl.getParameter(parameter) : gl.getIndexedParameter(parameter, index);
    return ArrayBuffer.isView(value) ? [...(value as Float32Array)] : value;
  });
}

export class ContextState {
  readonly gl: WebGL2RenderingContext;
  /** Present if the context is someone else's. */
  readonly loan: Loan | undefined;
  /** Without `OES_draw_buffers_indexed`, all draw buffers share the blending of the first. */
  readonly indexed: OES_draw_buffers_indexed | null;

  readonly wordTextures: WordTextures = new WordTextures(this);

  readonly program: Bound<WebGLProgram>;
  readonly vertexArray: Bound<WebGLVertexArrayObject>;
  readonly transformFeedback: Bound<WebGLTransformFeedback>;
  readonly isCapturing: Setting<boolean>;
  readonly drawFramebuffer: Bound<WebGLFramebuffer>;
  readonly readFramebuffer: Bound<WebGLFramebuffer>;
  readonly renderbuffer: Bound<WebGLRenderbuffer>;
  readonly activeUnit: Setting<GLenum>;
  readonly viewport: Four<number>;
  readonly scissor: Four<number>;
  readonly depthRange: Setting<number, number>;
  readonly depthCompare: Setting<GLenum>;
  readonly depthWrites: Setting<boolean>;
  readonly frontFace: Setting<GLenum>;
  readonly cullFace: Setting<GLenum>;
  readonly lineWidth: Setting<number>;
  readonly polygonOffset: Setting<number, number>;
  readonly blendColor: Four<number>;
  readonly clipControl: Setting<GLenum, GLenum> | undefined;
  readonly provokingVertex: Setting<GLenum> | undefined;
  /** Front, then back. */
  readonly stencil: readonly StencilSettings[];
  #firstBufferBlended = false;

  constructor(gl: WebGL2RenderingContext, loan?: Loan) {
    this.gl = gl;
    this.loan = loan;
    this.indexed = gl.getExtension("OES_draw_buffers_indexed") as OES_draw_buffers_indexed | null;

    this.program = this.#plain([gl.CURRENT_PROGRAM], (program) => gl.useProgram(program));
    this.vertexArray = this.#plain([gl.VERTEX_ARRAY_BINDING], (array) => gl.bindVertexArray(array));
    this.transformFeedback = this.#plain([gl.TRANSFORM_FEEDBACK_BINDING], (feedback) =>
      gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, feedback),
    );
    this.isCapturing = new Setting(
      loan,
      () => [!!gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE) && !gl.getParameter(gl.TRANSFORM_FEEDBACK_PAUSED)],
      (on) => (on ? gl.resumeTransformFeedback() : gl.pauseTransformFeedback()),
    );
    this.drawFramebuffer = this.#plain([gl.DRAW_FRAMEBUFFER_BINDING], (framebuffer) =>
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer),
    );
    this.readFramebuffer = this.#plain([gl.READ_FRAMEBUFFER_BINDING], (framebuffer) =>
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer),
    );
    this.renderbuffer = this.#plain([gl.RENDERBUFFER_BINDING], (to) => gl.bindRenderbuffer(gl.RENDERBUFFER, to));
    this.activeUnit = this.#plain([gl.ACTIVE_TEXTURE], (unit) => gl.activeTexture(unit));
    this.viewport = this.#plain([gl.VIEWPORT], (x, y, width, height) => gl.viewport(x, y, width, height));
    this.scissor = this.#plain([gl.SCISSOR_BOX], (x, y, width, height) => gl.scissor(x, y, width, height));
    this.depthRange = this.#plain([gl.DEPTH_RANGE], (near, far) => gl.depthRange(near, far));
    this.depthCompare = this.#plain([gl.DEPTH_FUNC], (comparison) => gl.depthFunc(comparison));
    this.depthWrites = this.#plain([gl.DEPTH_WRITEMASK], (writes) => gl.depthMask(writes));
    this.frontFace = this.#plain([gl.FRONT_FACE], (winding) => gl.frontFace(winding));
    this.cullFace = this.#plain([gl.CULL_FACE_MODE], (face) => gl.cullFace(face));
    this.lineWidth = this.#plain([gl.LINE_WIDTH], (width) => gl.lineWidth(width));
    this.polygonOffset = this.#plain([gl.POLYGON_OFFSET_FACTOR, gl.POLYGON_OFFSET_UNITS], (factor, units) =>
      gl.polygonOffset(factor, units),
    );
    this.blendColor = this.#plain([gl.BLEND_COLOR], (r, g, b, a) => gl.blendColor(r, g, b, a));
    this.stencil = [this.#stencilFace(gl.FRONT, "STENCIL"), this.#stencilFace(gl.BACK, "STENCIL_BACK")];

    const clip = gl.getExtension("EXT_clip_control") as { clipControlEXT(origin: GLenum, depth: GLenum): void } | null;
    const provoking = gl.getExtension("WEBGL_provoking_vertex") as { provokingVertexWEBGL(to: GLenum): void } | null;
    if (clip) {
      const parameters = [EXT.CLIP_ORIGIN, EXT.CLIP_DEPTH_MODE];
      this.clipControl = this.#plain(parameters, (origin, depth) => clip.clipControlEXT(origin, depth));
    }
    if (provoking)
      this.provokingVertex = this.#plain([EXT.PROVOKING_VERTEX], (to) => provoking.provokingVertexWEBGL(to));
  }

  #plain<A, B = void, C = void, D = void>(
    parameters: readonly GLenum[],
    write: (a: A, b: B, c: C, d: D) => void,
    index?: number,
  ): Setting<A, B, C, D> {
    return new Setting(this.loan, () => query(this.gl, parameters, index), write);
  }

  /** State of whatever `select` makes current, such as a texture unit or a framebuffer. */
  selected<Value>(select: () => void, read: () => unknown, write: (value: Value) => void): Setting<Value> {
    return new Setting(
      this.loan,
      () => (select(), [read()]),
      (value) => (select(), write(value)),
    );
  }

  readonly enabled = perNumber((capability): Setting<boolean> => {
    const { gl } = this;
    return new Setting(
      this.loan,
      () => [gl.isEnabled(capability)],
      (on) => (on ? gl.enable(capability) : gl.disable(capability)),
    );
  });

  readonly pixelStore = perNumber((parameter): Setting<number | boolean> =>
    this.#plain([parameter], (value) => this.gl.pixelStorei(parameter, value)),
  );

  readonly buffer = perNumber((target): Bound<WebGLBuffer> => {
    const { gl } = this;
    const binding = {
      [gl.ARRAY_BUFFER]: gl.ARRAY_BUFFER_BINDING,
      [gl.COPY_READ_BUFFER]: gl.COPY_READ_BUFFER_BINDING,
      [gl.PIXEL_UNPACK_BUFFER]: gl.PIXEL_UNPACK_BUFFER_BINDING,
      [gl.TRANSFORM_FEEDBACK_BUFFER]: gl.TRANSFORM_FEEDBACK_BUFFER_BINDING,
      [gl.UNIFORM_BUFFER]: gl.UNIFORM_BUFFER_BINDING,
    } as Record<GLenum, GLenum>;
    return this.#plain([binding[target]], (buffer) => gl.bindBuffer(target, buffer));
  });

  /** A buffer, an offset and a size. A size of 0 is the whole buffer. */
  readonly uniformBuffer = perNumber((point): Setting<WebGLBuffer | null, number, number> => {
    const { gl, loan } = this;
    const read = (): unknown[] => {
      const [buffer] = query(gl, [gl.UNIFORM_BUFFER_BINDING], point);
      return buffer ? [buffer, ...query(gl, [gl.UNIFORM_BUFFER_START, gl.UNIFORM_BUFFER_SIZE], point)] : [null, 0, 0];
    };
    const general = loan && this.buffer(gl.UNIFORM_BUFFER);
    return new Setting(loan, read, (buffer, offset, size) => {
      // Both calls also change the general binding, which matters only to the context's owner.
      general?.set(buffer);
      if (size === 0) gl.bindBufferBase(gl.UNIFORM_BUFFER, point, buffer);
      else gl.bindBufferRange(gl.UNIFORM_BUFFER, point, buffer, offset, size);
    });
  });

  readonly unit = perNumber((unit): TextureUnit => {
    const { gl } = this;
    const select = (): void => this.activeUnit.set(gl.TEXTURE0 + unit);
    const ask = (parameter: GLenum) => (): unknown => gl.getParameter(parameter);
    const binding = {
      [gl.TEXTURE_2D]: gl.TEXTURE_BINDING_2D,
      [gl.TEXTURE_2D_ARRAY]: gl.TEXTURE_BINDING_2D_ARRAY,
      [gl.TEXTURE_3D]: gl.TEXTURE_BINDING_3D,
      [gl.TEXTURE_CUBE_MAP]: gl.TEXTURE_BINDING_CUBE_MAP,
    } as Record<GLenum, GLenum>;
    return {
      texture: perNumber((target) => this.selected(select, ask(binding[target]), (to) => gl.bindTexture(target, to))),
      sampler: this.selected(select, ask(gl.SAMPLER_BINDING), (to) => gl.bindSampler(unit, to)),
    };
  });

  /** Makes a texture the one that `texStorage2D` and its like act on. */
  editTexture(target: GLenum, texture: WebGLTexture, unit = 0): void {
    this.unit(unit).texture(target).set(texture);
    this.activeUnit.set(this.gl.TEXTURE0 + unit);
  }

  #stencilFace(face: GLenum, prefix: "STENCIL" | "STENCIL_BACK"): StencilSettings {
    const { gl } = this;
    const test = [gl[`${prefix}_FUNC`], gl[`${prefix}_REF`], gl[`${prefix}_VALUE_MASK`]];
    const operations = [gl[`${prefix}_FAIL`], gl[`${prefix}_PASS_DEPTH_FAIL`], gl[`${prefix}_PASS_DEPTH_PASS`]];
    return {
      test: this.#plain(test, (compare, reference, mask) => gl.stencilFuncSeparate(face, compare, reference, mask)),
      operations: this.#plain(operations, (fail, depthFail, pass) => gl.stencilOpSeparate(face, fail, depthFail, pass)),
      writeMask: this.#plain([gl[`${prefix}_WRITEMASK`]], (mask) => gl.stencilMaskSeparate(face, mask)),
    };
  }

  readonly blending = perNumber((buffer): BlendSettings => {
    const { gl, indexed } = this;
    const index = indexed ? buffer : undefined;
    // WebGL can only tell whether buffer 0 blends. The others are always written, and are put back to be like it.
    const readSwitch = (): unknown[] =>
      buffer === 0 ? [(this.#firstBufferBlended = gl.isEnabled(gl.BLEND)), true] : [this.#firstBufferBlended, false];
    return {
      enabled: new Setting(this.loan, readSwitch, (on) =>
        indexed
          ? indexed[on ? "enableiOES" : "disableiOES"](gl.BLEND, buffer)
          : gl[on ? "enable" : "disable"](gl.BLEND),
      ),
      equations: this.#plain(
        [gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA],
        (color, alpha) =>
          indexed ? indexed.blendEquationSeparateiOES(buffer, color, alpha) : gl.blendEquationSeparate(color, alpha),
        index,
      ),
      factors: this.#plain(
        [gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA],
        (...all) => (indexed ? indexed.blendFuncSeparateiOES(buffer, ...all) : gl.blendFuncSeparate(...all)),
        index,
      ),
      mask: this.#plain(
        [gl.COLOR_WRITEMASK],
        (...channels) => (indexed ? indexed.colorMaskiOES(buffer, ...channels) : gl.colorMask(...channels)),
        index,
      ),
    };
  });
}
