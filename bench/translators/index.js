// Plain JavaScript, so that a new process or a page can run it with no build step in the way.

export const US = "unfixed";

/** The same, as the one file that a site's bundler makes of it. */
export const BUNDLED = "unfixed, bundled";
export const bundleFile = "../out/bench/bundle.js";

/** The files that each peer ships, from this package's folder. */
export const peerFiles = {
  "naga-wasm": ["index.js", "wasm/naga.js", "wasm/naga_bg.wasm"].map((file) => `node_modules/naga-wasm/dist/${file}`),
  "web-naga": ["web_naga.js", "web_naga_bg.wasm"].map((file) => `node_modules/web-naga/${file}`),
  "wgsl-wasm-transpiler": ["js", "wasm"].map(
    (kind) => `node_modules/wgsl-wasm-transpiler-bundler/wgsl_wasm_transpiler_bg.${kind}`,
  ),
  "glslang-twgsl": ["js", "wasm"].flatMap((kind) => [
    `node_modules/@webgpu/glslang/dist/web-devel/glslang.${kind}`,
    `../conformance/node_modules/@babylonjs/core/assets/twgsl/twgsl.${kind}`,
  ]),
};

export const translatorNames = [US, ...Object.keys(peerFiles)];

const isBrowser = "document" in globalThis;
const urlOf = (path) => new URL(`../${path}`, import.meta.url);
const locate = (path) => (isBrowser ? urlOf(path).href : decodeURIComponent(urlOf(path).pathname));
const bytes = async (path) =>
  isBrowser ? (await fetch(urlOf(path))).arrayBuffer() : process.getBuiltinModule("fs").readFileSync(urlOf(path));

/** Runs an old Emscripten script quietly. In Node it must not see `fetch`, which it would give a file's path. */
async function commonJs(path) {
  const module = { exports: {} };
  const quiet = { log() {}, warn() {}, error() {} };
  const scope = isBrowser
    ? {}
    : {
        require: process.getBuiltinModule,
        __dirname: locate(`${path}/..`),
        fetch: undefined,
        process: { versions: process.versions, argv: [], on() {} },
      };
  const variables = { module, exports: module.exports, console: quiet, ...scope };
  new Function(...Object.keys(variables), new TextDecoder().decode(await bytes(path)))(...Object.values(variables));
  return module.exports;
}

/** Gives a function from source to WGSL for each language that the translator reads. */
export async function loadTranslator(name) {
  const { load } = await import(`./${name === BUNDLED ? US : name}.js`);
  return load({ bytes, commonJs, locate, isBrowser }, name === BUNDLED ? urlOf(bundleFile).href : undefined);
}
