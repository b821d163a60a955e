// Makes one variant: plans the state, builds the two entry points, and has a writer print them.
import { failField } from "../base/error.ts";
import { mapped } from "../base/lists.ts";
import type { Pass, PassContext } from "../builder/pass.ts";
import { AddedResources } from "../entry/added-resources.ts";
import type { DrawInfo, Settings } from "../entry/api.ts";
import type { ActivePass, Draft, Purpose, RuntimeDrawInfo, TextReader } from "../entry/draft.ts";
import { addCallerDecisions, drawChangesOf } from "../entry/draw-changes.ts";
import { configOf, type EntryBuilder } from "../entry/entry-builder.ts";
import { expansionVaryings, type RasterSupport } from "../entry/expander.ts";
import { FragmentEntry } from "../entry/fragment-entry.ts";
import { orientationOf, orientedModule } from "../entry/orientation.ts";
import { passContextOf } from "../entry/pass-context.ts";
import { storingStage } from "../entry/positions.ts";
import { VertexEntry } from "../entry/vertex-entry.ts";
import type { EntryPoint, Module, Stage, StageCode } from "../ir/module.ts";
import type { Linked } from "../link/link.ts";
import { Varyings } from "../link/varyings.ts";
import { describeBinding } from "../reflect/bindings.ts";
import type { ColorOutputs } from "../reflect/color-outputs.ts";
import { factsOf } from "../reflect/facts.ts";
import type { Binding } from "../reflect/reflection.ts";
import { describeAddedUniforms } from "../reflect/uniform-blocks.ts";
import { describeVaryings } from "../reflect/varyings.ts";
import { planTargets, type Decision, type Plan } from "../state/plan.ts";
import { drawsAs } from "../state/raster.ts";
import type { State } from "../state/state.ts";
import type { Reflection } from "./api.ts";
import type { DrawableVariant } from "./drawable.ts";

/** What making a variant needs of its program. */
export interface VariantHost extends Reflection {
  readonly linked: Linked;
  readonly colorOutputs: ColorOutputs;
  /** In the order of their phases. */
  readonly passes: readonly Pass[];
  /** The keys of the state that the caller's own passes have. */
  readonly ownKeys: readonly string[];
  readonly expand: RasterSupport["expand"] | undefined;
  checkNumbers(this: void, state: State): void;
  textReader(settings: Settings): TextReader;
  write(module: Module, entry: EntryPoint, settings: Settings): StageCode;
}

const bothStages = ["vertex", "fragment"] as const;

const LINEAR_EXTENSION = "NV_shader_noperspective_interpolation";

function runsPerSample({ fragment, connections }: Linked): boolean {
  return (
    !!fragment?.builtinInputs.has("sample-index") ||
    connections.some(({ input, used }) => used && input.io.sampling === "sample")
  );
}

function planOf({ colorOutputs, linked }: VariantHost, state: State, settings: Settings): Plan {
  const { target, sampleCount, native, features } = settings;
  return planTargets(state, {
    target,
    features: new Set(features),
    native,
    sampleCount,
    outputs: colorOutputs.classes,
    writesSampleMask: linked.fragment?.builtinOutputs.has("sample-mask"),
  });
}

function expansionFor({ expand }: VariantHost, { raster }: PassContext): Draft["expand"] {
  if (!raster.expands && !raster.pointShape) return undefined;
  const remedy = 'Give createCompiler the `raster` of "unfixed/raster".';
  return expand ?? failField("state", "", `This compiler cannot draw lines, polygons or points in this way. ${remedy}`);
}

function prepare(host: VariantHost, state: State, settings: Settings, purpose: Purpose): Draft {
  const { linked } = host;
  const plan = planOf(host, state, settings);
  const passes: ActivePass[] = [];
  for (const pass of host.passes) {
    const config = configOf(pass, state);
    if (config !== undefined) passes.push({ pass, config });
  }

  const readsSamples = settings.sampleCount > 1 && settings.multisample === "exact" && settings.target !== "glsl";
  const perSample = readsSamples && plan.targets.some((target) => target?.readsDestination) && !runsPerSample(linked);
  const lacksLinear = settings.target === "glsl" && !settings.features.includes(LINEAR_EXTENSION);
  const builtInState = { ...state };
  for (const key of host.ownKeys) delete builtInState[key as keyof State];
  const context = passContextOf(linked, state, builtInState, settings, plan);
  const cornersAgree = context.raster.expands || context.pointsAsQuads;
  const varyings = new Varyings(linked, { flatShading: state.flatShading, lacksLinear, perSample, cornersAgree });
  if (!linked.vertex || !linked.fragment)
    for (const [name, type] of expansionVaryings(context)) varyings.add(name, type, {});
  return {
    linked,
    settings,
    purpose,
    context,
    builtInState,
    expand: expansionFor(host, context),
    passes,
    orientation: orientationOf(linked.conventions, settings.target, settings.flipY),
    varyings,
    addedResources: new AddedResources(linked.resources, settings.bindings),
    readText: host.textReader(settings),
    perSample,
  };
}

function addedBindings(
  { resources }: AddedResources,
  builders: Record<Stage, EntryBuilder<string> | undefined>,
): Binding[] {
  const bindings: Binding[] = [];
  for (const added of resources) {
    const stages = bothStages.filter((stage) => builders[stage]?.statements.reads.has(added.variable));
    if (stages.length > 0) bindings.push(describeBinding(added.variable, stages, false, added));
  }
  return bindings;
}

/** The planner speaks for these. */
const plannedKeys = ["targets", "alphaToCoverage"];

const flatShading: Decision = {
  field: "flatShading",
  where: "hardware",
  reason: "The legacy colours are flat varyings.",
};

function passDecisions({ passes }: Draft, builders: readonly (EntryBuilder<string> | undefined)[]): Decision[] {
  const named = passes.filter(
    ({ pass, config }, i) =>
      config !== pass.fallback &&
      !plannedKeys.includes(pass.name) &&
      passes.findIndex((other) => other.pass.name === pass.name) === i,
  );
  return mapped(named, ({ pass: { name, reason = "No device has it." } }) =>
    builders.some((builder) => builder?.changedBy.has(name))
      ? { field: name, where: "shader", reason }
      : { field: name, where: "nowhere", reason: "It changes nothing in this draw." },
  );
}

const describeUniforms = Symbol();

/**
 * Few callers ask for `uniforms`, and a large shader has many. All variants share one getter: engines put each new one
 * with long-lived objects, where it would keep its whole program from being collected early.
 */
const lazyUniforms: PropertyDescriptor = {
  enumerable: true,
  configurable: true,
  get(this: { [describeUniforms]: () => Reflection["uniforms"] }) {
    return this[describeUniforms]();
  },
};

/** Makes one variant from a checked state. The fragment stage comes first, since it says which varyings it needs. */
export function makeVariant(host: VariantHost, state: State, settings: Settings, purpose: Purpose): DrawableVariant {
  const draft = prepare(host, state, settings, purpose);
  const { linked, context, addedResources, orientation } = draft;
  const fragment = purpose === "positions" ? undefined : linked.fragment && new FragmentEntry(draft, linked.fragment);
  fragment?.build(host.colorOutputs);
  const vertex = linked.vertex && new VertexEntry(draft, linked.vertex);
  vertex?.build();

  const bindings = addedBindings(addedResources, { vertex, fragment });
  const block = bindings.find(({ role }) => role === "uniforms");
  const uniforms = block && addedResources.uniforms;
  const draw = drawChangesOf(draft, vertex);
  const decisions = context.plan.decisions.concat(passDecisions(draft, [vertex, fragment]));
  if (state.flatShading) decisions.push(flatShading);
  addCallerDecisions(decisions, draw, draft);
  const allUniforms = (): Reflection["uniforms"] =>
    uniforms ? [...host.uniforms, ...describeAddedUniforms(block, uniforms.layout)] : host.uniforms;
  const hasThinLines =
    drawsAs(context.raster, "line") && (state.lineWidth ?? 1) === 1 && !host.ownKeys.includes("lineWidth");
  const vertexEntry = vertex?.entryPoint();
  const [fragmentModule, fragmentEntry] =
    purpose === "positions"
      ? storingStage()
      : [fragment && orientedModule(linked.fragment!, orientation), fragment?.entryPoint()];
  const variant = {
    vertex: vertexEntry && host.write(linked.vertex!.module, vertexEntry, settings),
    fragment: fragmentEntry && host.write(fragmentModule!, fragmentEntry, settings),
    targets: purpose === "positions" ? [{ format: "rgba32uint" }] : context.plan.hardware,
    draw,
    decisions,
    attributes: vertex?.attributes ?? [],
    varyings: describeVaryings(draft.varyings),
    outputs: host.outputs,
    bindings: host.bindings.concat(bindings),
    uniformSize: block?.size ?? 0,
    writeUniforms(buffer: ArrayBuffer, numbers: State, info: DrawInfo = {}): void {
      if (uniforms) host.checkNumbers(numbers);
      if (hasThinLines && (numbers?.lineWidth ?? 1) !== 1)
        failField("state", "lineWidth", "This variant is for lines 1 pixel wide. Lower the state again.");
      uniforms?.write(buffer, numbers, info);
    },
    [describeUniforms]: allUniforms,
    ...(purpose !== "caller" && {
      facts: factsOf(linked, vertexEntry, fragmentEntry, draft.perSample),
      writeNumbers(view: DataView, byteOffset: number, numbers: State, info: RuntimeDrawInfo): void {
        uniforms?.writeUnchecked(view, byteOffset, numbers, info);
      },
    }),
  };
  return Object.defineProperty(variant, "uniforms", lazyUniforms) as unknown as DrawableVariant;
}
