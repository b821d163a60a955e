// `unfixed/three/webgl`: `unfixed/three` for WebGLRenderer alone, which does not import `three/webgpu`.
import type { Material } from "three";
import type { BlendMode, BlendOptions } from "./blend.ts";
import { applyBlendMode } from "./material.ts";
import { webglHooks } from "./webgl-hooks.ts";

export { UnfixedError } from "../../base/error.ts";
export type { BlendMode, BlendOptions };

/** Gives a material a blend mode, or with `null` takes it away. Returns the material. */
export function setBlendMode<M extends Material>(material: M, mode: BlendMode | null, options: BlendOptions = {}): M {
  applyBlendMode(material, mode, options, [webglHooks]);
  return material;
}
