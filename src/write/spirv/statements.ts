import { binary, swizzle } from "../../ir/expressions.ts";
import type { Assign, Block, Declare, Loop, Statement, Switch, Variable } from "../../ir/nodes.ts";
import { u32 } from "../../ir/types.ts";
import { hasEffects } from "../../ir/walk.ts";
import type { Id } from "./assembly.ts";
import type { Body } from "./body.ts";
import { hold, valueOf } from "./expressions.ts";
import { load, partOf, pointerOf, spill, store } from "./memory.ts";
import * as spv from "./spec.ts";
import { constantId, nullId } from "./types.ts";

/** What follows a jump is left out. */
export function writeBlock(body: Body, block: Block): void {
  for (const statement of block) if (body.label) writeStatement(body, statement);
}

function writeStatement(body: Body, node: Statement): void {
  switch (node.kind) {
    case "declare":
      return writeDeclare(body, node);
    case "assign":
      return writeAssign(body, node);
    case "evaluate":
      return void (hasEffects(node.value) && valueOf(body, node.value));
    case "block":
      return writeBlock(body, node.body);
    case "if": {
      const otherwise = node.otherwise.length > 0 ? () => writeBlock(body, node.otherwise) : undefined;
      return body.choose(valueOf(body, node.condition), () => writeBlock(body, node.then), otherwise);
    }
    case "loop":
      return writeLoop(body, node);
    case "switch":
      return writeSwitch(body, node);
    case "return":
      return node.value ? body.end(spv.OpReturnValue, [valueOf(body, node.value)]) : body.end(spv.OpReturn);
    case "break":
      return body.end(spv.OpBranch, [body.breakLabel]);
    case "continue":
      return body.end(spv.OpBranch, [body.continueLabel]);
    case "discard":
      return body.end(spv.OpKill);
  }
}

/** An immutable array goes into memory too, so that it is not copied there each time that it is indexed. */
export function bindValue(body: Body, variable: Variable, value: Id): void {
  if (variable.space !== "function" && variable.type.kind !== "array") return void body.locals.set(variable, value);
  const pointer = spill(body, variable.type, value);
  body.assembly.name(pointer.base, variable.name);
  body.locals.set(variable, pointer);
}

function writeDeclare(body: Body, { variable, value }: Declare): void {
  if (variable.value !== undefined) return;
  const firstNew = body.assembly.bound;
  const id = value ? valueOf(body, value) : nullId(body.assembly, variable.type);
  if (variable.space === "let" && id >= firstNew && value!.value === undefined) body.assembly.name(id, variable.name);
  bindValue(body, variable, id);
}

/** A swizzle is stored lane by lane, since other invocations may be writing the rest of the vector. */
function writeAssign(body: Body, { target, operator, value }: Assign): void {
  const lanes = target.kind === "swizzle" ? target.lanes : undefined;
  const pointer = pointerOf(body, target.kind === "swizzle" ? target.operand : target);
  if (operator) {
    const whole = body.alias(pointer.type, load(body, pointer));
    value = binary(operator, lanes ? swizzle(whole, lanes) : whole, value);
  }
  if (!lanes) return store(body, pointer, valueOf(body, value));
  const held = hold(body, value);
  lanes.forEach((lane, i) => {
    store(body, partOf(pointer, constantId(body.assembly, u32, lane)), valueOf(body, swizzle(held, [i])));
  });
}

/** Writes a block in which `break` and `continue` go to these labels. */
function writeInside(body: Body, block: Block, breakLabel: Id, continueLabel = body.continueLabel): void {
  const outer = [body.breakLabel, body.continueLabel];
  [body.breakLabel, body.continueLabel] = [breakLabel, continueLabel];
  writeBlock(body, block);
  [body.breakLabel, body.continueLabel] = outer;
}

function writeLoop(body: Body, node: Loop): void {
  writeBlock(body, node.start);
  if (!body.label) return;
  const [header, continuing, merge] = [body.newId(), body.newId(), body.newId()];
  body.begin(header);
  body.perform(spv.OpLoopMerge, [merge, continuing, spv.NoControl]);
  body.begin(body.newId());
  if (node.condition) {
    const inside = body.newId();
    body.end(spv.OpBranchConditional, [valueOf(body, node.condition), inside, merge]);
    body.begin(inside);
  }
  writeInside(body, node.body, merge, continuing);
  body.begin(continuing);
  writeBlock(body, node.continuing);
  if (node.breakIf) body.end(spv.OpBranchConditional, [valueOf(body, node.breakIf), merge, header]);
  body.begin(merge, header);
}

function writeSwitch(body: Body, { selector, cases }: Switch): void {
  const chosen = valueOf(body, selector);
  const merge = body.newId();
  const labels = cases.map(() => body.newId());
  const targets = cases.flatMap(({ values, isDefault }, i) =>
    isDefault ? [] : values.flatMap((x) => [x | 0, labels[i]]),
  );
  body.perform(spv.OpSelectionMerge, [merge, spv.NoControl]);
  body.end(spv.OpSwitch, [chosen, labels[cases.findIndex(({ isDefault }) => isDefault)], ...targets]);
  cases.forEach((entry, i) => {
    body.begin(labels[i], merge);
    writeInside(body, entry.body, merge);
  });
  body.begin(merge);
}
