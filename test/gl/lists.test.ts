import { describe, it } from "vitest";
import { ask, errorsOf, pixelSpace, quad } from "./support/kit.ts";
import { matchesMesa } from "./support/oracle.ts";
import { everyMode, list, palette, ring } from "./support/shapes.ts";

describe("display lists", () => {
  it("leave the colour alone when they draw arrays", () =>
    matchesMesa((gl) => {
      pixelSpace(gl);
      gl.vertexPointer(2, gl.FLOAT, 0, Float32Array.of(0, 0, 4, 0, 0, 4, 8, 0, 12, 0, 8, 4, 16, 0, 20, 0, 16, 4));
      gl.colorPointer(3, gl.UNSIGNED_BYTE, 0, new Uint8Array(27).fill(99));
      gl.enableClientState(gl.VERTEX_ARRAY);
      gl.enableClientState(gl.COLOR_ARRAY);
      gl.color3f(0, 0, 1);
      gl.newList(1, gl.COMPILE);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.drawArrays(gl.TRIANGLES, 3, 3);
      gl.translatef(2, 0, 0);
      gl.disableClientState(gl.COLOR_ARRAY);
      gl.drawArrays(gl.TRIANGLES, 6, 3);
      gl.translatef(2, 0, 0);
      gl.enableClientState(gl.COLOR_ARRAY);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.endList();
      quad(gl, 0, 8, 4, 4);
      gl.translatef(0, 16, 0);
      gl.color3f(0, 1, 0);
      gl.callList(1);
      quad(gl, 0, 8, 4, 4);
    }));

  it("hold every primitive, and take the shade model from outside", () =>
    matchesMesa(
      (gl) => {
        const name = list(gl, () => everyMode(gl));
        pixelSpace(gl, 64);
        gl.shadeModel(gl.FLAT);
        gl.callList(name);
        return ask(gl, "getFloatv", [gl.CURRENT_COLOR], 4);
      },
      { width: 64, height: 64, outliers: 12 },
    ));

  it("hold half a primitive, and vertices whose colour comes from outside", () =>
    matchesMesa((gl) => {
      const start = list(gl, () => (gl.begin(gl.TRIANGLES), gl.vertex2f(1, 1)));
      const rest = list(gl, () => (gl.vertex2f(1, 15), gl.end()));
      const late = list(gl, () => {
        quad(gl, 17, 1, 6, 6);
        gl.begin(gl.TRIANGLES);
        gl.vertex2f(17, 17);
        gl.vertex2f(31, 17);
        gl.color3f(0, 0, 1);
        gl.vertex2f(17, 31);
        gl.end();
        quad(gl, 25, 1, 6, 6);
      });
      pixelSpace(gl);
      gl.color3f(1, 0, 0);
      gl.callList(start);
      gl.color3f(0, 1, 0);
      gl.vertex2f(15, 1);
      gl.callList(rest);
      gl.callList(late);
      quad(gl, 1, 20, 8, 8);
    }));

  it("pass over a glBegin inside a block, which the one glEnd then ends", () =>
    matchesMesa((gl) => {
      const name = list(gl, () => {
        gl.begin(gl.TRIANGLES);
        gl.begin(gl.TRIANGLES);
        gl.vertex2f(-1, -1);
        gl.vertex2f(1, -1);
        gl.vertex2f(-1, 0.5);
        gl.end();
      });
      return errorsOf(gl, [() => gl.callList(name), () => gl.flush()]);
    }));

  it("change the shade model and materials, between blocks and inside them", () =>
    matchesMesa(
      (gl) => {
        const diffuse = (i) => gl.materialfv(gl.FRONT, gl.DIFFUSE, [...palette[i], 1]);
        const name = list(gl, () => {
          diffuse(0);
          quad(gl, 1, 20, 6, 6);
          diffuse(1);
          quad(gl, 9, 20, 6, 6);
          for (const model of [gl.FLAT, gl.SMOOTH]) {
            gl.shadeModel(model);
            gl.begin(gl.TRIANGLE_FAN);
            ring.forEach((point, i) => (diffuse(i), gl.vertex2fv(point)));
            gl.end();
            gl.translatef(16, 0, 0);
          }
        });
        pixelSpace(gl);
        gl.enable(gl.LIGHTING);
        gl.enable(gl.LIGHT0);
        gl.callList(name);
        return ask(gl, "getMaterialfv", [gl.FRONT, gl.DIFFUSE], 4);
      },
      { tolerance: 4 },
    ));

  it("copy arrays and pointers when they are made, and run at once if asked", () =>
    matchesMesa((gl) => {
      const positions = Float32Array.of(-1, -1, 0, -1, -1, 0);
      const matrix = Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.5, 0.5, 0, 1);
      gl.enableClientState(gl.VERTEX_ARRAY);
      gl.vertexPointer(2, gl.FLOAT, 0, positions);
      const name = list(gl, () => (gl.drawArrays(gl.TRIANGLES, 0, 3), gl.multMatrixf(matrix)), gl.COMPILE_AND_EXECUTE);
      positions.fill(0);
      matrix.fill(0);
      gl.color3f(1, 0, 0);
      gl.listBase(name - 7);
      gl.callLists(2, gl.UNSIGNED_BYTE, Uint8Array.of(7, 7));
    }));

  it("stop at the nesting limit, and raise errors when they run", () =>
    matchesMesa((gl) => {
      gl.newList(5, gl.COMPILE);
      gl.translatef(1, 0, 0);
      gl.callList(5);
      gl.endList();
      gl.callList(5);
      const errors = errorsOf(gl, [
        () => (gl.newList(6, gl.COMPILE), gl.lineWidth(-1), gl.endList()),
        () => gl.callList(6),
        () => gl.endList(),
        () => gl.newList(0, gl.COMPILE),
      ]);
      gl.deleteLists(6, 1);
      return [ask(gl, "getFloatv", [gl.MODELVIEW_MATRIX], 16), errors, gl.isList(5), gl.isList(6)];
    }));
});
