import { expect, it } from "vitest";
import { createProgram } from "../../src/index.ts";
import { folderWith } from "./run.ts";

const vertex = "void main() { gl_Position = gl_Vertex; }";
const fragment = "void main() { gl_FragColor = gl_FragCoord * SCALE; }";
const cutout = { targets: [{ format: "rgba8unorm" }], alphaTest: { compare: "greater", reference: 0.25 } };

const project = (hue: object) => ({
  "in/a.vert": vertex,
  "in/a.frag": fragment,
  "in/cutout.json": JSON.stringify(cutout),
  "in/shaders.json": JSON.stringify(
    {
      shaders: {
        sprite: {
          vertex: "a.vert",
          fragment: "a.frag",
          defines: { SCALE: "0.5" },
          to: ["wgsl", "spirv"],
          states: { cutout: "cutout.json", hue },
        },
      },
    },
    null,
    1,
  ),
});

it("writes each shader and state, with reflection and progress", async () => {
  const folder = folderWith(project({ targets: [{ format: "rgba8unorm", blend: { mode: "hue" } }] }));
  const { status, stderr } = await folder.run("build in/shaders.json");
  expect([status, stderr]).toEqual([0, expect.stringMatching(/\[#+-+\] 1\/4[^]*\[#+\] 4\/4/)]);
  const names = ["frag.spv", "frag.wgsl", "spv.json", "vert.spv", "vert.wgsl", "wgsl.json"];
  expect(folder.list("in/lowered")).toEqual(
    ["cutout", "hue"].flatMap((state) => names.map((name) => `sprite.${state}.${name}`)),
  );

  const variant = createProgram({ vertex, fragment: { code: fragment, defines: { SCALE: "0.5" } } }).lower(cutout, {
    target: "wgsl",
    bake: true,
  });
  expect(`${folder.read("in/lowered/sprite.cutout.frag.wgsl")}`).toBe(variant.fragment.code);
  expect(JSON.parse(folder.read("in/lowered/sprite.cutout.wgsl.json"))).toMatchObject({
    fragment: { entryPoint: "main" },
    targets: variant.targets,
    uniforms: [{ name: "unfixed.targetSize", offset: 0, added: true }],
  });
});

it("leaves the old outputs as they were when one variant fails", async () => {
  const folder = folderWith({
    ...project({ targets: [{ format: "rgba8unrom" }] }),
    "in/lowered/sprite.cutout.frag.wgsl": "old",
  });
  const { status, stderr } = await folder.run("build in/shaders.json");
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/in\/shaders.json:18:8: error: .*Did you mean "rgba8unorm"/),
  ]);
  expect([folder.list("in/lowered"), `${folder.read("in/lowered/sprite.cutout.frag.wgsl")}`]).toEqual([
    ["sprite.cutout.frag.wgsl"],
    "old",
  ]);
});

it.each([
  [{ shader: {} }, /Did you mean "shaders"/],
  [{ shaders: { "../up": { fragment: "a.frag", states: {} } } }, /A name may have/],
  [{ shaders: { a: { states: {} } } }, /Name a vertex shader/],
])("refuses the manifest %j", async (manifest, message) => {
  expect((await folderWith({ "m.json": JSON.stringify(manifest) }).run("build m.json")).stderr).toMatch(message);
});
