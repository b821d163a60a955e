import { construct, member, part, reference } from "../../ir/expressions.ts";
import { layoutOf } from "../../ir/layout.ts";
import { resourceAt } from "../../ir/module.ts";
import type { Expression } from "../../ir/nodes.ts";
import { variable } from "../../ir/statements.ts";
import { partCount, structType, type Member, type StructType, type Type } from "../../ir/types.ts";
import { checkType } from "../guards.ts";
import type { Context } from "./context.ts";
import { times } from "./formulas.ts";
import { addPort, directionOf, locationCount, redeclareBuiltin, type Direction } from "./ports.ts";
import { allowOnly, blockLayouts, isRowMajor, matrixLayouts, type Qualifiers } from "./qualifiers.ts";
import { isUnsized, variableSymbol, type Storage } from "./symbols.ts";
import { expectNameOrEnd, readBrackets, readMembers, type DeclaredMember } from "./types.ts";
import { sharedGlobal, slotOf } from "./variables.ts";

// Uniform, buffer, `in` and `out` blocks. Each is a variable of struct type.

interface Declared {
  readonly blockName: string;
  /** The instance's name, or else the block's. */
  readonly name: string;
  readonly storage: Storage;
  readonly qualifiers: Qualifiers;
  readonly members: readonly DeclaredMember[];
  readonly struct: StructType;
  /** The struct, or an array of it. */
  readonly type: Type;
}

const MOST_BLOCKS = 256;
const memoryQualifiers = ["readonly", "memory"];

const memberQualifiers = ["storage", "precision", "offset", "align", ...matrixLayouts, ...memoryQualifiers];

const rulesOf = (storage: Storage, { layout }: Qualifiers): "std140" | "std430" =>
  storage === "buffer" && !layout?.has("std140") ? "std430" : "std140";

function checkedMember(c: Context, storage: Storage, block: Qualifiers, declared: DeclaredMember): Member {
  const { name, type, qualifiers, at } = declared;
  c.blamed = at;
  if (type.handleCount > 0) c.fail("A block cannot hold samplers.");
  if ((qualifiers.storage ?? storage) !== storage) c.fail(`A member of this block cannot be "${qualifiers.storage}".`);
  if (storage === "in" || storage === "out") return { name, type };
  allowOnly(c, qualifiers, "A block's member", memberQualifiers);
  const rowMajor = isRowMajor(qualifiers, isRowMajor(block, c.isRowMajor)) || undefined;
  const align = qualifiers.layout?.get("align") ?? block.layout?.get("align");
  if (align !== undefined && (align === 0 || align & (align - 1))) c.fail('"align" must be a power of 2.');
  const offset = qualifiers.layout?.get("offset");
  if (align === undefined && offset === undefined) return { name, type, rowMajor };

  const natural = layoutOf(type, rulesOf(storage, block), rowMajor).align;
  if (offset! % natural) c.fail(`The offset of "${name}" must be a multiple of ${natural}.`);
  const actual = Math.max(align ?? 0, natural);
  return { name, type, rowMajor, align: actual, offset: offset && Math.ceil(offset / actual) * actual };
}

function checkOffsets(c: Context, members: readonly Member[], rules: "std140" | "std430"): void {
  if (members.every(({ offset }) => offset === undefined)) return;
  let end = 0;
  layoutOf(structType("", members), rules).members!.forEach(({ offset, layout }, i) => {
    if (offset < end) c.fail(`"${members[i].name}" overlaps the member before it.`);
    end = offset + layout.size;
  });
}

/** Vertex stages cannot write to buffers in WebGPU. */
const isWritable = (c: Context, { storage, qualifiers }: Declared): boolean =>
  storage === "out" || (storage === "buffer" && !qualifiers.readonly && c.stage === "fragment");

/** An array of blocks is a variable for each, gathered by a constructor. */
function createBuffers(c: Context, block: Declared): Expression {
  const { storage, qualifiers, struct, type } = block;
  const allowed = ["storage", "set", "binding", "align", "push_constant", ...blockLayouts, ...memoryQualifiers];
  allowOnly(c, qualifiers, "A block", allowed);
  const create = (suffix: string, i: number): Expression => {
    const resource = resourceAt(slotOf(qualifiers, i), {
      rules: rulesOf(storage, qualifiers),
      blockName: block.blockName + suffix,
      isPushConstant: qualifiers.layout?.has("push_constant"),
      writable: isWritable(c, block) || undefined,
    });
    const space = storage === "buffer" ? "storage" : "uniform";
    const buffer = variable(block.name + suffix, struct, space, { resource, at: c.here() });
    c.linkage.resources.push(buffer);
    return reference(buffer);
  };
  if (type === struct) return create("", 0);
  const elements = times(partCount(type), (i) => create(`[${i}]`, i));
  return construct(type, elements);
}

function createVaryings(c: Context, block: Declared): Expression {
  const { blockName, storage, qualifiers, members, struct, type } = block;
  if ((c.stage === "vertex") === (storage === "in")) c.fail(`A ${c.stage} shader cannot have an "${storage}" block.`);
  const node = reference(variable(block.name, type, "private", { at: c.here() }));
  let location = qualifiers.layout?.get("location");
  const addPorts = (prefix: string, instance: Expression): void =>
    members.forEach((one, i) => {
      c.blamed = one.at;
      location = one.qualifiers.layout?.get("location") ?? location;
      const merged = { ...qualifiers, ...one.qualifiers };
      addPort(c, `${prefix}.${one.name}`, member(instance, i), storage as Direction, merged, location);
      if (location !== undefined) location += locationCount(one.type);
    });
  if (type === struct) addPorts(blockName, node);
  else times(partCount(type), (i) => addPorts(`${blockName}[${i}]`, part(node, i)));
  return node;
}

function storageOf(c: Context, { storage }: Qualifiers): Storage {
  if (storage === "uniform") c.need("uniformBlocks", "A uniform block");
  else if (storage === "in" || storage === "out") c.need("interfaceBlocks", `An "${storage}" block`);
  else if (storage !== "buffer") c.fail('A block must be "uniform", "buffer", "in" or "out".');
  return storage === "uniform" || storage === "buffer" ? storage : directionOf(c, storage);
}

export function readBlock(c: Context, qualifiers: Qualifiers): void {
  const word = c.advance();
  const at = c.blamed;
  const storage = storageOf(c, qualifiers);
  const members = readMembers(c);
  if (word.text === "gl_PerVertex") {
    for (const one of members) redeclareBuiltin(c, one.word, one.type, { ...one.qualifiers, storage });
    c.expect(";");
    return;
  }

  const fields = members.map((one, i) => {
    const mayBeUnsized = storage === "buffer" && i === members.length - 1;
    if (isUnsized(one.type) && !mayBeUnsized) c.fail("This array needs a length.", one.at);
    return checkedMember(c, storage, qualifiers, one);
  });
  checkOffsets(c, fields, rulesOf(storage, qualifiers));
  const struct = checkType(c.linkage.struct(c, word.text, fields), c.here);
  if (!c.sees(";")) expectNameOrEnd(c);
  const instance = c.sees(";") ? undefined : c.expect("name");
  const instanceAt = c.blamed;
  const type = instance ? readBrackets(c, struct) : struct;
  if (type.kind === "array" && (type.element !== struct || !type.length || type.length > MOST_BLOCKS)) {
    c.fail(`An array of blocks needs one length, of at most ${MOST_BLOCKS}.`);
  }
  c.expect(";");

  c.blamed = at;
  const key = `${storage} ${word.text}`;
  if (c.blockKeys.has(key) || word.text.startsWith("gl_")) c.fail(`The block name "${word.text}" is taken.`);
  c.blockKeys.add(key);
  const block = { blockName: word.text, name: (instance ?? word).text, storage, qualifiers, members, struct, type };
  const create = storage === "in" || storage === "out" ? createVaryings : createBuffers;
  const symbol = sharedGlobal(c, key, type, storage, () => variableSymbol(block.name, create(c, block), storage));
  symbol.isWritable = isWritable(c, block);
  if (instance) return c.declare(instance, symbol, instanceAt);
  members.forEach((one, i) => {
    const memberSymbol = variableSymbol(one.name, member(symbol.node, i), storage);
    memberSymbol.isWritable = symbol.isWritable;
    c.declare(one.word, memberSymbol, one.at);
  });
}
