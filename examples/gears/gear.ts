import type { GlContext } from "unfixed/gl";

export interface GearShape {
  hole: number;
  radius: number;
  width: number;
  teeth: number;
}

type Point = [x: number, y: number];

const TOOTH_DEPTH = 0.7;

/** Draws a gear as anticlockwise quads. */
export function drawGear(gl: GlContext, { hole, radius, width, teeth }: GearShape) {
  // The outline has four points to a tooth: two at its root, and two at its tip.
  const around = (step: number, distance: number): Point => {
    const angle = (step * Math.PI) / (2 * teeth);
    return [distance * Math.cos(angle), distance * Math.sin(angle)];
  };
  const rim = (step: number) => around(step, radius + TOOTH_DEPTH * ([1, 2].includes(step % 4) ? 0.5 : -0.5));

  const face = (corners: Point[], side: number) => {
    gl.normal3f(0, 0, side);
    for (const corner of corners) gl.vertex3f(...corner, (side * width) / 2);
  };
  const wall = (from: Point, to: Point) => {
    gl.normal3f(to[1] - from[1], from[0] - to[0], 0);
    [from, to, to, from].forEach((corner, i) => gl.vertex3f(...corner, i < 2 ? -width / 2 : width / 2));
  };

  gl.begin(gl.QUADS);
  for (let step = 0; step < 4 * teeth; step++) {
    const wedge = [around(step, hole), rim(step), rim(step + 1), around(step + 1, hole)];
    face(wedge, 1);
    face(wedge.toReversed(), -1);
    wall(wedge[1], wedge[2]);
    wall(wedge[3], wedge[0]);
  }
  gl.end();
}
