// The commands that set how pixels are stored, changed and zoomed, and the polygon stipple, which is stored as pixels are.
import { listed, staged, unlisted, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidValue, numbered } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import { clamp, readScalar, writeScalar } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { parameterCommands, store } from "../state/table.ts";
import { polygonStipple } from "../state/tables.ts";
import { pixelBytes } from "../vertices/buffers.ts";
import { convert, converted } from "./convert.ts";
import { bits } from "./encodings.ts";
import { givenPixels, wantedPixels } from "./memory.ts";
import { boxOf, tightPixels } from "./pixels.ts";
import { packing, transfer, unpacking } from "./tables.ts";
import { FIRST_COLOR_MAP, FIRST_INDEX_TO_COLOR_MAP, PixelMaps } from "./transfer.ts";

const MAX_PIXEL_MAP_TABLE = 256;

const mapIndex = (map: number): number => numbered(map, GL.PIXEL_MAP_I_TO_I, 10, "a pixel map");

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

const pixelMap: Command = staged((gl, map: number, size: number, values: Pointer) => {
  const index = mapIndex(map);
  if (size < 1 || size > MAX_PIXEL_MAP_TABLE) invalidValue(`A map has from 1 to ${MAX_PIXEL_MAP_TABLE} entries.`);
  if (index < FIRST_COLOR_MAP && size & (size - 1))
    invalidValue("The size of a map of indices must be a power of two.");
  const { bytes, type, largest } = values.scalar;
  const buffer = gl.buffers.unpack && viewOf(pixelBytes(gl, "unpack", values, size * bytes));
  const given = buffer
    ? Array.from({ length: size }, (_, i) => readScalar(buffer, i * bytes, type))
    : values.read(size);
  const entries = given.map((value) =>
    index < FIRST_INDEX_TO_COLOR_MAP ? Math.round(value) : clamp(value / (largest || 1)),
  );
  return () => void (gl.part(PixelMaps).all[index] = entries);
});

const getPixelMap: Command = unlisted((gl, map: number, out: Pointer) => {
  const { scalar } = out;
  const index = mapIndex(map);
  const isScaled = index >= FIRST_INDEX_TO_COLOR_MAP && scalar.largest > 0;
  const values = gl.part(PixelMaps).all[index].map((value) => (isScaled ? Math.round(value * scalar.largest) : value));
  if (!gl.buffers.pack) return out.write(values);
  const buffer = viewOf(pixelBytes(gl, "pack", out, values.length * scalar.bytes));
  values.forEach((value, i) => writeScalar(buffer, i * scalar.bytes, scalar, value));
});

const stippleSize = boxOf(0, 0, 32, 32);

export const pixelModeFeature: Feature = {
  queries: {
    [GL.MAX_PIXEL_MAP_TABLE]: () => MAX_PIXEL_MAP_TABLE,
    ...Object.fromEntries(
      Array.from({ length: 10 }, (_, i) => [
        GL.PIXEL_MAP_I_TO_I_SIZE + i,
        (gl: Context) => gl.part(PixelMaps).all[i].length,
      ]),
    ),
  },
  commands: {
    ...parameterCommands({
      name: "pixelStore",
      tables: [packing, unpacking],
      isClientState: true,
      find: ({ state }, _, pname) =>
        packing.sizeOf(pname) ? { table: packing, record: state.pack } : { table: unpacking, record: state.unpack },
    }),
    ...parameterCommands({
      name: "pixelTransfer",
      tables: [transfer],
      find: ({ state }) => ({ table: transfer, record: state.transfer }),
    }),
    pixelZoom: listed(({ state }, x: number, y: number) => void Object.assign(state.zoom, { x, y })),
    ...Object.fromEntries(
      ["fv", "uiv", "usv"].flatMap((type) => [
        [`pixelMap${type}`, pixelMap],
        [`getPixelMap${type}`, getPixelMap],
      ]),
    ),
    polygonStipple: staged((gl, mask: Pointer) => {
      const given = givenPixels(gl, mask, bits, stippleSize);
      if (!given) return undefined;
      const view = viewOf(converted(given, bits).bytes);
      const rows = Array.from({ length: 32 }, (_, y) => view.getUint32(4 * y));
      return () => store(gl, gl.state.polygonStipple, polygonStipple.byField.rows, rows);
    }),
    getPolygonStipple: unlisted((gl, out: Pointer) => {
      const pixels = tightPixels(bits, stippleSize);
      gl.state.polygonStipple.rows.forEach((row, y) => viewOf(pixels.bytes).setUint32(4 * y, row));
      convert(pixels, wantedPixels(gl, out, bits, stippleSize));
    }),
  },
};
