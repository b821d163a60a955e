import { defineConfig } from "vite";
import { viteAliases } from "../test/support/aliases.ts";

// A relative base lets the built files be served from any folder.
export default defineConfig({ base: "./", resolve: { alias: viteAliases }, build: { chunkSizeWarningLimit: 1000 } });
