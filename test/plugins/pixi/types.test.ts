import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";

const source = `
  import { Container, Graphics, Sprite, Text } from "pixi.js";
  import { blendMode, type BlendMode } from "../../../src/plugins/pixi/index.ts";

  const names: BlendMode[] = ["add", "hue", "dst-atop", "destination-out", "lighter", "logic-xor"];
  for (const name of names) new Sprite().blendMode = name;
  new Graphics().blendMode = "hue";
  new Text().blendMode = "logic-nand";
  new Container({ blendMode: blendMode("hue") }).addChild(new Sprite(), new Graphics());
  new Sprite().blendMode = "ovrlay";
  blendMode("logic-zor");`;

test("TypeScript knows our names, and no others", () => {
  const file = fileURLToPath(new URL("sample.ts", import.meta.url));
  const options = {
    strict: true,
    module: ts.ModuleKind.Preserve,
    target: ts.ScriptTarget.ES2022,
    allowImportingTsExtensions: true,
    noEmit: true,
    types: [],
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name === file ? source : ts.sys.readFile(name));
  const program = ts.createProgram([file], options, host);
  const errors = program.getSemanticDiagnostics(program.getSourceFile(file));
  const lineAt = (start = 0) => source.split("\n")[source.slice(0, start).split("\n").length - 1].trim();
  expect(errors.map(({ start }) => lineAt(start))).toEqual([
    'new Sprite().blendMode = "ovrlay";',
    'blendMode("logic-zor");',
  ]);
});
