export async function load({ bytes }) {
  const naga = await import("../node_modules/web-naga/web_naga.js");
  naga.initSync({ module: await bytes("node_modules/web-naga/web_naga_bg.wasm") });

  function translate(frontend, ...source) {
    const module = frontend.parse(...source);
    const code = module.to_wgsl();
    module.free();
    frontend.free();
    return code;
  }
  return {
    glsl: (code) => translate(naga.GlslFrontend.new(), code, naga.ShaderStage.Fragment),
    wgsl: (code) => translate(naga.WgslFrontend.new(), code),
  };
}
