// Gives a material a mode, and takes it away again.
import { Material, NoBlending } from "three";
import { failField } from "../../base/error.ts";
import { checkBlend, type Blend, type BlendMode, type BlendOptions } from "./blend.ts";
import { override } from "./override.ts";
import { requireInternals } from "./versions.ts";

const callbackNames = ["onBeforeCompile", "onBeforeRender", "customProgramCacheKey"] as const;

type CallbackName = (typeof callbackNames)[number];
type Callback = (this: Material, ...args: never[]) => unknown;

/** What a material needs to blend on one kind of renderer. */
export interface Hooks {
  /** Each runs after the user's callback of the same name, whenever that was set. */
  readonly after?: Partial<Pick<Material, "onBeforeCompile" | "onBeforeRender">>;
  readonly properties?: object;
}

export type HooksFor = (material: Material, blend: Blend) => Hooks;

export interface Installed extends Blend {
  /** The user's callbacks, or three.js's own where there are none. */
  readonly callbacks: Readonly<Record<CallbackName, Callback>>;
  readonly remove: () => void;
}

const installed = new WeakMap<Material, Installed>();

export const blendOf = (material: Material): Installed | undefined => installed.get(material);

export const hasOwnCallback = ({ callbacks }: Installed, name: CallbackName): boolean =>
  callbacks[name] !== Material.prototype[name];

/**
 * A property that takes the user's callback, and gives one that adds `finish` to it. Users often chain a new callback
 * to the one that they read before, so only the latest finishes.
 */
function wrappedCallback(
  material: Material,
  callbacks: Record<CallbackName, Callback>,
  name: CallbackName,
  finish: (result: unknown, args: never[]) => unknown,
): PropertyDescriptor {
  let latest: Callback;
  const wrap = (callback: Callback): void => {
    const wrapper: Callback = function (...args) {
      const result = callback.apply(this ?? material, args);
      return wrapper === latest && installed.get(material)?.callbacks === callbacks ? finish(result, args) : result;
    };
    [callbacks[name], latest] = [callback, wrapper];
  };
  wrap(Reflect.get(material, name));
  return {
    enumerable: true,
    configurable: true,
    get: () => latest,
    set(this: Material, callback: Callback) {
      if (this !== material) override(this, { [name]: callback });
      else if (callback !== latest && callback !== callbacks[name]) wrap(callback);
    },
  };
}

function install(material: Material, blend: Blend, renderers: readonly HooksFor[]): void {
  const { blending, transparent, forceSinglePass } = material;
  const clone = material.clone.bind(material);
  const hooks = renderers.map((hooksFor) => hooksFor(material, blend));
  const properties = {
    blending: NoBlending,
    // It must be drawn after what lies behind it.
    transparent: true,
    // Back faces drawn apart from front faces would blend a solid twice.
    forceSinglePass: true,
    clone: () => {
      const copy = Object.assign(clone(), { blending, transparent, forceSinglePass });
      install(copy, blend, renderers);
      return copy;
    },
  };
  Object.assign(properties, ...hooks.map((one) => one.properties));

  const callbacks = {} as Record<CallbackName, Callback>;
  const state = JSON.stringify(blend.state);
  for (const name of callbackNames) {
    const finish = (result: unknown, args: never[]): unknown => {
      // The default key is the text of `onBeforeCompile`, which is now the same for every material.
      if (name === "customProgramCacheKey") return `${result as string}${state}${String(callbacks.onBeforeCompile)}`;
      for (const { after } of hooks) if (after?.[name]) Reflect.apply(after[name], material, args);
    };
    Object.defineProperty(properties, name, wrappedCallback(material, callbacks, name, finish));
  }

  const restore = override(material, properties);
  const remove = (): void => {
    restore();
    for (const name of callbackNames) {
      if (material[name] !== callbacks[name]) Reflect.set(material, name, callbacks[name]);
    }
  };
  installed.set(material, { ...blend, callbacks, remove });
}

export function applyBlendMode(
  material: Material,
  mode: BlendMode | null,
  options: BlendOptions,
  renderers: readonly HooksFor[],
): void {
  if (!material?.isMaterial) failField("options", "material", "Expected one three.js material.");
  requireInternals(material, "Material", [...callbackNames, "forceSinglePass"]);
  const blend = mode === null ? undefined : checkBlend(mode, options);
  installed.get(material)?.remove();
  installed.delete(material);
  if (blend) install(material, blend, renderers);
  material.needsUpdate = true;
}
