import { ATLAS_SIZE, GlyphAtlas, type GlyphBatch } from "../atlas.ts";
import { createTexture } from "./formats.ts";
import type { GlState } from "./gl-state.ts";

/** The glyph atlas, and a texture for each of its pages that a pass still draws from. */
export class GlyphPages {
  readonly atlas = new GlyphAtlas();
  readonly #gl: WebGL2RenderingContext;
  readonly #state: GlState;
  readonly #pages: { page: number; texture: WebGLTexture }[] = [];

  constructor(gl: WebGL2RenderingContext, state: GlState) {
    this.#gl = gl;
    this.#state = state;
  }

  /** Writes a batch's new glyphs to its page. */
  textureFor({ page, uploads }: GlyphBatch): WebGLTexture {
    const [gl, state] = [this.#gl, this.#state];
    return state.borrow(() => {
      if (this.#pages.at(-1)?.page !== page) {
        this.#pages.push({ page, texture: createTexture(gl, state, "r8unorm", [ATLAS_SIZE, ATLAS_SIZE]) });
      }
      const { texture } = this.#pages[this.#pages.length - 1];
      for (const { x, y, width, height, texels } of uploads) {
        this.#unpackPlainly();
        state.editTexture(texture);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, gl.RED, gl.UNSIGNED_BYTE, texels);
      }
      return texture;
    });
  }

  #unpackPlainly(): void {
    const [gl, state] = [this.#gl, this.#state];
    state.buffer(gl.PIXEL_UNPACK_BUFFER)(null);
    state.pixelStore(gl.UNPACK_ALIGNMENT)(1);
    for (const count of [gl.UNPACK_ROW_LENGTH, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_PIXELS]) state.pixelStore(count)(0);
    for (const flag of [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL]) state.pixelStore(flag)(false);
  }

  dropOldPages(): void {
    for (const { texture } of this.#pages.splice(0, this.#pages.length - 1)) this.#gl.deleteTexture(texture);
  }

  destroy(): void {
    for (const { texture } of this.#pages.splice(0)) this.#gl.deleteTexture(texture);
  }
}
