// Finds where a mesh lies over itself. Boxes cannot tell: those of neighbouring triangles always overlap.

/** In pixels. Triangles that reach no further into each other only share an edge, give or take rounding. */
const SLACK = 1 / 256;

/** x and y of each corner. */
export type Triangle = readonly number[];

/** Whether all of `other` lies outside some edge of `triangle`. One without area covers nothing. */
function excludes(triangle: Triangle, other: Triangle): boolean {
  for (let corner = 0; corner < 6; corner += 2) {
    const [x, y] = [triangle[corner], triangle[corner + 1]];
    const alongX = triangle[(corner + 2) % 6] - x;
    const alongY = triangle[(corner + 3) % 6] - y;
    const side = (points: Triangle, at: number): number => alongX * (points[at + 1] - y) - alongY * (points[at] - x);
    const inward = Math.sign(side(triangle, (corner + 4) % 6));
    const reach = Math.max(inward * side(other, 0), inward * side(other, 2), inward * side(other, 4));
    if (reach <= SLACK * Math.sqrt(alongX * alongX + alongY * alongY)) return true;
  }
  return false;
}

const overlap = (a: Triangle, b: Triangle): boolean => !excludes(a, b) && !excludes(b, a);

/** Gives the numbers of the cells that a triangle's box touches, on a grid with a few triangles to a cell. */
function gridOver(triangles: readonly Triangle[]): (triangle: Triangle) => number[] {
  const side = Math.ceil(Math.sqrt(triangles.length / 2));
  const least = (t: Triangle, axis: number): number => Math.min(t[axis], t[axis + 2], t[axis + 4]);
  const most = (t: Triangle, axis: number): number => Math.max(t[axis], t[axis + 2], t[axis + 4]);
  const [columnOf, rowOf] = [0, 1].map((axis) => {
    const low = triangles.reduce((value, t) => Math.min(value, least(t, axis)), Infinity);
    const high = triangles.reduce((value, t) => Math.max(value, most(t, axis)), -Infinity);
    return (value: number): number => Math.min(Math.floor(((value - low) / (high - low)) * side) || 0, side - 1);
  });
  return (triangle) => {
    const cells = [];
    const [left, right] = [columnOf(least(triangle, 0) + SLACK), columnOf(most(triangle, 0) - SLACK)];
    const [top, bottom] = [rowOf(least(triangle, 1) + SLACK), rowOf(most(triangle, 1) - SLACK)];
    for (let row = Math.max(top, 0); row <= bottom; row++) {
      for (let column = Math.max(left, 0); column <= right; column++) cells.push(row * side + column);
    }
    return cells;
  };
}

/** Cuts triangles, in order, into runs in which none overlaps another. Gives the number at which each run ends. */
export function unfoldedRuns(triangles: readonly Triangle[]): number[] {
  const cellsOf = gridOver(triangles);
  const run = new Map<number, number[]>();
  const comparedWith = new Int32Array(triangles.length).fill(-1);
  const ends: number[] = [];
  triangles.forEach((triangle, number) => {
    const isUnder = (earlier: number): boolean => {
      if (comparedWith[earlier] === number) return false;
      comparedWith[earlier] = number;
      return overlap(triangles[earlier], triangle);
    };
    const cells = cellsOf(triangle);
    if (cells.some((cell) => run.get(cell)?.some(isUnder))) {
      ends.push(number);
      run.clear();
    }
    for (const cell of cells) {
      if (!run.has(cell)) run.set(cell, []);
      run.get(cell)!.push(number);
    }
  });
  return [...ends, triangles.length];
}
