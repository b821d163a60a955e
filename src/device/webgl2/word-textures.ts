// WebGL2 has no storage buffers. A shader that pulls its vertices reads a texture that holds a copy of the buffer's words.

import { failField } from "../../base/error.ts";
import { PULLED_ROW_WORDS } from "../../state/raster.ts";
import type { GlBuffer } from "./buffers.ts";
import type { ContextState } from "./context-state.ts";
import { createTexture, unpackFrom, type GlTexture } from "./textures.ts";

const ROW_BYTES = 4 * PULLED_ROW_WORDS;

interface Copy {
  readonly texture: GlTexture;
  readonly size: number;
  /** The bytes that have been written since they were last copied. */
  staleFrom: number;
  staleTo: number;
}

export class WordTextures {
  readonly #state: ContextState;
  readonly #copies = new Map<GlBuffer, Copy>();

  constructor(state: ContextState) {
    this.#state = state;
  }

  noteWrite(buffer: GlBuffer, offset: number, length: number): void {
    const copy = this.#copies.get(buffer);
    if (!copy) return;
    copy.staleFrom = Math.min(copy.staleFrom, offset);
    copy.staleTo = Math.max(copy.staleTo, offset + length);
  }

  #create(buffer: GlBuffer): Copy {
    const { gl } = this.#state;
    this.#state.buffer(gl.COPY_READ_BUFFER).set(buffer.handle);
    const size =
      buffer.size < Infinity ? buffer.size : (gl.getBufferParameter(gl.COPY_READ_BUFFER, gl.BUFFER_SIZE) as number);
    const height = Math.max(Math.ceil(size / ROW_BYTES), 1);
    const most = height > PULLED_ROW_WORDS ? (gl.getParameter(gl.MAX_TEXTURE_SIZE) as number) : height;
    if (height > most) {
      failField(
        "pass",
        "vertexBuffers",
        `This draw's shader reads a buffer as a texture, which can hold ${most * ROW_BYTES} bytes, not ${size}.`,
      );
    }
    const texture = createTexture(this.#state, { format: "r32uint", width: PULLED_ROW_WORDS, height });
    const copy = { texture, size, staleFrom: 0, staleTo: size };
    this.#copies.set(buffer, copy);
    return copy;
  }

  /** The buffer as it is now. It never leaves the GPU. This may change what texture unit 0 holds. */
  textureOf(buffer: GlBuffer): GlTexture {
    const copy = this.#copies.get(buffer) ?? this.#create(buffer);
    if (copy.staleFrom >= copy.staleTo) return copy.texture;

    const { gl } = this.#state;
    const copyRows = (row: number, words: number, rows: number): void => {
      if (words * rows > 0)
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, row, words, rows, gl.RED_INTEGER, gl.UNSIGNED_INT, row * ROW_BYTES);
    };
    const [firstRow, lastRow] = [copy.staleFrom, copy.staleTo].map((byte) => Math.floor(byte / ROW_BYTES));
    unpackFrom(this.#state, buffer.handle);
    this.#state.editTexture(gl.TEXTURE_2D, copy.texture.handle);
    copyRows(firstRow, PULLED_ROW_WORDS, lastRow - firstRow);
    copyRows(lastRow, Math.floor((copy.staleTo % ROW_BYTES) / 4), 1);
    [copy.staleFrom, copy.staleTo] = [copy.size, 0];
    return copy.texture;
  }

  forget(buffer: GlBuffer): void {
    const copy = this.#copies.get(buffer);
    if (copy) this.#state.gl.deleteTexture(copy.texture.handle);
    this.#copies.delete(buffer);
  }

  /** The owner of an imported buffer may write to it unseen, so its copy lasts only until the next flush. */
  forgetImported(): void {
    for (const buffer of this.#copies.keys()) if (buffer.size === Infinity) this.forget(buffer);
  }

  close(): void {
    for (const buffer of this.#copies.keys()) this.forget(buffer);
  }
}
