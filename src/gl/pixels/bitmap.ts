// glBitmap (OpenGL 2.1, section 3.7). The glyphs of a line of text are gathered into one draw from the atlas.
import type { ShaderBuilder } from "../../builder/shader-builder.ts";
import type { Glyph } from "../../draw/bitmap.ts";
import { staged, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context, Pending } from "../context.ts";
import { Shaded } from "../draw/stages.ts";
import { RasterPosition } from "../feedback/raster-position.ts";
import { RenderMode } from "../feedback/render-mode.ts";
import { ready } from "../framebuffers/draw-target.ts";
import { rgba8 } from "../pictures/internal-formats.ts";
import { checkRoom } from "../pictures/limits.ts";
import type { PixelStages } from "../shaders/pixel-stages.ts";
import { bits } from "./encodings.ts";
import { prepareFragments, readRaster } from "./fragments.ts";
import { checkSize, givenPixels } from "./memory.ts";
import { boxOf, copyOf, isEmpty, type Pixels } from "./pixels.ts";

/** As in Mesa, a position that rounding has left just short of a pixel's edge counts as on it. */
const NUDGE = 1e-4;
const MOST_GLYPHS = 4096;

class Text implements PixelStages, Pending {
  readonly raster = new Float32Array(Shaded.size);
  readonly uniforms = {};
  readonly resources = {};
  readonly #gl: Context;
  readonly #next = new Float32Array(Shaded.size);
  /** Each one's origin puts it in its place from the corner of the target. */
  #glyphs: Glyph[] = [];
  #position: number[] | undefined;
  #draw!: ReturnType<typeof prepareFragments>;

  constructor(gl: Context) {
    this.#gl = gl;
  }

  /** The drawing layer has a vertex stage of its own for bitmaps. */
  vertex(b: ShaderBuilder): void {
    b.output("gl_Position", b.vector(0, 0, 0, 1));
  }

  fragment(): void {}

  add({ width, height, bytes, start, rowStride, lsbFirst }: Pixels, x: number, y: number): void {
    const gl = this.#gl;
    const next = this.#next;
    const { position } = gl.part(RasterPosition);
    // Only a new raster position brings new values.
    if (position !== this.#position) readRaster(gl, next);
    const isNew = position !== this.#position && next.some((value, i) => value !== this.raster[i]);
    this.#position = position;
    if (gl.pending !== this || this.#glyphs.length >= MOST_GLYPHS || isNew) {
      this.#draw = prepareFragments(gl, this);
      this.raster.set(next);
      gl.pending = this;
    }
    if (!Number.isFinite(x + y)) return;
    const [rowLength, skipPixels] = [8 * rowStride, 8 * start];
    this.#glyphs.push({ width, height, bits: bytes, alignment: 1, rowLength, skipPixels, lsbFirst, origin: [-x, -y] });
  }

  flush(): void {
    const [glyphs, { raster }] = [this.#glyphs, this];
    const inputs = { gl_FogFragCoord: [raster[Shaded.fogCoord]] };
    this.#glyphs = [];
    const depth = raster[Shaded.position + 2];
    // This runs inside some later call, which a failure here must not undo.
    try {
      this.#draw((recorder) => recorder.drawBitmap(glyphs, { position: [0, 0], depth, inputs }));
    } catch (error) {
      this.#gl.report(error, "bitmap", []);
    }
  }
}

function bitmap(
  gl: Context,
  width: number,
  height: number,
  ...rest: [number, number, number, number, Pointer]
): () => void {
  const [originX, originY, advanceX, advanceY, pointer] = rest;
  const size = checkSize(boxOf(0, 0, width, height));
  checkRoom(gl, rgba8, size);
  const given = isEmpty(size) ? undefined : givenPixels(gl, pointer, bits, size);
  const glyph = given && copyOf(given);
  return () => {
    const { isValid, position } = gl.part(RasterPosition);
    if (!gl.pending) ready(gl, "draw");
    if (!isValid) return;
    const isDrawn = !gl.part(RenderMode).rasterToken(GL.BITMAP_TOKEN);
    if (isDrawn && glyph) gl.part(Text).add(glyph, position[0] + NUDGE - originX, position[1] + NUDGE - originY);
    position[0] += advanceX;
    position[1] += advanceY;
  };
}

export const bitmapFeature: Feature = { commands: { bitmap: staged(bitmap) } };
