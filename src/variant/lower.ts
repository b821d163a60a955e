import type { EntryPoint, Module, Stage, StageCode } from "../ir/module.ts";
import { planTargets, type Decision, type Plan } from "../state/plan.ts";
import type { State } from "../state/state.ts";
import { AddedResources } from "./added.ts";
import type { Reflection, Variant } from "./api.ts";
import { describeBinding } from "./bindings.ts";
import type { Colors } from "./colors.ts";
import { contextOf } from "./context.ts";
import { callerDecisions, drawChangesOf } from "./draw-changes.ts";
import { FragmentEntry } from "./fragment-entry.ts";
import type { Linked } from "./link.ts";
import type { ActivePass, Capture, Lowering, TextReader } from "./lowering.ts";
import type { Settings } from "./options.ts";
import { orientationOf, orientedModule } from "./orientation.ts";
import type { Pass } from "./pass.ts";
import type { Binding } from "./reflection.ts";
import { configOf, type StageBuilder } from "./stage-builder.ts";
import { describeAddedUniforms } from "./uniform-blocks.ts";
import { Varyings } from "./varyings.ts";
import { VertexEntry } from "./vertex-entry.ts";

/** What making a variant needs of its program. */
export interface LoweringHost extends Reflection {
  readonly linked: Linked;
  readonly colors: Colors;
  /** In the order of their phases. */
  readonly passes: readonly Pass[];
  checkNumbers(this: void, state: State): void;
  textReader(settings: Settings): TextReader;
  write(module: Module, entry: EntryPoint, settings: Settings): StageCode;
}

const LINEAR_EXTENSION = "NV_shader_noperspective_interpolation";

function runsPerSample({ fragment, connections }: Linked): boolean {
  return (
    !!fragment?.builtinInputs.has("sample-index") ||
    connections.some(({ input, used }) => used && input.io.sampling === "sample")
  );
}

function planOf({ colors, linked }: LoweringHost, state: State, settings: Settings, captures: boolean): Plan {
  const { target, sampleCount, native, features } = settings;
  const plan = planTargets(state, {
    target,
    features: new Set(features),
    native: native && !captures,
    sampleCount,
    outputs: colors.classes,
    writesSampleMask: linked.fragment?.builtinOutputs.has("sample-mask"),
  });
  // Hardware never sees the alpha of a captured fragment.
  return captures && plan.alphaToCoverage ? { ...plan, alphaToCoverage: "shader" } : plan;
}

function prepare(host: LoweringHost, state: State, settings: Settings, capture: Capture | undefined): Lowering {
  const { linked } = host;
  const plan = planOf(host, state, settings, !!capture);
  const passes = host.passes
    .map((pass): ActivePass => ({ pass, config: configOf(pass, state) }))
    .filter(({ config }) => config !== undefined);

  const readsSamples = settings.sampleCount > 1 && settings.multisample === "exact" && settings.target !== "glsl";
  const perSample =
    readsSamples && !capture && plan.targets.some((target) => target?.readsDestination) && !runsPerSample(linked);
  const lacksLinear = settings.target === "glsl" && !settings.features.includes(LINEAR_EXTENSION);
  return {
    linked,
    settings,
    context: contextOf(linked, state, settings, plan),
    passes,
    orientation: orientationOf(linked.language, settings.target, settings.flipY),
    varyings: new Varyings(linked, { flatShading: state.flatShading, lacksLinear, perSample }),
    added: new AddedResources(linked.resources, settings.bindings),
    readText: host.textReader(settings),
    capture,
    perSample,
  };
}

function addedBindings(
  { resources }: AddedResources,
  builders: Record<Stage, StageBuilder<string> | undefined>,
): Binding[] {
  return resources.flatMap(({ name, variable, role, index }) => {
    const stages = (["vertex", "fragment"] as const).filter((stage) => builders[stage]?.body.reads.has(variable));
    return stages.length > 0 ? [{ ...describeBinding(variable, stages, false), name, added: true, role, index }] : [];
  });
}

const isUniformBlock = ({ role }: Pick<Binding, "role">): boolean => role === "uniforms";

/** The planner speaks for the targets and alpha to coverage; this speaks for the rest of the state. */
function passDecisions(
  { passes, context }: Lowering,
  builders: readonly (StageBuilder<string> | undefined)[],
): Decision[] {
  const named = passes.filter(
    ({ pass, config }) =>
      config !== pass.fallback && !context.plan.decisions.some(({ field }) => field.startsWith(pass.name)),
  );
  return named.map(({ pass: { name, reason = "No device has it." } }) =>
    builders.some((builder) => builder?.changedBy.has(name))
      ? { field: name, where: "shader", reason }
      : { field: name, where: "nowhere", reason: "It changes nothing in this draw." },
  );
}

/** Makes one variant from a checked state. The fragment stage comes first, since it says which varyings it needs. */
export function lower(host: LoweringHost, state: State, settings: Settings, capture?: Capture): Variant {
  const lowering = prepare(host, state, settings, capture);
  const { linked, context, added, orientation } = lowering;
  const fragment = linked.fragment && new FragmentEntry(lowering, linked.fragment);
  const fragmentEntry = fragment?.build(host.colors);
  const vertex = linked.vertex && new VertexEntry(lowering, linked.vertex);
  const vertexEntry = vertex?.build();

  const bindings = addedBindings(added, { vertex, fragment });
  const block = bindings.some(isUniformBlock) ? added.resources.find(isUniformBlock) : undefined;
  const draw = drawChangesOf(lowering, vertex);
  const variant = {
    vertex: vertexEntry && host.write(linked.vertex!.module, vertexEntry, settings),
    fragment: fragmentEntry && host.write(orientedModule(linked.fragment!, orientation), fragmentEntry, settings),
    targets: capture ? [] : context.plan.hardware,
    draw,
    decisions: [
      ...context.plan.decisions,
      ...passDecisions(lowering, [vertex, fragment]),
      ...callerDecisions(draw, lowering),
    ],
    attributes: vertex?.attributes ?? [],
    varyings: lowering.varyings.describe(),
    outputs: host.outputs,
    bindings: [...host.bindings, ...bindings],
    get uniforms() {
      return block ? [...host.uniforms, ...describeAddedUniforms(block.variable)] : host.uniforms;
    },
    ...added.uniformWriter(block !== undefined, host.checkNumbers),
  };
  return variant as Variant;
}
