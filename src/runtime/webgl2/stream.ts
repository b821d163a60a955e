const FIRST_SIZE = 1 << 16;
const LARGEST_KEPT = 1 << 24;

/** Gathers the bytes that a pass's draws need, to send them to one GL buffer in one call. */
export class Stream {
  readonly buffer: WebGLBuffer;
  readonly alignment: number;
  readonly #gl: WebGL2RenderingContext;
  #bytes = new Uint8Array(FIRST_SIZE);
  #length = 0;

  constructor(gl: WebGL2RenderingContext, alignment: number) {
    this.buffer = gl.createBuffer();
    this.#gl = gl;
    this.alignment = alignment;
  }

  /** Gives the offset at which the data will lie. */
  append(data: ArrayBufferView): number {
    const offset = this.#length;
    this.#length += Math.ceil(data.byteLength / this.alignment) * this.alignment;
    if (this.#length > this.#bytes.length) {
      const larger = new Uint8Array(2 * this.#length);
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    this.#bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), offset);
    return offset;
  }

  /** `bind` must bind the buffer to `target`. */
  upload(target: GLenum, bind: (buffer: WebGLBuffer) => void): void {
    if (this.#length === 0) return;
    bind(this.buffer);
    this.#gl.bufferData(target, this.#bytes, this.#gl.STREAM_DRAW, 0, this.#length);
  }

  reset(): void {
    this.#length = 0;
    if (this.#bytes.length > LARGEST_KEPT) this.#bytes = new Uint8Array(FIRST_SIZE);
  }
}
