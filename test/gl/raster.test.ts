// Lines, points and polygon modes, against llvmpipe.
import { describe, test } from "vitest";
import { expectNear } from "../support/near.ts";
import { pixelSpace, quad, random } from "./support/kit.ts";
import { matchesMesa, playOnBackends, type Gl } from "./support/oracle.ts";

/** A power of two, so that llvmpipe has no rounding errors that would lengthen a line by a step of its pattern. */
const size = { width: 128, height: 128 };

/** A device may put vertices on a grid of only 1/16 of a pixel, so a sloping edge can take a pixel that llvmpipe leaves. */
const sloping = { ...size, outliers: 16 };
/** In perspective, coverage can be 1/32 out at each side of a quad on that grid. */
const soft = { ...size, tolerance: 16, outliers: 4 };
/** Where two smooth dashes meet, llvmpipe blends each of them and we blend their sum. */
const dashed = { ...size, tolerance: 4, outliers: 12 };

function path(gl: Gl, mode: number, corners: number[][]) {
  gl.begin(mode);
  corners.forEach(([x, y, z = 0, w = 1], i) => {
    gl.color3f(0.3 + 0.35 * (i % 3), 1 - 0.2 * (i % 4), 0.5 + 0.5 * (i % 2));
    gl.vertex4f(x * w, y * w, z * w, w);
  });
  gl.end();
}

/** Calls `draw` in each of 16 cells, with a source of places in the cell. They lie on a grid of `steps` to a pixel. */
function inCells(gl: Gl, seed: number, steps: number, draw: (place: () => number[], cell: number) => void) {
  const next = random(seed);
  const within = (start: number) => start + Math.round((3 + 18 * next()) * steps) / steps;
  pixelSpace(gl, 128);
  for (let cell = 0; cell < 16; cell++) draw(() => [within(24 * (cell % 4)), within(24 * (cell >> 2))], cell);
}

function blend(gl: Gl) {
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
}

/** A hexagon, counter-clockwise unless `turn` is -1. */
const hexagon = (x: number, y: number, radius: number, turn = 1) =>
  [0, 1, 2, 3, 4, 5].map((i) => [x + radius * Math.cos(turn * i + 0.2), y + radius * Math.sin(turn * i + 0.2)]);

describe("lines", () => {
  // These are the device's own, and WebGPU does not say which pixels a sloping one has.
  test("of width 1 that run along the axes", () =>
    matchesMesa((gl) => {
      gl.shadeModel(gl.FLAT);
      inCells(gl, 1, 1, (place) => {
        const [[left, bottom], [right, top]] = [place(), place()];
        path(gl, gl.LINES, [
          [left, bottom + 0.5],
          [right, bottom + 0.5],
          [left + 0.5, top],
          [left + 0.5, bottom],
        ]);
      });
    }, size));

  test.each([1, 256])("that are wide, with ends on a grid of %s to a pixel", (steps) =>
    matchesMesa(
      (gl) =>
        inCells(gl, 2, steps, (place, cell) => {
          gl.lineWidth(1.2 + cell / 4);
          path(gl, gl.LINE_STRIP, [place(), place(), place()]);
        }),
      sloping,
    ),
  );

  test("that are smooth, short, or in perspective", () =>
    matchesMesa((gl) => {
      blend(gl);
      gl.enable(gl.LINE_SMOOTH);
      inCells(gl, 3, 256, (place, cell) => {
        const [x, y] = place();
        gl.lineWidth(0.5 + cell / 4);
        path(gl, gl.LINES, [place(), [...place(), 0, 1 + (cell % 3)], [x, y], [x + 0.6, y + 0.3]]);
      });
    }, soft));

  test.each([1, 256])("that are stippled along strips and loops, with ends on a grid of %s", (steps) =>
    matchesMesa((gl) => {
      gl.enable(gl.LINE_STIPPLE);
      inCells(gl, 4, steps, (place, cell) => {
        gl.lineWidth(1 + (cell >> 3));
        gl.lineStipple(1 + (cell % 2), 0x1c47);
        path(gl, [gl.LINES, gl.LINE_STRIP, gl.LINE_LOOP][cell % 3], [place(), place(), place(), place()]);
      });
    }, sloping),
  );

  test("that are smooth and stippled", () =>
    matchesMesa((gl) => {
      blend(gl);
      gl.enable(gl.LINE_SMOOTH);
      gl.enable(gl.LINE_STIPPLE);
      gl.lineStipple(3, 0x3333);
      gl.shadeModel(gl.FLAT);
      inCells(gl, 5, 256, (place) => path(gl, gl.LINE_STRIP, [place(), place(), place()]));
    }, dashed));

  test("are clipped by their centres, to the view and to a plane", () =>
    matchesMesa((gl) => {
      pixelSpace(gl, 128);
      gl.lineWidth(9);
      gl.enable(gl.CLIP_PLANE0);
      gl.clipPlane(gl.CLIP_PLANE0, new Float64Array([-1, -0.25, 0, 95.9]));
      path(gl, gl.LINES, [
        [-2, 5],
        [-2, 90],
        [-3, 20],
        [6, 60],
        [20, 10, -3],
        [40, 80, 2],
        [50, 70],
        [120, 81],
      ]);
      path(gl, gl.LINES, [
        [50, 40],
        [40, 45, 0, -1],
      ]);
    }, size));

  test("keep their pattern where a logic op splits the draw", () =>
    matchesMesa(
      (gl) => {
        gl.enable(gl.COLOR_LOGIC_OP);
        gl.logicOp(gl.XOR);
        gl.enable(gl.LINE_STIPPLE);
        gl.lineStipple(2, 0x3f3f);
        gl.lineWidth(3);
        gl.shadeModel(gl.FLAT);
        const corners: number[][] = [];
        inCells(gl, 6, 4, (place) => corners.push(place(), place(), place(), place(), place()));
        path(gl, gl.LINE_LOOP, corners);
      },
      { ...size, outliers: 32 },
    ));
});

describe("points", () => {
  test.each([2, 256])("are whole squares, with centres on a grid of %s", (steps) =>
    matchesMesa((gl) => {
      inCells(gl, 7, steps, (place, cell) => {
        gl.pointSize(0.5 + cell / 2);
        path(gl, gl.POINTS, [place(), place(), [-0.5, 6 * cell], [127.5, 6 * cell]]);
      });
    }, size),
  );

  test("are discs when smooth", () =>
    matchesMesa((gl) => {
      blend(gl);
      gl.enable(gl.POINT_SMOOTH);
      inCells(gl, 8, 16, (place, cell) => {
        gl.pointSize(1 + cell);
        gl.color4f(1, 0.5, 0.25, cell % 2 ? 1 : 0.5);
        gl.begin(gl.POINTS);
        gl.vertex2f(...(place() as [number, number]));
        gl.end();
      });
    }, size));

  test("are sprites with either origin", () =>
    matchesMesa((gl) => {
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      gl.texImage2D(
        gl.TEXTURE_2D,
        0,
        gl.LUMINANCE,
        4,
        2,
        0,
        gl.LUMINANCE,
        gl.UNSIGNED_BYTE,
        Uint8Array.of(0, 40, 80, 120, 130, 170, 210, 250),
      );
      for (const capability of [gl.TEXTURE_2D, gl.POINT_SPRITE]) gl.enable(capability);
      gl.texEnvi(gl.POINT_SPRITE, gl.COORD_REPLACE, 1);
      inCells(gl, 9, 4, (place, cell) => {
        gl.pointSize(4.25 + cell / 2);
        gl.pointParameteri(gl.POINT_SPRITE_COORD_ORIGIN, cell % 2 ? gl.LOWER_LEFT : gl.UPPER_LEFT);
        path(gl, gl.POINTS, [place()]);
      });
    }, size));
});

test("smooth polygons that blend by saturation have soft rims and no seam", async () => {
  const outcomes = await playOnBackends((gl) => {
    pixelSpace(gl);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA_SATURATE, gl.ONE);
    gl.enable(gl.POLYGON_SMOOTH);
    quad(gl, 4.25, 4, 8.25, 20);
    quad(gl, 12.5, 4, 8.25, 20);
  });
  for (const { pixels } of outcomes) {
    const row = Array.from({ length: 19 }, (_, x) => pixels[4 * (14 * 32 + 3 + x)]);
    expectNear(row, [0, 191, ...Array(15).fill(255), 191, 0], 8);
  }
});

describe("a polygon mode", () => {
  const primitives = (gl: Gl) => [
    gl.POLYGON,
    gl.QUADS,
    gl.QUAD_STRIP,
    gl.TRIANGLE_FAN,
    gl.TRIANGLE_STRIP,
    gl.TRIANGLES,
  ];

  function everyPrimitive(gl: Gl, but?: number) {
    pixelSpace(gl, 128);
    primitives(gl).forEach((mode, i) => {
      const corners = hexagon(16 + 32 * (i % 3), 24 + 48 * Math.floor(i / 3), 13);
      const isStrip = mode === gl.QUAD_STRIP || mode === gl.TRIANGLE_STRIP;
      if (mode !== but) path(gl, mode, isStrip ? [0, 1, 5, 2, 4, 3].map((corner) => corners[corner]) : corners);
    });
  }

  test("outlines each polygon, in its flat colour, with a pattern that runs round it", () =>
    matchesMesa((gl) => {
      gl.polygonMode(gl.FRONT_AND_BACK, gl.LINE);
      gl.shadeModel(gl.FLAT);
      gl.enable(gl.LINE_STIPPLE);
      gl.lineStipple(1, 0x3fff);
      // llvmpipe starts the pattern at another corner of these quads, as it may.
      everyPrimitive(gl, gl.QUAD_STRIP);
    }, sloping));

  test("blends each edge in turn where they overlap", () =>
    matchesMesa((gl) => {
      gl.polygonMode(gl.FRONT_AND_BACK, gl.LINE);
      gl.lineWidth(4);
      gl.shadeModel(gl.FLAT);
      gl.enable(gl.COLOR_LOGIC_OP);
      gl.logicOp(gl.XOR);
      everyPrimitive(gl);
    }, sloping));

  test("differs by face, after culling, with edge flags and two-sided light", () =>
    matchesMesa((gl) => {
      pixelSpace(gl, 128);
      gl.enable(gl.LIGHTING);
      gl.lightModeli(gl.LIGHT_MODEL_TWO_SIDE, 1);
      gl.materialfv(gl.FRONT, gl.EMISSION, Float32Array.of(1, 0, 0, 1));
      gl.materialfv(gl.BACK, gl.EMISSION, Float32Array.of(0, 1, 0, 1));
      gl.pointSize(3);
      [
        [gl.LINE, gl.FILL],
        [gl.POINT, gl.LINE],
        [gl.LINE, gl.POINT],
        [gl.LINE, gl.LINE],
      ].forEach(([front, back], row) => {
        gl.polygonMode(gl.FRONT, front);
        gl.polygonMode(gl.BACK, back);
        if (row === 2) gl.frontFace(gl.CW);
        if (row === 3) gl.enable(gl.CULL_FACE);
        for (const turn of [1, -1]) {
          gl.begin(gl.POLYGON);
          hexagon(48 + 20 * turn, 12 + 24 * row, 10, turn).forEach(
            ([x, y], i) => (gl.edgeFlag(Number(i !== 2)), gl.vertex2f(x, y)),
          );
          gl.end();
        }
      });
    }, sloping));

  test("takes its offset from the polygon's slope", () =>
    matchesMesa((gl) => {
      pixelSpace(gl, 128);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      gl.enable(gl.DEPTH_TEST);
      gl.color3f(0, 0, 0.5);
      quad(gl, 0, 0, 96, 96);
      gl.pointSize(5);
      gl.lineWidth(3);
      [
        [gl.LINE, gl.POLYGON_OFFSET_LINE],
        [gl.POINT, gl.POLYGON_OFFSET_POINT],
        [gl.FILL, gl.POLYGON_OFFSET_FILL],
      ].forEach(([mode, offset], row) => {
        gl.polygonMode(gl.FRONT, mode);
        gl.polygonMode(gl.BACK, gl.LINE);
        gl.enable(offset);
        [
          [-12.3, 0],
          [12.3, 0],
          [0, -1.5e6],
        ].forEach(([factor, units], column) => {
          const [x, y] = [4.5 + 32 * column, 4.5 + 32 * row];
          gl.polygonOffset(factor, units);
          path(gl, gl.TRIANGLES, [
            [x, y, -0.2],
            [x + 22, y, 0.2],
            [x + 11, y + 22, 0.1],
          ]);
        });
        gl.disable(offset);
      });
    }, size));
});

test("draws lines and mipmapped polygons that reach back to the eye's plane", () =>
  matchesMesa(
    (gl) => {
      for (let level = 0; level < 6; level++) {
        const texels = new Uint8Array(4096).fill(255 - 40 * level);
        gl.texImage2D(gl.TEXTURE_2D, level, gl.RGB, 32 >> level, 32 >> level, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
      }
      gl.matrixMode(gl.PROJECTION);
      gl.frustum(-0.5, 0.5, -0.5, 0.5, 1, 100);
      gl.begin(gl.LINES);
      for (const z of [0, -9]) gl.vertex3f(0.3, 1, z);
      gl.end();
      gl.enable(gl.TEXTURE_2D);
      gl.begin(gl.TRIANGLES);
      for (const [x, z] of [
        [-9, 0],
        [9, 0],
        [0, -40],
      ]) {
        gl.texCoord2f(0, z / 4);
        gl.vertex3f(x, -1, z);
      }
      gl.end();
    },
    { width: 64, height: 64, tolerance: 14, outliers: 12 },
  ));
