import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";
import { viteAliases } from "../test/support/aliases.ts";

/** Compiles the C example each time that its page asks for it. Only `GL/gl.h` is read from the system's headers. */
const plainWasm: Plugin = {
  name: "plain-wasm",
  configureServer({ middlewares }) {
    const source = fileURLToPath(new URL("plain-wasm/pyramid.c", import.meta.url));
    const flags = "--target=wasm32 -ffreestanding -idirafter /usr/include -nostdlib -Wl,--no-entry,--allow-undefined";
    middlewares.use("/plain-wasm/pyramid.wasm", (_request, response) => {
      const wasm = execFileSync(process.env.CLANG ?? "clang-14", [...flags.split(" "), source, "-o", "-"]);
      response.setHeader("content-type", "application/wasm").end(wasm);
    });
  },
};

// The examples import the package by its name, as an application does. Here that name leads to the source.
export default defineConfig({ appType: "mpa", resolve: { alias: viteAliases }, plugins: [plainWasm] });
