import { RendererType, type WebGLRenderer, type WebGPURenderer } from "pixi.js";

/** The renderers that the plugin joins. Pixi's canvas renderer has the browser's own modes. */
export type Renderer = WebGLRenderer | WebGPURenderer;

export const isWebGl = (renderer: Renderer): renderer is WebGLRenderer => renderer.type === Number(RendererType.WEBGL);
