export interface GearShape {
  hole: number;
  radius: number;
  width: number;
  teeth: number;
}

type Point = [x: number, y: number];

const TOOTH_DEPTH = 0.7;

/** Anticlockwise quads, with a position and a normal for each corner. */
export function gear({ hole, radius, width, teeth }: GearShape) {
  // The outline has four points to a tooth: two at its root, and two at its tip.
  const around = (step: number, distance: number): Point => {
    const angle = (step * Math.PI) / (2 * teeth);
    return [distance * Math.cos(angle), distance * Math.sin(angle)];
  };
  const rim = (step: number) => around(step, radius + TOOTH_DEPTH * ([1, 2].includes(step % 4) ? 0.5 : -0.5));

  const vertices: number[] = [];
  const face = (corners: Point[], side: number) => {
    for (const corner of corners) vertices.push(...corner, (side * width) / 2, 0, 0, side);
  };
  const wall = (from: Point, to: Point) => {
    const normal = [to[1] - from[1], from[0] - to[0], 0];
    [from, to, to, from].forEach((corner, i) => vertices.push(...corner, i < 2 ? -width / 2 : width / 2, ...normal));
  };
  for (let step = 0; step < 4 * teeth; step++) {
    const wedge = [around(step, hole), rim(step), rim(step + 1), around(step + 1, hole)];
    face(wedge, 1);
    face(wedge.toReversed(), -1);
    wall(wedge[1], wedge[2]);
    wall(wedge[3], wedge[0]);
  }
  return new Float32Array(vertices);
}
