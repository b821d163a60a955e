// Types for the imports that `unfixed/vite` answers. List "unfixed/vite/client" under `types` in tsconfig.json.
declare module "*?unfixed" {
  const shader: import("unfixed/vite").LoweredShader;
  export default shader;
}

declare module "*&unfixed" {
  const shader: import("unfixed/vite").LoweredShader;
  export default shader;
}
