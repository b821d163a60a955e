import { placeGlyphs } from "../../draw/bitmap.ts";
import type { RenderPass, RenderPipeline } from "./api.ts";
import { Pipeline } from "./pipeline.ts";

const ignore = (): void => {};

/** A pass while the context is lost. Like WebGL's own calls it draws nothing, but uniforms keep what they are set to. */
export function lostPass(): RenderPass {
  let current: RenderPipeline | undefined;
  return {
    setPipeline: (pipeline) => void (current = pipeline),
    setUniform: (name, value) => void (current instanceof Pipeline && current.wrapped.uniforms.set(name, value)),
    drawBitmap: (glyphs, raster) => placeGlyphs([glyphs].flat(), raster.position).position,
    setState: ignore,
    setVertexBuffer: ignore,
    setIndexBuffer: ignore,
    setUniformBuffer: ignore,
    setTexture: ignore,
    setSampler: ignore,
    setConstantAttribute: ignore,
    setViewport: ignore,
    setScissorRect: ignore,
    setStencilReference: ignore,
    setBlendConstant: ignore,
    setOverlap: ignore,
    draw: ignore,
    drawIndexed: ignore,
    end: ignore,
  };
}
