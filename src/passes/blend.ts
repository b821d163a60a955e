import { applyMerge, type MergeOptions } from "../blend/merge.ts";
import { definePass, f32, vectorOf, type Value } from "../pass.ts";
import { mergeKey, readsConstant } from "../state/merge.ts";

const vec4 = vectorOf(f32, 4);

/** Does the part of each target's logic op, blend, rounding and write mask that the plan does not leave to hardware. */
export const blend = definePass({
  name: "targets",
  phase: "blend",
  uniforms: { blendConstant: (_, state) => state.blendConstant ?? [0, 0, 0, 0] },
  fragment(b, _, { plan }) {
    plan.targets.forEach((target, index) => {
      if (!target?.written) return;
      const dst = target.readsDestination ? b.destination(index) : undefined;
      const inputs = {
        // Without an output, the target is written only to put its destination back.
        src: b.output(`color${index}`) ?? dst!,
        dst,
        src1: index === 0 ? b.output("secondColor") : undefined,
        constant: readsConstant(target.merge) ? b.uniform("blendConstant", vec4) : undefined,
      };
      const callCustom: MergeOptions["callCustom"] = (text, ...colors) =>
        b.callText(text, `targets[${index}].blend.custom`, "blend", ...colors);
      const merge = (colors: typeof inputs): Value => applyMerge(b, target.merge, colors, { callCustom });
      const key = mergeKey(target.merge);
      b.setOutput(`color${index}`, key ? b.formula("merge", key, inputs, merge) : merge(inputs));
    });
    if (plan.keepsSecondSource && !b.output("secondColor")) b.setOutput("secondColor", b.constant(vec4, 0));
  },
});
