import type { Call, Expression, Index } from "../../ir/nodes.ts";
import { isHandle } from "../../ir/types.ts";
import type { Id } from "./assembly.ts";
import type { Body } from "./body.ts";
import { writeBuiltin } from "./builtins.ts";
import { initialValue, type Pointer } from "./globals.ts";
import { isInMemory, load, partOf, pointerOf, spill, store } from "./memory.ts";
import { writeBinary, writeConvert, writeUnary } from "./operators.ts";
import * as spv from "./spec.ts";
import { writeTexture } from "./textures.ts";
import { constantId } from "./types.ts";

/** Writes the instructions that evaluate an expression, and gives its id. */
export function valueOf(body: Body, node: Expression): Id {
  const { type } = node;
  if (node.kind === "constant" || node.value !== undefined) return constantId(body.assembly, type, node.value!);
  if (isInMemory(body, node)) return load(body, pointerOf(body, node));
  switch (node.kind) {
    case "variable":
      return (body.locals.get(node.variable) as Id) ?? constantId(body.assembly, type, initialValue(node.variable));
    case "member":
      return body.compute(spv.OpCompositeExtract, type, [valueOf(body, node.operand), node.member]);
    case "index":
      return writeIndex(body, node);
    case "swizzle": {
      const vector = valueOf(body, node.operand);
      return node.lanes.length === 1
        ? body.compute(spv.OpCompositeExtract, type, [vector, node.lanes[0]])
        : body.compute(spv.OpVectorShuffle, type, [vector, vector, ...node.lanes]);
    }
    case "construct": {
      const parts = valuesOf(body, node.args);
      const isSplat = type.kind === "vector" && parts.length === 1;
      return body.compute(spv.OpCompositeConstruct, type, isSplat ? new Array<Id>(type.size).fill(parts[0]) : parts);
    }
    case "unary":
      return writeUnary(body, node);
    case "binary":
      return writeBinary(body, node);
    case "convert":
      return writeConvert(body, node);
    case "bitcast":
      return body.compute(spv.OpBitcast, type, [valueOf(body, node.operand)]);
    case "builtin":
      return writeBuiltin(body, node);
    case "texture":
      return writeTexture(body, node);
    case "call":
      return writeCall(body, node);
  }
}

export const valuesOf = (body: Body, nodes: readonly Expression[]): Id[] => nodes.map((node) => valueOf(body, node));

/** Evaluates an expression now. What it gives may be used any number of times. */
export const hold = (body: Body, node: Expression): Expression =>
  node.value === undefined ? body.alias(node.type, valueOf(body, node)) : node;

function writeIndex(body: Body, { type, operand, index }: Index): Id {
  if (index.value !== undefined) {
    return body.compute(spv.OpCompositeExtract, type, [valueOf(body, operand), index.value as number]);
  }
  if (operand.type.kind === "vector") {
    return body.compute(spv.OpVectorExtractDynamic, type, valuesOf(body, [operand, index]));
  }
  return load(body, partOf(pointerOf(body, operand), valueOf(body, index)));
}

/**
 * Logical addressing lets only a whole variable be passed, so a part of one is copied in and out. That is the same,
 * since no two places that a call writes through overlap.
 */
function writeCall(body: Body, { type, callee, args }: Call): Id {
  const evaluated = callee.parameters.map((parameter, i) =>
    parameter.reference || isHandle(parameter.type) ? pointerOf(body, args[i]) : valueOf(body, args[i]),
  );
  const copies: [place: Pointer, copy: Pointer][] = [];
  const ids = evaluated.map((arg) => {
    if (typeof arg === "number") return arg;
    if (arg.indices.length === 0 && arg.storage !== spv.StoragePrivate) return arg.base;
    const copy = spill(body, arg.type, load(body, arg));
    copies.push([arg, copy]);
    return copy.base;
  });
  const calleeId = body.assembly.once(callee, () => {
    const id = body.newId();
    body.pending.push([callee, id]);
    return id;
  });
  const result = body.compute(spv.OpFunctionCall, type, [calleeId, ...ids]);
  for (const [place, copy] of copies) store(body, place, load(body, copy));
  return result;
}
