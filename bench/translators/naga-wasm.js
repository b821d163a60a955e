export async function load({ bytes }) {
  const naga = await import("../node_modules/naga-wasm/dist/index.js");
  const { initSync } = await import("../node_modules/naga-wasm/dist/wasm/naga.js");
  initSync({ module: await bytes("node_modules/naga-wasm/dist/wasm/naga_bg.wasm") });

  function write(module) {
    const info = naga.validate(module);
    const code = naga.writeWgsl(module, info);
    info.free();
    module.free();
    return code;
  }
  return {
    glsl: (code) => write(naga.parseGlsl(code, { stage: "fragment" })),
    wgsl: (code) => write(naga.parseWgsl(code)),
  };
}
