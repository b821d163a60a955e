// Uniform blocks on their way into a batch's stream: the program's own, and the one that lowering adds.

import { failField } from "../base/error.ts";
import type { Buffer, Target } from "../device/device.ts";
import type { DrawInfo, RuntimeDrawInfo } from "../program/drawable.ts";
import type { State } from "../state/state.ts";
import type { BlockSource, UniformBlock } from "./api.ts";
import type { Batch } from "./batch.ts";
import type { DrawVariant } from "./pipeline.ts";
import { changed, copyBindings, type DrawRecord } from "./records.ts";

export class StreamedBlock implements UniformBlock {
  readonly kind = "block";
  readonly source: BlockSource;
  /** Where its last copy lies. */
  buffer: Buffer | undefined = undefined;
  offset = 0;
  readonly #bytes: Uint8Array;
  #version = -1;
  #batchId = 0;

  constructor(source: BlockSource) {
    this.source = source;
    this.#bytes = new Uint8Array(source.data);
  }

  /** Copies it to the batch unless its present value is there. Gives whether it did. */
  update(batch: Batch): boolean {
    if (this.#version === this.source.version && this.#batchId === batch.id) return false;
    const { uniforms, device } = batch;
    this.#version = this.source.version;
    this.#batchId = batch.id;
    this.offset = uniforms.reserve(this.#bytes.length, device.capabilities.limits.minUniformBufferOffsetAlignment);
    this.buffer = uniforms.buffer;
    uniforms.u8.set(this.#bytes, this.offset);
    return true;
  }
}

export function sizedTarget(target: Target): Target {
  if (target.width < Infinity) return target;
  const remedy =
    "Pass the texture itself, or make it with the wrapped device's createTexture, or take it from what its configure gives.";
  const problem = "This draw depends on the size of its target, which a view does not tell.";
  return failField("pass", "colorAttachments", `${problem} ${remedy}`);
}

const depthBiasOf = (given?: GPUDepthStencilState): [number, number] => [
  given?.depthBiasSlopeScale ?? 0,
  given?.depthBias ?? 0,
];

/** Two steps of the depth buffer, so that rounding cannot undo it, as a share of the viewport's range. */
const depthUnitOf = (given: GPUDepthStencilState | undefined, viewport: readonly number[]): number =>
  2 ** (given?.format === "depth16unorm" ? -15 : -23) / (viewport[5] - viewport[4] || 1);

/** Only a variant that needs a size asks for one. */
export class DrawFacts implements DrawInfo {
  target!: Target;
  /** x, y, width, height, near and far. */
  viewportRect: readonly number[] = [];
  depthStencil: GPUDepthStencilState | undefined = undefined;
  baseVertex = 0;
  readonly bufferOffsets: number[] = [];
  readonly #viewport = { width: 0.5, height: 0.5 };

  get targetSize(): Target {
    return sizedTarget(this.target);
  }

  get depthBias(): readonly [number, number] {
    return depthBiasOf(this.depthStencil);
  }

  get depthUnit(): number {
    return depthUnitOf(this.depthStencil, this.viewportRect);
  }

  get viewport(): { width: number; height: number } {
    if (this.viewportRect[2] === Infinity) return this.targetSize;
    this.#viewport.width = this.viewportRect[2];
    this.#viewport.height = this.viewportRect[3];
    return this.#viewport;
  }
}

/** Writes the block that lowering added to the batch's uniforms, and gives its offset. */
export function writeNumbers(
  { uniforms, device }: Batch,
  variant: DrawVariant,
  state: State,
  facts: RuntimeDrawInfo,
): number {
  const offset = uniforms.reserve(variant.uniformSize, device.capabilities.limits.minUniformBufferOffsetAlignment);
  variant.writeNumbers(uniforms.view, offset, state, facts);
  return offset;
}

/** What a recorded draw's added block was written for. */
export function factsOf(
  { form, dynamic, vertices, baseVertex, firstInstance }: DrawRecord,
  targetSize: Target,
): RuntimeDrawInfo {
  const bufferOffsets = vertices.offsets.map((offset) => offset % form.pullAlignment);
  const depthStencil = form.owner?.descriptor.depthStencil;
  const depth = { depthBias: depthBiasOf(depthStencil), depthUnit: depthUnitOf(depthStencil, dynamic.viewport) };
  return {
    ...depth,
    targetSize,
    viewport: [dynamic.viewport[2], dynamic.viewport[3]],
    baseVertex,
    firstInstance,
    bufferOffsets,
  };
}

/** Gives a draw an added block of its own, if the shared one, which says that instances start at 0, does not fit it. */
export function withFirstInstance(batch: Batch, draw: DrawRecord, target: Target): DrawRecord {
  const { addsFirstInstance, numbersAt, variant } = draw.form;
  if (!addsFirstInstance || draw.firstInstance === 0) return draw;
  const bindings = copyBindings(draw.bindings);
  bindings.offsets[numbersAt] = writeNumbers(batch, variant, draw.numbers!, factsOf(draw, target));
  bindings.resources[numbersAt] = batch.uniforms.buffer;
  return changed(draw, { bindings });
}
