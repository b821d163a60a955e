import type { Stage } from "../../ir/module.ts";
import type { FunctionDeclaration, Variable } from "../../ir/nodes.ts";
import { isHandle, voidType } from "../../ir/types.ts";
import { encode, type Assembly, type Id } from "./assembly.ts";
import { Body } from "./body.ts";
import { pointerTo } from "./globals.ts";
import * as spv from "./spec.ts";
import { bindValue, writeBlock } from "./statements.ts";
import { pointerTypeId, typeId, uniqueType } from "./types.ts";

/** Writes functions under their ids, and then each that they reach and that the assembly lacks. */
export function writeFunctions(assembly: Assembly, stage: Stage, pending: [FunctionDeclaration, Id][]): void {
  // The list grows on the way.
  for (const [node, id] of pending) writeFunction(new Body(assembly, stage, pending), node, id);
}

/** Gives its type and its id. Handles and references are passed as pointers. */
function bindParameter(body: Body, parameter: Variable): [type: Id, id: Id] {
  const { assembly } = body;
  const { name, type, reference } = parameter;
  const id = body.newId();
  assembly.name(id, name);
  if (!reference && !isHandle(type)) {
    bindValue(body, parameter, id);
    return [typeId(assembly, type), id];
  }
  const storage = reference ? spv.StorageFunction : spv.StorageUniformConstant;
  body.locals.set(parameter, pointerTo(id, storage, type));
  return [pointerTypeId(assembly, storage, typeId(assembly, type)), id];
}

function writeFunction(body: Body, node: FunctionDeclaration, id: Id): void {
  const { assembly } = body;
  const parameters = node.parameters.map((parameter) => bindParameter(body, parameter));
  writeBlock(body, node.body);
  body.end(node.result === voidType ? spv.OpReturn : spv.OpUnreachable);

  const result = typeId(assembly, node.result);
  const signature = uniqueType(assembly, spv.OpTypeFunction, [result, ...parameters.map(([type]) => type)]);
  const words: number[] = [];
  assembly.name(id, node.name);
  encode(words, spv.OpFunction, [result, id, spv.NoControl, signature]);
  for (const parameter of parameters) encode(words, spv.OpFunctionParameter, parameter);
  encode(words, spv.OpLabel, [body.firstLabel]);
  body.perform(spv.OpFunctionEnd, []);
  assembly.functions.push(words, body.variables, body.code);
}
