// A pipeline's descriptor, put into WebGL's terms once, so that binding it is only a run of comparisons.

import { failField } from "../../base/error.ts";
import type { Limits, Pipeline, PipelineDescriptor } from "../device.ts";
import type { Feed, VertexLayout } from "./buffers.ts";
import {
  blendFactors,
  blendOperations,
  comparisons,
  cullFaces,
  modes,
  stencilOperations,
  vertexFormats,
} from "./enums.ts";
import { resourcesOf, type GlProgram, type ProgramCache, type Resources } from "./programs.ts";

export interface StencilFace {
  readonly compare: GLenum;
  readonly fail: GLenum;
  readonly depthFail: GLenum;
  readonly pass: GLenum;
}

export interface BufferBlend {
  readonly isEnabled: boolean;
  /** For colour and for alpha. */
  readonly equations: readonly GLenum[];
  /** The source's and the destination's for colour, and then for alpha. */
  readonly factors: readonly GLenum[];
  readonly writeMask: number;
}

/** A test that changes nothing is absent. */
export interface GlPipeline extends Pipeline {
  program: GlProgram;
  readonly resources: Resources;
  readonly layout: VertexLayout;
  readonly mode: GLenum;
  readonly isClockwise: boolean;
  /** 0 culls nothing. */
  readonly cullFace: GLenum;
  readonly clampsDepth: boolean;
  readonly clipDistances: number;
  readonly hasFlatVaryings: boolean;
  readonly alphaToCoverage: boolean;
  readonly depth: { readonly compare: GLenum; readonly writes: boolean } | undefined;
  readonly bias: { readonly slope: number; readonly units: number } | undefined;
  readonly stencil:
    { readonly faces: readonly StencilFace[]; readonly readMask: number; readonly writeMask: number } | undefined;
  /** A bit for each attachment that is written. */
  readonly written: number;
  /** By draw buffer, or just one where the context has one for all. */
  readonly blends: readonly BufferBlend[];
  readonly usesConstant: boolean;
}

function checkLimits({ variant }: PipelineDescriptor, { textures }: Resources, limits: Limits): void {
  const check = (field: string, count: number, most: number, what: string): void => {
    if (count > most) failField("pipeline", field, `${what}: ${count}, where this context allows ${most}.`);
  };
  const { bindings } = variant;
  const locations = (list: readonly { location: number }[]): number => new Set(list.map((one) => one.location)).size;
  check("state.targets", variant.targets.length, limits.maxColorAttachments, "There are too many targets");
  check("program", locations(variant.attributes), limits.maxVertexAttributes, "There are too many attributes");
  for (const stage of ["vertex", "fragment"] as const) {
    const count = textures.filter(({ position }) => bindings[position].stages.includes(stage)).length;
    const what = `With those that lowering adds, the ${stage} stage has too many textures`;
    check("program", count, limits.maxSampledTexturesPerShaderStage, what);
  }
  for (const { name, size = 0 } of bindings) {
    check("program", size, limits.maxUniformBufferBindingSize, `The uniform block "${name}" has too many bytes`);
  }
}

function layoutOf({ variant, buffers }: PipelineDescriptor): VertexLayout {
  const feeds: Feed[] = [];
  buffers.forEach((buffer, slot) => {
    for (const { shaderLocation: location, format, offset } of buffer?.attributes ?? []) {
      const scalar = variant.attributes.find((attribute) => attribute.location === location)?.scalar;
      if (!scalar) continue;
      const { size, type, kind } = vertexFormats[format];
      // As in OpenGL, integers may feed a float.
      const reading = scalar === "i32" || scalar === "u32" ? "integer" : kind === "normalized" ? kind : "float";
      const { arrayStride: stride, stepMode } = buffer!;
      const code = (type << 14) | (stride << 6) | (size << 2) | ["float", "normalized", "integer"].indexOf(reading);
      feeds.push({ location, slot, size, type, reading, stride, offset, perInstance: stepMode === "instance", code });
    }
  });
  return {
    feeds: feeds.sort((a, b) => Number(a.stride === 0) - Number(b.stride === 0)),
    locations: feeds.reduce((bits, { location }) => bits | (1 << location), 0),
    hash: feeds.reduce(
      (hash, { location, code, offset }) => (hash * 31 + code + 61 * location + offset) % 0x3ffffffb,
      0,
    ),
  };
}

function stencilOf(given: Partial<GPUDepthStencilState>): GlPipeline["stencil"] {
  const { stencilFront = {}, stencilBack = {}, stencilReadMask = 0xff, stencilWriteMask = 0xff } = given;
  const faces = [stencilFront, stencilBack].map((face) => ({
    compare: comparisons[face.compare ?? "always"],
    fail: stencilOperations[face.failOp ?? "keep"],
    depthFail: stencilOperations[face.depthFailOp ?? "keep"],
    pass: stencilOperations[face.passOp ?? "keep"],
  }));
  const isIdle = ({ compare, fail, depthFail, pass }: StencilFace): boolean =>
    compare === comparisons.always &&
    [fail, depthFail, pass].every((operation) => operation === stencilOperations.keep);
  return faces.every(isIdle)
    ? undefined
    : { faces, readMask: stencilReadMask & 0xff, writeMask: stencilWriteMask & 0xff };
}

function blendOf(target: GPUColorTargetState | null | undefined): BufferBlend {
  const parts = [target?.blend?.color, target?.blend?.alpha];
  return {
    isEnabled: target?.blend !== undefined,
    equations: parts.map((part) => blendOperations[part?.operation ?? "add"]),
    factors: parts.flatMap((part) => [blendFactors[part?.srcFactor ?? "one"], blendFactors[part?.dstFactor ?? "zero"]]),
    writeMask: target ? (target.writeMask ?? 15) : 0,
  };
}

const isConstant = (factor: GLenum): boolean =>
  factor >= blendFactors.constant && factor <= blendFactors["one-minus-constant-alpha"];

export function createPipeline(
  descriptor: PipelineDescriptor,
  programs: ProgramCache,
  limits: Limits,
  blendsEachBuffer: boolean,
): GlPipeline {
  const { variant, primitive, multisample } = descriptor;
  const depthStencil: Partial<GPUDepthStencilState> = descriptor.depthStencil ?? {};
  const { depthCompare = "always", depthWriteEnabled: writes = false } = depthStencil;
  const { depthBias: units = 0, depthBiasSlopeScale: slope = 0 } = depthStencil;
  const resources = resourcesOf(variant);
  checkLimits(descriptor, resources, limits);

  const each = variant.targets.map(blendOf);
  // Where the context has one blend for all, lowering has made the written targets alike.
  const shared = each.find(({ writeMask }) => writeMask !== 0) ?? blendOf(null);
  const blends = blendsEachBuffer && each.length > 0 ? each : [shared];
  return {
    descriptor,
    program: programs.get(variant),
    resources,
    layout: layoutOf(descriptor),
    mode: modes[primitive.topology],
    isClockwise: primitive.frontFace === "cw",
    cullFace: cullFaces[primitive.cullMode ?? "none"],
    clampsDepth: primitive.unclippedDepth === true,
    clipDistances: variant.draw.clipDistances,
    hasFlatVaryings: variant.varyings.some(({ interpolation }) => interpolation === "flat"),
    alphaToCoverage: multisample.alphaToCoverageEnabled === true,
    depth: writes || depthCompare !== "always" ? { compare: comparisons[depthCompare], writes } : undefined,
    bias: slope || units ? { slope, units } : undefined,
    stencil: stencilOf(depthStencil),
    written: each.reduce((bits, { writeMask }, i) => (writeMask ? bits | (1 << i) : bits), 0),
    blends,
    usesConstant: blends.some(({ factors }) => factors.some(isConstant)),
  };
}
