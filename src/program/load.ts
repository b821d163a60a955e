// A program with no compiler behind it. It hands out the variants that were lowered at build time, and refuses the rest.
import { failField } from "../base/error.ts";
import type { UniformSource } from "../entry/added-uniforms.ts";
import type { LowerOptions } from "../entry/api.ts";
import { drawNumbers, FIRST_WORD, firstWordOf } from "../entry/draw-numbers.ts";
import type { Attribute } from "../reflect/reflection.ts";
import { UniformMemory } from "../reflect/uniform-memory.ts";
import type { State } from "../state/state.ts";
import type { Program } from "./api.ts";
import type { DrawableProgram, DrawableVariant } from "./drawable.ts";
import type { LoweredProgram, StoredProgram, StoredVariant, Use } from "./stored.ts";

/** The same for equal data, whatever the order of its fields. */
const textOf = (data: unknown): string =>
  JSON.stringify(data, (_, value: unknown) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
  );

/** Of a state's numbers, only the blend constant can still change. */
const keyOf = (state: State): string => textOf({ ...state, blendConstant: undefined });

const sources: Readonly<Record<string, UniformSource | undefined>> = {
  ...drawNumbers,
  blendConstant: (state) => state.blendConstant ?? [0, 0, 0, 0],
};

function revive({ variant, numbers }: StoredVariant): DrawableVariant {
  const members = variant.uniforms.flatMap(({ added, name: path, offset, scalar }) => {
    const name = path.slice(path.indexOf(".") + 1);
    const source = name.startsWith(FIRST_WORD) ? firstWordOf(Number(name.slice(FIRST_WORD.length))) : sources[name];
    return added && source ? [{ source, offset, set: scalar === "f32" ? "setFloat32" : "setUint32" } as const] : [];
  });
  const writeNumbers: DrawableVariant["writeNumbers"] = (view, start, state, draw) => {
    numbers.forEach((word, i) => view.setUint32(start + 4 * i, word, true));
    for (const { source, offset, set } of members) {
      const given = source(state, draw);
      const values = typeof given === "number" ? [given] : given;
      for (let i = 0; i < values.length; i++) view[set](start + offset + 4 * i, values[i], true);
    }
  };
  return {
    ...variant,
    writeNumbers,
    writeUniforms(to, state, draw = {}) {
      const view = ArrayBuffer.isView(to) ? new DataView(to.buffer, to.byteOffset, to.byteLength) : new DataView(to);
      writeNumbers(view, 0, state, draw);
    },
  };
}

/** Vertices are pulled from the buffers that lowering assumes by default. */
function isPacked(layout: GPUVertexBufferLayout | null | undefined, { location, components }: Attribute): boolean {
  const [{ shaderLocation, offset, format } = {} as Partial<GPUVertexAttribute>] = layout?.attributes ?? [];
  const isWhole = format?.endsWith(components > 1 ? `32x${components}` : "32") === true && offset === 0;
  return (
    isWhole && shaderLocation === location && layout!.arrayStride === 4 * components && layout!.stepMode !== "instance"
  );
}

/** Says why a variant cannot serve a draw, if it cannot. */
function mismatch(
  { state, settings, sampleCounts, variant }: StoredVariant,
  options: LowerOptions,
): string | undefined {
  const { features = settings.features, sampleCount = 1, buffers, bindings } = options;
  const culling = state.polygonMode || state.polygonSmooth ? { cullMode: "none", frontFace: "ccw" } : {};
  const defaults = { target: undefined, topology: "triangle-list", flipY: false, pointsAsQuads: false, ...culling };
  for (const [name, usual] of Object.entries({ ...defaults, pointSizeOutput: undefined })) {
    const [lowered, needed] = [settings[name as "target"], options[name as "target"] ?? usual];
    if (lowered !== needed) return `It was lowered with ${name} ${lowered}, but this draw has ${String(needed)}.`;
  }
  if (options.hasDepth === false) return "Its shader writes depth, so the pipeline needs a depth buffer.";
  if (!sampleCounts.includes(sampleCount)) return `It was not lowered for ${sampleCount} samples.`;
  const missing = settings.features.find((feature) => ![...features].includes(feature));
  if (missing) return `It was lowered for the feature "${missing}", which this device lacks.`;
  if (buffers && !variant.attributes.every((attribute, slot) => isPacked(buffers[slot], attribute))) {
    return "Its shader fetches its own vertices, so each attribute needs a packed 32-bit buffer, in the order of their locations.";
  }
  const isPlaced = variant.bindings.every(
    ({ added, group, binding }) =>
      !added || (group === (bindings?.group ?? group) && binding >= (bindings?.binding ?? 0)),
  );
  return isPlaced ? undefined : "The pipeline's layout has more or fewer groups than the shaders use.";
}

/** Gives the runtimes a program with the states that `unfixed/vite` lowered. All must come from the same shaders. */
export function loadProgram(...lowered: readonly LoweredProgram[]): Program {
  const [first] = lowered as StoredProgram[];
  for (const each of lowered.length > 0 ? (lowered as StoredProgram[]) : [undefined]) {
    if (!each?.variants) failField("loadProgram", "", 'It takes what an import that ends in "unfixed=program" gives.');
    if (textOf(each.reflection) !== textOf(first.reflection)) {
      failField("loadProgram", "", "These were not lowered from the same shaders.");
    }
  }
  const stored = (lowered as StoredProgram[])
    .flatMap(({ variants }) => variants)
    .map((each) => ({ ...each, key: keyOf(each.state), revived: revive(each) }));

  function find(use: Use, state: State, options: LowerOptions): DrawableVariant<never> {
    const key = keyOf(state);
    const indexFormat = options.buffers && options.indexFormat;
    const alike = stored.filter(
      (each) => each.use === use && each.key === key && each.settings.indexFormat === indexFormat,
    );
    const found = alike.find((each) => !mismatch(each, options));
    if (found) return found.revived;
    const absent =
      use === "bitmaps" ? 'Bitmaps need "bitmaps" in the query of its import.' : `No import has the state ${key}.`;
    const reason = alike.length > 0 ? mismatch(alike[0], options) : absent;
    return failField(
      "pipeline",
      "program",
      `This program has only the variants that were lowered at build time. ${reason}`,
    );
  }

  const programFor = (use: Use): DrawableProgram => {
    const program: DrawableProgram = {
      ...first.reflection,
      dynamicParts: new Map([["blendConstant", true]]),
      checkNumbers: () => {},
      createUniforms: () => new UniformMemory(first.uniformBlocks),
      complete: () => program,
      withSplitUniforms: () => program,
      forBitmaps: () => programFor("bitmaps"),
      lower: (state, options) => find(use, state, options),
      lowerToDraw: (state, options) => find(use, state, options),
      lowerPositions: (state, options) => find("positions", state, options),
    };
    return program;
  };
  return programFor("draw");
}
