import { defineConfig } from "vite";
import { viteAliases } from "../test/support/aliases.ts";

// The examples import the package by its name, as an application does. Here that name leads to the source.
export default defineConfig({ appType: "mpa", resolve: { alias: viteAliases } });
