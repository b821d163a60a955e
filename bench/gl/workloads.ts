// Scenes of small coloured squares, each sent to OpenGL in one of the ways that old programs use.
import type { GlContext } from "unfixed/gl";

export const SIZE = 512;
export const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 0],
  [1, 1],
  [0, 1],
];
export const SIDE = 4 / SIZE;

/** The lower left corner of a square, and its colour. */
export const squareAt = (i: number) => ({
  x: ((i * 37) % 251) / 128 - 1,
  y: ((i * 101) % 241) / 128 - 1,
  color: [(i % 7) / 6, (i % 5) / 4, 1],
});

export type Square = ReturnType<typeof squareAt>;

/** Five floats for each corner: x, y, red, green and blue. */
export function fill(vertices: Float32Array, squares: readonly Square[]) {
  let at = 0;
  for (const { x, y, color } of squares) {
    for (let corner = 0; corner < 6; corner++) {
      vertices[at++] = x + SIDE * CORNERS[corner][0];
      vertices[at++] = y + SIDE * CORNERS[corner][1];
      for (let channel = 0; channel < 3; channel++) vertices[at++] = color[channel];
    }
  }
  return vertices;
}

function block(gl: GlContext, x: number, y: number) {
  gl.begin(gl.QUADS);
  gl.vertex2f(x, y);
  gl.vertex2f(x + SIDE, y);
  gl.vertex2f(x + SIDE, y + SIDE);
  gl.vertex2f(x, y + SIDE);
  gl.end();
}

function blocks(gl: GlContext, squares: readonly Square[]) {
  for (const { x, y, color } of squares) {
    gl.color3f(color[0], color[1], color[2]);
    block(gl, x, y);
  }
}

function placed(gl: GlContext, squares: readonly Square[], draw: (i: number) => void) {
  squares.forEach(({ x, y, color }, i) => {
    gl.pushMatrix();
    gl.translatef(x, y, 0);
    gl.color3f(color[0], color[1], color[2]);
    draw(i);
    gl.popMatrix();
  });
}

function listOf(gl: GlContext, body: () => void) {
  const list = gl.genLists(1);
  gl.newList(list, gl.COMPILE);
  body();
  gl.endList();
  return list;
}

/** What a programmer who wrote for the API itself would do: refill a buffer, keep one, or draw each square alone. */
export type ByHand = "streamed" | "static" | "draws";

/** Each sets up, and gives the function that draws a frame. */
export const workloads: Record<string, { byHand: ByHand; prepare(gl: GlContext, squares: Square[]): () => void }> = {
  "A glBegin for each": { byHand: "streamed", prepare: (gl, squares) => () => blocks(gl, squares) },
  "A matrix for each": {
    byHand: "streamed",
    prepare: (gl, squares) => () => placed(gl, squares, () => block(gl, 0, 0)),
  },
  "One client array": {
    byHand: "streamed",
    prepare(gl, squares) {
      const vertices = new Float32Array(30 * squares.length);
      gl.vertexPointer(2, gl.FLOAT, 20, vertices);
      gl.colorPointer(3, gl.FLOAT, 20, vertices.subarray(2));
      for (const array of [gl.VERTEX_ARRAY, gl.COLOR_ARRAY]) gl.enableClientState(array);
      return () => (fill(vertices, squares), gl.drawArrays(gl.TRIANGLES, 0, 6 * squares.length));
    },
  },
  "One display list": {
    byHand: "static",
    prepare(gl, squares) {
      const list = listOf(gl, () => blocks(gl, squares));
      return () => gl.callList(list);
    },
  },
  // The depth test keeps the draws apart.
  "A list and a draw for each": {
    byHand: "draws",
    prepare(gl, squares) {
      const lists = squares.map(() => listOf(gl, () => block(gl, 0, 0)));
      gl.enable(gl.DEPTH_TEST);
      gl.depthFunc(gl.ALWAYS);
      return () => placed(gl, squares, (i) => gl.callList(lists[i]));
    },
  },
};
