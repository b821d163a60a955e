// What a runtime needs to know about a variant's code, so that it never has to look into the text.
import type { EntryPoint, Slot } from "../ir/module.ts";
import type { BuiltinIo, Variable } from "../ir/nodes.ts";
import type { Linked } from "../link/link.ts";
import { slotKey } from "../link/resources.ts";
import { sampledPairs } from "../link/usage.ts";

export interface ShaderFacts {
  readonly readsInstanceIndex: boolean;
  readonly writesPointSize: boolean;
  readonly readsFacing: boolean;
  readonly readsPrimitiveIndex: boolean;
  readonly readsSampleIndex: boolean;
  readonly readsSampleMask: boolean;
  readonly writesSampleMask: boolean;
  readonly writesDepth: boolean;
  /** Whether the fragment stage may write to a storage buffer or a storage texture. */
  readonly writesStorage: boolean;
  /** Whether the fragment stage runs for each sample: it reads the sample's index, or a varying at the sample. */
  readonly runsPerSample: boolean;
  /** Whether it does so only because lowering blends each sample. */
  readonly addsPerSample: boolean;
  /** Whether a flat varying must come from the provoking vertex, where any vertex would not do. */
  readonly needsProvokingVertex: boolean;
  /** The vertex that the shader's own language takes flat values from. */
  readonly provokingVertex: "first" | "last";
  readonly hasLinearVarying: boolean;
  /** How many locations the varyings take. */
  readonly varyingCount: number;
  /** One more than the highest location that the vertex stage writes. */
  readonly varyingEnd: number;
  /** Each texture with each sampler that the code may use on it. */
  readonly samplerPairs: readonly { readonly texture: Slot; readonly sampler: Slot }[];
}

type Interface = Pick<EntryPoint, "inputs" | "outputs">;
const NO_STAGE: Interface = { inputs: [], outputs: [] };

const has = (ports: readonly Variable[], builtin: BuiltinIo): boolean =>
  ports.some(({ io }) => io!.builtin === builtin);

const isWritable = ({ type, resource }: Variable): boolean =>
  !!resource?.writable || (type.kind === "texture" && !!type.storage && type.storage.access !== "read");

const slotOf = ({ resource }: Variable): Slot => ({ group: resource!.group ?? 0, binding: resource!.binding ?? 0 });

function samplerPairsOf({ vertex, fragment }: Linked): ShaderFacts["samplerPairs"] {
  const pairs = [vertex, fragment]
    .flatMap((stage) => (stage ? sampledPairs(stage.usage) : []))
    .map(([texture, sampler]) => ({ texture: slotOf(texture), sampler: slotOf(sampler) }));
  return [...new Map(pairs.map((pair) => [`${slotKey(pair.texture)} ${slotKey(pair.sampler)}`, pair])).values()];
}

/** The stages are a variant's entry points, which hold only the built-ins that the code uses. */
export function factsOf(linked: Linked, vertex = NO_STAGE, fragment = NO_STAGE, addsPerSample = false): ShaderFacts {
  const varyings = fragment.inputs.map(({ io }) => io!).filter(({ builtin }) => !builtin);
  const readsSampleIndex = has(fragment.inputs, "sample-index");
  return {
    readsInstanceIndex: has(vertex.inputs, "instance-index"),
    writesPointSize: has(vertex.outputs, "point-size"),
    readsFacing: has(fragment.inputs, "front-facing"),
    readsPrimitiveIndex: has(fragment.inputs, "primitive-index"),
    readsSampleIndex,
    readsSampleMask: has(fragment.inputs, "sample-mask"),
    writesSampleMask: has(fragment.outputs, "sample-mask"),
    writesDepth: has(fragment.outputs, "frag-depth"),
    writesStorage: [...(linked.fragment?.usage.variables ?? [])].some(isWritable),
    runsPerSample: readsSampleIndex || varyings.some(({ sampling }) => sampling === "sample"),
    addsPerSample,
    needsProvokingVertex: varyings.some(({ interpolation, anyVertex }) => interpolation === "flat" && !anyVertex),
    provokingVertex: linked.conventions.provokingVertex,
    hasLinearVarying: varyings.some(({ interpolation }) => interpolation === "linear"),
    varyingCount: varyings.length,
    varyingEnd: Math.max(0, ...vertex.outputs.map(({ io }) => (io!.location ?? -1) + 1)),
    samplerPairs: samplerPairsOf(linked),
  };
}
