import { Buffer, BufferUsage, Geometry, Texture, TextureSource, type TEXTURE_FORMATS } from "pixi.js";
import { VERTEX_FLOATS } from "./pieces.ts";

/** How many textures outlive a render that did not use them. */
const SPARE_TEXTURES = 6;

interface TextureOptions {
  /** In pixels. */
  readonly width: number;
  readonly height: number;
  readonly format: TEXTURE_FORMATS;
  readonly resolution?: number;
  readonly antialias?: boolean;
}

function createGeometry(): Geometry {
  const usage = BufferUsage.VERTEX | BufferUsage.COPY_DST;
  const buffer = new Buffer({ data: new Float32Array(VERTEX_FLOATS), usage, shrinkToFit: false });
  const stride = 4 * VERTEX_FLOATS;
  return new Geometry({
    attributes: {
      aPosition: { buffer, stride, offset: 0, format: "float32x2" },
      aUV: { buffer, stride, offset: 8, format: "float32x2" },
      aColor: { buffer, stride, offset: 16, format: "float32x4" },
    },
  });
}

/** One renderer's textures and buffers. WebGPU runs a render at its end, so none is resized or freed before then. */
export class Scratch {
  /** The least recently used comes first. */
  readonly #textures = new Map<string, Texture>();
  readonly #usedTextures = new Set<Texture>();
  readonly #geometries: Geometry[] = [];
  #usedGeometries = 0;

  /** The same role and options give the same texture. `prepare` sees a new one. */
  texture(role: string, options: TextureOptions, prepare?: (texture: Texture) => void): Texture {
    const { width, height, format, resolution = 1, antialias = false } = options;
    const key = [role, width, height, format, resolution, antialias].join();
    let texture = this.#textures.get(key);
    if (!texture) {
      const source = new TextureSource({ format, antialias, scaleMode: "nearest", autoGenerateMipmaps: false });
      source.resize(width / resolution, height / resolution, resolution);
      texture = new Texture({ source });
      prepare?.(texture);
    }
    this.#textures.delete(key);
    this.#textures.set(key, texture);
    this.#usedTextures.add(texture);
    return texture;
  }

  /** A geometry that nothing else in this render uses, with the vertices that `fill` writes. */
  geometry(vertexCount: number, fill: (vertices: Float32Array) => void): Geometry {
    const geometry = (this.#geometries[this.#usedGeometries++] ??= createGeometry());
    const [buffer] = geometry.buffers;
    const floats = vertexCount * VERTEX_FLOATS;
    const vertices = floats > buffer.data.length ? new Float32Array(2 * floats) : (buffer.data as Float32Array);
    fill(vertices);
    buffer.setDataWithSize(vertices, floats, true);
    return geometry;
  }

  endRender(spare = SPARE_TEXTURES): void {
    for (const [key, texture] of this.#textures) {
      if (this.#textures.size <= this.#usedTextures.size + spare) break;
      this.#textures.delete(key);
      texture.destroy(true);
    }
    this.#usedTextures.clear();
    this.#usedGeometries = 0;
  }

  clear(): void {
    this.#usedTextures.clear();
    this.endRender(0);
    for (const geometry of this.#geometries.splice(0)) geometry.destroy(true);
  }
}
