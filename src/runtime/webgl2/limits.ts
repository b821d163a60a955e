import type { State } from "../../index.ts";
import { failField } from "../../internal.ts";
import type { GlslVariant } from "./programs.ts";

/** The limits that WebGL2 does not report at a link, or reports only in the driver's words. */
export interface Limits {
  readonly targets: number;
  readonly blockBytes: number;
  readonly pointSize: number;
}

export function askLimits(gl: WebGL2RenderingContext): Limits {
  return {
    targets: gl.getParameter(gl.MAX_DRAW_BUFFERS) as number,
    blockBytes: gl.getParameter(gl.MAX_UNIFORM_BLOCK_SIZE) as number,
    pointSize: (gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE) as Float32Array)[1],
  };
}

export function checkLimits(limits: Limits, { bindings }: GlslVariant, { targets, pointSize }: State): void {
  if (targets.length > limits.targets) {
    failField("state", "targets", `There are ${targets.length}, but this context draws to at most ${limits.targets}.`);
  }
  if ((pointSize?.min ?? 0) > limits.pointSize) {
    failField("state", "pointSize.min", `This context draws no point larger than ${limits.pointSize}.`);
  }
  for (const { name, size = 0 } of bindings) {
    if (size <= limits.blockBytes) continue;
    const most = `this context allows ${limits.blockBytes}`;
    failField("pipeline", "program", `The uniform block "${name}" has too many bytes: ${size}, where ${most}.`);
  }
}
