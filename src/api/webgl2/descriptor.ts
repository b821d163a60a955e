// Checks a pipeline's descriptor, which WebGPU would do for itself and WebGL never sees.

import { failField } from "../../base/error.ts";
import { MAX_STRIDE } from "../../device/webgl2/capabilities.ts";
import { comparisons, cullFaces, stencilOperations, vertexFormats } from "../../device/webgl2/enums.ts";
import type { RenderPipelineDescriptor, VertexBufferLayout } from "./api.ts";
import { checkFields, lookUp } from "./arguments.ts";

const ownFields = ["label", "program", "state", "flipY", "native", "pointSizeOutput"];
const drawFields = ["vertex", "primitive", "depthStencil", "multisample"];
const primitiveFields = ["topology", "frontFace", "cullMode", "stripIndexFormat", "unclippedDepth"];
const depthFields = ["depthWriteEnabled", "depthCompare", "depthBias", "depthBiasSlopeScale", "depthBiasClamp"];
const stencilFields = ["stencilFront", "stencilBack", "stencilReadMask", "stencilWriteMask"];
const operationFields = ["failOp", "depthFailOp", "passOp"] as const;

function checkWord(table: object, word: string | undefined, field: string): void {
  if (word !== undefined) lookUp(table as Record<string, unknown>, word, "pipeline", field);
}

function checkVertexBuffer(layout: VertexBufferLayout, path: string): void {
  checkFields(layout, ["arrayStride", "stepMode", "attributes"], "pipeline", `${path}.`);
  checkWord({ vertex: true, instance: true }, layout.stepMode, `${path}.stepMode`);
  const { arrayStride: stride } = layout;
  if (!(stride >= 0 && stride <= MAX_STRIDE)) {
    failField("pipeline", `${path}.arrayStride`, `WebGL2 takes 0 to ${MAX_STRIDE}, not ${stride}.`);
  }
  layout.attributes.forEach((attribute, i) => {
    const at = `${path}.attributes[${i}]`;
    checkFields(attribute, ["name", "shaderLocation", "format", "offset"], "pipeline", `${at}.`);
    const { name, shaderLocation, format, offset = 0 } = attribute;
    const { alignment } = lookUp(vertexFormats, format, "pipeline", `${at}.format`);
    if ((name ?? shaderLocation) === undefined) failField("pipeline", at, "It needs a name or a shaderLocation.");
    if (offset % alignment !== 0 || stride % alignment !== 0) {
      failField("pipeline", at, `Its offset and stride must be multiples of ${alignment}.`);
    }
  });
}

function checkDepthStencil(given: Partial<GPUDepthStencilState>): void {
  checkFields(given, ["format", ...depthFields, ...stencilFields], "pipeline", "depthStencil.");
  checkWord(comparisons, given.depthCompare, "depthStencil.depthCompare");
  if (given.depthBiasClamp) failField("pipeline", "depthStencil.depthBiasClamp", "WebGL2 cannot clamp a depth bias.");
  for (const side of ["stencilFront", "stencilBack"] as const) {
    const [face, path] = [given[side] ?? {}, `depthStencil.${side}.`];
    checkFields(face, ["compare", ...operationFields], "pipeline", path);
    checkWord(comparisons, face.compare, `${path}compare`);
    for (const field of operationFields) checkWord(stencilOperations, face[field], path + field);
  }
}

export function checkDescriptor(descriptor: RenderPipelineDescriptor, features: ReadonlySet<string>): void {
  checkFields(descriptor, [...ownFields, ...drawFields], "pipeline");
  const { vertex = {}, primitive = {}, depthStencil = {}, multisample = {} } = descriptor;

  checkFields(vertex, ["buffers"], "pipeline", "vertex.");
  vertex.buffers?.forEach((layout, slot) => layout && checkVertexBuffer(layout, `vertex.buffers[${slot}]`));

  checkFields(primitive, primitiveFields, "pipeline", "primitive.");
  checkWord({ ccw: true, cw: true }, primitive.frontFace, "primitive.frontFace");
  checkWord(cullFaces, primitive.cullMode, "primitive.cullMode");
  if (primitive.unclippedDepth && !features.has("EXT_depth_clamp")) {
    failField("pipeline", "primitive.unclippedDepth", "It needs EXT_depth_clamp, which this context lacks.");
  }

  checkDepthStencil(depthStencil);
  checkFields(multisample, ["count", "mask", "alphaToCoverageEnabled"], "pipeline", "multisample.");
  if (~(multisample.mask ?? -1) !== 0) failField("pipeline", "multisample.mask", "WebGL2 has no sample mask.");
}
