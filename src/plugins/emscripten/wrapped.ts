// The forms of `GetProcAddress` that Emscripten defines in C, where a JavaScript library cannot replace them. The linker's
// `--wrap` sends their callers to imports instead. Emscripten's EGL, SDL and GLFW forms all call the first.

export const wrapped = [
  "emscripten_GetProcAddress",
  "emscripten_webgl_get_proc_address",
  "emscripten_webgl1_get_proc_address",
  "emscripten_webgl2_get_proc_address",
];

export const wrappers = wrapped.map((name) => `__wrap_${name}`);

/**
 * A wasm object file that only declares the wrappers, as C's `void *f(const char *)` would. Without it the linker does
 * not know their type, and LLVM 14's crashes. A C file would serve too, but would break any `emcc -c` that got the flags.
 */
export function declarationsObject(): Uint8Array {
  // Each length is under 2 ** 14, and is written as two bytes of LEB128.
  const sized = (bytes: number[]): number[] => [(bytes.length & 0x7f) | 0x80, bytes.length >> 7, ...bytes];
  const text = (name: string): number[] => sized([...new TextEncoder().encode(name)]);
  const [CUSTOM, TYPES, IMPORTS, SYMBOLS] = [0, 1, 2, 8];
  const [FUNCTION, FUNCTION_TYPE, I32, UNDEFINED, LINKING_VERSION] = [0, 0x60, 0x7f, 0x10, 2];
  const imports = wrappers.flatMap((name) => [...text("env"), ...text(name), FUNCTION, 0]);
  const symbols = wrappers.flatMap((_, index) => [FUNCTION, UNDEFINED, index]);
  return Uint8Array.from([
    ...new TextEncoder().encode("\0asm\x01\0\0\0"),
    ...[TYPES, ...sized([1, FUNCTION_TYPE, 1, I32, 1, I32])],
    ...[IMPORTS, ...sized([wrappers.length, ...imports])],
    ...[CUSTOM, ...sized([...text("linking"), LINKING_VERSION, SYMBOLS, ...sized([wrappers.length, ...symbols])])],
  ]);
}
