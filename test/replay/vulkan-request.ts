import type { Binding } from "../../src/reflect/reflection.ts";
import type { Job, Numbers, Texture } from "../support/job.ts";

// Turns a draw into the words that vulkan-host/main.c reads. Each list of names is in the order of a Vulkan enum.

/** A job whose targets and textures may have any format. */
export interface VulkanJob extends Omit<Job<Uint32Array>, "targets" | "resources"> {
  targets: ({ state: GPUColorTargetState; format: string; data: Numbers } | null)[];
  resources: (Binding & { bytes?: Uint8Array; texture?: Image })[];
}

type Image = Omit<Texture<Numbers>, "format"> & { format: string };

/** A number is one word. An array is its size and then its bytes. */
type Field = number | ArrayBufferView;

const formats = new Map([
  ["rgba4unorm", 2],
  ["rgb565unorm", 4],
  ["rgb5a1unorm", 8],
  ["rgba8unorm-srgb", 43],
  ["bgra8unorm", 44],
  ["bgra8unorm-srgb", 50],
  ["rgb10a2unorm", 64],
  ["rgb10a2uint", 68],
  ["rg11b10ufloat", 122],
  ["depth16unorm", 124],
]);
for (const [name, first] of Object.entries({ r8: 9, rg8: 16, rgba8: 37, r16: 70, rg16: 77, rgba16: 91 })) {
  const encodings = ["unorm", "snorm", "uscaled", "sscaled", "uint", "sint", ...(name.endsWith("16") ? ["float"] : [])];
  encodings.forEach((encoding, i) => formats.set(name + encoding, first + i));
}
for (const [name, first] of Object.entries({ r32: 98, rg32: 101, rgb32: 104, rgba32: 107 })) {
  ["uint", "sint", "float"].forEach((encoding, i) => formats.set(name + encoding, first + i));
}

/** 0 for a format that Vulkan 1.1 lacks. */
export const formatNumber = (format: string) => formats.get(format) ?? 0;

const withInverses = (...names: string[]) => names.flatMap((name) => [name, `one-minus-${name}`]);
const factors = [
  "zero",
  "one",
  ...withInverses("src", "dst", "src-alpha", "dst-alpha", "constant", "constant-alpha"),
  "src-alpha-saturated",
  ...withInverses("src1", "src1-alpha"),
];
const operations = ["add", "subtract", "reverse-subtract", "min", "max"];
const topologies = ["point-list", "line-list", "line-strip", "triangle-list", "triangle-strip"];
const views = ["1d", "2d", "3d", "cube", "1d-array", "2d-array", "cube-array"];
const addressModes = ["repeat", "mirror-repeat", "clamp-to-edge"];
const comparisons = ["never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"];
const descriptorTypes = {
  sampler: 0,
  texture: 2,
  "storage-texture": 3,
  "uniform-buffer": 6,
  "storage-buffer": 7,
  "input-attachment": 10,
};
const stageBits = { vertex: 1, fragment: 16 };

function blendFields({ blend, writeMask = 15 }: GPUColorTargetState): Field[] {
  const part = ({ srcFactor = "one", dstFactor = "zero", operation = "add" }: GPUBlendComponent = {}) => [
    factors.indexOf(srcFactor),
    factors.indexOf(dstFactor),
    operations.indexOf(operation),
  ];
  return [Number(!!blend), ...part(blend?.color), ...part(blend?.alpha), writeMask];
}

function imageFields({ format, width, height, layers = 1, data, mipmaps = [] }: Image, view = "2d"): Field[] {
  const [type, depth, arrayLayers] = view === "3d" ? [2, layers, 1] : [view === "1d" ? 0 : 1, 1, layers];
  const levels = [data, ...mipmaps];
  return [formatNumber(format), views.indexOf(view), type, width, height, depth, arrayLayers, levels.length, ...levels];
}

function samplerFields(sampler: GPUSamplerDescriptor = {}): Field[] {
  const { magFilter, minFilter, mipmapFilter, addressModeU, addressModeV, addressModeW, compare } = sampler;
  return [
    ...[magFilter, minFilter, mipmapFilter].map((filter) => Number(filter === "linear")),
    ...[addressModeU, addressModeV, addressModeW].map((mode = "clamp-to-edge") => addressModes.indexOf(mode)),
    Number(!!compare),
    comparisons.indexOf(compare ?? "never"),
  ];
}

function resourceFields({ kind, index, layout, bytes, texture }: VulkanJob["resources"][number]): Field[] {
  if (kind === "input-attachment") return [index!];
  if (kind === "sampler") return samplerFields(texture!.sampler);
  return bytes ? [bytes] : imageFields(texture!, (layout.texture ?? layout.storageTexture)!.viewDimension);
}

function setFields(resources: VulkanJob["resources"]): Field[] {
  const layout = resources.flatMap(({ binding, kind, stages }) => [
    binding,
    descriptorTypes[kind],
    stages.reduce((bits, stage) => bits | stageBits[stage], 0),
  ]);
  return [resources.length, ...layout, ...resources.flatMap(resourceFields)];
}

function attributeFields({ location, scalar, components, data }: VulkanJob["attributes"][number]): Field[] {
  const encoding = scalar === "i32" ? "sint" : scalar === "u32" ? "uint" : "float";
  return [location, formatNumber(`${"rgba".slice(0, components)}32${encoding}`), 4 * components, data];
}

/** The resources of each descriptor set. */
export const setsOf = ({ resources }: VulkanJob) =>
  [0, 1, 2, 3].map((set) => resources.filter(({ group }) => group === set));

export function encodeRequest(job: VulkanJob): Buffer {
  const { width, height, targets, attributes, draw } = job;
  const fields = [
    ...[width, height, topologies.indexOf(draw.topology), Number(draw.swapFrontFace)],
    ...[job.vertexCount, job.instanceCount, targets.length, attributes.length, job.resources.length],
    ...new Uint32Array(Float32Array.from(job.blendConstant).buffer),
    ...targets.flatMap((target) =>
      target ? [1, ...blendFields(target.state), ...imageFields({ ...target, width, height })] : [0],
    ),
    ...attributes.flatMap(attributeFields),
    ...setsOf(job).flatMap(setFields),
    job.vertex.code,
    job.fragment.code,
  ];
  const bytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => Buffer.from(buffer, byteOffset, byteLength);
  const word = (value: number) => bytes(Uint32Array.of(value));
  return Buffer.concat(
    fields.flatMap((field) => (typeof field === "number" ? [word(field)] : [word(field.byteLength), bytes(field)])),
  );
}
