import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import ts from "typescript";
import { expect, it } from "vitest";
import { limits } from "../../src/base/limits.ts";
import { createProgram } from "../../src/index.ts";
import { folderWith } from "../cli/run.ts";
import { validateWgsl } from "../support/validators.ts";

const pages = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const samples = pages.flatMap((page) =>
  [...readFileSync(page, "utf8").matchAll(/^```(\w*)\n([^]*?)^```/gm)].map(([, language, code], i) => ({
    name: `${page.replace(/\W/g, "-")}-${i}`,
    language,
    code,
  })),
);
const samplesIn = (...languages: string[]) => samples.filter(({ language }) => languages.includes(language));

/** What a sample may take for granted of the page around it. */
const surroundings = `declare const canvas: HTMLCanvasElement, gl: WebGL2RenderingContext, adapter: GPUAdapter;`;
const needsPage = /\b(canvas|adapter|navigator|document|wrapContext)\b|pixi|three|&unfixed"/;

it("has samples only in languages that a test checks", () => {
  expect(samples.length).toBe(samplesIn("ts", "js", "sh", "json", "glsl", "wgsl", "text").length);
});

it("has scripts that compile, and that run unless they need a page", async () => {
  const folder = ".cache/samples";
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const write = (name: string, code: string) => (writeFileSync(join(folder, name), code), name);
  const scripts = samplesIn("ts", "js").map(({ name, language, code }) => ({
    code,
    file: write(`${name}.${language}`, `${code}\nexport {};`),
  }));

  const files = [write("page.d.ts", surroundings), ...scripts.map(({ file }) => file)].map((file) =>
    join(folder, file),
  );
  const options = {
    strict: true,
    allowJs: true,
    skipLibCheck: true,
    module: ts.ModuleKind.Preserve,
    target: ts.ScriptTarget.ES2022,
    types: [],
    noEmit: true,
  };
  const program = ts.createProgram([...files, "vite-client.d.ts"], options);
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost(options))).toBe("");

  const runnable = scripts.filter(({ code }) => !needsPage.test(code));
  expect(runnable.length).toBeGreaterThan(8);
  write("all.ts", runnable.map(({ file }) => `import "./${file}";`).join("\n"));
  await promisify(execFile)(process.execPath, ["--import", "tsx", join(folder, "all.ts")]);
});

it("has commands that run, on the JSON that it shows", async () => {
  const [states, manifests] = ["targets", "shaders"].map((key) =>
    samplesIn("json").filter(({ code }) => key in JSON.parse(code)),
  );
  expect(states.length + manifests.length).toBe(samplesIn("json").length);
  const shaders = {
    vertex: "void main() { gl_Position = gl_Vertex; }",
    fragment: "void main() { gl_FragColor = gl_Color; }",
  };
  for (const { code } of states) createProgram(shaders).lower(JSON.parse(code), { target: "wgsl" });

  const folder = folderWith({
    "a.vert": shaders.vertex,
    "a.frag": shaders.fragment,
    "state.json": states[0].code,
    "shaders.json": manifests[0].code,
    "examples/sprite.frag": readFileSync("examples/sprite.frag"),
  });
  const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const { code } of samplesIn("sh")) {
    for (const [, args] of code.matchAll(/npx unfixed ([^#\n)]*[^#\s)])/g))
      expect(await folder.run(args), args).toMatchObject({ status: 0 });
    for (const [, script] of code.matchAll(/npm run (?:-s )?(\w+)/g)) expect(scripts).toHaveProperty(script);
  }
});

it("has shaders that compile", async () => {
  for (const { code } of samplesIn("wgsl")) expect(await validateWgsl(code)).toBe("");
  for (const { code } of samplesIn("glsl")) expect(() => createProgram({ fragment: code })).not.toThrow();
});

it("links only to files that are there", () => {
  const links = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, path]) => join(dirname(page), path)),
  );
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});

it("states each limit", () => {
  const page = readFileSync("docs/limits.md", "utf8");
  for (const limit of Object.values(limits)) expect(page).toContain(limit.toLocaleString("en"));
});
