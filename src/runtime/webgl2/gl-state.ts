import { EXT, type Extensions } from "./extensions.ts";
import { Journal, type Setter } from "./journal.ts";
import { perKey } from "./memo.ts";

type Four<Part> = [Part, Part, Part, Part];
type Bind<Bound> = Setter<[Bound | null]>;

/** Where an attribute comes from. `null` is its constant value. */
export type Pointer = [
  buffer: WebGLBuffer | null,
  size: number,
  type: GLenum,
  reading: "float" | "normalized" | "integer",
  stride: number,
  offset: number,
  divisor: number,
];

export const NO_POINTER: Pointer = [null, 4, 0x1406, "float", 0, 0, 0];

export interface OwnVertexArray {
  readonly bind: () => void;
  readonly pointer: (location: number) => Setter<Pointer>;
  readonly indices: Bind<WebGLBuffer>;
}

export interface FramebufferState {
  readonly drawBuffers: Setter<GLenum[]>;
  readonly readBuffer: Setter<[GLenum]>;
}

/** Every piece of the context's state that the runtime sets. Setters work only inside `borrow`. */
export class GlState {
  readonly #gl: WebGL2RenderingContext;
  readonly #journal = new Journal();

  readonly enable: (capability: GLenum) => Setter<[boolean]>;
  readonly pixelStore: (parameter: GLenum) => Setter<[number | boolean]>;
  readonly program: Bind<WebGLProgram>;
  readonly vertexArray: Bind<WebGLVertexArrayObject>;
  readonly transformFeedback: Bind<WebGLTransformFeedback>;
  readonly isCapturing: Setter<[boolean]>;
  readonly drawFramebuffer: Bind<WebGLFramebuffer>;
  readonly readFramebuffer: Bind<WebGLFramebuffer>;
  readonly buffer: (target: GLenum) => Bind<WebGLBuffer>;
  readonly activeTexture: Setter<[GLenum]>;
  readonly viewport: Setter<Four<number>>;
  readonly scissor: Setter<Four<number>>;
  readonly depthRange: Setter<[number, number]>;
  readonly depthFunc: Setter<[GLenum]>;
  readonly depthMask: Setter<[boolean]>;
  readonly frontFace: Setter<[GLenum]>;
  readonly cullFace: Setter<[GLenum]>;
  readonly lineWidth: Setter<[number]>;
  readonly polygonOffset: Setter<[number, number]>;
  readonly blendColor: Setter<Four<number>>;
  readonly clipControl: Setter<[GLenum, GLenum]> | null;
  readonly provokingVertex: Setter<[GLenum]> | null;
  readonly #indexed: Extensions["indexed"];
  #firstBlended = false;

  constructor(gl: WebGL2RenderingContext, { indexed, clipControl, provokingVertex }: Extensions) {
    this.#gl = gl;
    this.#indexed = indexed;
    const bufferBindings = {
      [gl.ARRAY_BUFFER]: gl.ARRAY_BUFFER_BINDING,
      [gl.COPY_READ_BUFFER]: gl.COPY_READ_BUFFER_BINDING,
      [gl.PIXEL_UNPACK_BUFFER]: gl.PIXEL_UNPACK_BUFFER_BINDING,
      [gl.TRANSFORM_FEEDBACK_BUFFER]: gl.TRANSFORM_FEEDBACK_BUFFER_BINDING,
      [gl.UNIFORM_BUFFER]: gl.UNIFORM_BUFFER_BINDING,
    } as Record<GLenum, GLenum>;

    this.enable = perKey((capability) =>
      this.#journal.track(
        (): [boolean] => [gl.isEnabled(capability)],
        (on) => (on ? gl.enable(capability) : gl.disable(capability)),
      ),
    );
    this.pixelStore = perKey((parameter) => this.#plain([parameter], (value) => gl.pixelStorei(parameter, value)));
    this.program = this.#plain([gl.CURRENT_PROGRAM], (program) => gl.useProgram(program));
    this.vertexArray = this.#plain([gl.VERTEX_ARRAY_BINDING], (array) => gl.bindVertexArray(array));
    this.transformFeedback = this.#plain([gl.TRANSFORM_FEEDBACK_BINDING], (feedback) =>
      gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, feedback),
    );
    this.isCapturing = this.#journal.track(
      (): [boolean] => [
        !!gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE) && !gl.getParameter(gl.TRANSFORM_FEEDBACK_PAUSED),
      ],
      (on) => (on ? gl.resumeTransformFeedback() : gl.pauseTransformFeedback()),
    );
    this.drawFramebuffer = this.#plain([gl.DRAW_FRAMEBUFFER_BINDING], (framebuffer) =>
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer),
    );
    this.readFramebuffer = this.#plain([gl.READ_FRAMEBUFFER_BINDING], (framebuffer) =>
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer),
    );
    this.buffer = perKey((target) => this.#plain([bufferBindings[target]], (buffer) => gl.bindBuffer(target, buffer)));
    this.activeTexture = this.#plain([gl.ACTIVE_TEXTURE], (unit) => gl.activeTexture(unit));
    this.viewport = this.#plain([gl.VIEWPORT], (...rect) => gl.viewport(...rect));
    this.scissor = this.#plain([gl.SCISSOR_BOX], (...rect) => gl.scissor(...rect));
    this.depthRange = this.#plain([gl.DEPTH_RANGE], (near, far) => gl.depthRange(near, far));
    this.depthFunc = this.#plain([gl.DEPTH_FUNC], (comparison) => gl.depthFunc(comparison));
    this.depthMask = this.#plain([gl.DEPTH_WRITEMASK], (writes) => gl.depthMask(writes));
    this.frontFace = this.#plain([gl.FRONT_FACE], (winding) => gl.frontFace(winding));
    this.cullFace = this.#plain([gl.CULL_FACE_MODE], (face) => gl.cullFace(face));
    this.lineWidth = this.#plain([gl.LINE_WIDTH], (width) => gl.lineWidth(width));
    this.polygonOffset = this.#plain([gl.POLYGON_OFFSET_FACTOR, gl.POLYGON_OFFSET_UNITS], (factor, units) =>
      gl.polygonOffset(factor, units),
    );
    this.blendColor = this.#plain([gl.BLEND_COLOR], (...color) => gl.blendColor(...color));
    this.clipControl =
      clipControl &&
      this.#plain([EXT.CLIP_ORIGIN, EXT.CLIP_DEPTH_MODE], (origin, depth) => clipControl.clipControlEXT(origin, depth));
    this.provokingVertex =
      provokingVertex && this.#plain([EXT.PROVOKING_VERTEX], (which) => provokingVertex.provokingVertexWEBGL(which));
  }

  borrow<Result>(work: () => Result): Result {
    return this.#journal.borrow(work);
  }

  /** The values of some parameters, end to end. `index` picks a draw buffer or a binding point. */
  #query<Value extends unknown[]>(parameters: GLenum[], index?: number): Value {
    const gl = this.#gl;
    return parameters.flatMap((parameter) => {
      const value: unknown =
        index === undefined ? gl.getParameter(parameter) : gl.getIndexedParameter(parameter, index);
      return ArrayBuffer.isView(value) ? [...(value as Float32Array)] : value;
    }) as Value;
  }

  #plain<Value extends unknown[]>(parameters: GLenum[], write: Setter<Value>, index?: number): Setter<Value> {
    return this.#journal.track(() => this.#query<Value>(parameters, index), write);
  }

  /** State of whatever `select` makes current, such as a texture unit. */
  #selected<Value extends unknown[]>(select: () => void, parameters: GLenum[], write: Setter<Value>): Setter<Value> {
    const read = (): Value => {
      select();
      return this.#query(parameters);
    };
    return this.#journal.track(read, (...value) => {
      select();
      write(...value);
    });
  }

  readonly unit = perKey((unit: number) => {
    const gl = this.#gl;
    const select = (): void => this.activeTexture(gl.TEXTURE0 + unit);
    const bindings = {
      [gl.TEXTURE_2D]: gl.TEXTURE_BINDING_2D,
      [gl.TEXTURE_2D_ARRAY]: gl.TEXTURE_BINDING_2D_ARRAY,
      [gl.TEXTURE_3D]: gl.TEXTURE_BINDING_3D,
      [gl.TEXTURE_CUBE_MAP]: gl.TEXTURE_BINDING_CUBE_MAP,
    } as Record<GLenum, GLenum>;
    return {
      texture: perKey((target: GLenum): Bind<WebGLTexture> =>
        this.#selected(select, [bindings[target]], (texture) => gl.bindTexture(target, texture)),
      ),
      sampler: this.#selected<[WebGLSampler | null]>(select, [gl.SAMPLER_BINDING], (to) => gl.bindSampler(unit, to)),
    };
  });

  /** Makes a texture the one that `texStorage2D` and its like act on. */
  editTexture(texture: WebGLTexture): void {
    this.unit(0).texture(this.#gl.TEXTURE_2D)(texture);
    this.activeTexture(this.#gl.TEXTURE0);
  }

  /** A size of 0 is the whole buffer. */
  readonly uniformBuffer = perKey((index: number): Setter<[WebGLBuffer | null, number, number]> => {
    const gl = this.#gl;
    const read = (): [WebGLBuffer | null, number, number] => {
      const [buffer] = this.#query<[WebGLBuffer | null]>([gl.UNIFORM_BUFFER_BINDING], index);
      if (!buffer) return [null, 0, 0];
      return [buffer, ...this.#query<[number, number]>([gl.UNIFORM_BUFFER_START, gl.UNIFORM_BUFFER_SIZE], index)];
    };
    return this.#journal.track(read, (buffer, offset, size) => {
      // Both calls also change the general binding.
      this.buffer(gl.UNIFORM_BUFFER)(buffer);
      if (size === 0) gl.bindBufferBase(gl.UNIFORM_BUFFER, index, buffer);
      else gl.bindBufferRange(gl.UNIFORM_BUFFER, index, buffer, offset, size);
    });
  });

  readonly constantAttribute = perKey((location: number): Setter<[string, ...Four<number>]> => {
    const gl = this.#gl;
    const read = (): [string, ...Four<number>] => {
      const value = gl.getVertexAttrib(location, gl.CURRENT_VERTEX_ATTRIB) as Float32Array | Int32Array | Uint32Array;
      const scalar = value instanceof Float32Array ? "f32" : value instanceof Int32Array ? "i32" : "u32";
      return [scalar, value[0], value[1], value[2], value[3]];
    };
    return this.#journal.track(read, (scalar, ...value) => {
      if (scalar === "i32") gl.vertexAttribI4i(location, ...value);
      else if (scalar === "u32") gl.vertexAttribI4ui(location, ...value);
      else gl.vertexAttrib4f(location, ...value);
    });
  });

  /** The runtime's own vertex array. It starts and ends empty, so that it keeps none of the caller's buffers alive. */
  ownVertexArray(array: WebGLVertexArrayObject): OwnVertexArray {
    const gl = this.#gl;
    const point = (location: number, ...[buffer, size, type, reading, stride, offset, divisor]: Pointer): void => {
      this.vertexArray(array);
      this.buffer(gl.ARRAY_BUFFER)(buffer);
      if (reading === "integer") gl.vertexAttribIPointer(location, size, type, stride, offset);
      else gl.vertexAttribPointer(location, size, type, reading === "normalized", stride, offset);
      gl.vertexAttribDivisor(location, divisor);
      if (buffer) gl.enableVertexAttribArray(location);
      else gl.disableVertexAttribArray(location);
    };
    const bindIndices = (buffer: WebGLBuffer | null): void => {
      this.vertexArray(array);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer);
    };
    return {
      bind: () => this.vertexArray(array),
      pointer: perKey((location) => this.#journal.track((): Pointer => NO_POINTER, point.bind(undefined, location))),
      indices: this.#journal.track((): [WebGLBuffer | null] => [null], bindIndices),
    };
  }

  /** Which attachments a framebuffer draws to and reads from. These are its own state, not the context's. */
  framebuffer(framebuffer: WebGLFramebuffer | null): FramebufferState {
    const gl = this.#gl;
    const count = framebuffer ? (gl.getParameter(gl.MAX_DRAW_BUFFERS) as number) : 1;
    const drawBuffers = Array.from({ length: count }, (_, i) => gl.DRAW_BUFFER0 + i);
    const [forDrawing, forReading] = [this.drawFramebuffer, this.readFramebuffer].map(
      (bind) => () => bind(framebuffer),
    );
    const drawTo = this.#selected<GLenum[]>(forDrawing, drawBuffers, (...buffers) => gl.drawBuffers(buffers));
    return {
      drawBuffers: (...buffers) => drawTo(...drawBuffers.map((_, i) => buffers[i] ?? gl.NONE)),
      readBuffer: this.#selected(forReading, [gl.READ_BUFFER], (buffer) => gl.readBuffer(buffer)),
    };
  }

  readonly stencil = perKey((face: GLenum) => {
    const gl = this.#gl;
    const prefix = face === gl.BACK ? "STENCIL_BACK" : "STENCIL";
    const func = [gl[`${prefix}_FUNC`], gl[`${prefix}_REF`], gl[`${prefix}_VALUE_MASK`]];
    const operations = [gl[`${prefix}_FAIL`], gl[`${prefix}_PASS_DEPTH_FAIL`], gl[`${prefix}_PASS_DEPTH_PASS`]];
    return {
      func: this.#plain<[GLenum, number, number]>(func, (...test) => gl.stencilFuncSeparate(face, ...test)),
      operations: this.#plain<[GLenum, GLenum, GLenum]>(operations, (...all) => gl.stencilOpSeparate(face, ...all)),
      mask: this.#plain<[number]>([gl[`${prefix}_WRITEMASK`]], (mask) => gl.stencilMaskSeparate(face, mask)),
    };
  });

  /** One draw buffer's blending. Without `OES_draw_buffers_indexed` all share one, which is buffer 0's. */
  readonly blending = perKey((buffer: number) => {
    const [gl, indexed] = [this.#gl, this.#indexed];
    const index = indexed ? buffer : undefined;
    const equations = [gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA];
    const factors = [gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA];
    return {
      enable: indexed ? this.#indexedBlendSwitch(indexed, buffer) : this.enable(gl.BLEND),
      equations: this.#plain<[GLenum, GLenum]>(
        equations,
        (...both) => (indexed ? indexed.blendEquationSeparateiOES(buffer, ...both) : gl.blendEquationSeparate(...both)),
        index,
      ),
      factors: this.#plain<Four<GLenum>>(
        factors,
        (...all) => (indexed ? indexed.blendFuncSeparateiOES(buffer, ...all) : gl.blendFuncSeparate(...all)),
        index,
      ),
      mask: this.#plain<Four<boolean>>(
        [gl.COLOR_WRITEMASK],
        (...channels) => (indexed ? indexed.colorMaskiOES(buffer, ...channels) : gl.colorMask(...channels)),
        index,
      ),
    };
  });

  /** WebGL can only tell whether buffer 0 blends. The others are always written, and are put back to be like it. */
  #indexedBlendSwitch(indexed: OES_draw_buffers_indexed, buffer: number): Setter<[boolean]> {
    const gl = this.#gl;
    const read = (): [on: boolean, isKnown: boolean] =>
      buffer === 0 ? [(this.#firstBlended = gl.isEnabled(gl.BLEND)), true] : [this.#firstBlended, false];
    const set = this.#journal.track<[boolean, boolean]>(read, (on) =>
      indexed[on ? "enableiOES" : "disableiOES"](gl.BLEND, buffer),
    );
    return (on) => set(on, true);
  }
}
