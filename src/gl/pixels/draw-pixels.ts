// glDrawPixels and glCopyPixels (OpenGL 2.1, sections 3.6.4, 4.3.1 and 4.3.3). Either puts its pixels in a scratch
// picture, and draws that at the raster position.
import type { ShaderBuilder } from "../../builder/shader-builder.ts";
import type { TextureView } from "../../device/device.ts";
import { vec4f } from "../../ir/types.ts";
import { listed, staged, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidOperation } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { Shaded } from "../draw/stages.ts";
import { RasterPosition } from "../feedback/raster-position.ts";
import { RenderMode } from "../feedback/render-mode.ts";
import { scissored, stencilMaskOf } from "../framebuffers/clear.ts";
import { drawTarget, readImage } from "../framebuffers/draw-target.ts";
import { Window } from "../framebuffers/window.ts";
import { copyColor, mappingOf, packDepthStencil, unpackDepthStencil } from "../pictures/copies.ts";
import { isFloat, rgba8 } from "../pictures/internal-formats.ts";
import { checkRoom } from "../pictures/limits.ts";
import { nearest, packedDepth, sourcePlace } from "../pictures/paint-steps.ts";
import { Painter } from "../pictures/painter.ts";
import { scratch, scratchOf, type Region } from "../pictures/picture.ts";
import type { PixelStages } from "../shaders/pixel-stages.ts";
import { converted } from "./convert.ts";
import { depthAndStencil, encodingOf, rgbaBytes, rgbaFloats, type Kind } from "./encodings.ts";
import { prepareFragments, readRaster } from "./fragments.ts";
import { checkSize, givenPixels } from "./memory.ts";
import { boxOf, clipped, coveredBy, isEmpty, partOf, type Box } from "./pixels.ts";
import { aspectsOf } from "./read-pixels.ts";
import { transferChange, transferStep } from "./transfer.ts";

/** A quad whose fragments take their colours from a picture. */
class ColorQuad implements PixelStages {
  readonly raster = new Float32Array(Shaded.size);
  /** The quad's corner and size in clip space, its depth, and the mapping from its pixels to the picture's. */
  readonly uniforms = { gl_Box: new Float32Array(4), gl_Depth: new Float32Array(4), gl_Mapping: new Float32Array(4) };
  readonly resources: { gl_Pixels?: TextureView } = {};
  protected readonly isDepth: boolean = false;

  vertex(b: ShaderBuilder): void {
    // Bits say which of the six corners are on the right, and which at the top.
    const corners = b.shiftRight(b.convert(b.vector(0b010110, 0b110100), "u32"), b.builtin("vertex-index"));
    const box = b.uniform("gl_Box", vec4f);
    const place = b.add(b.swizzle(box, "xy"), b.multiply(b.convert(b.and(corners, 1), "f32"), b.swizzle(box, "zw")));
    b.output("gl_Position", b.vector(place, b.swizzle(b.uniform("gl_Depth", vec4f), "x"), 1));
  }

  fragment(b: ShaderBuilder): void {
    const texel = nearest(b, b.texture("gl_Pixels", { isUnfilterable: true }), sourcePlace(b, "gl_Mapping"));
    if (this.isDepth) b.output("gl_FragDepth", packedDepth(b, texel));
    else b.output("gl_Color", texel);
  }
}

class DepthQuad extends ColorQuad {
  protected override readonly isDepth = true;
}

function drawQuad(gl: Context, quad: ColorQuad, from: Region, to: Box, within: Box): void {
  const { uniforms, resources, raster } = quad;
  const { width, height } = drawTarget(gl).target;
  resources.gl_Pixels = from.picture.view(gl);
  readRaster(gl, raster);
  uniforms.gl_Box.set([
    (2 * within.x) / width - 1,
    (2 * within.y) / height - 1,
    (2 * within.width) / width,
    (2 * within.height) / height,
  ]);
  uniforms.gl_Depth[0] = 2 * raster[Shaded.position + 2] - 1;
  uniforms.gl_Mapping.set(mappingOf(from, to));
  prepareFragments(
    gl,
    quad,
  )((recorder) => {
    recorder.setOverlap({ none: true });
    recorder.draw(6, 0);
    recorder.setOverlap(undefined);
  });
}

/**
 * Draws the part `available` of an image whose corner, pixel (0, 0), lies at the raster position. `fetch` gives a scratch
 * with the pixels of a part of that.
 */
function drawImage(gl: Context, kind: Kind, token: number, available: Box, fetch: (part: Box) => Region): void {
  gl.part(Painter).work(() => {
    gl.part(Window).followCanvas();
    const target = drawTarget(gl);
    const hasStencil = kind.endsWith("stencil");
    if ((kind.startsWith("depth") && !target.hasDepth) || (hasStencil && !target.hasStencil))
      invalidOperation("The draw framebuffer has no such buffer.");
    const { isValid, position: exact } = gl.part(RasterPosition);
    if (!isValid || gl.part(RenderMode).rasterToken(token)) return;

    // As in Mesa, the image starts at the nearest corner of a pixel.
    const position = exact.map(Math.round);
    const { zoom, depth } = gl.state;
    const zoomed = ({ x, y, width, height }: Box): Box =>
      boxOf(position[0] + x * zoom.x, position[1] + y * zoom.y, width * zoom.x, height * zoom.y);
    const within = clipped(coveredBy(zoomed(available)), scissored(gl, target));
    if (!(within.width * within.height > 0)) return;
    // Only the pixels that can be seen are fetched, and one more on each side.
    const seen = coveredBy(
      boxOf(
        (within.x - position[0]) / zoom.x,
        (within.y - position[1]) / zoom.y,
        within.width / zoom.x,
        within.height / zoom.y,
      ),
    );
    const part = clipped(boxOf(seen.x - 1, seen.y - 1, seen.width + 2, seen.height + 2), available);
    if (isEmpty(part)) return;
    checkRoom(gl, rgba8, part);
    const from = fetch(part);
    if (!hasStencil) return drawQuad(gl, gl.part(kind === "depth" ? DepthQuad : ColorQuad), from, zoomed(part), within);
    // Stencil is written with no test but the scissor.
    const paint = { depth: kind !== "stencil" && depth.writeMask, stencilMask: stencilMaskOf(gl), within };
    unpackDepthStencil(gl, from, drawTarget(gl), zoomed(part), paint);
  });
}

function drawPixels(
  gl: Context,
  width: number,
  height: number,
  format: number,
  type: number,
  pointer: Pointer,
): () => void {
  const box = checkSize(boxOf(0, 0, width, height));
  const encoding = encodingOf(format, type);
  const { kind } = encoding;
  const pixels = givenPixels(gl, pointer, encoding, box);
  return () =>
    drawImage(gl, kind, GL.DRAW_PIXEL_TOKEN, pixels ? box : boxOf(0, 0, 0, 0), (part) => {
      const hasFloats = drawTarget(gl).colors.some((color) => color?.format.endsWith("float"));
      const form = kind !== "color" && kind !== "index" ? depthAndStencil : hasFloats ? rgbaFloats : rgbaBytes;
      return scratchOf(gl, converted(partOf(pixels!, part), form, { step: transferStep(gl, kind) }));
    });
}

const copiedKinds: Partial<Record<number, Kind>> = {
  [GL.COLOR]: "color",
  [GL.DEPTH]: "depth",
  [GL.STENCIL]: "stencil",
  [GL.DEPTH_STENCIL]: "depth-stencil",
};

function copyPixels(gl: Context, x: number, y: number, width: number, height: number, type: number): void {
  const box = checkSize(boxOf(x, y, width, height));
  const kind = copiedKinds[type] ?? invalidEnum(type, "a kind of pixels");
  const image = readImage(gl, aspectsOf(kind));
  const inside = clipped(box, image);
  drawImage(gl, kind, GL.COPY_PIXEL_TOKEN, { ...inside, x: inside.x - x, y: inside.y - y }, (part) => {
    const from = { ...image, ...part, x: x + part.x, y: y + part.y, z: image.z };
    if (kind !== "color") {
      const [depth, stencil] = (["depth", "stencil"] as const).map((aspect) =>
        kind.includes(aspect) ? transferChange(gl, aspect) : undefined,
      );
      return packDepthStencil(gl, from, depth, stencil);
    }
    const { format } = image.picture;
    const copy = scratch(gl, isFloat(format) ? format : rgba8, part);
    copyColor(gl, from, copy, transferChange(gl, kind));
    return copy;
  });
}

export const drawPixelsFeature: Feature = {
  commands: { drawPixels: staged(drawPixels), copyPixels: listed(copyPixels) },
};
