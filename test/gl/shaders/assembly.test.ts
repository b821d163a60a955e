import { describe, expect, test } from "vitest";
import { ask, errorsOf, generate } from "../support/kit.ts";
import { matchesMesa, playOnBackends, type Gl } from "../support/oracle.ts";
import { dice, fill, inCells, load, noisyTexture, variedState } from "./kit.ts";

const shared = [
  ...[
    "ABS r, a",
    "ADD r, a, -b.yzwx",
    "DP3 r, a, b",
    "DP4 r, a, b",
    "DPH r, a, b",
    "DST r, a, b",
    "EX2 r, a.y",
    "FLR r, a",
  ],
  ...[
    "FRC r, a",
    "LG2 r, b.x",
    "LIT r, b",
    "LIT r, a",
    "MAD r, a, b, a.x",
    "MAX r, a, b",
    "MIN r.xw, a, {0.1, 2}",
    "MUL r, a, 0.5",
  ],
  ...[
    "POW r, b.x, a.y",
    "RCP r, b.w",
    "RSQ r, -b.w",
    "SGE r, a, b",
    "SLT r, a, b",
    "SUB r.y, a, b",
    "SWZ r, a, -1, 0, -w, y",
  ],
  "XPD r.xyz, a, b",
];
const instructions = {
  vertex: [...shared, "EXP r, a.x", "LOG r, a.z"],
  fragment: [
    ...shared,
    "CMP r, a, b, 0.3",
    "COS r, a.r",
    "SIN r, a.g",
    "SCS r.xy, a.b",
    "LRP r, b, a, 1",
    "ADD_SAT r.rgb, a, b",
  ],
};

const faces = (rest: string) => ["", ".back"].map((face) => rest.replace("*", face));
const sharedState = [
  ...["ambient", "specular", "emission", "shininess"].flatMap((name) => faces(`material*.${name}`)),
  ...["diffuse", "position", "attenuation", "spot.direction", "half"].map((name) => `light[3].${name}`),
  ...[
    ...faces("lightmodel*.scenecolor"),
    ...faces("lightprod[0]*.diffuse"),
    "lightmodel.ambient",
    "fog.color",
    "fog.params",
  ],
  ...["modelview", "projection.inverse", "mvp.invtrans", "texture[1].transpose", "program[2]"].map(
    (name) => `matrix.${name}.row[1]`,
  ),
];
const state = {
  vertex: [...sharedState, "texgen[1].eye.r", "texgen[1].object.r", "clip[2].plane", "point.size", "point.attenuation"],
  fragment: [...sharedState, "texenv[1].color", "depth.range"],
};

/** Runs one program that gives the result `r` of each piece of code a column of pixels, by the texture coordinate s. */
function showEach(gl: Gl, stage: string, pieces: string[]) {
  const target = stage === "vertex" ? gl.VERTEX_PROGRAM_ARB : gl.FRAGMENT_PROGRAM_ARB;
  const steps = pieces.map(
    (piece, i) => `MOV r, 0; ${piece}; SUB k, ${stage}.texcoord.x, ${i}; ABS k, k; SLT k, k, 0.5; MAD sum, r, k, sum;`,
  );
  const position = stage === "vertex" ? "MOV result.position, vertex.position;" : "";
  if (stage === "fragment") {
    load(gl, "!!ARBvp1.0 MOV result.position, vertex.position; MOV result.texcoord, vertex.texcoord; END");
    gl.enable(gl.VERTEX_PROGRAM_ARB);
  }
  load(
    gl,
    `!!ARB${stage[0]}p1.0 PARAM a = program.env[1]; PARAM b = program.local[200]; TEMP r, k, sum; MOV sum, 0;
    ${position} ${steps.join("\n")} MAD result.color, sum, 0.25, 0.5; END`,
  );
  gl.enable(target);
  gl.programEnvParameter4fARB(target, 1, -0.7, 0.4, 1.3, -1.6);
  gl.programLocalParameter4dvARB(target, 200, Float64Array.of(0.6, 0.8, 0.3, 1.7));
  pieces.forEach((_, i) => {
    gl.viewport(i, 0, 1, 1);
    fill(gl, () => gl.texCoord1f(i));
  });
}

describe.each(["vertex", "fragment"])("a %s program", (stage) => {
  test("computes each instruction", () =>
    matchesMesa((gl) => showEach(gl, stage, instructions[stage]), { height: 1, tolerance: 1 }));

  test("reads each kind of state", () =>
    matchesMesa(
      (gl) => {
        variedState(gl, 5);
        showEach(
          gl,
          stage,
          state[stage].map((name) => `MOV r, state.${name}`),
        );
      },
      { height: 1, tolerance: 1 },
    ));
});

test("addresses, generic attributes, invariance, clipping, lookups, fog, depth and KIL", () =>
  matchesMesa((gl) => {
    const { numbers } = dice(2);
    noisyTexture(gl, gl.TEXTURE_2D);
    gl.clipPlane(gl.CLIP_PLANE0, Float64Array.of(1, 0, 0, 0.5));
    const run = (text: string, corner?) => () => {
      load(gl, text);
      gl.enable(text.includes("ARBvp") ? gl.VERTEX_PROGRAM_ARB : gl.FRAGMENT_PROGRAM_ARB);
      fill(gl, corner, -0.5);
    };
    for (let i = 0; i < 8; i++) gl.programEnvParameter4fvARB(gl.VERTEX_PROGRAM_ARB, i, numbers(4));
    const indexing = (list: string) =>
      run(
        `!!ARBvp1.0 OPTION ARB_position_invariant; ADDRESS A; PARAM p[] = { ${list} }; ATTRIB n = vertex.attrib[6];
        OUTPUT o = result.color.front.primary; ALIAS m = n; ARL A.x, m.y; MOV o, p[A.x - 1]; END`,
        (x, y) => gl.vertexAttrib2f(6, 0, 1.5 + x + 2 * y),
      );
    inCells(gl, [
      indexing("program.env[2..5]"),
      indexing("{ 1, 0, 0.5 }, state.matrix.mvp.row[1..2], program.env[7]"),
      () => (gl.enable(gl.CLIP_PLANE0), indexing("program.env[0..3]")()),
      run("!!ARBfp1.0 TEMP t; MUL t, fragment.texcoord, {1, 1, 1, 2}; TXP result.color, t, texture[0], 2D; END"),
      run("!!ARBfp1.0 OPTION ARB_fog_exp; MOV result.color, fragment.texcoord; END"),
      run(
        "!!ARBfp1.0 TEMP t; SUB t, fragment.texcoord, {0.5, 0, 0, 0}; KIL t; MUL result.color, fragment.position, 0.05; END",
      ),
      () => {
        gl.clear(gl.DEPTH_BUFFER_BIT);
        gl.enable(gl.DEPTH_TEST);
        fill(gl);
        run("!!ARBfp1.0 MOV result.depth.z, fragment.texcoord.x; MOV result.color, 0.5; END")();
      },
    ]);
  }));

test("programs that must not load do not, and leave the object as it was", () =>
  matchesMesa((gl) => {
    const vertex = [
      ...[
        "",
        "MOV result.color, 1;",
        "TEMP a, a; END",
        "TEMP MOV; END",
        "MOV vertex.color, 1; END",
        "TEMP a; MOV a, result.color; END",
      ],
      ...["TEMP a; MOV a.yx, a; END", "TEMP a; MOV a, a.xy; END", "TEMP a; MOV a, a.r; END", "TEMP a; RCP a, a; END"],
      ...[
        "TEMP a; MOV_SAT a, a; END",
        "TEMP a; SIN a, a.x; END",
        "PARAM p[3] = { 1, 2 }; END",
        "PARAM p = state.matrix.mvp; END",
      ],
      ...["PARAM p[] = { 1 }; TEMP a; MOV a, p[1]; END", "PARAM p = state.light[99].half; END"],
      ...[
        "OPTION ARB_position_invariant; MOV result.position, 1; END",
        "OPTION none; END",
        "ADDRESS A; ARL A.y, 1; END",
      ],
      ...["TEMP a; ADD a, vertex.color, vertex.attrib[3]; END", "TEMP a; MOV a, 1 END", "TEMP a; MOV a, @; END"],
      ...[
        "END",
        "TEMP SIN, $_a; # a comment \xe9\r\n MOV SIN, - 1.e-1; END #",
        "PARAM p[2] = { state.matrix.mvp.row[0..1] }; END",
      ],
    ];
    const fragment = [
      ...[
        "ADDRESS A; END",
        "TEMP a; MOV a, a.xyba; END",
        "OPTION ARB_fog_exp; OPTION ARB_fog_linear; END",
        "TEMP a; LOG a, a.x; END",
      ],
      ...["TEMP a; TEX a, a, texture, 2D; TEX a, a, texture[0], 3D; END", "TEMP a; TEX a, a, texture, SHADOW2D; END"],
      ...[
        "TEMP a; SWZ a, a, x, g, 0, 1; END",
        "MOV result.color, vertex.color; END",
        "OPTION ARB_draw_buffers; MOV result.color[1], 1; END",
      ],
    ];
    const texts = [
      ...vertex.map((text) => `!!ARBvp1.0\n${text}`),
      ...fragment.map((text) => `!!ARBfp1.0\n${text}`),
      "!!ARBfp1.1 END",
    ];
    return texts.map((text) => {
      const loads = load(gl, text) === -1;
      return [text, loads, gl.getError()];
    });
  }));

test("objects, parameters and errors", () =>
  matchesMesa((gl) => {
    const [vertex, fragment] = [gl.VERTEX_PROGRAM_ARB, gl.FRAGMENT_PROGRAM_ARB];
    const text = "!!ARBvp1.0 MOV result.position, vertex.position; END";
    const unbound = generate(gl, "genProgramsARB");
    load(gl, text);
    const [name] = ask(gl, "getProgramivARB", [vertex, gl.PROGRAM_BINDING_ARB]);
    gl.programLocalParameter4fARB(vertex, 2, 1, 2, 3, 4);
    const bytes = new Uint8Array(text.length);
    gl.getProgramStringARB(vertex, gl.PROGRAM_STRING_ARB, bytes);
    const seen = [
      [gl.isProgramARB(unbound), gl.isProgramARB(name), String.fromCharCode(...bytes)],
      ask(gl, "getProgramivARB", [vertex, gl.PROGRAM_LENGTH_ARB]),
      ask(gl, "getProgramLocalParameterfvARB", [vertex, 2], 4),
      errorsOf(gl, [
        () => gl.bindProgramARB(fragment, name),
        () => gl.bindProgramARB(gl.TEXTURE_2D, name),
        () => gl.programEnvParameter4fARB(vertex, 99999, 0, 0, 0, 0),
        () => ask(gl, "getProgramivARB", [vertex, gl.PROGRAM_TEX_INSTRUCTIONS_ARB]),
        () => (gl.enable(fragment), gl.drawArrays(gl.POINTS, 0, 1)),
      ]),
    ];
    gl.deleteProgramsARB(1, Uint32Array.of(name));
    return [
      seen,
      ask(gl, "getProgramivARB", [vertex, gl.PROGRAM_BINDING_ARB]),
      ask(gl, "getProgramLocalParameterfvARB", [vertex, 2], 4),
    ];
  }));

test("a fault has a position and words, and a program past a limit is refused", async () => {
  const outcomes = await playOnBackends((gl) =>
    ["!!ARBfp1.0\nTEMP a;\nMOV a, b;\nEND", `!!ARBfp1.0 TEMP a; ${"MOV a, a;".repeat(4097)} END`].map((text) => [
      load(gl, text),
      gl.getString(gl.PROGRAM_ERROR_STRING_ARB),
      gl.getError(),
    ]),
  );
  for (const { result } of outcomes) {
    expect(result).toEqual([
      [26, 'line 3, column 8: Expected something to read, but found "b".', 0x502],
      [19 + 9 * 4096, expect.stringContaining("too many instructions: the most is 4096"), 0x502],
    ]);
  }
});
