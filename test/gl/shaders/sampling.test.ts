// What no device's sampler does, through the fixed stage, GLSL and assembly.
import { describe, test } from "vitest";
import { matchesMesa, type Gl } from "../support/oracle.ts";
import { fill, inCells, load, noisyTexture, use } from "./kit.ts";

/** Coordinates that reach past each edge, and that put no pixel on the boundary between two texels. */
const beyond = (gl: Gl, scale = 1) =>
  fill(gl, (x, y) => gl.texCoord3f((1.7 * x - 0.33) * scale, (1.7 * y - 0.36) * scale, 0.8 * x + 0.5 * y - 0.12));

function wrap(gl: Gl, target: number, mode: number) {
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) gl.texParameteri(target, axis, mode);
  gl.texParameterfv(target, gl.TEXTURE_BORDER_COLOR, Float32Array.of(0.9, 0.1, 0.5, 0.7));
}

/** Makes each way of sampling read unit 0. `kind` is "1D", "2D", "3D" or "2DRect". */
const ways = {
  fixed: (gl: Gl, target: number) => gl.enable(target),
  glsl(gl: Gl, _: number, kind: string, compares = false) {
    const type = `sampler${kind}${compares ? "Shadow" : ""}`;
    const lanes = compares ? "xyz" : "xyz".slice(0, Number(kind[0]));
    const lookup = `${compares ? "shadow" : "texture"}${kind}(s, gl_TexCoord[0].${lanes})`;
    use(
      gl,
      undefined,
      `uniform ${type} t; vec4 look(${type} s) { return ${lookup}; } void main() { gl_FragColor = look(t); }`,
    );
  },
  assembly(gl: Gl, _: number, kind: string, compares = false) {
    const target = (compares ? "SHADOW" : "") + (kind === "2DRect" ? "RECT" : kind);
    load(
      gl,
      `!!ARBfp1.0 OPTION ARB_fragment_program_shadow; TEX result.color, fragment.texcoord, texture, ${target}; END`,
    );
    gl.enable(gl.FRAGMENT_PROGRAM_ARB);
  },
};

describe.each(Object.keys(ways))("through %s", (way) => {
  test("GL_CLAMP and border colours, for each target", () =>
    matchesMesa(
      (gl) => {
        const targets = {
          "1D": gl.TEXTURE_1D,
          "2D": gl.TEXTURE_2D,
          "3D": gl.TEXTURE_3D,
          "2DRect": gl.TEXTURE_RECTANGLE_ARB,
        };
        const wraps = [
          [gl.CLAMP, gl.LINEAR],
          way === "fixed" ? [gl.CLAMP_TO_BORDER, gl.LINEAR] : [gl.CLAMP_TO_BORDER, gl.NEAREST],
        ];
        const cases = Object.entries(targets).flatMap(([kind, target]) =>
          wraps.map(([mode, filter]) => () => {
            noisyTexture(gl, target, { filter });
            wrap(gl, target, mode);
            ways[way](gl, target, kind);
            beyond(gl, kind === "2DRect" ? 4 : 1);
          }),
        );
        inCells(gl, cases);
      },
      { tolerance: 3 },
    ));

  test("depth modes, with and without comparison", () =>
    matchesMesa(
      (gl) => {
        const cases = [false, true].flatMap((compares) =>
          [gl.LUMINANCE, gl.INTENSITY, gl.ALPHA].map((mode, i) => () => {
            noisyTexture(gl, gl.TEXTURE_2D, { format: gl.DEPTH_COMPONENT24, filter: i === 1 ? gl.NEAREST : gl.LINEAR });
            wrap(gl, gl.TEXTURE_2D, [gl.CLAMP, gl.CLAMP_TO_BORDER, gl.REPEAT][i]);
            // Mesa gives an assembly program an intensity where it asks for an alpha.
            if (way === "assembly" && mode === gl.ALPHA) mode = gl.INTENSITY;
            gl.texParameteri(gl.TEXTURE_2D, gl.DEPTH_TEXTURE_MODE, mode);
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, compares ? gl.COMPARE_R_TO_TEXTURE : gl.NONE);
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_FUNC, [gl.LEQUAL, gl.GREATER, gl.GEQUAL][i]);
            ways[way](gl, gl.TEXTURE_2D, "2D", compares);
            beyond(gl);
          }),
        );
        inCells(gl, cases);
      },
      { tolerance: 3 },
    ));
});

test("the bias of the texture, of the unit and of the shader add up", () =>
  matchesMesa((gl) => {
    noisyTexture(gl, gl.TEXTURE_2D, { size: 16, filter: gl.NEAREST });
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
    gl.enable(gl.TEXTURE_2D);
    const biased = (ofTexture: number, ofUnit: number) => () => {
      gl.texParameterf(gl.TEXTURE_2D, gl.TEXTURE_LOD_BIAS, ofTexture);
      gl.texEnvf(gl.TEXTURE_FILTER_CONTROL, gl.TEXTURE_LOD_BIAS, ofUnit);
      fill(gl);
    };
    const inShader = () => {
      use(gl, undefined, "uniform sampler2D t; void main() { gl_FragColor = texture2D(t, gl_TexCoord[0].xy, -1.0); }");
      biased(1, 1)();
    };
    inCells(gl, [biased(0, 0), biased(1, 0), biased(1, 1), biased(3, -1), inShader]);
  }));

test("the border's weight follows the level, and the filter that applies", () =>
  matchesMesa(
    (gl) => {
      noisyTexture(gl, gl.TEXTURE_2D, { size: 16 });
      wrap(gl, gl.TEXTURE_2D, gl.CLAMP);
      gl.enable(gl.TEXTURE_2D);
      const cases = [gl.LINEAR_MIPMAP_NEAREST, gl.NEAREST].flatMap((filter) =>
        [0.25, 2].map((span) => () => {
          gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
          fill(gl, (x, y) => gl.texCoord2f((x - 0.27) * span, (y - 0.27) * span));
        }),
      );
      inCells(gl, cases);
    },
    { tolerance: 3 },
  ));

test("both stages sample one texture with a border, as it changes between draws", () =>
  matchesMesa(
    (gl) => {
      const common = "uniform sampler2D t; varying vec4 v;";
      const vertex = "void main() { gl_Position = gl_Vertex; v = texture2DLod(t, gl_Vertex.xy * 0.6 + 0.5, 0.0); }";
      use(gl, common + vertex, `${common} void main() { gl_FragColor = v * texture2D(t, vec2(0.02)); }`);
      noisyTexture(gl, gl.TEXTURE_2D);
      const cases = [gl.CLAMP, gl.REPEAT, gl.CLAMP].map((mode, i) => () => {
        wrap(gl, gl.TEXTURE_2D, mode);
        gl.texParameterfv(gl.TEXTURE_2D, gl.TEXTURE_BORDER_COLOR, Float32Array.of(i / 2, 1, 0, 1));
        fill(gl);
      });
      inCells(gl, [...cases, () => (gl.bindTexture(gl.TEXTURE_2D, 0), fill(gl))]);
    },
    { tolerance: 3 },
  ));

test("floats are filtered on a device that cannot filter them", () =>
  matchesMesa(
    (gl) => {
      const cases = [gl.TEXTURE_2D, gl.TEXTURE_3D, gl.TEXTURE_CUBE_MAP].map((target) => () => {
        noisyTexture(gl, target, { format: gl.RGBA32F_ARB });
        gl.enable(target);
        if (target !== gl.TEXTURE_CUBE_MAP) return beyond(gl);
        fill(gl, (x, y) => gl.texCoord3f(x - 0.5, -1, y - 0.5));
      });
      const mipmapped = () => {
        noisyTexture(gl, gl.TEXTURE_2D, { format: gl.RGBA32F_ARB, size: 16 });
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
        for (const name of [gl.TEXTURE_MIN_LOD, gl.TEXTURE_MAX_LOD]) gl.texParameterf(gl.TEXTURE_2D, name, 1.5);
        gl.enable(gl.TEXTURE_2D);
        beyond(gl);
      };
      inCells(gl, [...cases, mipmapped]);
    },
    { tolerance: 3 },
  ));
