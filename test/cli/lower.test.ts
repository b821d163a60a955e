import { describe, expect, it } from "vitest";
import { requestOf } from "../../src/files/flags.ts";
import { lowerRequest } from "../../src/files/job.ts";
import { Files } from "../../src/files/text.ts";
import { createProgram } from "../../src/index.ts";
import { validateSpirv, validateWgsl } from "../support/validators.ts";
import { folderWith } from "./run.ts";

const vertex = `#version 120
void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color; gl_BackColor = gl_Color.bgra; }
`;
const fragment = `#version 120
uniform sampler2D image;
void main() {
  gl_FragColor = texture2D(image, gl_Color.xy);
}
`;
const state = {
  targets: [{ format: "rgba8unorm", blend: { mode: "overlay" } }],
  alphaTest: { compare: "greater", reference: 0.5 },
};
const expected = createProgram({ fragment }).lower(state, { target: "wgsl" });
const FLAGS = "--alpha-test greater:0.5 --blend overlay --to wgsl";

describe("unfixed lower", () => {
  it("prints the shader", async () => {
    const result = await folderWith({ "a.frag": fragment }).run(`lower a.frag ${FLAGS}`);
    expect(result).toEqual({ status: 0, stdout: expected.fragment.code, stderr: "" });
    expect(await validateWgsl(result.stdout)).toBe("");
  });

  it("writes a pair to two files, and SPIR-V as binary", async () => {
    const folder = folderWith({ "a.vert": vertex, "a.frag": fragment });
    await folder.run("lower a.frag a.vert --two-sided-color --to spirv --out new/a.spv");
    expect(folder.list("new")).toEqual(["a.frag.spv", "a.vert.spv"]);
    const modules = folder
      .list("new")
      .map((name) => new Uint32Array(new Uint8Array(folder.read(`new/${name}`)).buffer));
    expect(await validateSpirv(modules)).toEqual(["", ""]);
  });

  it("finds includes beside the file that has them", async () => {
    const folder = folderWith({
      "s/a.frag": fragment.replace("uniform sampler2D image;", '#include "lib/one.glsl"'),
      "s/lib/one.glsl": '#include "two.glsl"',
      "s/lib/two.glsl": "uniform sampler2D image;",
    });
    expect((await folder.run(`lower s/a.frag ${FLAGS}`)).stdout).toBe(expected.fragment.code);
  });

  it("says when hardware must blend", async () => {
    const folder = folderWith({ "a.frag": fragment });
    expect((await folder.run("lower a.frag --blend screen")).stderr).toContain("left to hardware: targets[0].blend");
    expect((await folder.run("explain a.frag --blend screen")).stdout).toMatch(
      /blend +hardware[^]*"dstFactor":"one-minus-src"/,
    );
  });

  it("has help", async () => {
    expect(await folderWith({}).run("lower --help")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("--alpha-test"),
    });
  });
});

describe("a flag", () => {
  const factors = (srcFactor, dstFactor, operation?) => ({ srcFactor, dstFactor, operation });
  const target = (fields) => ({ targets: [{ format: "rgba8unorm", ...fields }] });

  it.each([
    [
      "blend=hue:conjoint straight-source straight-destination",
      target({ blend: { mode: "hue", overlap: "conjoint", srcPremultiplied: false, dstPremultiplied: false } }),
    ],
    [
      "blend=GL_SRC_ALPHA,one/zero,one,max",
      target({ blend: { color: factors("src-alpha", "one"), alpha: factors("zero", "one", "max") } }),
    ],
    [
      "blend=constant,zero blend-constant=1,0.5,0,1 no-native",
      {
        ...target({ blend: { color: factors("constant", "zero"), alpha: factors("constant", "zero") } }),
        blendConstant: [1, 0.5, 0, 1],
      },
      { native: false },
    ],
    [
      "format=RGB565unorm stored-as=rgba32float write-mask=rb logic-op=XOR",
      { ...target({ format: "rgb565unorm", storedAs: "rgba32float", writeMask: 5 }), logicOp: "xor" },
    ],
    ["targets=2 alpha-to-one", { targets: [{ format: "rgba8unorm" }, { format: "rgba8unorm" }], alphaToOne: true }],
    ["alpha-test=GL_GEQUAL:0.25:8", { alphaTest: { compare: "greater-equal", reference: 0.25, bits: 8 } }],
    ["alpha-to-coverage sample-count=4", { alphaToCoverage: true }, { sampleCount: 4 }],
    ["two-sided-color flat-shading flip-y", { twoSidedColor: true, flatShading: true }, { flipY: true }],
    ["color-pair=gl_FrontColor:gl_BackColor", { twoSidedColor: true }],
    ["point-size=:64", { pointSize: { max: 64 } }, { topology: "point-list" }],
    ["point=sprite:lower-left", { point: { shape: "sprite", origin: "lower-left" } }, { topology: "point-list" }],
    [
      "line-width=3 line-stipple=2:0x00FF line-smooth",
      { lineWidth: 3, lineStipple: { factor: 2, pattern: 255 }, lineSmooth: true },
      { topology: "line-list" },
    ],
    [
      "polygon-mode=line:point line-width=2 polygon-offset=1:2 edge-flags cull-mode=front front-face=cw",
      {
        polygonMode: { front: "line", back: "point" },
        lineWidth: 2,
        polygonOffset: { factor: 1, units: 2, line: true, point: true },
        edgeFlags: true,
      },
      { cullMode: "front", frontFace: "cw" },
    ],
    ["polygon-smooth fog=exp2:0.25", { polygonSmooth: true, fog: { mode: "exp2", density: 0.25 } }],
    ["fog=GL_LINEAR:2:9/1,0.5,0", { fog: { mode: "linear", start: 2, end: 9, color: [1, 0.5, 0] } }],
    ["bitmap=a", { bitmap: { channel: "a" } }],
    [
      "clip-plane=1,0,0,0 clip-plane=0,-1,0,0.5",
      {
        clipPlanes: [
          [1, 0, 0, 0],
          [0, -1, 0, 0.5],
        ],
      },
    ],
    [`polygon-stipple=${Array(32).fill("0xAAAAAAAA")}`, { polygonStipple: Array(32).fill(0xaaaaaaaa) }],
  ])("gives the state that it names: %s", (text, fields, options = {}) => {
    const { path } = folderWith({ "a.vert": vertex, "a.frag": fragment });
    const request = requestOf(`${text} bake`.split(" ").map((flag) => flag.split("=")));
    const variant = lowerRequest(new Files(), request, [`${path}/a.vert`, `${path}/a.frag`], expect.unreachable);
    const direct = createProgram({ vertex, fragment }).lower(
      { ...target({}), ...fields },
      { target: "wgsl", bake: true, ...options },
    );
    for (const key of ["vertex", "fragment", "targets", "draw"]) expect(variant[key]).toEqual(direct[key]);
  });
});

describe("a file as people save it", () => {
  const json = JSON.stringify(state, null, 2);
  const forms: Record<string, (text: string) => string> = {
    "a byte order mark": (text) => `\uFEFF${text}`,
    CRLF: (text) => text.replaceAll("\n", "\r\n"),
    CR: (text) => text.replaceAll("\n", "\r"),
    "blank lines first": (text) => `\n  \n\t\n${text}`,
    "a trailing NUL": (text) => `${text}\0`,
    "other scripts and cases": (text) =>
      text
        .replace("{\n  gl", "{ // 色 цвет لون 🎨\n  gl")
        .replace("overlay", "GL_OVERLAY_KHR")
        .replace("greater", "Greater"),
  };

  it.each(Object.keys(forms))("gives the clean result with %s", async (name) => {
    const folder = folderWith({ "my shader.frag": forms[name](fragment), "my state.json": forms[name](json) });
    expect(await folder.run(["lower", "my shader.frag", "--state", "my state.json"])).toEqual({
      status: 0,
      stdout: expected.fragment.code,
      stderr: "",
    });
  });

  it("may come on standard input", async () => {
    expect((await folderWith({}).run(`lower - ${FLAGS}`, fragment)).stdout).toBe(expected.fragment.code);
    expect((await folderWith({ "a.frag": fragment }).run("lower a.frag --state -", json)).stdout).toBe(
      expected.fragment.code,
    );
  });
});

describe("an error", () => {
  const files = {
    "a.frag": fragment,
    "bad.frag": "void main() {\n\tgl_FragColor = missing;\n}\n",
    "latin.frag": Buffer.from(`// café\n${fragment}`, "latin1"),
    "wide.frag": Buffer.from(`\uFEFF${fragment}`, "utf16le"),
    "loop.frag": '#include "loop.frag"\n',
    "value.json": '{\n  "targets": [{ "format": "rgba8unorm",\n    "blend": { "mode": "ovrlay" } }]\n}',
    "field.json": '{ "targets": [],\n  "alphatest": {} }',
    "comma.json": '{ "targets": [],\n}',
    "deep.json": "[".repeat(100_000),
    "old.wgsl": "kept",
  };

  it.each([
    ["bad.frag", /^bad.frag:2:17: error: .*missing.*\n\tgl_FragColor = missing;\n\t {15}\^\n$/],
    ["absent.frag", /^absent.frag: error: Cannot read the file: no such file/],
    ["latin.frag", /^latin.frag: error: The text is not UTF-8/],
    ["wide.frag", /^wide.frag: error: The text is not UTF-8/],
    ["loop.frag", /^loop.frag:1:\d+: error: .*includ/],
    [
      "a.frag --state value.json",
      /^value.json:3:16: error: targets\[0\].blend.mode: "ovrlay" .*Did you mean "overlay"/,
    ],
    ["a.frag --state field.json", /^field.json:2:3: error: .*Did you mean "alphaTest"/],
    ["a.frag --state comma.json", /^comma.json:2:1: error: This is not JSON: expected a name/],
    ["a.frag --state deep.json", /^deep.json:1:\d+: error: .*nesting/],
    ["a.frag --blend ovrlay", /^unfixed: error: .*Did you mean "overlay"/],
    ["a.frag --alpha-tst less:1", /--alpha-tst: There is no such flag. Did you mean "alpha-test"/],
    ["a.frag --alpha-test less:half", /--alpha-test: "half" is not a number/],
    ["a.frag --to hlsl", /target: "hlsl" is not a target/],
  ])("in %s names its place and writes nothing", async (args, message) => {
    const folder = folderWith(files);
    expect(await folder.run(`lower ${args} --out old.wgsl`)).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
    expect([folder.list(), `${folder.read("old.wgsl")}`]).toEqual([Object.keys(files).sort(), "kept"]);
  });
});
