const state = { targets: [{ format: "rgba8unorm" }], alphaTest: { compare: "greater", reference: 0.5 } };

/** By default from the file that `unfixed` resolves to. */
export async function load({ isBrowser }, file = isBrowser ? "../../dist/index.js" : "../../dist/node/index.js") {
  const { createProgram } = await import(file);
  const translate = (fragment) => createProgram({ fragment }).lower(state, { target: "wgsl" }).fragment.code;
  return { glsl: translate, wgsl: translate, createProgram };
}
