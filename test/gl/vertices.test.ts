import { describe, expect, it } from "vitest";
import { ask, errorsOf, generate, pixelSpace, quad, random } from "./support/kit.ts";
import { matchesMesa } from "./support/oracle.ts";
import { everyMode, palette } from "./support/shapes.ts";

/** A grid of 20 by 20 points, as floats with a colour in bytes, and the triangles that cover it. */
function grid() {
  const next = random(3);
  const positions = Float32Array.from(
    { length: 800 },
    (_, i) => 1.3 + 1.5 * (i % 2 ? Math.floor(i / 40) : (i / 2) % 20),
  );
  const colors = Uint8Array.from({ length: 1600 }, () => 100 + 50 * next());
  const indices = [];
  for (let i = 0; i < 380; i++) if (i % 20 < 19) indices.push(i, i + 1, i + 20, i + 1, i + 21, i + 20);
  return { positions, colors, indices };
}

function upload(gl, target, data, usage = gl.STATIC_DRAW) {
  const name = generate(gl, "genBuffers");
  gl.bindBuffer(target, name);
  gl.bufferData(target, data.byteLength, data, usage);
  return name;
}

describe("immediate mode", () => {
  it.each(["SMOOTH", "FLAT"])("draws every primitive %s", (model) =>
    matchesMesa((gl) => (pixelSpace(gl, 64), gl.shadeModel(gl[model]), everyMode(gl, model === "SMOOTH")), {
      width: 64,
      height: 64,
      tolerance: 14,
      outliers: 12,
    }),
  );

  it("takes every size and type", () =>
    matchesMesa((gl) => {
      const colors = [
        () => gl.color3b(127, -128, 64),
        () => gl.color4ub(255, 10, 100, 7),
        () => gl.color3s(32767, 0, -5),
        () => gl.color4usv(new Uint16Array([65535, 3, 30000, 9])),
        () => gl.color3ui(0xffffffff, 0, 0x80000000),
        () => gl.color4iv(new Int32Array([2 ** 31 - 1, 0, 2 ** 30, 5])),
        () => gl.color3dv(new Float64Array([0.25, 2, -1])),
      ];
      gl.normal3b(127, -128, 0);
      gl.texCoord3s(1, 2, 3);
      gl.vertexAttrib4Nub(3, 255, 0, 51, 1);
      gl.vertexAttrib2sv(4, new Int16Array([-4, 9]));
      gl.secondaryColor3ub(1, 2, 255);
      gl.edgeFlag(false);
      return [
        colors.map((call) => (call(), ask(gl, "getFloatv", [gl.CURRENT_COLOR], 4))),
        ["NORMAL", "TEXTURE_COORDS", "SECONDARY_COLOR"].map((name) => ask(gl, "getFloatv", [gl[`CURRENT_${name}`]], 4)),
        [3, 4].map((index) => ask(gl, "getVertexAttribfv", [index, gl.CURRENT_VERTEX_ATTRIB], 4)),
        ask(gl, "getIntegerv", [gl.EDGE_FLAG]),
      ];
    }));

  it("lets an attribute or a material first appear at the third vertex", () =>
    matchesMesa((gl) => {
      pixelSpace(gl);
      gl.color3f(0, 1, 0);
      gl.begin(gl.TRIANGLES);
      gl.vertex2f(1, 1);
      gl.vertex2f(15, 1);
      gl.color3f(1, 0, 0);
      gl.vertex2f(1, 30);
      gl.end();
      gl.enable(gl.LIGHTING);
      gl.enable(gl.LIGHT0);
      quad(gl, 26, 26, 5, 5);
      gl.begin(gl.TRIANGLES);
      gl.vertex2f(17, 1);
      gl.vertex2f(31, 1);
      gl.materialfv(gl.FRONT, gl.DIFFUSE, [0, 0, 1, 1]);
      gl.vertex2f(17, 30);
      gl.end();
      quad(gl, 26, 18, 5, 5);
    }));

  it("keeps the colour in the materials that tracked it", () =>
    matchesMesa((gl) => {
      gl.color4f(0.1, 0.2, 0.3, 0.4);
      gl.enable(gl.COLOR_MATERIAL);
      gl.color4f(0.5, 0.6, 0.7, 0.8);
      gl.colorMaterial(gl.BACK, gl.SPECULAR);
      gl.color3f(1, 0, 1);
      gl.disable(gl.COLOR_MATERIAL);
      gl.color3f(0, 0, 0);
      return [gl.FRONT, gl.BACK].map((face) =>
        [gl.AMBIENT, gl.DIFFUSE, gl.SPECULAR].map((part) => ask(gl, "getMaterialfv", [face, part], 4)),
      );
    }));

  it("changes the tracked face and the tracked material together", () =>
    matchesMesa((gl) => {
      gl.colorMaterial(gl.BACK, gl.AMBIENT);
      gl.enable(gl.COLOR_MATERIAL);
      gl.colorMaterial(gl.FRONT, gl.DIFFUSE);
      return ask(gl, "getMaterialfv", [gl.FRONT, gl.AMBIENT], 4);
    }));

  it.each(["FOG", "CLIP_PLANE0", "TEXTURE_GEN_S", "LIGHTING"])("gives each block its own matrix, with %s", (name) =>
    matchesMesa((gl) => {
      const list = gl.genLists(1);
      gl.newList(list, gl.COMPILE);
      quad(gl, 0, 0, 3, 2);
      gl.endList();
      gl.texImage1D(gl.TEXTURE_1D, 0, gl.RGB, 2, 0, gl.RGB, gl.UNSIGNED_BYTE, Uint8Array.of(255, 0, 99, 0, 255, 99));
      gl.texParameteri(gl.TEXTURE_1D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      gl.texGeni(gl.S, gl.TEXTURE_GEN_MODE, gl.OBJECT_LINEAR);
      gl.texGenfv(gl.S, gl.OBJECT_PLANE, [0.1, 0, 0, 0]);
      gl.clipPlane(gl.CLIP_PLANE0, Float64Array.of(-1, 0, 0, 20));
      for (const capability of [name, "TEXTURE_1D", "LIGHT0"]) gl.enable(gl[capability]);
      pixelSpace(gl);
      for (let i = 0; i < 12; i++) {
        gl.pushMatrix();
        gl.translatef(8 * (i % 4) + 4, 8 * (i >> 2) + 4, i / 16);
        gl.rotatef(90 * i, 0, 0, 1);
        gl.scalef(1, 2, 1 + i);
        if (i % 3) quad(gl, 0, 0, 2, 1);
        else gl.callList(list);
        gl.popMatrix();
        if (i === 7) gl.flush();
      }
      quad(gl, 0, 29, 32, 2);
    }),
  );

  it("refuses calls in the wrong order", () =>
    matchesMesa((gl) => [
      errorsOf(gl, [() => gl.end(), () => gl.begin(0x1234)]),
      errorsOf(
        gl,
        [
          () => gl.begin(gl.LINES),
          () => gl.enable(gl.FOG),
          () => gl.rectf(0, 0, 1, 1),
          () => gl.drawArrays(gl.LINES, 0, 2),
        ].map((call) => () => (gl.begin(gl.POINTS), call(), gl.end())),
      ),
      gl.isEnabled(gl.FOG),
    ]));
});

describe("with a vertex shader", () => {
  function use(gl, body) {
    const [program, shader] = [gl.createProgram(), gl.createShader(gl.VERTEX_SHADER)];
    gl.shaderSource(shader, 1, [`attribute vec4 zero, one; void main() { ${body} }`], null);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.bindAttribLocation(program, 0, "zero");
    gl.bindAttribLocation(program, 1, "one");
    gl.linkProgram(program);
    gl.useProgram(program);
  }

  it("a block keeps the materials that it began with, and blocks follow the colour", () =>
    matchesMesa((gl) => {
      use(gl, "gl_Position = zero; gl_FrontColor = gl_FrontMaterial.diffuse;");
      gl.begin(gl.TRIANGLES);
      gl.materialfv(gl.FRONT, gl.DIFFUSE, [1, 0, 0, 1]);
      gl.vertex2f(-1, -1);
      gl.vertex2f(0, -1);
      gl.vertex2f(-1, -0.1);
      gl.end();
      gl.flush();
      quad(gl, 0, -1, 0.5, 0.5);
      gl.enable(gl.COLOR_MATERIAL);
      for (const i of [1, 2]) {
        gl.color3fv(palette[i]);
        quad(gl, i - 2, 0, 0.5, 0.5);
        gl.flush();
      }
    }));

  it("attribute 0 may be a constant", () =>
    matchesMesa((gl) => {
      use(gl, "gl_Position = one; gl_FrontColor = zero;");
      gl.vertexAttribPointer(1, 2, gl.FLOAT, false, 0, Float32Array.of(-1, -1, 1, -1, -1, 0.9));
      gl.enableVertexAttribArray(1);
      gl.vertexAttrib2f(0, 0.5, 1);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }));
});

describe("arrays", () => {
  it.each(["client", "static", "dynamic"])(
    "draws large ranges from %s memory, each with the bytes of its moment",
    (memory) =>
      matchesMesa(
        (gl) => {
          const { positions, colors, indices } = grid();
          const usage = memory === "static" ? gl.STATIC_DRAW : gl.DYNAMIC_DRAW;
          const place = (target, data) => (memory === "client" ? data : (upload(gl, target, data, usage), 0));
          pixelSpace(gl, 64, 32);
          gl.enableClientState(gl.VERTEX_ARRAY);
          gl.enableClientState(gl.COLOR_ARRAY);
          gl.vertexPointer(2, gl.FLOAT, 0, place(gl.ARRAY_BUFFER, positions));
          gl.colorPointer(4, gl.UNSIGNED_BYTE, 0, place(gl.ARRAY_BUFFER, colors));
          const list = Uint16Array.from(indices.slice(600));
          const elements = place(gl.ELEMENT_ARRAY_BUFFER, list);
          gl.drawElements(gl.TRIANGLES, list.length, gl.UNSIGNED_SHORT, elements);
          colors.forEach((value, i) => (colors[i] = i % 4 ? value : 255));
          list.set(indices.slice(0, list.length));
          if (memory !== "client") {
            gl.bufferSubData(gl.ARRAY_BUFFER, 0, colors.length, colors);
            gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 0, list.byteLength, list);
          }
          gl.translatef(32, 0, 0);
          gl.shadeModel(gl.FLAT);
          gl.drawElements(gl.TRIANGLES, list.length, gl.UNSIGNED_SHORT, elements);
        },
        { width: 64, tolerance: 3, outliers: 8 },
      ),
  );

  it.each([6, 600])("reads doubles, bytes with a stride of 3 and unaligned floats, in a draw of %i", (count) =>
    matchesMesa(
      (gl) => {
        const { positions, colors, indices } = grid();
        pixelSpace(gl, 64, 32);
        gl.enableClientState(gl.VERTEX_ARRAY);
        gl.enableClientState(gl.COLOR_ARRAY);
        gl.vertexPointer(2, gl.DOUBLE, 0, Float64Array.from(positions));
        gl.colorPointer(3, gl.UNSIGNED_BYTE, 3, colors);
        gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, Uint32Array.from(indices));
        upload(gl, gl.ARRAY_BUFFER, Uint8Array.of(0, ...new Uint8Array(positions.buffer)));
        gl.vertexPointer(2, gl.FLOAT, 0, 1);
        gl.translatef(32, 0, 0);
        gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_SHORT, Uint16Array.from(indices));
      },
      { width: 64, tolerance: 3 },
    ),
  );

  it("draws the vertex of the largest index, where WebGL2 would restart", () =>
    matchesMesa((gl) => {
      const positions = new Float32Array(512);
      positions.set([-1, -1, 1, -1, -1, 1], 506);
      gl.enableClientState(gl.VERTEX_ARRAY);
      gl.vertexPointer(2, gl.FLOAT, 0, positions);
      gl.drawElements(
        gl.TRIANGLE_STRIP,
        256,
        gl.UNSIGNED_BYTE,
        Uint8Array.from({ length: 256 }, (_, i) => Math.max(i, 253)),
      );
    }));

  it("interleaves, and gives single elements", () =>
    matchesMesa((gl) => {
      gl.interleavedArrays(gl.C3F_V3F, 0, Float32Array.of(1, 0, 0, -1, -1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, -1, 1, 0));
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.translatef(1, 0, 0);
      gl.begin(gl.TRIANGLES);
      for (const index of [2, 0, 1]) gl.arrayElement(index);
      gl.end();
      return ["COLOR_ARRAY", "NORMAL_ARRAY", "COLOR_ARRAY_SIZE", "VERTEX_ARRAY_STRIDE"].map((name) =>
        ask(gl, "getIntegerv", [gl[name]]),
      );
    }));

  it("keeps arrays in vertex array objects, and on the client stack", () =>
    matchesMesa((gl) => {
      const object = generate(gl, "genVertexArrays");
      gl.bindVertexArray(object);
      upload(gl, gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 1, -1, 0, 1));
      gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
      gl.enableVertexAttribArray(0);
      gl.bindVertexArray(0);
      const without = ask(gl, "getVertexAttribiv", [0, gl.VERTEX_ATTRIB_ARRAY_ENABLED]);
      gl.bindVertexArray(object);
      gl.pushClientAttrib(gl.CLIENT_VERTEX_ARRAY_BIT);
      gl.disableVertexAttribArray(0);
      gl.popClientAttrib();
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      return without;
    }));

  it("maps a buffer with its present bytes, even to write", async () => {
    const { result } = await matchesMesa((gl) => {
      upload(gl, gl.ARRAY_BUFFER, Uint8Array.of(1, 2, 3, 4, 5));
      gl.mapBuffer(gl.ARRAY_BUFFER, gl.WRITE_ONLY)[1] = 9;
      const errors = errorsOf(gl, [
        () => gl.mapBuffer(gl.ARRAY_BUFFER, gl.READ_ONLY),
        () => gl.unmapBuffer(gl.ARRAY_BUFFER),
        () => gl.unmapBuffer(gl.ARRAY_BUFFER),
        () => gl.bufferSubData(gl.ARRAY_BUFFER, 4, 2, new Uint8Array(2)),
      ]);
      const bytes = new Uint8Array(5);
      gl.getBufferSubData(gl.ARRAY_BUFFER, 0, 5, bytes);
      return [[...bytes], errors];
    });
    expect(result[0]).toEqual([1, 9, 3, 4, 5]);
  });
});

describe("evaluators", () => {
  it("draw a lit patch and a coloured curve", () =>
    matchesMesa(
      (gl) => {
        const next = random(5);
        const points = Float32Array.from(
          { length: 36 },
          (_, i) => [Math.floor(i / 12) * 0.8 - 0.8, (Math.floor(i / 3) % 4) * 0.4 - 0.9, next() - 0.5][i % 3],
        );
        gl.map2f(gl.MAP2_VERTEX_3, 0, 1, 12, 3, 2, 4, 3, 4, points);
        for (const name of ["MAP2_VERTEX_3", "AUTO_NORMAL", "LIGHTING", "LIGHT0"]) gl.enable(gl[name]);
        gl.mapGrid2f(4, 0, 1, 5, 2, 4);
        gl.evalMesh2(gl.FILL, 0, 4, 0, 5);
        gl.disable(gl.LIGHTING);
        gl.map1d(gl.MAP1_VERTEX_4, 0, 1, 4, 3, Float64Array.of(-0.91, 0.61, 0, 1, 0, 2, 0, 2, 0.91, 0.61, 0, 1));
        gl.map1f(gl.MAP1_COLOR_4, 0, 1, 4, 2, Float32Array.of(1, 0, 0, 1, 0, 0, 1, 1));
        gl.enable(gl.MAP1_VERTEX_4);
        gl.enable(gl.MAP1_COLOR_4);
        gl.mapGrid1f(7, 0, 1);
        gl.evalMesh1(gl.POINT, 0, 7);
        return [
          ask(gl, "getFloatv", [gl.CURRENT_COLOR], 4),
          ask(gl, "getMapfv", [gl.MAP2_VERTEX_3, gl.COEFF], 36),
          ask(gl, "getMapiv", [gl.MAP2_VERTEX_3, gl.ORDER], 2),
        ];
      },
      { outliers: 2 },
    ));
});
