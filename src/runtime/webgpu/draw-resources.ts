import type { Binding } from "../../index.ts";
import { didYouMean, failField } from "../../internal.ts";
import { BINDING_ALIGNMENT, type BufferRange } from "./arena.ts";
import type { Attachments } from "./attachments.ts";
import { BITMAP_KEY, samplerKey, type Draw, type LoweredDraw, type Setup } from "./commands.ts";
import { alignUp } from "./resources.ts";
import type { ScratchTexture } from "./scratch.ts";
import type { Selection } from "./selection.ts";
import type { Submission } from "./submission.ts";
import { packConstants } from "./vertex-inputs.ts";

/** How far into its storage binding a pulled buffer starts. */
export const pulledOffset = (range?: BufferRange): number => (range?.offset ?? 0) % BINDING_ALIGNMENT;

function asStorage(range: BufferRange | undefined, field: string, limits: GPUSupportedLimits): GPUBufferBinding {
  if (!range) failField("pass", field, "The pipeline reads this buffer, but none is set.");
  const { buffer, offset, size = buffer.size - offset } = range;
  if (!(buffer.usage & GPUBufferUsage.STORAGE)) {
    const remedy = "Add that, or make the buffer with the wrapped device.";
    failField("pass", field, `Sized points read this buffer in the shader, but it lacks the usage STORAGE. ${remedy}`);
  }
  const start = offset - pulledOffset(range);
  const end = Math.min(alignUp(offset + size, 4), buffer.size - (buffer.size % 4));
  if (end - start > limits.maxStorageBufferBindingSize) {
    failField(
      "pass",
      field,
      "The shader reads this buffer as storage, and it is too large. Give the size that is used.",
    );
  }
  return { buffer, offset: start, size: end - start };
}

/** Supplies what the draws of one pass need besides the caller's bind groups and buffers. */
export class DrawResources {
  readonly #submission: Submission;
  readonly #attachments: Attachments;
  readonly #destinations: ScratchTexture[] = [];
  /** The last block that lowering added for each state, and the draw that it was written for. */
  readonly #blocks = new Map<Selection, { readonly draw: Draw; readonly range: BufferRange }>();
  #constants?: { readonly draw: LoweredDraw; readonly buffers: Setup["vertexBuffers"] };

  constructor(submission: Submission, attachments: Attachments) {
    this.#submission = submission;
    this.#attachments = attachments;
  }

  /** The copy of a target. */
  destination(index: number): ScratchTexture {
    const [{ scratch }, attachments] = [this.#submission.runtime, this.#attachments];
    return (this.#destinations[index] ??= scratch.texture(
      `destination ${index}`,
      attachments.source(index).format,
      attachments.surface,
    ));
  }

  /** The caller's, with one for constant attributes. */
  vertexBuffers(draw: LoweredDraw): Setup["vertexBuffers"] {
    const { setup, shading } = draw;
    const { constants, constantSlot } = shading.fixed.inputs;
    if (constants.length === 0) return setup.vertexBuffers;

    const last = this.#constants;
    const sameValues =
      last?.draw.shading.fixed.inputs === shading.fixed.inputs && last.draw.setup.constants === setup.constants;
    if (sameValues && last.draw.setup.vertexBuffers === setup.vertexBuffers) return last.buffers;
    const buffers = setup.vertexBuffers.slice();
    buffers[constantSlot] = sameValues
      ? last.buffers[constantSlot]
      : this.#submission.arena.add(packConstants(constants, setup.constants));
    this.#constants = { draw, buffers };
    return buffers;
  }

  resource(binding: Binding, draw: LoweredDraw): GPUBindingResource {
    const { runtime } = this.#submission;
    const { setup, uniforms, indices } = draw;
    const { name, kind, role, index = 0, samplerOf } = binding;
    switch (role) {
      case "uniforms":
        return this.#addedBlock(draw);
      case "destination":
        return this.destination(index).view;
      case "vertex-buffer":
        return asStorage(setup.vertexBuffers[index], `vertexBuffers[${index}]`, runtime.device.limits);
      case "index-buffer":
        return asStorage(indices, "indexBuffer", runtime.device.limits);
    }

    const block = setup.selection!.pipeline.data.uniformBindings.indexOf(binding);
    if (block >= 0) return uniforms[block];
    const atlas = role === "texture" && name === "bitmap" ? setup.named.get(BITMAP_KEY) : undefined;
    const named = atlas ?? (samplerOf ? setup.named.get(samplerKey(samplerOf)) : undefined) ?? setup.named.get(name);
    if (named) return named;
    if (kind === "sampler") return runtime.defaultSampler(binding.layout.sampler?.type === "comparison");

    const call = kind.endsWith("texture") ? "setTexture, or " : "";
    const suggestion = didYouMean(name, setup.named.keys(), 2).replace("Did you mean", "Was it set as");
    const remedy = `Call ${call}setBindGroup(${binding.group}) with a group of the pipeline's layout.`;
    return failField("pass", name, `The shader reads this ${kind}, but nothing is bound to it. ${remedy}${suggestion}`);
  }

  #addedBlock(draw: LoweredDraw): BufferRange {
    const { setup, shading } = draw;
    const last = this.#blocks.get(setup.selection!);
    if (last && sameAddedBlock(last.draw, draw)) return last.range;

    const bytes = new Uint8Array(shading.variant.uniformSize);
    const { state } = setup.selection!;
    const { blendConstant, viewport, vertexBuffers } = setup;
    const attachments = this.#attachments;
    shading.variant.writeUniforms(bytes, state.blendConstant === blendConstant ? state : { ...state, blendConstant }, {
      // Only a variant that needs a size asks for one, and may find that the attachments do not tell it.
      get targetSize() {
        return attachments.surface;
      },
      get viewport() {
        return viewport ? ([viewport[2], viewport[3]] as const) : attachments.surface;
      },
      baseVertex: draw.baseVertex,
      bufferOffsets: shading.pullsVertices ? Array.from(vertexBuffers, pulledOffset) : undefined,
    });
    const range = this.#submission.arena.add(bytes);
    this.#blocks.set(setup.selection!, { draw, range });
    return range;
  }
}

function sameAddedBlock(a: Draw, b: LoweredDraw): boolean {
  const samePulling = a.baseVertex === b.baseVertex && a.setup.vertexBuffers === b.setup.vertexBuffers;
  return (
    a.shading === b.shading &&
    a.setup.viewport === b.setup.viewport &&
    a.setup.blendConstant === b.setup.blendConstant &&
    (samePulling || !b.shading.pullsVertices)
  );
}
