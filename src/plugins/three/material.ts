import { Material, NoBlending, REVISION } from "three";
import { failField } from "../../base/error.ts";
import { checkBlend, type Blend, type BlendMode, type BlendOptions } from "./blend.ts";

/** The properties that a material takes on, to blend on one kind of renderer. They may call those it has now. */
export type Hooks = (material: Material, blend: Blend) => object;

export interface Installed extends Blend {
  /** The material had an `onBeforeCompile` of its own, which may move vertices. */
  readonly editsShader: boolean;
  readonly remove: () => void;
}

const installed = new WeakMap<Material, Installed>();

export const blendOf = (material: Material): Installed | undefined => installed.get(material);

/** Refuses a version of three.js that lacks one of these methods. */
export function requireHooks(owner: object | undefined, ownerName: string, names: readonly string[]): void {
  const missing = names.find((name) => !owner || typeof Reflect.get(owner, name) !== "function");
  if (missing) failField("three", "", `Blend modes need ${ownerName}.${missing}, which three.js r${REVISION} lacks.`);
}

/** Sets properties, and returns a function that puts back what was there. */
function override(owner: object, properties: object): () => void {
  const before = Object.keys(properties).map((name) => [name, Object.getOwnPropertyDescriptor(owner, name)] as const);
  Object.assign(owner, properties);
  return () => {
    for (const [name, descriptor] of before) {
      if (descriptor) Object.defineProperty(owner, name, descriptor);
      else Reflect.deleteProperty(owner, name);
    }
  };
}

function install(material: Material, blend: Blend, renderers: readonly Hooks[]): void {
  const { blending, transparent } = material;
  const editsShader = material.onBeforeCompile !== Material.prototype.onBeforeCompile;
  const clone = material.clone.bind(material);
  const cacheKey = material.customProgramCacheKey.bind(material);
  // The default key is the text of `onBeforeCompile`, which is about to be the same for every material.
  const key = JSON.stringify([blend.state, material.onBeforeCompile.toString()]);

  const properties = {
    blending: NoBlending,
    // It must be drawn after what lies behind it.
    transparent: true,
    customProgramCacheKey: () => cacheKey() + key,
    clone: () => {
      const copy = Object.assign(clone(), { blending, transparent });
      install(copy, blend, renderers);
      return copy;
    },
  };
  for (const hooks of renderers) Object.assign(properties, hooks(material, blend));
  installed.set(material, { ...blend, editsShader, remove: override(material, properties) });
}

export function applyBlendMode(
  material: Material,
  mode: BlendMode | null,
  options: BlendOptions,
  renderers: readonly Hooks[],
): void {
  if (!material?.isMaterial) failField("options", "material", "Expected one three.js material.");
  requireHooks(material, "Material", ["onBeforeCompile", "onBeforeRender", "customProgramCacheKey"]);
  const blend = mode === null ? undefined : checkBlend(mode, options);
  installed.get(material)?.remove();
  installed.delete(material);
  if (blend) install(material, blend, renderers);
  material.needsUpdate = true;
}
