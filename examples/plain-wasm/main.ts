// A C program that clang built for plain wasm32, with OpenGL as its imports. vite.config.ts runs the compiler:
//   clang --target=wasm32 -ffreestanding -idirafter /usr/include -nostdlib -Wl,--no-entry,--allow-undefined pyramid.c
import { createContext, wasmImports } from "unfixed/gl/fixed";
import { animate, canvas } from "../page.ts";

const gl = await createContext({ canvas });
const env = wasmImports(gl, {
  get memory() {
    return instance.exports.memory as WebAssembly.Memory;
  },
  // Only glGetString and glMapBuffer allocate, and this program calls neither.
  malloc: () => 0,
  free: () => {},
});
const { instance } = await WebAssembly.instantiateStreaming(fetch("pyramid.wasm"), { env });

animate(instance.exports.draw as (seconds: number) => void);
