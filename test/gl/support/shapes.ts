// One shape of each kind of primitive, for the tests of vertices and of display lists.

export const ring = [
  [3, 3],
  [13, 2],
  [15, 8],
  [12, 14],
  [6, 15],
  [2, 10],
].map(([x, y]) => [x + 0.3, y + 0.2]);
const ladder = [
  [2, 2],
  [3, 14],
  [8, 3],
  [7, 13],
  [14, 2],
  [13, 15],
].map(([x, y]) => [x + 0.3, y + 0.2]);
export const palette = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 0],
  [0, 1, 1],
  [1, 0, 1],
];

function shape(gl, mode, points) {
  gl.begin(mode);
  points.forEach((point, i) => (gl.color3fv(palette[i]), gl.vertex2fv(point)));
  gl.end();
}

export function list(gl, body, mode = gl.COMPILE) {
  const name = gl.genLists(1);
  gl.newList(name, mode);
  body();
  gl.endList();
  return name;
}

/** llvmpipe cuts a smooth quad as other drivers do only if it has indices, as it has in a list. */
export function everyMode(gl, listsQuads = false) {
  for (let mode = gl.POINTS; mode <= gl.POLYGON; mode++) {
    gl.loadIdentity();
    gl.translatef(16 * (mode % 4), 16 * (mode >> 2), 0);
    const draw = () => shape(gl, mode, mode === gl.TRIANGLE_STRIP || mode === gl.QUAD_STRIP ? ladder : ring);
    if (listsQuads && mode === gl.QUADS) gl.callList(list(gl, draw));
    else draw();
  }
}
