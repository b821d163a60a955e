const TWGSL = "../conformance/node_modules/@babylonjs/core/assets/twgsl/twgsl";

export async function load({ commonJs, locate, isBrowser }) {
  const glslang = isBrowser
    ? await (await import("../node_modules/@webgpu/glslang/dist/web-devel-onefile/glslang.js")).default()
    : (await commonJs("node_modules/@webgpu/glslang/dist/node-devel/glslang.js"))();
  const twgsl = await (await commonJs(`${TWGSL}.js`))(locate(`${TWGSL}.wasm`));
  const { compileGLSL } = glslang;
  return { glsl: (code) => twgsl.convertSpirV2WGSL(compileGLSL(code, "fragment", false)) };
}
