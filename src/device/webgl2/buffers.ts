// Buffers, and the vertex arrays that point into them.

import type { Buffer, Draw } from "../device.ts";
import type { ContextState } from "./context-state.ts";
import { Setting } from "./setting.ts";

export class GlBuffer implements Buffer {
  readonly kind = "buffer";
  readonly handle: WebGLBuffer;
  readonly size: number;
  readonly usage: Buffer["usage"];
  usedIn = 0;
  contents: Uint8Array | undefined = undefined;
  /** The vertex arrays whose first attribute comes from this buffer, by the hash of their layout. */
  vertexArrays: Map<number, VertexArray> | undefined = undefined;

  constructor(handle: WebGLBuffer, size: number, usage?: Buffer["usage"]) {
    this.handle = handle;
    this.size = size;
    this.usage = usage;
  }
}

/** How a buffer feeds one attribute. */
export interface Feed {
  readonly location: number;
  readonly slot: number;
  readonly size: number;
  readonly type: GLenum;
  readonly reading: "float" | "normalized" | "integer";
  readonly stride: number;
  readonly offset: number;
  readonly perInstance: boolean;
  /** Equal just where the size, type, reading and stride are. */
  readonly code: number;
}

export interface VertexLayout {
  /** Those with no stride come last. */
  readonly feeds: readonly Feed[];
  /** A bit for each. */
  readonly locations: number;
  readonly hash: number;
}

/** With this divisor an attribute never advances. Drivers emulate it slowly, so a single instance uses 1. */
const NEVER_ADVANCES = 2 ** 31 - 1;

/** A vertex array object, with a note of what it holds, so that only what differs is set. */
export class VertexArray {
  readonly handle: WebGLVertexArrayObject;
  readonly #state: ContextState;
  readonly #pointers: { buffer: GlBuffer | undefined; code: number; start: number; divisor: number }[] = [];
  #enabled = 0;
  #indices: GlBuffer | undefined;

  constructor(state: ContextState) {
    this.#state = state;
    this.handle = state.gl.createVertexArray();
  }

  /** The array must be bound. WebGL2 has no first instance, so instanced attributes start further on. */
  point({ feeds, locations }: VertexLayout, { vertices, firstInstance, instanceCount }: Draw): void {
    const { gl } = this.#state;
    for (let i = 0; i < feeds.length; i++) {
      const feed = feeds[i];
      const { location, slot, stride } = feed;
      const buffer = vertices.buffers[slot] as GlBuffer;
      const start = vertices.offsets[slot] + feed.offset + (feed.perInstance ? firstInstance * stride : 0);
      const divisor = stride === 0 ? (instanceCount > 1 ? NEVER_ADVANCES : 1) : feed.perInstance ? 1 : 0;
      const pointer = (this.#pointers[location] ??= { buffer: undefined, code: 0, start: 0, divisor: 0 });
      if (pointer.divisor !== divisor) gl.vertexAttribDivisor(location, (pointer.divisor = divisor));
      if (pointer.buffer === buffer && pointer.start === start && pointer.code === feed.code) continue;
      pointer.buffer = buffer;
      pointer.start = start;
      pointer.code = feed.code;
      this.#state.buffer(gl.ARRAY_BUFFER).set(buffer.handle);
      if (feed.reading === "integer") gl.vertexAttribIPointer(location, feed.size, feed.type, stride, start);
      else gl.vertexAttribPointer(location, feed.size, feed.type, feed.reading === "normalized", stride, start);
    }
    if (locations !== this.#enabled) this.#enable(locations);
  }

  #enable(locations: number): void {
    const { gl } = this.#state;
    for (let changed = locations ^ this.#enabled, location = 0; changed !== 0; changed >>>= 1, location++) {
      if (!(changed & 1)) continue;
      if (locations & (1 << location)) gl.enableVertexAttribArray(location);
      else gl.disableVertexAttribArray(location);
    }
    this.#enabled = locations;
  }

  /** The array must be bound. */
  setIndices(buffer: GlBuffer | undefined): void {
    const { gl } = this.#state;
    if (buffer !== this.#indices) gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffer?.handle ?? null);
    this.#indices = buffer;
  }

  /** Lets go of every buffer. */
  empty(): void {
    const { gl, vertexArray, buffer } = this.#state;
    vertexArray.set(this.handle);
    this.setIndices(undefined);
    this.#enable(0);
    this.#pointers.forEach((pointer, location) => {
      if (!pointer.buffer) return;
      pointer.buffer = undefined;
      buffer(gl.ARRAY_BUFFER).set(null);
      gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 0, 0);
    });
  }
}

/**
 * Chooses a draw's vertex array. Each buffer has one for each layout that it leads, so that drawing from it again takes one
 * call. On a borrowed context all draws share one, which is emptied afterwards so as to keep no buffer alive.
 */
export class VertexArrays {
  readonly #state: ContextState;
  readonly #shared: VertexArray;
  readonly #isSharedInUse: Setting<boolean>;

  constructor(state: ContextState) {
    this.#state = state;
    this.#shared = new VertexArray(state);
    this.#isSharedInUse = new Setting(
      state.loan,
      () => [false],
      (isInUse) => isInUse || this.#shared.empty(),
    );
  }

  bindShared(): VertexArray {
    this.#state.vertexArray.set(this.#shared.handle);
    this.#isSharedInUse.set(true);
    return this.#shared;
  }

  bindFor({ feeds, hash }: VertexLayout, { vertices }: Draw): VertexArray {
    if (this.#state.loan || feeds.length === 0) return this.bindShared();
    const arrays = ((vertices.buffers[feeds[0].slot] as GlBuffer).vertexArrays ??= new Map<number, VertexArray>());
    let array = arrays.get(hash);
    if (!array) arrays.set(hash, (array = new VertexArray(this.#state)));
    this.#state.vertexArray.set(array.handle);
    return array;
  }

  close(): void {
    this.#state.gl.deleteVertexArray(this.#shared.handle);
  }
}
