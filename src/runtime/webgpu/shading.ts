import type { Binding, Variant } from "../../index.ts";
import { asDynamic, createGroupLayout, isDynamic, type GroupLayout } from "./layouts.ts";
import type { Runtime } from "./runtime.ts";
import type { VertexInputs } from "./vertex-inputs.ts";

/** One group of a variant's pipeline layout. */
export interface GroupPlan {
  /** What the caller's bind groups are made with. Absent if the whole group was added. */
  readonly own?: GroupLayout;
  /** That, with the resources that lowering added. */
  readonly layout: GroupLayout;
  /** For each entry of `layout`: the shader's resource, unless the shader has none there. */
  readonly bindings: readonly (Binding | undefined)[];
}

/** The parts of a pipeline that do not come from the variant. */
export interface FixedState extends Pick<GPURenderPipelineDescriptor, "label" | "depthStencil" | "multisample"> {
  readonly primitive: GPUPrimitiveState;
  /** Whether the caller's primitives must first be made into another list. */
  readonly assembles: boolean;
  readonly inputs: VertexInputs;
  readonly targets: readonly (GPUColorTargetState | null)[];
  readonly layouts: readonly GroupLayout[];
  /** The program's own. */
  readonly bindings: readonly Binding[];
  /** Set if it draws to a whole target of the runtime's, and the caller's viewport only feeds its uniforms. */
  readonly ignoresViewport?: boolean;
}

function planGroups(device: GPUDevice, variant: Variant<"wgsl">, { layouts, bindings }: FixedState): GroupPlan[] {
  const added = variant.bindings.filter((binding) => binding.added);
  const dynamicCount = layouts.flatMap(({ entries }) => entries.filter(isDynamic)).length;
  const hasRoom = dynamicCount < device.limits.maxDynamicUniformBuffersPerPipelineLayout;
  const length = Math.max(layouts.length, ...added.map(({ group }) => group + 1));

  return Array.from({ length }, (_, index) => {
    const own = layouts.at(index);
    const inGroup = ({ group }: Binding): boolean => group === index;
    const extra = added
      .filter(inGroup)
      .map(({ role, layout }) => (role === "uniforms" && hasRoom ? asDynamic(layout) : layout));
    const layout =
      own && extra.length === 0 ? own : createGroupLayout(device, { entries: [...(own?.entries ?? []), ...extra] });
    const candidates = [...bindings, ...added].filter(inGroup);
    return {
      own,
      layout,
      bindings: layout.entries.map((entry) => candidates.find(({ binding }) => binding === entry.binding)),
    };
  });
}

/** A variant as the device runs it. */
export class Shading {
  readonly variant: Variant<"wgsl">;
  readonly fixed: FixedState;
  readonly groups: readonly GroupPlan[];
  /** The targets that it reads a copy of. */
  readonly destinations: readonly number[];
  readonly pullsIndices: boolean;
  readonly pullsVertices: boolean;
  /** Whether the shader reads `primitive_index`. */
  readonly numbersPrimitives: boolean;
  readonly #runtime: Runtime;
  #pipeline?: GPURenderPipeline;
  #compiling?: Promise<void>;

  constructor(runtime: Runtime, variant: Variant<"wgsl">, fixed: FixedState) {
    this.#runtime = runtime;
    this.variant = variant;
    this.fixed = fixed;
    this.groups = planGroups(runtime.device, variant, fixed);
    this.destinations = variant.bindings.filter(({ role }) => role === "destination").map(({ index }) => index!);
    this.pullsIndices = variant.bindings.some(({ role }) => role === "index-buffer");
    this.pullsVertices = this.pullsIndices || variant.bindings.some(({ role }) => role === "vertex-buffer");
    this.numbersPrimitives = variant.fragment.code.includes("@builtin(primitive_index)");
  }

  get pipeline(): GPURenderPipeline {
    return this.#pipeline ?? this.compile();
  }

  compile(): GPURenderPipeline {
    return (this.#pipeline ??= this.#runtime.device.createRenderPipeline(this.#describe()));
  }

  async compileAsync(): Promise<void> {
    if (this.#pipeline) return;
    this.#compiling ??= this.#runtime.device.createRenderPipelineAsync(this.#describe()).then((pipeline) => {
      this.#pipeline ??= pipeline;
    });
    await this.#compiling;
  }

  #describe(): GPURenderPipelineDescriptor {
    const { device, counters } = this.#runtime;
    const { vertex, fragment, draw } = this.variant;
    const { label, primitive, depthStencil, multisample, inputs, targets } = this.fixed;
    const stage = ({ code, entryPoint }: typeof vertex): GPUProgrammableStage => ({
      module: device.createShaderModule({ code }),
      entryPoint,
    });
    counters.pipelines++;
    return {
      label,
      layout: device.createPipelineLayout({ bindGroupLayouts: this.groups.map(({ layout }) => layout.handle) }),
      vertex: { ...stage(vertex), buffers: [...(draw.buffers ?? inputs.buffers)] },
      fragment: { ...stage(fragment), targets: [...targets] },
      primitive,
      depthStencil,
      multisample: { ...multisample, alphaToCoverageEnabled: draw.alphaToCoverage },
    };
  }
}
