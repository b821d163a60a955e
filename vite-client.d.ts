// Types for the imports that `unfixed/vite` answers. List "unfixed/vite/client" under `types` in tsconfig.json.
// TypeScript takes the first pattern that fits, and can match only the end of a query.
declare module "*to=spirv&unfixed" {
  const shader: import("unfixed/vite").LoweredShader<"spirv">;
  export default shader;
}

declare module "*?unfixed" {
  const shader: import("unfixed/vite").LoweredShader<"wgsl" | "glsl">;
  export default shader;
}

declare module "*&unfixed" {
  const shader: import("unfixed/vite").LoweredShader<"wgsl" | "glsl">;
  export default shader;
}

declare module "*unfixed=program" {
  const program: import("unfixed/vite").LoweredProgram;
  export default program;
}
