// From TypeScript 7.1 on, the DOM library has all of WebGPU.
export {};
