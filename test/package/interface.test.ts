import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const entries = Object.entries(exports).filter(([, entry]) => entry.types?.startsWith("./dist/"));

/** Callers only pass these on, so what is inside them is free to change. */
const opaque = ["Reader", "Writer", "Merge", "RasterPlan", "RasterSupport"];

/** Every export, and every declaration that one mentions, without comments. */
function describeInterface(): string {
  const paths = entries.map(([, { types }]) => resolve(types));
  const program = ts.createProgram(paths, { module: ts.ModuleKind.NodeNext, types: [], noLib: true });
  const [checker, printer] = [program.getTypeChecker(), ts.createPrinter({ removeComments: true })];
  const declarations = new Set<ts.Node>();

  function follow(symbol: ts.Symbol | undefined) {
    const target = symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    for (const declaration of target?.declarations ?? []) {
      const node = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
      const isOurs =
        node.getSourceFile().fileName.startsWith(resolve("dist")) && node.parent && ts.isSourceFile(node.parent);
      if (!isOurs || opaque.includes(target.name) || declarations.has(node)) continue;
      declarations.add(node);
      visit(node);
    }
  }
  const visit = (node: ts.Node) =>
    ts.isIdentifier(node) ? follow(checker.getSymbolAtLocation(node)) : node.forEachChild(visit);

  const lists = entries.map(([subpath], i) => {
    const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(paths[i])));
    symbols.forEach(follow);
    return `unfixed${subpath.slice(1)}: ${symbols
      .map(({ name }) => name)
      .sort()
      .join(", ")}`;
  });
  const texts = [...declarations].map((node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()));
  return `${lists.join("\n")}\n\n${texts
    .map((text) => text.replace(/^(export )?(declare )?/, ""))
    .sort()
    .join("\n")}\n`;
}

// A released interface keeps working. Update this file only to add to it.
it("has the public interface that was released", async () => {
  await expect(describeInterface()).toMatchFileSnapshot("interface.txt");
});

it("documents every value that it exports", async () => {
  const docs = Object.values(
    import.meta.glob("../../docs/*.md", { query: "?raw", import: "default", eager: true }),
  ).join();
  const declared = entries.flatMap(
    ([, entry]) =>
      readFileSync(entry.default, "utf8")
        .match(/\bexport\{([^}]*)\}/)?.[1]
        .match(/\w+(?=,|\s*$)/g) ?? [],
  );
  expect(declared.length).toBeGreaterThan(20);
  expect(declared.filter((name) => !new RegExp(`\\b${name}\\b`).test(docs))).toEqual([]);
});
