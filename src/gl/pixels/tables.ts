// The plain state of pixel storage, transfer and zoom (OpenGL 2.1, tables 3.1, 3.2 and 4.5).
import * as GL from "../api/enums.ts";
import { invalidValue } from "../api/errors.ts";
import { flag, float, integer, Table, within } from "../state/table.ts";

/** The enums of packing and of unpacking run alike, from two starts each. */
export const [unpacking, packing] = [
  [GL.UNPACK_SWAP_BYTES, GL.UNPACK_SKIP_IMAGES],
  [GL.PACK_SWAP_BYTES, GL.PACK_SKIP_IMAGES],
].map(
  ([first, later]) =>
    new Table({
      swapBytes: flag(first, 0),
      lsbFirst: flag(first + 1, 0),
      rowLength: integer(first + 2, 0, 0, within(0)),
      skipRows: integer(first + 3, 0, 0, within(0)),
      skipPixels: integer(first + 4, 0, 0, within(0)),
      alignment: integer(first + 5, 0, 4, (value) =>
        [1, 2, 4, 8].includes(value) ? value : invalidValue("The alignment is not 1, 2, 4 or 8."),
      ),
      skipImages: integer(later, 0, 0, within(0)),
      imageHeight: integer(later + 1, 0, 0, within(0)),
    }),
);

export const transfer = new Table({
  mapColor: flag(GL.MAP_COLOR, 0),
  mapStencil: flag(GL.MAP_STENCIL, 0),
  indexShift: integer(GL.INDEX_SHIFT, 0, 0),
  indexOffset: integer(GL.INDEX_OFFSET, 0, 0),
  redScale: float(GL.RED_SCALE, 0, 1),
  greenScale: float(GL.GREEN_SCALE, 0, 1),
  blueScale: float(GL.BLUE_SCALE, 0, 1),
  alphaScale: float(GL.ALPHA_SCALE, 0, 1),
  depthScale: float(GL.DEPTH_SCALE, 0, 1),
  redBias: float(GL.RED_BIAS, 0, 0),
  greenBias: float(GL.GREEN_BIAS, 0, 0),
  blueBias: float(GL.BLUE_BIAS, 0, 0),
  alphaBias: float(GL.ALPHA_BIAS, 0, 0),
  depthBias: float(GL.DEPTH_BIAS, 0, 0),
});

export const zoom = new Table({ x: float(GL.ZOOM_X, 0, 1), y: float(GL.ZOOM_Y, 0, 1) });
