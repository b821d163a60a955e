// The DOM library of TypeScript 6.0 and 7.0 has enough of WebGPU to clash with `@webgpu/types`, but lacks these.
type Flags<Names extends string> = Readonly<Record<Names, number>>;

declare global {
  interface HTMLCanvasElement {
    getContext(contextId: "webgpu"): GPUCanvasContext | null;
  }
  interface OffscreenCanvas {
    getContext(contextId: "webgpu"): GPUCanvasContext | null;
  }
  var GPUBufferUsage: Flags<
    | "MAP_READ"
    | "MAP_WRITE"
    | "COPY_SRC"
    | "COPY_DST"
    | "INDEX"
    | "VERTEX"
    | "UNIFORM"
    | "STORAGE"
    | "INDIRECT"
    | "QUERY_RESOLVE"
  >;
  var GPUColorWrite: Flags<"RED" | "GREEN" | "BLUE" | "ALPHA" | "ALL">;
  var GPUMapMode: Flags<"READ" | "WRITE">;
  var GPUShaderStage: Flags<"VERTEX" | "FRAGMENT" | "COMPUTE">;
  var GPUTextureUsage: Flags<"COPY_SRC" | "COPY_DST" | "TEXTURE_BINDING" | "STORAGE_BINDING" | "RENDER_ATTACHMENT">;
}

export {};
