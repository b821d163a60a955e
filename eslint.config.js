import js from "@eslint/js";
import tseslint from "typescript-eslint";

/** What each part of `src/` may import besides itself. docs/architecture.md draws the same arrows. */
const layers = {
  base: [],
  ir: ["base"],
  read: ["base", "ir"],
  legalize: ["base", "ir"],
  write: ["base", "ir", "legalize"],
  state: ["base"],
  blend: ["base", "state"],
  link: ["base", "ir"],
  reflect: ["base", "ir", "state", "link"],
  builder: ["base", "ir", "state", "reflect"],
  entry: ["base", "ir", "state", "link", "reflect", "builder"],
  program: ["base", "ir", "state", "link", "reflect", "builder", "entry"],
  fixed: ["base", "ir", "legalize", "state", "builder", "pass.ts"],
  device: ["base", "state", "reflect", "program"],
  draw: ["base", "state", "reflect", "entry", "program", "device"],
  api: ["base", "state", "reflect", "entry", "program", "device", "draw", "core.ts", "index.ts", "internal.ts"],
  gl: [
    "base",
    "ir",
    "read",
    "write",
    "state",
    "blend",
    "link",
    "reflect",
    "builder",
    "entry",
    "program",
    "passes",
    "fixed",
    "device",
    "draw",
    "core.ts",
    "pass.ts",
    "raster.ts",
    "internal.ts",
  ],
  passes: ["pass.ts", "blend", "state"],
  files: ["index.ts", "internal.ts"],
  plugins: ["base", "state", "blend", "draw", "api", "gl", "files", "index.ts"],
  cli: ["files", "plugins", "index.ts", "internal.ts"],
};

/** Forbids relative imports that climb out of a layer into anything that it is not allowed. */
function layerRules([layer, allowed]) {
  const names = allowed.map((name) => (name.endsWith(".ts") ? name : `${name}/`));
  const message = `src/${layer} may import only: ${allowed.join(", ") || "itself"}.`;
  return [1, 2, 3].map((depth) => {
    const regex = `^(\\.\\./){${depth}}${names.length > 0 ? `(?!${names.join("|")})` : ""}`;
    return {
      files: [`src/${layer}/${"*/".repeat(depth - 1)}*.ts`],
      rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
    };
  });
}

export default tseslint.config(
  { ignores: ["**/dist/", "**/.cache/", "**/out/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { "no-undef": "off", eqeqeq: ["error", "always", { null: "ignore" }] } },
  {
    files: ["src/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  Object.entries(layers).flatMap(layerRules),
);
