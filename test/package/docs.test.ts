// Runs the manual's samples on the built package, and checks its links and the README's figures.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import ts from "typescript";
import { build } from "vite";
import { beforeAll, describe, expect, it } from "vitest";
import { emscriptenEnvironment } from "../../scripts/toolchain.ts";
import { limits } from "../../src/base/limits.ts";
import { createProgram } from "../../src/index.ts";
import { unfixed } from "../../src/plugins/vite/index.ts";
import { folderWith, main } from "../cli/run.ts";
import { expectScene, open, run } from "../plugins/emscripten/programs.ts";
import { validateWgsl } from "../support/validators.ts";
import { linksIn, pages, read, samples, samplesIn, sectionAt } from "./manual.ts";

/** The shaders that samples may name. The vertex shader needs no buffer to draw a triangle. */
const shaderFiles = {
  "a.vert": `#version 130
    void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID / 2, 0, 1); gl_FrontColor = vec4(1, 0.5, 0, 1); }`,
  "a.frag": "void main() { gl_FragColor = gl_Color; }",
};

it("has samples only in languages that a test checks", () => {
  expect(samples).toEqual(samplesIn("ts", "js", "sh", "json", "glsl", "wgsl", "text"));
});

describe("the scripts", () => {
  // Within the package, "unfixed" leads to its own exports.
  const folder = resolve(".cache/samples");
  const scripts = samplesIn("ts", "js").map((sample) => ({
    ...sample,
    file: join(folder, `${sample.name}.${sample.language}`),
  }));
  const draws = ({ code }) => /\bcanvas\b/.test(code);
  const needsPage = (script) => draws(script) || /"(pixi\.js|three|unfixed\/pixi)"|&unfixed"/.test(script.code);

  beforeAll(() => {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    for (const { file, code } of scripts) writeFileSync(file, `${code}\nexport {};`);
    for (const [name, code] of Object.entries(shaderFiles)) writeFileSync(join(folder, name), code);
  });

  it("have the right types", () => {
    const page = join(folder, "page.d.ts");
    writeFileSync(page, "declare const canvas: HTMLCanvasElement;");
    const options = {
      strict: true,
      allowJs: true,
      skipLibCheck: true,
      module: ts.ModuleKind.Preserve,
      target: ts.ScriptTarget.ES2022,
      types: [],
      noEmit: true,
    };
    const program = ts.createProgram([page, "vite-client.d.ts", ...scripts.map(({ file }) => file)], options);
    expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost(options))).toBe("");
  });

  it("run in Node if they need no page", async () => {
    const imports = scripts.filter((script) => !needsPage(script)).map(({ file }) => `import ${JSON.stringify(file)};`);
    expect(imports.length).toBeGreaterThan(8);
    writeFileSync(join(folder, "all.ts"), imports.join("\n"));
    await run(process.execPath, ["--import", "tsx", join(folder, "all.ts")]);
  });

  describe("in a page", () => {
    const inPage = scripts.filter(needsPage);

    beforeAll(async () => {
      writeFileSync(join(folder, "index.html"), `<link rel="icon" href="data:,"><canvas id="canvas"></canvas>`);
      const input = Object.fromEntries(inPage.map(({ name, file }) => [name, file]));
      await build({
        root: folder,
        base: "./",
        configFile: false,
        logLevel: "error",
        plugins: [unfixed()],
        build: { minify: false, rolldownOptions: { input, output: { entryFileNames: "[name].js" } } },
      });
    });

    it.each(inPage)("$name runs, and colours the canvas if it has one", async (script) => {
      const program = await open(folder, "index.html");
      await program.page.evaluate(`import("/dist/${script.name}.js").then(() => {})`);
      if (draws(script)) await program.shown((colors) => [...colors.keys()].some((hex) => !/^(..)\1\1$/.test(hex)));
      expect([...program.errors, ...program.lines.filter((line) => /error|invalid|unfixed:/i.test(line))]).toEqual([]);
    });
  });
});

it("has commands that run, on the JSON that it shows", async () => {
  const [states, manifests] = ["targets", "shaders"].map((key) =>
    samplesIn("json").filter(({ code }) => key in JSON.parse(code)),
  );
  expect(states.length + manifests.length).toBe(samplesIn("json").length);
  const program = createProgram({ vertex: shaderFiles["a.vert"], fragment: shaderFiles["a.frag"] });
  for (const { code } of states) program.lower(JSON.parse(code), { target: "wgsl" });

  const folder = folderWith({
    ...shaderFiles,
    "state.json": states[0].code,
    "shaders.json": manifests[0].code,
    "examples/sprite.frag": readFileSync("examples/sprite.frag"),
  });
  for (const { code } of samplesIn("sh")) {
    for (const [, args] of code.matchAll(/npx unfixed ([^#\n)]*[^#\s)])/g))
      expect(await folder.run(args), args).toMatchObject({ status: 0 });
  }
});

it("has a line in the README that builds a C program, which then draws", async () => {
  const line = read("README.md").match(/^emcc .*/m)![0];
  const { path } = folderWith({
    "game.c": read("test/plugins/emscripten/glut.c"),
    "scene.h": read("test/plugins/emscripten/scene.h"),
  });
  const env = { ...emscriptenEnvironment(), CLI: main };
  await run("bash", ["-c", line.replace("npx unfixed", `node "$CLI"`)], { cwd: path, env });
  await expectScene(await open(path, "game.html"));
});

it("has shaders that compile", async () => {
  for (const { code } of samplesIn("wgsl")) expect(await validateWgsl(code)).toBe("");
  for (const { code } of samplesIn("glsl")) expect(() => createProgram({ fragment: code })).not.toThrow();
});

it("links only to files and headings that are there", () => {
  const links = pages.flatMap((page) => linksIn(page));
  expect(links.filter((link) => !existsSync(link.path) || (link.anchor && !sectionAt(link)))).toEqual([]);
});

it("names only scripts and source files that are there", () => {
  const named = (pattern: RegExp) => pages.flatMap((page) => [...read(page).matchAll(pattern)].map(([, name]) => name));
  const { scripts } = JSON.parse(read("package.json"));
  expect(named(/npm run (?:-s )?([\w:]+)/g).filter((script) => !scripts[script])).toEqual([]);
  expect(named(/[` ]((?:src|test|scripts)\/[\w./-]*[\w/])/g).filter((path) => !existsSync(path))).toEqual([]);
});

it("takes each of the README's figures from the section that it links to", () => {
  const figuresIn = (text: string) => text.match(/(?<![\w.,]|OpenGL |GLSL )\d+([.,]\d+)*[%×]?/g) ?? [];
  const claims = sectionAt({ path: "README.md", anchor: "figures-and-limits" })!.split(/^- /m).slice(1);
  const checked = claims.flatMap((claim) => {
    const sources = linksIn("README.md", claim).flatMap((link) => figuresIn(sectionAt(link) ?? ""));
    const figures = figuresIn(claim.replace(/\]\([^)]*\)/g, ""));
    for (const figure of figures) expect(sources, claim).toContain(figure);
    return figures;
  });
  expect(checked.length).toBeGreaterThan(5);
});

it("states each limit", () => {
  for (const limit of Object.values(limits)) expect(read("docs/limits.md")).toContain(limit.toLocaleString("en"));
});
