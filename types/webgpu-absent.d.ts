// TypeScript 5's DOM library has no WebGPU.
/// <reference types="@webgpu/types" />
export {};
