import { defineConfig } from "vite";
import { viteAliases } from "../test/support/aliases.ts";
import { manual } from "./build/manual.ts";
import { workerText } from "./build/worker-text.ts";

// A relative base lets the built files be served from any folder.
export default defineConfig({
  base: "./",
  resolve: { alias: viteAliases },
  plugins: [manual, workerText],
  build: { chunkSizeWarningLimit: 1200 },
});
