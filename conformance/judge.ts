import type { TargetLanguage } from "../src/ir/module.ts";
import { validateGlsl, validateSpirv, validateWgsl } from "../test/support/validators.ts";
import { stages } from "./corpus/shaders.ts";
import { failure, type Outcome } from "./suite.ts";

type Lowered = Partial<Record<(typeof stages)[number], { code: string | Uint32Array }>>;
type Shader = { stage: (typeof stages)[number]; code: never };

export const targets = ["wgsl", "glsl", "spirv"] as const;

const validators: Record<TargetLanguage, (shaders: Shader[]) => Promise<string[]>> = {
  wgsl: (shaders) => Promise.all(shaders.map(({ code }) => validateWgsl(code))),
  glsl: validateGlsl,
  spirv: (shaders) => validateSpirv(shaders.map(({ code }) => code)),
};

/** Lowers each item, and has the target's own validator judge every stage that comes out. */
export async function judge<Item>(items: Item[], target: TargetLanguage, lower: (item: Item) => Lowered) {
  const shaders: (Shader & { index: number })[] = [];
  const outcomes = items.map((item, index): Outcome => {
    try {
      const variant = lower(item);
      for (const stage of stages)
        if (variant[stage]) shaders.push({ index, stage, code: variant[stage].code as never });
      return { status: "pass" };
    } catch (error) {
      return failure(error);
    }
  });
  (await validators[target](shaders)).forEach((log, position) => {
    const { index, stage } = shaders[position];
    const [first, second = ""] = log.split("\n").filter((line) => !line.startsWith("WARNING"));
    if (log) outcomes[index] = { status: "fail", cause: first, detail: `${stage}: ${second.trim()}` };
  });
  return outcomes;
}
