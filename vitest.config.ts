import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { viteAliases } from "./test/support/aliases.ts";

export default defineConfig({
  resolve: { alias: viteAliases },
  test: {
    root: fileURLToPath(new URL(".", import.meta.url)),
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Dawn is a native addon, so each worker is a process. Software drivers start threads of their own.
    pool: "forks",
    maxWorkers: 2,
    // Importing the compiler again for every file would take a fifth of the time.
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
