// An assembly program that has loaded, as a stage.
import type { Assembly } from "../../read/arb/index.ts";
import { Dirty } from "../state/dirty.ts";
import { stageTexture, userStage, type UserStage } from "./user-stage.ts";

/** `banks` hold four floats for each parameter. */
export function assemblyStage({ module, options }: Assembly, banks: Record<string, Float32Array>): UserStage {
  const textures = module.resources.filter(({ type }) => type.kind === "texture");
  return userStage({
    module,
    options,
    textures: textures.map((texture) => stageTexture(texture, [Number(texture.name.replace("gl_Unit", ""))])),
    uniform(name) {
      const [, stage, bank, first, last = first] = /^gl_(\w+)\.(env|local)\[(\d+)(?:\.\.(\d+))?\]$/.exec(name) ?? [];
      if (stage !== module.stage) return undefined;
      return { dirty: Dirty.uniforms, values: banks[bank].subarray(4 * Number(first), 4 * Number(last) + 4) };
    },
  });
}
