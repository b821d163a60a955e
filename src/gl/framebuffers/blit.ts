// glBlitFramebuffer, which stretches a box of the read framebuffer over one of the draw framebuffer.
import { listed, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidOperation, invalidValue, oneOf } from "../api/errors.ts";
import type { Context } from "../context.ts";
import { mappingOf, packDepthStencil, paintColor, unchanged, unpackDepthStencil } from "../pictures/copies.ts";
import { Painter } from "../pictures/painter.ts";
import { boxOf, clipped, coveredBy, isEmpty, type Box } from "../pixels/pixels.ts";
import { scissored } from "./clear.ts";
import { drawTarget, ready } from "./draw-target.ts";
import { DEPTH_POINT, STENCIL_POINT } from "./framebuffer.ts";

function blit(gl: Context, from: Box, to: Box, bits: number, filter: number): void {
  const [read, draw] = [ready(gl, "read"), ready(gl, "draw")];
  const isLinear = oneOf(filter, [GL.NEAREST, GL.LINEAR], "a filter") === GL.LINEAR;
  if (bits & ~(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT))
    invalidValue("The mask has a bit that names no buffer.");
  if (isLinear && bits & ~GL.COLOR_BUFFER_BIT) invalidOperation("Depth and stencil cannot be filtered.");
  const isStretched = Math.abs(from.width) !== Math.abs(to.width) || Math.abs(from.height) !== Math.abs(to.height);
  if (isStretched && (read.sampleCount > 1 || draw.sampleCount > 1))
    invalidOperation("Multisampled pixels cannot be stretched.");
  if (from.width * from.height * to.width * to.height === 0) return;

  gl.part(Painter).work(() => {
    // Only the pixels whose source lies in the read framebuffer change.
    const { bounds } = read;
    const [across, up, x, y] = mappingOf(to, from);
    const image = boxOf(x, y, bounds.width * across, bounds.height * up);
    const within = clipped(clipped(coveredBy(to), coveredBy(image)), scissored(gl, drawTarget(gl)));
    if (isEmpty(within)) return;

    // Reading an image may end the drawing to a stand-in, so each target is asked for after its source.
    const color = bits & GL.COLOR_BUFFER_BIT ? read.read : undefined;
    color?.picture.image(gl);
    if (color)
      paintColor(gl, { ...color, ...bounds, z: color.z }, drawTarget(gl), image, {
        steps: [],
        within,
        isLinear: isLinear && isStretched,
      });
    const depth = bits & GL.DEPTH_BUFFER_BIT && draw.at(DEPTH_POINT) ? read.at(DEPTH_POINT) : undefined;
    const stencil = bits & GL.STENCIL_BUFFER_BIT && draw.at(STENCIL_POINT) ? read.at(STENCIL_POINT) : undefined;
    const source = depth ?? stencil;
    if (!source) return;
    const packed = packDepthStencil(gl, { ...source, ...bounds }, depth && unchanged, stencil && unchanged);
    unpackDepthStencil(gl, packed, drawTarget(gl), image, { depth: !!depth, stencilMask: stencil ? 0xff : 0, within });
  });
}

const between = ([left, bottom, right, top]: number[]): Box => boxOf(left, bottom, right - left, top - bottom);

export const blitFeature: Feature = {
  commands: {
    blitFramebuffer: listed((gl, ...args: number[]) =>
      blit(gl, between(args), between(args.slice(4)), args[8], args[9]),
    ),
  },
};
