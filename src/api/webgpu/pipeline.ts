// The caller's pipelines: those of a program, and WebGPU's own.

import { failField } from "../../base/error.ts";
import { didYouMean } from "../../base/nearest.ts";
import type { PipelineDescriptor } from "../../device/device.ts";
import type { GpuPipeline, LoweredPipeline } from "../../device/webgpu/pipeline.ts";
import type { DrawPipelineDescriptor, VertexLayout } from "../../draw/api.ts";
import { deepCopy } from "../../draw/copy.ts";
import { PipelineForm, type DrawVariant, type FormSource, type StatePipeline } from "../../draw/pipeline.ts";
import type { Program, Variant } from "../../program/api.ts";
import type { State } from "../../state/state.ts";
import type { WrappedProgram } from "../programs.ts";
import type { RenderPipeline, RenderPipelineDescriptor } from "./api.ts";
import { autoLayouts, explicitLayouts, type KnownLayout } from "./layouts.ts";
import type { Runtime } from "./runtime.ts";

/** A name this close to that of an attribute which nothing feeds is taken for a slip. */
const SLIP_EDITS = 2;

/** Added resources get a group of their own if one is left, and otherwise follow the caller's in the last. */
function addedSlot(layouts: readonly KnownLayout[], maxGroups: number): { group: number; binding: number } {
  if (layouts.length < maxGroups) return { group: layouts.length, binding: 0 };
  return { group: maxGroups - 1, binding: (layouts[maxGroups - 1].entries.at(-1)?.binding ?? -1) + 1 };
}

/** A name that the shader lacks is passed over, as one layout may serve many shaders. So is uv1 beside uv2. */
function checkSpelling(buffers: readonly (VertexLayout | null | undefined)[], { variant, inputs }: PipelineForm): void {
  const withoutDigits = (name: string): string => name.replace(/\d/g, "");
  for (const { name } of buffers.flatMap((layout) => layout?.attributes ?? [])) {
    if (name === undefined || variant.attributes.some((attribute) => attribute.name === name)) continue;
    const others = inputs.constants
      .map((other) => other.name)
      .filter((other) => withoutDigits(other) !== withoutDigits(name));
    const suggestion = didYouMean(name, others, Math.min(SLIP_EDITS, name.length >> 2));
    if (suggestion) failField("pipeline", "vertex.buffers", `The shader has no attribute "${name}".${suggestion}`);
  }
}

export class Pipeline implements RenderPipeline {
  readonly label: string;
  readonly wrapped: WrappedProgram;
  readonly layouts: readonly KnownLayout[];
  /** What is drawn with, unless the caller binds a buffer for the uniforms that it has in several blocks. */
  readonly split: StatePipeline;
  readonly #runtime: Runtime;
  readonly #descriptor: DrawPipelineDescriptor;
  #whole: StatePipeline | undefined;

  constructor(runtime: Runtime, given: RenderPipelineDescriptor) {
    const { device, programs, drawer } = runtime;
    const { label = "", layout = "auto", state, primitive, depthStencil, multisample, flipY, pointSizeOutput } = given;
    const wrapped = (this.wrapped = programs.wrap(given.program));
    if (typeof state !== "object" || state === null) {
      failField("pipeline", "state", 'This must be a state, such as { targets: [{ format: "rgba8unorm" }] }.');
    }
    if (layout === "auto" && !runtime.autoLayouts.has(wrapped))
      runtime.autoLayouts.set(wrapped, autoLayouts(device, wrapped.whole.bindings));
    this.#runtime = runtime;
    this.label = label;
    this.layouts = layout === "auto" ? runtime.autoLayouts.get(wrapped)! : explicitLayouts(layout);

    const buffers = [...(given.vertex?.buffers ?? [])].map(
      (each) => each && { ...each, attributes: [...each.attributes] },
    );
    const coverage = multisample?.alphaToCoverageEnabled ? { alphaToCoverage: true } : {};
    const bindings = addedSlot(this.layouts, device.limits.maxBindGroups);
    this.#descriptor = {
      ...deepCopy({ label, buffers, primitive, depthStencil, multisample }),
      state: deepCopy({ ...coverage, ...state }),
      program: wrapped.split,
      lower: { native: given.native ?? runtime.native, flipY, pointSizeOutput, bindings },
      native: this.layouts,
    };
    this.split = drawer.createPipeline(this.#descriptor);
    checkSpelling(buffers, this.split.formFor(undefined));
  }

  get whole(): StatePipeline {
    const { whole, split } = this.wrapped;
    return (this.#whole ??=
      whole === split ? this.split : this.#runtime.drawer.createPipeline({ ...this.#descriptor, program: whole }));
  }

  get program(): Program {
    return this.wrapped.whole;
  }

  get variant(): Variant<"wgsl"> {
    return this.whole.variant;
  }

  /** What it is compiled for ahead of its first draw. */
  get expected(): LoweredPipeline {
    return this.split.formFor(this.#descriptor.primitive?.stripIndexFormat).pipeline as LoweredPipeline;
  }

  getBindGroupLayout(index: number): GPUBindGroupLayout {
    return this.layouts[index]?.handle ?? failField("pipeline", "", `The pipeline's layout has no group ${index}.`);
  }
}

export const NO_STATE: State = { targets: [] };
const NOTHING_LOWERED = { bindings: [], draw: { verticesPerVertex: 1 } } as unknown as DrawVariant;
const plainSources = new WeakMap<GPURenderPipeline, FormSource>();

/** One of WebGPU's own pipelines, which takes the caller's groups and buffers as they are. */
export function plainSource(handle: GPURenderPipeline): FormSource {
  if (!plainSources.has(handle)) {
    const compiled = { handle, finders: [] };
    const pipeline: GpuPipeline = {
      descriptor: {} as PipelineDescriptor,
      slots: undefined,
      compiledFor: () => compiled,
    };
    const form = new PipelineForm(
      undefined,
      pipeline,
      NOTHING_LOWERED,
      { buffers: [], constants: [], constantSlot: 0 },
      false,
    );
    plainSources.set(handle, { state: NO_STATE, formFor: () => form });
  }
  return plainSources.get(handle)!;
}
