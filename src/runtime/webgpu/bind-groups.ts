import { failField } from "../../internal.ts";
import type { BufferRange } from "./arena.ts";
import type { BoundGroup, LoweredDraw, Setup } from "./commands.ts";
import type { DrawResources } from "./draw-resources.ts";
import { isDynamic, type GroupLayout } from "./layouts.ts";
import { idOf } from "./ids.ts";
import type { Runtime } from "./runtime.ts";
import type { GroupPlan } from "./shading.ts";

/** A group of another layout was bound for another pipeline. One of an unknown layout is left for WebGPU to judge. */
function suits(bound: BoundGroup | undefined, { own }: GroupPlan): bound is BoundGroup {
  if (!bound || !own || own.entries.length === 0) return false;
  const layout = bound.info?.layout;
  return !layout || layout === own || layout.key === own.key;
}

function isComplete(bound: BoundGroup | undefined, plan: GroupPlan): boolean {
  return (
    plan.layout === plan.own &&
    suits(bound, plan) &&
    !bound.replaced?.some((binding) => plan.bindings.includes(binding))
  );
}

function sameResource(a: GPUBindingResource, b: GPUBindingResource): boolean {
  return (
    a === b || ("buffer" in a && "buffer" in b && a.buffer === b.buffer && a.offset === b.offset && a.size === b.size)
  );
}

function keyOf(resource: GPUBindingResource): string {
  return "buffer" in resource ? `${idOf(resource.buffer)}+${resource.offset}:${resource.size}` : `${idOf(resource)}`;
}

/** Makes the groups that hold what lowering added or what was set by name, with the caller's resources beside them. */
export class BindGroups {
  readonly #runtime: Runtime;
  readonly #resources: DrawResources;
  /** From draw to draw, mostly only offsets change. */
  readonly #last = new Map<GroupLayout, { resources: readonly GPUBindingResource[]; handle: GPUBindGroup }>();

  constructor(runtime: Runtime, resources: DrawResources) {
    this.#runtime = runtime;
    this.#resources = resources;
  }

  for(draw: LoweredDraw): Setup["groups"] {
    const { groups } = draw.setup;
    const plans = draw.shading.groups;
    let index = 0;
    while (index < plans.length && isComplete(groups[index], plans[index])) index++;
    if (index === plans.length) return groups;
    return plans.map((plan, i) => (isComplete(groups[i], plan) ? groups[i] : this.#compose(draw, plan, i)));
  }

  #compose(draw: LoweredDraw, plan: GroupPlan, group: number): BoundGroup {
    const { layout, own, bindings } = plan;
    const bound = draw.setup.groups[group];
    const callers = suits(bound, plan) ? own!.entries.length : 0;
    const offsets: number[] = [];
    const resources = layout.entries.map((entry, i): GPUBindingResource => {
      if (i < callers && !bound!.replaced?.includes(bindings[i]!)) {
        if (isDynamic(entry)) offsets.push(bound!.offsets?.[offsets.length] ?? 0);
        return callersResource(bound!, group, entry);
      }
      const resource = this.#supply(draw, plan, group, i);
      if (!isDynamic(entry)) return resource;
      const { buffer, offset, size } = resource as BufferRange;
      offsets.push(offset);
      return { buffer, offset: 0, size };
    });
    return { handle: this.#groupOf(layout, resources), offsets };
  }

  #groupOf(layout: GroupLayout, resources: readonly GPUBindingResource[]): GPUBindGroup {
    const last = this.#last.get(layout);
    if (last?.resources.every((resource, i) => sameResource(resource, resources[i]))) return last.handle;

    const { device, bindGroups } = this.#runtime;
    const handle = bindGroups.get(`${idOf(layout)} ${resources.map(keyOf).join()}`, () => {
      const entries = layout.entries.map(({ binding }, i) => ({ binding, resource: resources[i] }));
      return device.createBindGroup({ layout: layout.handle, entries });
    });
    this.#last.set(layout, { resources, handle });
    return handle;
  }

  #supply(draw: LoweredDraw, { bindings }: GroupPlan, group: number, position: number): GPUBindingResource {
    const binding = bindings[position];
    if (binding) return this.#resources.resource(binding, draw);
    return failField("pass", "", `The pipeline's layout has a group ${group}, but no group of that layout is bound.`);
  }
}

function callersResource(
  { info }: BoundGroup,
  group: number,
  { binding }: GPUBindGroupLayoutEntry,
): GPUBindingResource {
  const message = `Group ${group} must hold more than was bound, so make that bind group with the wrapped device.`;
  return info?.entries.find((entry) => entry.binding === binding)?.resource ?? failField("pass", "", message);
}
