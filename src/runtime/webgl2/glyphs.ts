import type { Attribute } from "../../index.ts";
import { ATLAS_SIZE, GLYPH_VERTEX_FLOATS, GlyphAtlas, type GlyphBatch } from "../../draw/atlas.ts";
import { rasterInput, type Raster } from "../../draw/bitmap.ts";
import type { AttributeSource, BufferAt } from "./draw.ts";
import { createTexture } from "./formats.ts";
import type { GlState } from "./gl-state.ts";
import { feedOf, readVertexLayout } from "./vertex-layout.ts";

const glyphFeeds = readVertexLayout([
  {
    arrayStride: 4 * GLYPH_VERTEX_FLOATS,
    attributes: [
      { name: "gl_Vertex", format: "float32x4" },
      { name: "bitmapCoordinate", format: "float32x2", offset: 16 },
    ],
  },
]);

/** The glyphs' vertices feed the position and what lowering added. The fragment shader's own inputs are constant. */
export function glyphAttributes(attributes: readonly Attribute[], from: BufferAt, raster: Raster): AttributeSource[] {
  return attributes.map((attribute) => {
    const feed = attribute.added || attribute.name === "gl_Vertex" ? feedOf(attribute, glyphFeeds) : undefined;
    return feed ? { attribute, feed, from } : { attribute, value: rasterInput(raster, attribute.name) };
  });
}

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
