// `unfixed/raster`: wide, stippled and smooth lines, polygon modes and OpenGL's points, for `createCompiler`.
import type { RasterSupport } from "./entry/expander.ts";
import { expand } from "./entry/expansion/expand.ts";
import { lineSmooth, lineStipple, lineWidth } from "./passes/raster/lines.ts";
import { point, pointCoverage } from "./passes/raster/point.ts";
import { edgeFlags, polygonMode, polygonOffset, polygonSmooth } from "./passes/raster/polygons.ts";

export const raster: RasterSupport = {
  passes: [
    point,
    lineWidth,
    polygonMode,
    polygonOffset,
    edgeFlags,
    pointCoverage,
    lineStipple,
    lineSmooth,
    polygonSmooth,
  ],
  expand,
};
