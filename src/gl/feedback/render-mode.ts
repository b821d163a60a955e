// Selection and feedback (OpenGL 2.1, sections 5.2 and 5.3), which write to the caller's memory instead of drawing.
import { listed, unlisted, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidOperation, notNegative, oneOf, raise } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import { clamp } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { Shaded } from "../draw/stages.ts";
import { MAX_NAME_STACK_DEPTH } from "../limits.ts";
import { Shaders } from "../shaders/shaders.ts";
import { transformPoint } from "../state/matrix.ts";
import { layoutOf, type Batch, type Layout } from "../vertices/batch.ts";
import type { Sink } from "../vertices/immediate.ts";
import type { Corners } from "../vertices/primitives.ts";
import { attributeBit, Slot } from "../vertices/slots.ts";
import { toWindow, type Vertex } from "./clipping.ts";
import { emitPrimitives } from "./primitives.ts";
import { RasterPosition } from "./raster-position.ts";

/** The caller's buffer. What does not fit is counted and dropped. */
class Output {
  pointer: Pointer | undefined;
  size = 0;
  count = 0;

  aim(pointer: Pointer, size: number): void {
    pointer.read(notNegative(size, "size"));
    Object.assign(this, { pointer: pointer.retain(), size, count: 0 });
  }

  add(values: readonly number[]): void {
    if (this.count < this.size) this.pointer!.write(values.slice(0, this.size - this.count), this.count);
    this.count += values.length;
  }
}

/** For each type of feedback, how many coordinates, colour components and texture coordinates a vertex has. */
const feedbackTypes: Record<number, readonly number[]> = {
  [GL["2D"]]: [2, 0, 0],
  [GL["3D"]]: [3, 0, 0],
  [GL["3D_COLOR"]]: [3, 4, 0],
  [GL["3D_COLOR_TEXTURE"]]: [3, 4, 4],
  [GL["4D_COLOR_TEXTURE"]]: [4, 4, 4],
};

const [everything, outline] = [layoutOf(~0, ~0), layoutOf(attributeBit(Slot.edgeFlag), 0)];
const LARGEST_DEPTH = 0xffffffff;

export class RenderMode implements Sink {
  mode: number = GL.RENDER;
  readonly feedback = new Output();
  feedbackType: number = GL["2D"];
  readonly selection = new Output();
  readonly names: number[] = [];
  readonly #gl: Context;
  #hits = 0;
  /** The nearest and farthest depths since the names last changed. */
  #hit: number[] | undefined;

  constructor(gl: Context) {
    this.#gl = gl;
  }

  /** Selection by the fixed stage needs only positions. */
  get #needsOnlyPositions(): boolean {
    return this.mode === GL.SELECT && this.#gl.renderer.hasFixedVertexStage;
  }

  prepare(corners: Corners): Layout {
    this.#gl.renderer.prepare(corners, 0);
    return this.#needsOnlyPositions ? outline : everything;
  }

  drawBatch(batch: Batch): void {
    const gl = this.#gl;
    const transform = (attributes: Float32Array, vertex: Vertex): void => {
      vertex.set(attributes.subarray(0, 4));
      transformPoint(gl.matrices.modelView.top, vertex);
      vertex.copyWithin(Shaded.clipVertex, 0, 4);
      transformPoint(gl.matrices.projection.top, vertex);
    };
    const shade = this.#needsOnlyPositions ? transform : gl.part(Shaders).vertexRunner();
    emitPrimitives(gl, batch, shade, this.#gl.renderer.hasFixedVertexStage, (token, vertices) => {
      if (this.mode === GL.SELECT) return vertices.forEach((vertex) => this.noteHit(toWindow(gl.state, vertex)[2]));
      this.feedback.add(token === GL.POLYGON_TOKEN ? [token, vertices.length] : [token]);
      for (const vertex of vertices)
        this.#addVertex(toWindow(gl.state, vertex), vertex.subarray(Shaded.color), vertex.subarray(Shaded.texCoord));
    });
  }

  #addVertex(...parts: ArrayLike<number>[]): void {
    this.feedback.add(
      feedbackTypes[this.feedbackType].flatMap((length, i) => Array.from({ length }, (_, lane) => parts[i][lane])),
    );
  }

  /** For a bitmap or an image at a valid raster position. Gives true if it must not be drawn. */
  rasterToken(token: number): boolean {
    if (this.mode !== GL.FEEDBACK) return this.mode === GL.SELECT;
    const { position, color, texCoords } = this.#gl.part(RasterPosition);
    this.#gl.change(0);
    this.feedback.add([token]);
    this.#addVertex(position, color, texCoords[0]);
    return true;
  }

  noteHit(depth: number): void {
    const [near, far] = this.#hit ?? [1, 0];
    this.#hit = [Math.min(near, clamp(depth)), Math.max(far, clamp(depth))];
  }

  writeHit(): void {
    this.#gl.change(0);
    if (!this.#hit) return;
    this.selection.add([
      this.names.length,
      ...this.#hit.map((depth) => Math.round(depth * LARGEST_DEPTH)),
      ...this.names,
    ]);
    this.#hits++;
    this.#hit = undefined;
  }

  /** Gives what the old mode wrote, or -1 if that did not fit. */
  switchTo(mode: number): number {
    const gl = this.#gl;
    oneOf(mode, [GL.RENDER, GL.SELECT, GL.FEEDBACK], "a render mode");
    const outputOf = (of: number): Output => (of === GL.SELECT ? this.selection : this.feedback);
    if (mode !== GL.RENDER && !outputOf(mode).pointer) invalidOperation("The mode has no buffer.");
    this.writeHit();
    const { count, size } = outputOf(this.mode);
    const result = this.mode === GL.RENDER ? 0 : count > size ? -1 : this.mode === GL.SELECT ? this.#hits : count;
    this.selection.count = this.feedback.count = this.#hits = this.names.length = 0;
    this.mode = mode;
    gl.sink = mode === GL.RENDER ? gl.renderer : this;
    return result;
  }
}

/** A command on the name stack, which does nothing outside selection. */
const onNames = (change: (names: number[], name: number) => void, refusal?: (depth: number) => void): Command =>
  listed((gl, name: number) => {
    const state = gl.part(RenderMode);
    if (state.mode !== GL.SELECT) return;
    refusal?.(state.names.length);
    state.writeHit();
    change(state.names, name);
  });

function outsideMode(gl: Context, mode: number): RenderMode {
  const state = gl.part(RenderMode);
  return state.mode === mode ? invalidOperation("The buffer is in use.") : state;
}

export const renderModeFeature: Feature = {
  queries: {
    [GL.RENDER_MODE]: (gl) => gl.part(RenderMode).mode,
    [GL.NAME_STACK_DEPTH]: (gl) => gl.part(RenderMode).names.length,
    [GL.SELECTION_BUFFER_SIZE]: (gl) => gl.part(RenderMode).selection.size,
    [GL.FEEDBACK_BUFFER_SIZE]: (gl) => gl.part(RenderMode).feedback.size,
    [GL.FEEDBACK_BUFFER_TYPE]: (gl) => gl.part(RenderMode).feedbackType,
  },
  commands: {
    renderMode: unlisted((gl, mode: number) => gl.part(RenderMode).switchTo(mode)),
    selectBuffer: unlisted((gl, size: number, buffer: Pointer) =>
      outsideMode(gl, GL.SELECT).selection.aim(buffer, size),
    ),
    feedbackBuffer: unlisted((gl, size: number, type: number, buffer: Pointer) => {
      const state = outsideMode(gl, GL.FEEDBACK);
      if (!feedbackTypes[type]) invalidEnum(type, "a type of feedback");
      state.feedback.aim(buffer, size);
      state.feedbackType = type;
    }),
    passThrough: listed((gl, token: number) => {
      const state = gl.part(RenderMode);
      if (state.mode !== GL.FEEDBACK) return;
      gl.change(0);
      state.feedback.add([GL.PASS_THROUGH_TOKEN, token]);
    }),
    initNames: onNames((names) => names.splice(0)),
    loadName: onNames(
      (names, name) => names.splice(-1, 1, name),
      (depth) => depth === 0 && invalidOperation("The name stack is empty."),
    ),
    pushName: onNames(
      (names, name) => names.push(name),
      (depth) => depth === MAX_NAME_STACK_DEPTH && raise(GL.STACK_OVERFLOW, "The name stack is full."),
    ),
    popName: onNames(
      (names) => names.pop(),
      (depth) => depth === 0 && raise(GL.STACK_UNDERFLOW, "The name stack is empty."),
    ),
  },
};
