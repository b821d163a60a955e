import type { State } from "../../../index.ts";
import { formatInfo, layerCode } from "../../../internal.ts";

// A fragment's layer is how many reached its pixel before it, in whatever order the GPU ran them. Each is stored in
// its pixel's list, and adds its layer's bit to a mask by hardware blending. Only fragments that pass the depth and
// stencil tests get that far, so the mask says, for each sample, which ones count.

export const MASK_FORMAT = "rgba8unorm";

/** The mask has a bit for each layer. */
export const MAX_LAYERS = 32;

/** A link has the layer in its top five bits, and the node's number plus one in the rest. */
export const MAX_NODES = 2 ** 27 - 1;

/** Before the pixels: the fragments, the layers, and the left, top, right and bottom that were reached. */
export const TALLY_WORDS = 6;
export const PIXEL_WORDS = 2;

/** A node is a place in the primitives' order, a link to the next node, and its colours. */
export const nodeWords = (colors: number): number => 2 + 4 * colors;

const shared = (colors: number): string => `
struct UnfixedChunk {
  origin: vec2u,
  width: u32,
  capacity: u32,
  firstInstance: u32,
  verticesPerInstance: u32,
}

struct UnfixedNode {
  order: u32,
  next: u32,
  colors: array<u32, ${4 * colors}>,
}`;

const words = (count: number, each: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => each(i)).join(", ");

/** In order of binding. No shader's name has a space. */
export const captureBuffers = [
  { name: "list chunk", type: "uniform" },
  { name: "list pixels", type: "storage" },
  { name: "list nodes", type: "storage" },
] as const;

/** With a capacity of 0 it only measures. */
export function captureShader(colors: number, group: number, binding: number): string {
  return `${shared(colors)}

struct UnfixedPixel {
  layers: atomic<u32>,
  head: atomic<u32>,
}

struct UnfixedPixels {
  fragments: atomic<u32>,
  layers: atomic<u32>,
  edges: array<atomic<u32>, 4>,
  pixels: array<UnfixedPixel>,
}

@group(${group}) @binding(${binding}) var<uniform> unfixed_chunk: UnfixedChunk;
@group(${group}) @binding(${binding + 1}) var<storage, read_write> unfixed_pixels: UnfixedPixels;
@group(${group}) @binding(${binding + 2}) var<storage, read_write> unfixed_nodes: array<UnfixedNode>;

fn capture(order: vec2u, position: vec4f, colors: array<vec4u, ${colors}>) -> vec4f {
  let at = vec2u(position.xy);
  let pixel = (at.y - unfixed_chunk.origin.y) * unfixed_chunk.width + at.x - unfixed_chunk.origin.x;
  let layer = atomicAdd(&unfixed_pixels.pixels[pixel].layers, 1u);
  let node = atomicAdd(&unfixed_pixels.fragments, 1u);

  if unfixed_chunk.capacity == 0u {
    if layer >= atomicLoad(&unfixed_pixels.layers) {
      atomicMax(&unfixed_pixels.layers, layer + 1u);
    }
    if layer == 0u {
      atomicMax(&unfixed_pixels.edges[0], ~at.x);
      atomicMax(&unfixed_pixels.edges[1], ~at.y);
      atomicMax(&unfixed_pixels.edges[2], at.x + 1u);
      atomicMax(&unfixed_pixels.edges[3], at.y + 1u);
    }
  } else if node < unfixed_chunk.capacity {
    let next = atomicExchange(&unfixed_pixels.pixels[pixel].head, (layer << 27u) | (node + 1u));
    let place = (order.x - unfixed_chunk.firstInstance) * unfixed_chunk.verticesPerInstance + order.y;
    unfixed_nodes[node] = UnfixedNode(place, next, array(${words(4 * colors, (i) => `colors[${i >> 2}][${i & 3}]`)}));
  }
  return unpack4x8unorm(1u << (layer & 31u));
}`;
}

export interface Merge {
  /** A checked state. */
  readonly state: State;
  readonly attachments: readonly (GPUColorTargetState | null)[];
  readonly written: readonly number[];
  readonly hasSecondSource: boolean;
  readonly multisampled: boolean;
}

/** The resolving shader's bindings are the chunk, pixels, nodes, blend constant and mask, then a copy of each target. */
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
    dst: `result.color${index}`,
    src1: hasSecondSource && index === 0 ? color(written.length) : "vec4f()",
    constant: "unfixed_constant",
  };
  const texture = `texture_${multisampled ? "multisampled_" : ""}2d<${scalar}>`;
  return {
    declarations: `@group(0) @binding(${FIRST_COPY_BINDING + position}) var unfixed_copy${index}: ${texture};\n\n${code}`,
    output: `@location(${index}) color${index}: vec4<${scalar}>,`,
    load: `textureLoad(unfixed_copy${index}, at, sample)`,
    merge: `result.color${index} = ${name}(${parameters.map((parameter) => values[parameter]).join(", ")});`,
  };
}

/** Sorts each sample's fragments by their primitives, and merges them one by one into a copy of the targets. */
export function resolveShader(merge: Merge): string {
  const { written, hasSecondSource, multisampled } = merge;
  const targets = written.map((_, position) => targetCode(merge, position));
  return `${shared(written.length + Number(hasSecondSource))}

struct UnfixedResult {
  ${targets.map(({ output }) => output).join("\n  ")}
}

@group(0) @binding(0) var<uniform> unfixed_chunk: UnfixedChunk;
@group(0) @binding(1) var<storage> unfixed_pixels: array<u32>;
@group(0) @binding(2) var<storage> unfixed_nodes: array<UnfixedNode>;
@group(0) @binding(3) var<uniform> unfixed_constant: vec4f;
@group(0) @binding(4) var unfixed_mask: texture_${multisampled ? "multisampled_" : ""}2d<f32>;
${targets.map(({ declarations }) => declarations).join("\n")}

@vertex
fn unfixed_cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn unfixed_resolve(@builtin(position) position: vec4f${multisampled ? ", @builtin(sample_index) sample: u32" : ""}) -> UnfixedResult {
  ${multisampled ? "" : "const sample = 0;"}
  let at = vec2u(position.xy);
  let passed = pack4x8unorm(textureLoad(unfixed_mask, at, sample));
  let pixel = (at.y - unfixed_chunk.origin.y) * unfixed_chunk.width + at.x - unfixed_chunk.origin.x;

  // The latest primitive comes first, as it usually does in the list, so that the sort seldom moves anything.
  var sorted: array<vec2u, ${MAX_LAYERS}>;
  var count = 0u;
  var link = select(0u, unfixed_pixels[${TALLY_WORDS}u + ${PIXEL_WORDS}u * pixel + 1u], passed != 0u);
  while link != 0u && count < ${MAX_LAYERS}u {
    let node = (link & ${MAX_NODES}u) - 1u;
    if ((passed >> (link >> 27u)) & 1u) != 0u {
      let order = unfixed_nodes[node].order;
      var place = count;
      for (; place > 0u && sorted[place - 1u].x < order; place--) {
        sorted[place] = sorted[place - 1u];
      }
      sorted[place] = vec2u(order, node);
      count++;
    }
    link = unfixed_nodes[node].next;
  }

  var result = UnfixedResult(${targets.map(({ load }) => load).join(", ")});
  for (; count > 0u; count--) {
    let node = unfixed_nodes[sorted[count - 1u].y];
    ${targets.map(({ merge }) => merge).join("\n    ")}
  }
  if passed == 0u {
    discard;
  }
  return result;
}`;
}
