import { failField } from "../../internal.ts";
import type { RenderPipelineDescriptor } from "./api.ts";
import { checkFields, lookUp } from "./arguments.ts";
import { comparisons, cullFaces, stencilOperations } from "./enums.ts";

export interface StencilFace {
  readonly compare: GLenum;
  /** For a failed stencil test, a failed depth test, and a pass. */
  readonly operations: readonly [GLenum, GLenum, GLenum];
}

/** The state that a pipeline always leaves to hardware, in WebGL's terms. A test that changes nothing is absent. */
export interface FixedFunction {
  readonly isClockwise: boolean;
  /** 0 culls nothing. */
  readonly cullFace: GLenum;
  readonly clampsDepth: boolean;
  readonly depth?: { readonly compare: GLenum; readonly writes: boolean };
  readonly bias?: readonly [slope: number, units: number];
  readonly stencil?: {
    readonly front: StencilFace;
    readonly back: StencilFace;
    readonly readMask: number;
    readonly writeMask: number;
  };
}

const primitiveFields = ["topology", "frontFace", "cullMode", "stripIndexFormat", "unclippedDepth"];
const depthFields = ["depthWriteEnabled", "depthCompare", "depthBias", "depthBiasSlopeScale", "depthBiasClamp"];
const stencilFields = ["stencilFront", "stencilBack", "stencilReadMask", "stencilWriteMask"];
const operationFields = ["failOp", "depthFailOp", "passOp"] as const;

function readStencilFace(face: GPUStencilFaceState, path: string): StencilFace {
  checkFields(face, ["compare", ...operationFields], "pipeline", path);
  const [fail, depthFail, pass] = operationFields.map((field) =>
    lookUp(stencilOperations, face[field] ?? "keep", "pipeline", path + field),
  );
  const compare = lookUp(comparisons, face.compare ?? "always", "pipeline", `${path}compare`);
  return { compare, operations: [fail, depthFail, pass] };
}

function readStencil(given: Partial<GPUDepthStencilState>): FixedFunction["stencil"] {
  const { stencilFront = {}, stencilBack = {}, stencilReadMask = 0xff, stencilWriteMask = 0xff } = given;
  const front = readStencilFace(stencilFront, "depthStencil.stencilFront.");
  const back = readStencilFace(stencilBack, "depthStencil.stencilBack.");
  const isIdle = ({ compare, operations }: StencilFace): boolean =>
    compare === comparisons.always && operations.every((operation) => operation === stencilOperations.keep);
  if (isIdle(front) && isIdle(back)) return undefined;
  return { front, back, readMask: stencilReadMask, writeMask: stencilWriteMask };
}

export function readFixedFunction({ primitive = {}, depthStencil = {} }: RenderPipelineDescriptor): FixedFunction {
  checkFields(primitive, primitiveFields, "pipeline", "primitive.");
  checkFields(depthStencil, ["format", ...depthFields, ...stencilFields], "pipeline", "depthStencil.");
  const { frontFace = "ccw", cullMode = "none", unclippedDepth = false } = primitive;
  const { depthCompare = "always", depthWriteEnabled: writes = false } = depthStencil;
  const { depthBias = 0, depthBiasSlopeScale = 0, depthBiasClamp = 0 } = depthStencil;
  if (depthBiasClamp !== 0) failField("pipeline", "depthStencil.depthBiasClamp", "WebGL2 cannot clamp a depth bias.");

  const compare = lookUp(comparisons, depthCompare, "pipeline", "depthStencil.depthCompare");
  return {
    isClockwise: lookUp({ ccw: false, cw: true }, frontFace, "pipeline", "primitive.frontFace"),
    cullFace: lookUp(cullFaces, cullMode, "pipeline", "primitive.cullMode"),
    clampsDepth: unclippedDepth,
    depth: writes || depthCompare !== "always" ? { compare, writes } : undefined,
    bias: depthBias || depthBiasSlopeScale ? [depthBiasSlopeScale, depthBias] : undefined,
    stencil: readStencil(depthStencil),
  };
}
