const state = { targets: [{ format: "rgba8unorm" }], alphaTest: { compare: "greater", reference: 0.5 } };

export async function load() {
  const { createProgram } = await import("../../dist/index.js");
  const translate = (fragment) => createProgram({ fragment }).lower(state, { target: "wgsl" }).fragment.code;
  return { glsl: translate, wgsl: translate, createProgram };
}
