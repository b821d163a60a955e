import { describe, expect, it } from "vitest";
import * as GL from "../../src/gl/api/enums.ts";
import { StateRecords } from "../../src/gl/state/state.ts";
import { ask, errorsOf, generate, pixelSpace, quad, random } from "./support/kit.ts";
import { playOnMesa } from "./support/mesa.ts";
import { matchesMesa, playOnBackends } from "./support/oracle.ts";

// llvmpipe has more draw buffers.
const enums = Object.fromEntries(Object.entries(GL).filter(([name]) => !/^DRAW_BUFFER[4-7]/.test(name)));
const { named } = new StateRecords();
/** Every row of the state tables that llvmpipe has too. It lacks the NV blend extension, and stores masks in fewer bits. */
const pnames = [...named.keys()].filter((pname) => ![0x9280, 0x9281, 0x9285, 0x0c21].includes(pname));
const capabilities = pnames.filter((pname) => named.get(pname).entry.kind === "capability");
const everything = (gl) =>
  Object.fromEntries(pnames.map((pname) => [pname.toString(16), ask(gl, "getFloatv", [pname], 4)]));

/** Gives much of the plain state a random value. */
function scramble(gl, seed) {
  const next = random(seed);
  const pick = (...names) => gl[names[Math.floor(next() * names.length)]];
  const numbers = (count) => Array.from({ length: count }, next);
  const whole = (limit) => Math.floor(next() * limit);
  for (const capability of capabilities) gl[next() < 0.5 ? "enable" : "disable"](capability);
  gl.viewport(whole(9) - 4, whole(9), whole(30), whole(30));
  gl.scissor(whole(9), whole(9), whole(30), whole(30));
  gl.depthRange(...numbers(2));
  gl.clearColor(...numbers(4));
  gl.clearDepth(next());
  gl.clearStencil(whole(9));
  gl.clearAccum(...numbers(4));
  gl.blendColor(...numbers(4));
  gl.blendFuncSeparate(pick("ONE", "DST_COLOR"), pick("ZERO", "SRC_ALPHA"), gl.ONE, pick("ONE", "CONSTANT_COLOR"));
  gl.blendEquationSeparate(pick("MIN", "FUNC_SUBTRACT"), pick("MAX", "FUNC_ADD"));
  gl.logicOp(gl.CLEAR + whole(16));
  gl.alphaFunc(gl.NEVER + whole(8), next());
  gl.depthFunc(gl.NEVER + whole(8));
  gl.depthMask(whole(2));
  gl.colorMask(whole(2), whole(2), 1, 0);
  gl.lineWidth(1 + next());
  gl.lineStipple(whole(300), whole(65536));
  gl.pointSize(1 + next());
  gl.pointParameterfv(gl.POINT_DISTANCE_ATTENUATION, numbers(3));
  gl.polygonMode(pick("FRONT", "BACK"), pick("LINE", "POINT"));
  gl.polygonOffset(...numbers(2));
  gl.cullFace(pick("FRONT", "BACK"));
  gl.frontFace(pick("CW", "CCW"));
  gl.fogi(gl.FOG_MODE, pick("LINEAR", "EXP2"));
  gl.fogfv(gl.FOG_COLOR, numbers(4));
  gl.fogf(gl.FOG_END, next());
  gl.shadeModel(pick("FLAT", "SMOOTH"));
  gl.lightModelfv(gl.LIGHT_MODEL_AMBIENT, numbers(4));
  gl.colorMaterial(pick("FRONT", "BACK"), pick("EMISSION", "DIFFUSE"));
  gl.hint(gl.FOG_HINT, pick("NICEST", "FASTEST"));
  gl.listBase(whole(99));
  gl.matrixMode(pick("PROJECTION", "TEXTURE"));
  gl.sampleCoverage(next(), whole(2));
}

describe("the state tables", () => {
  it("start as OpenGL does", () => matchesMesa(everything));

  it.each([1, 2, 3, 4])("are set, pushed and popped by random masks, from seed %i", (seed) =>
    matchesMesa((gl) => {
      const next = random(seed);
      scramble(gl, seed);
      gl.pushAttrib(Math.floor(next() * 2 ** 20) | gl.MULTISAMPLE_BIT);
      scramble(gl, seed + 100);
      gl.popAttrib();
      // llvmpipe does not always restore these, so the next test judges them.
      for (let light = 0; light < 8; light++) gl.disable(gl.LIGHT0 + light);
      gl.disable(gl.COLOR_SUM);
      return everything(gl);
    }),
  );

  it("are all put back by a pop of every bit", async () => {
    const outcomes = await playOnBackends((gl) => {
      scramble(gl, 5);
      const before = everything(gl);
      gl.pushAttrib(gl.ALL_ATTRIB_BITS);
      scramble(gl, 6);
      const between = everything(gl);
      gl.popAttrib();
      return [before, between, everything(gl)];
    });
    for (const { result } of outcomes) {
      expect(result[1]).not.toEqual(result[0]);
      expect(result[2]).toEqual(result[0]);
    }
  });

  it("answer for every enum that llvmpipe does", async () => {
    const refused = (gl) =>
      Object.keys(enums).filter((name) => (ask(gl, "getFloatv", [enums[name]], 64), gl.getError()));
    const { result: byMesa } = await playOnMesa(refused, { width: 1, height: 1 });
    for (const { result } of await playOnBackends(refused))
      expect(result.filter((name) => !byMesa.includes(name))).toEqual([]);
  });

  it("convert between types as OpenGL says", () =>
    matchesMesa((gl) => {
      gl.lineWidth(2.6);
      gl.clearColor(1, 0.5, 0, 1);
      gl.fogiv(gl.FOG_COLOR, Int32Array.of(2 ** 31 - 1, 2 ** 30, 0, 0));
      const flags = new Uint8Array(4);
      gl.getBooleanv(gl.COLOR_CLEAR_VALUE, flags);
      return [
        ask(gl, "getIntegerv", [gl.LINE_WIDTH]),
        ask(gl, "getIntegerv", [gl.COLOR_CLEAR_VALUE], 4),
        ask(gl, "getDoublev", [gl.FOG_COLOR], 4),
        [...flags],
      ];
    }));

  it("take the sloppy calls that Mesa takes", () =>
    matchesMesa((gl) => {
      gl.lightf(gl.LIGHT0, gl.DIFFUSE, 0.5);
      gl.lightModeli(gl.LIGHT_MODEL_AMBIENT, 0);
      gl.fogf(gl.FOG_COLOR, 0.25);
      gl.texEnvi(gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE, gl.REPLACE_EXT);
      gl.multiTexCoord2f(0, 3, 4);
      gl.drawPixels(1, 1, gl.ABGR_EXT, gl.UNSIGNED_BYTE, Uint8Array.of(200, 150, 100, 50));
      return [
        ask(gl, "getLightfv", [gl.LIGHT0, gl.DIFFUSE], 4),
        ask(gl, "getTexEnviv", [gl.TEXTURE_ENV, gl.TEXTURE_ENV_MODE]),
        [gl.LIGHT_MODEL_AMBIENT, gl.FOG_COLOR, gl.CURRENT_TEXTURE_COORDS].map((name) =>
          ask(gl, "getFloatv", [name], 4),
        ),
        errorsOf(gl, [() => gl.texParameterf(gl.TEXTURE_2D, gl.TEXTURE_BORDER_COLOR, 1)]),
      ];
    }));

  it("clear floats to a colour beyond 0 and 1, and the window to the nearest", () =>
    matchesMesa((gl) => {
      gl.clearColor(4, -1, 0.5, 2);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.bindTexture(gl.TEXTURE_2D, 1);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F_ARB, 1, 1, 0, gl.RGBA, gl.FLOAT, null);
      gl.bindFramebuffer(gl.FRAMEBUFFER, generate(gl, "genFramebuffers"));
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, 1, 0);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
      gl.enable(gl.TEXTURE_2D);
      gl.color4f(0.2, 0.2, 0.2, 0.2);
      gl.rectf(0, 0, 1, 1);
      return ask(gl, "getFloatv", [gl.COLOR_CLEAR_VALUE], 4);
    }));

  it("refuse a wrong argument, and change nothing", () =>
    matchesMesa((gl) => [
      errorsOf(gl, [
        () => gl.enable(0x1234),
        () => gl.blendFunc(gl.SRC_ALPHA, gl.LINE),
        () => gl.lineWidth(0),
        () => gl.viewport(1, 1, -1, 1),
        () => gl.lightf(gl.LIGHT0, gl.SPOT_CUTOFF, 91),
        () => gl.lightf(gl.LIGHT0 + 8, gl.SPOT_CUTOFF, 9),
        () => gl.fogf(gl.FOG_DENSITY, -1),
        () => gl.materialf(gl.FRONT, gl.SHININESS, 129),
        () => gl.texGeni(gl.Q, gl.TEXTURE_GEN_MODE, gl.SPHERE_MAP),
        () => gl.texEnvf(gl.TEXTURE_ENV, gl.RGB_SCALE, 3),
        () => gl.popMatrix(),
        () => gl.popAttrib(),
        () => gl.popClientAttrib(),
        () => gl.frustum(-1, 1, -1, 1, 0, 1),
        () => gl.matrixMode(7),
        () => gl.stencilOp(gl.KEEP, gl.ZERO, 5),
        () => gl.polygonMode(gl.FRONT, gl.LINES),
        () => ask(gl, "getIntegerv", [0x1234]),
      ]),
      everything(gl),
    ]));
});

it("multiplies matrices, and transforms lights and planes when they are set", () =>
  matchesMesa((gl) => {
    gl.frustum(-1, 2, -1, 3, 1, 9);
    gl.ortho(0, 2, 1, 5, -1, 3);
    gl.rotatef(33, 1, 2, -3);
    gl.scaled(2, 3, 0.5);
    gl.translatef(1, -2, 3);
    const product = ask(gl, "getFloatv", [gl.TRANSPOSE_MODELVIEW_MATRIX], 16);
    gl.loadTransposeMatrixf(Float32Array.of(0, 2, 0, 1, -1, 0, 0, 2, 0, 1, 3, 3, 0, 0, 0, 1));
    gl.lightfv(gl.LIGHT1, gl.POSITION, [1, 2, 3, 1]);
    gl.lightfv(gl.LIGHT1, gl.SPOT_DIRECTION, [1, 0, 2]);
    gl.clipPlane(gl.CLIP_PLANE2, Float64Array.of(1, 2, 3, 4));
    gl.texGenfv(gl.T, gl.EYE_PLANE, [4, 3, 2, 1]);
    gl.loadIdentity();
    return [
      product,
      ask(gl, "getLightfv", [gl.LIGHT1, gl.POSITION], 4),
      ask(gl, "getLightfv", [gl.LIGHT1, gl.SPOT_DIRECTION], 3),
      ask(gl, "getTexGenfv", [gl.T, gl.EYE_PLANE], 4),
      ((plane) => (gl.getClipPlane(gl.CLIP_PLANE2, plane), [...plane]))(new Float64Array(4)),
    ];
  }));

describe("the tests of a fragment", () => {
  const triangle = (gl, next) => {
    gl.begin(gl.TRIANGLES);
    gl.color4f(next(), next(), next(), next());
    const z = next() * 2 - 1;
    for (let i = 0; i < 3; i++) gl.vertex3f(Math.floor(next() * 40) - 3.75, Math.floor(next() * 40) - 3.875, z);
    gl.end();
  };

  it.each([1, 2, 3])("follow random state, from seed %i", (seed) =>
    matchesMesa(
      (gl) => {
        const next = random(seed);
        const pick = (...names) => gl[names[Math.floor(next() * names.length)]];
        const sometimes = (name, share = 0.5) => gl[next() < share ? "enable" : "disable"](gl[name]);
        pixelSpace(gl);
        gl.clear(gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
        for (let i = 0; i < 8; i++) {
          for (const name of ["BLEND", "DEPTH_TEST", "STENCIL_TEST", "ALPHA_TEST", "SCISSOR_TEST"]) sometimes(name);
          for (const name of ["COLOR_LOGIC_OP", "CULL_FACE", "CLIP_PLANE3"]) sometimes(name, 0.2);
          gl.blendFunc(
            pick("SRC_ALPHA", "CONSTANT_COLOR", "ONE"),
            pick("ONE_MINUS_SRC_ALPHA", "CONSTANT_ALPHA", "SRC_COLOR"),
          );
          gl.blendColor(next(), next(), next(), next());
          gl.logicOp(pick("COPY_INVERTED", "INVERT"));
          gl.depthFunc(pick("LESS", "GEQUAL"));
          gl.depthRange(next(), next());
          gl.alphaFunc(pick("LESS", "GREATER"), next());
          gl.scissor(Math.floor(next() * 9) - 4, 3, 25, 40);
          gl.clipPlane(gl.CLIP_PLANE3, Float64Array.of(1, 0, 0, -8));
          for (const face of [gl.FRONT, gl.BACK]) {
            gl.stencilFuncSeparate(
              face,
              pick("ALWAYS", "NOTEQUAL", "GEQUAL"),
              Math.floor(next() * 3),
              pick("ONE", "TEXTURE") | 3,
            );
            gl.stencilOpSeparate(face, gl.KEEP, pick("KEEP", "INVERT"), pick("INCR", "REPLACE"));
          }
          for (let count = 0; count < 4; count++) triangle(gl, next);
        }
      },
      { tolerance: 3, outliers: 4 },
    ),
  );

  it("take numbers that are not finite", async () => {
    const outcomes = await playOnBackends((gl) => {
      gl.clipPlane(gl.CLIP_PLANE0, [NaN, Infinity, 0, 0]);
      gl.fogf(gl.FOG_END, Infinity);
      gl.enable(gl.CLIP_PLANE0);
      gl.enable(gl.FOG);
      gl.rectf(0, 0, 1, 1);
      gl.flush();
    });
    for (const { error } of outcomes) expect(error).toBe(0);
  });

  it("draw through a viewport that lies partly outside the window", () =>
    matchesMesa((gl) => {
      gl.viewport(-16, 8, 40, 64);
      quad(gl, -0.5, -2, 3, 1.5);
    }));

  it("combine by a logic op where primitives overlap in one block", () =>
    matchesMesa(
      (gl) => {
        const next = random(4);
        pixelSpace(gl);
        gl.enable(gl.COLOR_LOGIC_OP);
        gl.logicOp(gl.XOR);
        gl.begin(gl.QUADS);
        for (let i = 0; i < 40; i++) {
          const [x, y] = [next(), next()].map((share) => Math.floor(24 * share));
          gl.color4ub(i * 5, 255 - i, i * i, 17);
          for (const [right, top] of [
            [0, 0],
            [8, 0],
            [8, 8],
            [0, 8],
          ])
            gl.vertex2i(x + right, y + top);
        }
        gl.end();
      },
      { tolerance: 0 },
    ));

  it("blend by KHR's equations", async () => {
    const outcomes = await playOnBackends((gl) => {
      gl.clearColor(0.8, 0.2, 0.5, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.enable(gl.BLEND);
      gl.blendEquation(gl.DIFFERENCE_KHR);
      gl.color3f(1, 1, 0);
      gl.rectf(-1, -1, 1, 1);
      gl.color3f(0, 0, 1);
      gl.rectf(-1, -1, 1, 1);
    });
    for (const { pixels } of outcomes)
      [51, 204, 127.5, 255].forEach((value, i) => expect(Math.abs(pixels[i] - value)).toBeLessThanOrEqual(1));
  });
});

describe("occlusion queries", () => {
  it.each([true, false])("count samples, with colour writes %s, across a clear", (writesColor) =>
    matchesMesa((gl) => {
      const count = (draw) => {
        const name = generate(gl, "genQueries");
        gl.beginQuery(gl.SAMPLES_PASSED, name);
        draw();
        gl.endQuery(gl.SAMPLES_PASSED);
        while (!ask(gl, "getQueryObjectiv", [name, gl.QUERY_RESULT_AVAILABLE])[0]);
        return ask(gl, "getQueryObjectiv", [name, gl.QUERY_RESULT]);
      };
      pixelSpace(gl);
      gl.enable(gl.DEPTH_TEST);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      gl.colorMask(writesColor, writesColor, writesColor, writesColor);
      return [
        count(() => (quad(gl, 0, 0, 10, 10), quad(gl, 5, 5, 10, 10, { z: 0.5 }), quad(gl, 8, 8, 4, 4, { z: -0.5 }))),
        count(() => (quad(gl, 0, 0, 20, 20, { z: 0.2 }), gl.clear(gl.DEPTH_BUFFER_BIT), quad(gl, 0, 0, 3, 3))),
        count(
          () => (
            gl.enable(gl.ALPHA_TEST),
            gl.alphaFunc(gl.LESS, 0.5),
            quad(gl, 20, 20, 5, 5),
            gl.color4f(1, 0, 0, 0),
            quad(gl, 20, 0, 5, 4)
          ),
        ),
        count(() => {}),
      ];
    }),
  );
});

describe("selection, feedback and the raster position", () => {
  it("selects what the clipped and culled primitives hit", async () => {
    const { result } = await matchesMesa((gl) => {
      const hits = new Uint32Array(32);
      gl.selectBuffer(hits.length, hits);
      gl.renderMode(gl.SELECT);
      gl.pushName(1);
      quad(gl, 0, 0, 3, 3, { z: 0.5 });
      gl.loadName(2);
      quad(gl, 2, 2, 1, 1);
      gl.pushName(3);
      gl.begin(gl.LINES);
      gl.vertex3f(0, 0, -3);
      gl.vertex3f(0, 0, 0);
      gl.end();
      gl.loadName(4);
      gl.enable(gl.CULL_FACE);
      quad(gl, 1, 0, -1, 1);
      const count = gl.renderMode(gl.RENDER);
      gl.selectBuffer(2, hits.subarray(30));
      gl.renderMode(gl.SELECT);
      quad(gl, 0, 0, 1, 1);
      return [
        count,
        gl.renderMode(gl.RENDER),
        [...hits.subarray(0, 9)].map((value) => (value > 9 ? value / 2 ** 32 : value)),
      ];
    });
    expect(result.slice(0, 2)).toEqual([2, -1]);
  });

  it("feeds back lit, textured vertices", () =>
    matchesMesa(
      (gl) => {
        const values = new Float32Array(200);
        gl.feedbackBuffer(values.length, gl["4D_COLOR_TEXTURE"], values);
        gl.renderMode(gl.FEEDBACK);
        gl.enable(gl.LIGHTING);
        gl.enable(gl.LIGHT0);
        gl.enable(gl.TEXTURE_2D);
        gl.normal3f(0, 0.6, 0.8);
        gl.passThrough(7);
        gl.begin(gl.TRIANGLES);
        gl.vertex2f(0, 0);
        gl.vertex3f(0.5, 0, 0.5);
        gl.vertex4f(0, 1, 0, 2);
        gl.end();
        gl.begin(gl.LINE_STRIP);
        gl.vertex2f(0, 0);
        gl.vertex2f(0.5, 0.5);
        gl.vertex2f(2, 0.5);
        gl.end();
        gl.begin(gl.POINTS);
        gl.vertex2f(0.25, 0);
        gl.vertex2f(3, 0);
        gl.end();
        // llvmpipe marks the start of a strip only while it stipples.
        return [...values.subarray(0, gl.renderMode(gl.RENDER))].map((value) =>
          value === gl.LINE_RESET_TOKEN ? gl.LINE_TOKEN : value,
        );
      },
      { precision: 1e-3 },
    ));

  it("lights and clips the raster position", () =>
    matchesMesa(
      (gl) => {
        const raster = () =>
          ["POSITION", "POSITION_VALID", "COLOR", "TEXTURE_COORDS"].map((name) =>
            ask(gl, "getFloatv", [gl[`CURRENT_RASTER_${name}`]], 4),
          );
        gl.enable(gl.LIGHTING);
        gl.enable(gl.LIGHT0);
        gl.normal3f(0, 0.6, 0.8);
        gl.texCoord2f(3, 4);
        gl.translatef(0.5, 0, 0);
        return [() => gl.rasterPos3f(0.25, -0.5, 0.5), () => gl.rasterPos2i(1, 0), () => gl.windowPos3f(-5, 70, 2)].map(
          (call) => (call(), raster()),
        );
      },
      { precision: 1e-4 },
    ));
});
