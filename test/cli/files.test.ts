// Which files the command line reads and writes, and what it takes them for.
import { execFileSync } from "node:child_process";
import { linkSync, openSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { folderWith, main } from "./run.ts";

const vertex = "void main() { gl_Position = gl_Vertex; }";
const fragment = '#include "lib/tint.glsl"\nvoid main() { gl_FragColor = tint; }';
const targets = [{ format: "rgba8unorm" }];
const sources = {
  "a.vert.glsl": vertex,
  "a.frag.glsl": fragment,
  "lib/tint.glsl": "uniform vec4 tint;",
  "state.txt": JSON.stringify({ targets }),
  "a.plain.frag.glsl": fragment,
  "shaders.json": JSON.stringify({
    out: ".",
    shaders: { a: { fragment: "a.plain.frag.glsl", to: ["wgsl", "glsl"], states: { plain: { targets } } } },
  }),
};

describe("an output that is an input", () => {
  it.each([
    "lower a.vert.glsl a.frag.glsl --to glsl --out a.glsl",
    "lower a.frag.glsl --out lib/tint.glsl",
    "lower a.frag.glsl --state state.txt --out state.txt",
    "lower a.frag.glsl --out new/../a.frag.glsl",
    "lower a.frag.glsl --out linked/tint.glsl",
    "lower soft.frag --out a.frag.glsl",
    "lower a.frag.glsl --out hard.frag",
    "build shaders.json",
  ])("is refused: %s", async (args) => {
    const { path, run, read, list } = folderWith(sources);
    symlinkSync("lib", `${path}/linked`);
    symlinkSync("a.frag.glsl", `${path}/soft.frag`);
    linkSync(`${path}/a.frag.glsl`, `${path}/hard.frag`);
    const before = list();
    expect(await run(args)).toMatchObject({ status: 1, stderr: expect.stringContaining("it is the input") });
    for (const [name, text] of Object.entries(sources)) expect(`${read(name)}`).toBe(text);
    expect(list().filter((name) => name !== "new")).toEqual(before);
  });

  it("is refused when it came on standard input", () => {
    const { path, read } = folderWith(sources);
    const options = { cwd: path, stdio: [openSync(`${path}/a.vert.glsl`, "r"), "pipe", "pipe"] };
    expect(() => execFileSync(process.execPath, [main, "lower", "-", "-o", "a.vert.glsl"], options)).toThrow(/input/);
    expect(`${read("a.vert.glsl")}`).toBe(vertex);
  });
});

it("writes the language that the output's suffix names, and refuses another", async () => {
  const { run, read, list } = folderWith(sources);
  await Promise.all(["b.spv", "b.GLSL", "b.txt"].map((out) => run(`lower a.frag.glsl --out ${out}`)));
  expect(read("b.spv").readUInt32LE()).toBe(0x07230203);
  expect(`${read("b.GLSL")}`).toMatch(/^#version 300 es/);
  expect(`${read("b.txt")}`).toContain("@fragment");
  expect((await run("lower a.frag.glsl --to WGSL --out c.spv")).stderr).toContain(
    "holds spirv, but --to asks for wgsl",
  );
  expect(list()).not.toContain("c.spv");
});

describe("a file with both stages", () => {
  const files = {
    "both.glsl": `#if defined(VERTEX)\n#include "position.glsl"\n#elif defined(FRAGMENT)
      out vec4 color; void main() { color = vec4(1); }\n#endif\n#define UNUSED gl_Position`,
    "position.glsl": vertex,
  };

  it("has the stage that preprocessing leaves", async () => {
    expect(await folderWith(files).run("lower both.glsl -D FRAGMENT --blend overlay")).toEqual({
      status: 0,
      stdout: expect.stringMatching(/destination0[^]*@fragment/),
      stderr: "",
    });
  });

  it("is told of state that applies to no stage given", async () => {
    expect(await folderWith(files).run("lower both.glsl -D VERTEX --blend overlay --alpha-test less:1")).toEqual({
      status: 0,
      stdout: expect.stringContaining("@vertex"),
      stderr: expect.stringMatching(/^warning: Only a vertex shader .*: targets\[0\].blend, alphaTest.\n$/),
    });
  });
});
