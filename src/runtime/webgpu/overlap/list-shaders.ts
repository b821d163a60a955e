import type { State } from "../../../index.ts";
import { formatInfo, layerCode } from "../../../internal.ts";
import type { Slot } from "./derived-shading.ts";

// A fragment's layer is how many reached its pixel before it, in whatever order the GPU ran them. It is stored at that
// place in its pixel's list, and adds its layer's bit to a mask by hardware blending. Only fragments that pass the
// depth and stencil tests get that far, so the mask says, for each sample, which ones count.
//
// The lists of one tile's pixels all have the length of the longest, which a first run measures. So a fragment needs
// one atomic operation, and no links.

export const MASK_FORMAT = "rgba8unorm";

/** The mask has a bit for each layer. */
export const MAX_LAYERS = 32;

export const TILE_SIDE = 8;
export const TILE_PIXELS = TILE_SIDE * TILE_SIDE;

/** A node is its primitive's place in the order, and its colours. */
export const nodeBytes = (colors: number): number => 4 + 16 * colors;

const node = (colors: number): string => `
struct UnfixedNode {
  order: u32,
  colors: array<u32, ${4 * colors}>,
}`;

const chunk = `
struct UnfixedChunk {
  origin: vec2u,
  tilesAcross: u32,
  firstInstance: u32,
  verticesPerInstance: u32,
}

/** A pixel's tile, and its number within the tile. */
fn unfixed_locate(position: vec4f) -> vec2u {
  let at = vec2u(position.xy) - unfixed_chunk.origin;
  let tile = at >> vec2u(${Math.log2(TILE_SIDE)});
  let within = at & vec2u(${TILE_SIDE - 1});
  return vec2u(tile.y * unfixed_chunk.tilesAcross + tile.x, within.y * ${TILE_SIDE} + within.x);
}`;

const words = (count: number, each: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => each(i)).join(", ");

/** In order of binding. */
export const listBuffers = [
  { name: "list chunk", type: "uniform" },
  { name: "list lengths", type: "storage" },
  { name: "list starts", type: "read-only-storage" },
  { name: "list nodes", type: "storage" },
] as const;

/** Measuring needs only the chunk and the lengths. */
export const MEASURING_BUFFERS = 2;

const counting = ({ group, binding }: Slot): string => `${chunk}

@group(${group}) @binding(${binding}) var<uniform> unfixed_chunk: UnfixedChunk;
@group(${group}) @binding(${binding + 1}) var<storage, read_write> unfixed_lengths: array<atomic<u32>>;

fn unfixed_nextLayer(pixel: vec2u) -> u32 {
  return atomicAdd(&unfixed_lengths[pixel.x * ${TILE_PIXELS} + pixel.y], 1u);
}`;

/** Stands in for the user's fragment shader, and so counts at least the fragments which that one keeps. */
export const measureShader = (slot: Slot, perSample: boolean): string => `${counting(slot)}

@fragment
fn measure(@builtin(position) position: vec4f${perSample ? ", @builtin(sample_index) sample: u32" : ""}) -> @location(0) vec4f {
  unfixed_nextLayer(unfixed_locate(position));
  return vec4f(${perSample ? "f32(sample)" : ""});
}`;

export const captureShader = (slot: Slot, colors: number): string => `${counting(slot)}
${node(colors)}

@group(${slot.group}) @binding(${slot.binding + 2}) var<storage> unfixed_starts: array<u32>;
@group(${slot.group}) @binding(${slot.binding + 3}) var<storage, read_write> unfixed_nodes: array<UnfixedNode>;

fn capture(order: vec2u, position: vec4f, colors: array<vec4u, ${colors}>) -> vec4f {
  let pixel = unfixed_locate(position);
  let layer = unfixed_nextLayer(pixel);
  let node = (unfixed_starts[pixel.x] + layer) * ${TILE_PIXELS} + pixel.y;
  let place = (order.x - unfixed_chunk.firstInstance) * unfixed_chunk.verticesPerInstance + order.y;
  unfixed_nodes[node] = UnfixedNode(place, array(${words(4 * colors, (i) => `colors[${i >> 2}][${i & 3}]`)}));
  return unpack4x8unorm(1u << layer);
}`;

export const TILES_PER_WORKGROUP = 64;

/** Finds the longest list of each tile. */
export const longestShader = `
@group(0) @binding(0) var<storage> lengths: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> longest: array<u32>;

@compute @workgroup_size(${TILES_PER_WORKGROUP})
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&longest) {
    return;
  }
  var most = vec4u();
  for (var i = 0u; i < ${TILE_PIXELS / 4}; i++) {
    most = max(most, lengths[id.x * ${TILE_PIXELS / 4} + i]);
  }
  longest[id.x] = max(max(most.x, most.y), max(most.z, most.w));
}`;

export interface Merge {
  /** A checked state. */
  readonly state: State;
  readonly attachments: readonly (GPUColorTargetState | null)[];
  readonly written: readonly number[];
  readonly hasSecondSource: boolean;
  readonly multisampled: boolean;
}

/** The resolving shader's bindings are the chunk, starts, nodes, blend constant and mask, then a copy of each target. */
export const FIRST_COPY_BINDING = 5;

const scalars = { float: "f32", uint: "u32", sint: "i32" };

function targetCode(
  { state, attachments, written, hasSecondSource, multisampled }: Merge,
  position: number,
): Record<"declarations" | "output" | "load" | "merge", string> {
  const index = written[position];
  const { format } = attachments[index]!;
  const scalar = scalars[formatInfo(format).numericClass];
  const { code, name, parameters } = layerCode(state.targets[index]!, state.logicOp, format, `unfixed_layer${index}`);
  const color = (n: number): string =>
    `bitcast<vec4<${scalar}>>(vec4u(${words(4, (i) => `node.colors[${4 * n + i}]`)}))`;
  const values = {
    src: color(position),
    dst: `before.color${index}`,
    src1: hasSecondSource && index === 0 ? color(written.length) : "vec4f()",
    constant: "unfixed_constant",
  };
  const texture = `texture_${multisampled ? "multisampled_" : ""}2d<${scalar}>`;
  return {
    declarations: `@group(0) @binding(${FIRST_COPY_BINDING + position}) var unfixed_copy${index}: ${texture};\n\n${code}`,
    output: `@location(${index}) color${index}: vec4<${scalar}>,`,
    load: `textureLoad(unfixed_copy${index}, at, sample)`,
    merge: `${name}(${parameters.map((parameter) => values[parameter]).join(", ")})`,
  };
}

/** Sorts each sample's fragments by their primitives, and merges them one by one into a copy of the targets. */
export function resolveShader(merge: Merge): string {
  const { written, hasSecondSource, multisampled } = merge;
  const targets = written.map((_, position) => targetCode(merge, position));
  return `${chunk}
${node(written.length + Number(hasSecondSource))}

struct UnfixedResult {
  ${targets.map(({ output }) => output).join("\n  ")}
}

@group(0) @binding(0) var<uniform> unfixed_chunk: UnfixedChunk;
@group(0) @binding(1) var<storage> unfixed_starts: array<u32>;
@group(0) @binding(2) var<storage> unfixed_nodes: array<UnfixedNode>;
@group(0) @binding(3) var<uniform> unfixed_constant: vec4f;
@group(0) @binding(4) var unfixed_mask: texture_${multisampled ? "multisampled_" : ""}2d<f32>;
${targets.map(({ declarations }) => declarations).join("\n")}

fn unfixed_merge(before: UnfixedResult, node: UnfixedNode) -> UnfixedResult {
  return UnfixedResult(${targets.map(({ merge }) => merge).join(", ")});
}

/** Of the layers that have a bit in \`layers\`, the one of the earliest primitive. */
fn unfixed_earliest(first: u32, layers: u32) -> u32 {
  var earliest = 0u;
  var least = ~0u;
  for (var rest = layers; rest != 0; rest &= rest - 1) {
    let layer = firstTrailingBit(rest);
    let order = unfixed_nodes[first + layer * ${TILE_PIXELS}].order;
    earliest = select(earliest, layer, order <= least);
    least = min(least, order);
  }
  return earliest;
}

@vertex
fn unfixed_cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn unfixed_resolve(@builtin(position) position: vec4f${multisampled ? ", @builtin(sample_index) sample: u32" : ""}) -> UnfixedResult {
  ${multisampled ? "" : "const sample = 0;"}
  let at = vec2u(position.xy);
  let passed = pack4x8unorm(textureLoad(unfixed_mask, at, sample));
  let pixel = unfixed_locate(position);
  let first = unfixed_starts[pixel.x] * ${TILE_PIXELS} + pixel.y;
  let backdrop = UnfixedResult(${targets.map(({ load }) => load).join(", ")});

  // Fragments mostly arrive in order, so they are merged as they lie, and sorted only if that proves wrong.
  var result = backdrop;
  var latest = 0u;
  var inOrder = true;
  var rest = passed;
  for (var layer = 0u; layer < ${MAX_LAYERS}; layer++) {
    if (rest & 1) != 0 {
      let node = unfixed_nodes[first + layer * ${TILE_PIXELS}];
      inOrder &= node.order >= latest;
      latest = node.order;
      result = unfixed_merge(result, node);
    }
    rest >>= 1;
    if rest == 0 {
      break;
    }
  }

  if !inOrder {
    result = backdrop;
    for (rest = passed; rest != 0;) {
      let layer = unfixed_earliest(first, rest);
      result = unfixed_merge(result, unfixed_nodes[first + layer * ${TILE_PIXELS}]);
      rest ^= 1u << layer;
    }
  }
  if passed == 0 {
    discard;
  }
  return result;
}`;
}
