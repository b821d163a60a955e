const NAME = "wgsl_wasm_transpiler_bg";

export async function load({ bytes }) {
  const glue = await import("../node_modules/wgsl-wasm-transpiler-bundler/wgsl_wasm_transpiler_bg.js");
  const binary = await bytes(`node_modules/wgsl-wasm-transpiler-bundler/${NAME}.wasm`);
  const { instance } = await WebAssembly.instantiate(binary, { [`./${NAME}.js`]: glue });
  glue.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
  return { wgsl: (code) => glue.compileShader(code, "wgsl") };
}
