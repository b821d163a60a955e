// Random keys, far more than can be drawn in the time: each must give valid IR, and code that every validator takes.
import { expect, test } from "vitest";
import { put } from "../../src/fixed/bits.ts";
import { fixedFragmentStage } from "../../src/fixed/fragment.ts";
import { CoordinateBits, FragmentBits, UnitBits, UNITS, VertexBits } from "../../src/fixed/keys.ts";
import { withSampling } from "../../src/fixed/lookups.ts";
import { baseFormats, comparisons, edges, mipmapFilters, samplingKey, targets } from "../../src/fixed/sampling-key.ts";
import { fixedVertexStage } from "../../src/fixed/vertex.ts";
import { programOf } from "../../src/internal.ts";
import type { Module } from "../../src/ir/module.ts";
import { validateModule } from "../../src/ir/validate.ts";
import { glslReader } from "../../src/read/glsl/index.ts";
import { glslWriter } from "../../src/write/glsl/index.ts";
import { wgslWriter } from "../../src/write/wgsl/index.ts";
import { dice } from "../gl/shaders/kit.ts";
import { validateGlsl, validateWgsl } from "../support/validators.ts";

const { pick, chance, between } = dice(7);
const bitsOf = (count: number) => Math.floor(between(0, 2 ** count));

function randomSampling(target = pick(targets)) {
  const isDepth = target !== "3d" && target !== "cube" && chance(0.4);
  return samplingKey({
    target,
    format: pick(baseFormats),
    edges: [pick(edges), pick(edges), pick(edges)],
    magnifiesLinearly: chance(),
    minifiesLinearly: chance(),
    mipmaps: pick(mipmapFilters),
    isBiased: chance(),
    isDepth,
    comparison: isDepth && chance() ? pick(comparisons) : undefined,
    isUnfilterable: !isDepth && chance(0.3),
  });
}

function lower(vertex: Module, fragment: Module, writer = wgslWriter) {
  [vertex, fragment].forEach(validateModule);
  const state = { targets: [{ format: "rgba8unorm" as const }] };
  const variant = programOf({ vertex, fragment }, writer, { lenient: true }).lower(state, { target: writer.target });
  return (["vertex", "fragment"] as const).map((stage) => ({ stage, code: variant[stage].code as string }));
}

async function expectValid(pairs: Module[][]) {
  for (const { code } of pairs.flatMap(([vertex, fragment]) => lower(vertex, fragment))) {
    expect(await validateWgsl(code), code).toBe("");
  }
  const logs = await validateGlsl(pairs.flatMap(([vertex, fragment]) => lower(vertex, fragment, glslWriter)));
  expect(logs.join("")).toBe("");
}

const wantedBy = ({ inputs }: Module) => new Map(inputs.map(({ name, place }) => [name, place.type.scalarCount]));

test("the fixed stages", () =>
  expectValid(
    Array.from({ length: 30 }, () => {
      const units = Array.from({ length: UNITS }, () => ({
        bits:
          put(UnitBits.environment, pick([0, 1, 2, 3, 4])) |
          put(UnitBits.format, pick([0, 1, 2, 5])) |
          put(UnitBits.projects, chance()),
        sampling: randomSampling(),
        rgb: 0,
        alpha: 0,
      }));
      const fragment = fixedFragmentStage({
        bits: (bitsOf(8) & bitsOf(8)) | put(FragmentBits.colorSum, chance()),
        units,
      });
      const coordinates = units.map(
        () => put(CoordinateBits.s, pick([0, 1, 2, 3, 4, 5])) | put(CoordinateBits.matrix, chance()),
      );
      const key = {
        bits: bitsOf(17) & ~VertexBits.pointAttenuation,
        lights: bitsOf(24),
        materials: bitsOf(4),
        coordinates,
      };
      return [fixedVertexStage(key, wantedBy(fragment)), fragment];
    }),
  ));

test("every form of GLSL's lookups, whatever the textures turn out to be", () => {
  const declarations =
    "uniform sampler1D a; uniform sampler2D b[2]; uniform sampler3D c; uniform samplerCube d; uniform sampler2DRect e; uniform sampler2DShadow f;";
  const read = (stage: "vertex" | "fragment", main: string) =>
    glslReader.read(stage, [
      {
        source: {
          name: stage,
          text: `#extension GL_ARB_shader_texture_lod : enable\n${declarations} varying vec4 v; ${main}`,
        },
      },
    ]);
  const vertex = read(
    "vertex",
    "void main() { v = texture2D(b[0], gl_Vertex.xy) + shadow2D(f, gl_Vertex.xyz); gl_Position = textureCubeLod(d, v.xyz, v.w); }",
  );
  const fragment = read(
    "fragment",
    `vec4 inner(sampler2D s) { return texture2DProj(s, v, 1.0); }
    vec4 outer(sampler2D s) { return inner(s) + texture2DGradARB(s, v.xy, v.zw, v.yx); }
    void main() {
      gl_FragColor = texture1D(a, v.x) + outer(b[0]) + outer(b[1]) + texture2DRect(e, v.xy) + shadow2DProj(f, v).g;
      if (v.x > 0.0) gl_FragColor += texture3D(c, v.xyz) + textureCube(d, v.xyz);
    }`,
  );
  const targetsByName = { a: "1d", "b[0]": "2d", "b[1]": "2d", c: "3d", d: "cube", e: "rectangle", f: "2d" };
  return expectValid(
    Array.from({ length: 10 }, () => {
      const keys = new Map(Object.entries(targetsByName).map(([name, target]) => [name, randomSampling(target)]));
      return [vertex, fragment].map((module) => withSampling(module, (name) => keys.get(name)));
    }),
  );
});

test("a stage has no code for what its key leaves out", () => {
  const units = new Array(UNITS).fill({ bits: 0, sampling: 1, rgb: 0, alpha: 0 });
  const fragment = fixedFragmentStage({ bits: 1, units });
  const vertex = fixedVertexStage({ bits: 0, lights: 0, materials: 0, coordinates: [0] }, wantedBy(fragment));
  expect(vertex.resources.map(({ name }) => name)).toEqual(["gl_ModelViewProjectionMatrix"]);
  expect(vertex.inputs.map(({ name }) => name)).toEqual(["gl_Vertex", "gl_Color", "gl_MultiTexCoord0"]);
  expect([...wantedBy(fragment)]).toEqual([
    ["gl_Color", 4],
    ["gl_TexCoord[0]", 2],
  ]);
});
