// Checks one colour target of a state, with its blend.
import { boolean, integer, oneOf, record, refuse, string, type Check, type Fields } from "./fields.ts";
import { formatInfo, RGBA, whyCannotHold } from "./formats.ts";
import { vocabularies } from "./spelling.ts";
import type { AdvancedBlend, Blend, BlendComponent, CustomBlend, FactorBlend, Target } from "./state.ts";

const factor = oneOf(vocabularies.factor);
const format = oneOf(vocabularies.format);

const givenComponent = record<BlendComponent>({
  operation: oneOf(vocabularies.operation),
  srcFactor: factor,
  dstFactor: factor,
});

const component: Check<BlendComponent> = (value, path) => {
  const { operation = "add", srcFactor = "one", dstFactor = "zero" } = givenComponent(value, path);
  return { operation, srcFactor, dstFactor };
};

const givenBlend = record<Partial<FactorBlend & AdvancedBlend & CustomBlend>>({
  color: component,
  alpha: component,
  mode: oneOf(vocabularies.mode),
  overlap: oneOf(vocabularies.overlap),
  srcPremultiplied: boolean,
  dstPremultiplied: boolean,
  custom: record<CustomBlend["custom"]>({ wgsl: string, glsl: string }),
});

/** A mode wins over factors that stand beside it. */
const blend: Check<Blend> = (value, path) => {
  const given = givenBlend(value, path);
  const {
    color,
    alpha,
    custom,
    mode,
    overlap = "uncorrelated",
    srcPremultiplied = true,
    dstPremultiplied = true,
  } = given;
  const count = Object.keys(given).length;
  if (custom && count === 1) {
    return custom.wgsl || custom.glsl ? { custom } : refuse(`${path}.custom`, 'Expected "wgsl" or "glsl" text.');
  }
  if (mode && !custom) return { mode, overlap, srcPremultiplied, dstPremultiplied };
  if (color && alpha && count === 2) return { color, alpha };
  return refuse(path, 'Expected "color" and "alpha", or "mode" with its options, or "custom" alone.');
};

export const targetFields: Fields<Target> = {
  format,
  storedAs: format as Check<GPUTextureFormat>,
  writeMask: integer(0, RGBA),
  blend,
};

/** Refuses a `storedAs` that would lose some of the format's values. */
export function checkStorage({ format, storedAs }: Target, path: string): void {
  const fault = storedAs && whyCannotHold(formatInfo(format), formatInfo(storedAs));
  if (fault) refuse(path, `"${storedAs}" cannot hold "${format}": ${fault}.`);
}
