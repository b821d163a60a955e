// Draws the rectangles that clear, copy, filter and pack pixels, with none of the program's state.
import type { TextureView } from "../../device/device.ts";
import type { DrawPipeline, Recorder, UniformBlock } from "../../draw/api.ts";
import { programOf, type DrawableProgram } from "../../internal.ts";
import type { Context } from "../context.ts";
import type { DrawTarget } from "../draw/stages.ts";
import type { Box } from "../pixels/pixels.ts";
import { DEPTH_STENCIL_FORMAT } from "./internal-formats.ts";
import { paintShaders, type Step } from "./paint-steps.ts";
import type { Picture } from "./picture.ts";

/** What of a paint decides its pipeline. By default it writes nothing. */
export interface Brush {
  readonly steps: readonly Step[];
  readonly colorMask?: number;
  readonly adds?: boolean;
  readonly writesDepth?: boolean;
  readonly stencilMask?: number;
  /** Draws only where these bits of the stencil equal the reference's. */
  readonly stencilTest?: number;
}

/** What its steps read. */
export interface Inputs {
  readonly source?: TextureView;
  readonly other?: TextureView;
  /** The factors and then the offsets that take a pixel of the target to a texel of the source. */
  readonly mapping?: readonly number[];
  readonly scale?: ArrayLike<number>;
  readonly bias?: ArrayLike<number>;
  readonly stencilReference?: number;
}

interface Shader {
  readonly program: DrawableProgram;
  readonly uniforms: ReturnType<DrawableProgram["createUniforms"]>;
  readonly block: UniformBlock | undefined;
}

const sum = { srcFactor: "one", dstFactor: "one" } as const;

function remembered<T>(known: Map<string, T>, key: unknown, make: () => T): T {
  const text = JSON.stringify(key);
  if (!known.has(text)) known.set(text, make());
  return known.get(text)!;
}

export class Painter {
  readonly #gl: Context;
  readonly #shaders = new Map<string, Shader>();
  readonly #pipelines = new Map<string, DrawPipeline>();
  /** Pictures to free once the outermost `work` ends. */
  readonly scratches: Picture[] = [];
  #depth = 0;

  constructor(gl: Context) {
    this.#gl = gl;
  }

  /** Everything that records work on pictures happens inside this, after the draws that came before it. */
  work<T>(run: (recorder: Recorder) => T): T {
    const gl = this.#gl;
    const recorder = this.#depth === 0 ? gl.borrowRecorder() : gl.recorder;
    this.#depth++;
    try {
      return run(recorder);
    } finally {
      if (--this.#depth === 0) while (this.scratches.length > 0) this.scratches.pop()!.free(gl);
    }
  }

  #shader(steps: readonly Step[]): Shader {
    return remembered(this.#shaders, steps, () => {
      const program = programOf(paintShaders(steps), this.#gl.setup.writer);
      const uniforms = program.createUniforms();
      return {
        program,
        uniforms,
        block: uniforms.buffers[0] && this.#gl.setup.drawer.createBlock(uniforms.buffers[0]),
      };
    });
  }

  #pipeline({ colors, target, depthStencil: image }: DrawTarget, brush: Brush): DrawPipeline {
    const { steps, colorMask = 0, adds, writesDepth = false, stencilMask = 0, stencilTest = 0 } = brush;
    return remembered(this.#pipelines, [brush, colors, target.sampleCount, !!image], () => {
      const blend = adds ? { color: sum, alpha: sum } : undefined;
      const targets = colors.map(
        (color) => color && { format: color.format, writeMask: colorMask & color.channels, blend },
      );
      const stencil = { compare: stencilTest ? "equal" : "always", passOp: stencilMask ? "replace" : "keep" } as const;
      const depthStencil: GPUDepthStencilState = {
        format: DEPTH_STENCIL_FORMAT,
        depthCompare: "always",
        depthWriteEnabled: writesDepth,
        stencilFront: stencil,
        stencilBack: stencil,
        stencilReadMask: stencilTest,
        stencilWriteMask: stencilMask,
      };
      return this.#gl.setup.drawer.createPipeline({
        program: this.#shader(steps).program,
        state: { targets },
        depthStencil: image && depthStencil,
        multisample: { count: target.sampleCount },
        lower: { flipY: true },
      });
    });
  }

  paint(to: DrawTarget, { x, y, width, height }: Box, brush: Brush, inputs: Inputs): void {
    const { recorder } = this.#gl;
    const { uniforms, block } = this.#shader(brush.steps);
    const pipeline = this.#pipeline(to, brush);
    for (const name of ["mapping", "scale", "bias"] as const) if (uniforms.has(name)) uniforms.set(name, inputs[name]!);
    recorder.setTarget(to.target);
    recorder.setPipeline(pipeline);
    pipeline.bindings.forEach(({ name, added }, index) => {
      if (!added) recorder.bind(index, name === "source" || name === "other" ? inputs[name] : block);
    });
    recorder.setNumbers(undefined);
    recorder.setOverlap(undefined);
    recorder.setViewport(0, 0, to.target.width, to.target.height, 0, 1);
    recorder.setScissor(x, y, width, height);
    recorder.setStencilReference(inputs.stencilReference ?? 0);
    recorder.draw(3, 0);
  }
}
