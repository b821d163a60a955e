import { fail } from "../base/error.ts";
import { member, reference } from "../ir/expressions.ts";
import { layoutOf, roundUp, type Layout, type LayoutRules } from "../ir/layout.ts";
import type { TargetLanguage } from "../ir/module.ts";
import type { Expression, Variable } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import {
  arrayType,
  f32,
  isPlain,
  plainType,
  structType,
  vec4f,
  type Member,
  type StructType,
  type Type,
} from "../ir/types.ts";

// Chooses how to declare a buffer so that the target reads the very bytes that `layoutOf` gives.

/** Where one of a buffer's members has gone. */
export interface Home {
  readonly layout: Layout;
  /** A member of the new block. */
  readonly place: Expression;
  /** Set if `place` is not the member itself but raw cells: the byte in them at which the member starts. */
  readonly offset: number | undefined;
}

/** Bytes of the buffer that become one member of the new block. */
interface Run {
  readonly start: number;
  readonly end: number;
  readonly items: Item[];
  /** Nothing for raw cells. */
  readonly type?: Type;
}

interface Item {
  readonly name: string;
  readonly offset: number;
  readonly layout: Layout;
}

/** Whether any scalar, vector, matrix or atomic in a type passes the test. */
export const hasLeaf = (type: Type, test: (leaf: Type) => boolean): boolean =>
  type.kind === "struct"
    ? type.members.some((entry) => hasLeaf(entry.type, test))
    : type.kind === "array"
      ? hasLeaf(type.element, test)
      : test(type);

const isEndless = (type: Type): boolean => type.kind === "array" && type.length === 0;

/** What one target can say in one kind of buffer. */
class Dialect {
  /** The rules by which the target lays out what it is given. SPIR-V spells out every offset. */
  readonly rules: LayoutRules;
  readonly #target: TargetLanguage;
  readonly #isUniform: boolean;

  constructor(target: TargetLanguage, buffer: Variable) {
    this.rules = target === "spirv" ? buffer.resource!.rules! : target === "glsl" ? "std140" : "wgsl";
    this.#target = target;
    this.#isUniform = buffer.space === "uniform";
  }

  /** Uniform buffers give whole 16-byte rows to arrays and structs and, but in WGSL, to matrices. */
  unit(type: Type): number {
    const takesRows = type.kind === "matrix" ? this.#target !== "wgsl" : !isPlain(type);
    return this.#isUniform && takesRows ? 16 : 1;
  }

  /** Whether declaring the type at this offset gives this layout. */
  says(layout: Layout, offset: number, own = layoutOf(layout.type, this.rules, layout.rowMajor)): boolean {
    const { type, stride, element, members } = layout;
    const unit = this.unit(type);
    if (offset % Math.max(own.align, unit) || stride % unit || stride !== own.stride) return false;
    if (layout.rowMajor !== own.rowMajor || (layout.rowMajor && this.#target !== "spirv")) return false;
    if (element) return this.says(element, 0, own.element);
    if (!members) return !!type.scalar && type.scalar !== (this.#target === "glsl" ? "f16" : "bool");
    let end = 0;
    return members.every((entry, i) => {
      const { offset, align, size } = (type as StructType).members[i];
      const isSpelled = this.#target === "spirv" || !(this.#target === "glsl" ? offset || align || size : offset);
      const isPlaced = entry.offset >= end && entry.offset === own.members![i].offset;
      end = entry.offset + roundUp(entry.layout.size, this.unit(entry.layout.type));
      return isSpelled && isPlaced && this.says(entry.layout, entry.offset, own.members![i].layout);
    });
  }
}

/** A member that cannot be said becomes raw cells, along with any neighbour that shares one of them. */
function runsOf(items: readonly Item[], dialect: Dialect, cellBytes: number): Run[] {
  const runs: Run[] = [];
  const raw = (start: number, end: number, items: Item[]): Run => ({
    start: start - (start % cellBytes),
    end: roundUp(end, cellBytes),
    items,
  });
  for (const item of items) {
    const { offset: start, layout } = item;
    const end = start + roundUp(layout.size, dialect.unit(layout.type));
    let run: Run = { start, end, items: [item], type: layout.type };
    if (!dialect.says(layout, start)) {
      const isFlag = isPlain(layout.type) && layout.type.scalar === "bool";
      run = isFlag ? { ...run, type: plainType("u32", layout.size / 4) } : raw(start, end, [item]);
    }
    while (runs.length > 0 && runs.at(-1)!.end > run.start) {
      const before = runs.pop()!;
      for (const joined of run.items) before.items.push(joined);
      run = raw(before.start, Math.max(before.end, run.end), before.items);
    }
    runs.push(run);
  }
  return runs;
}

/** Cells are integers unless all that they hold is `f32`, since a float need not keep its bits. */
function cellsOf({ start, end, items }: Run, cellBytes: number, buffer: Variable): Type {
  const holds = (test: (leaf: Type) => boolean): boolean => items.some(({ layout }) => hasLeaf(layout.type, test));
  if (holds((leaf) => leaf.kind === "atomic"))
    fail(buffer.at, `The target cannot hold the atomics in "${buffer.name}".`);
  const cell = plainType(holds((leaf) => !!leaf.scalar && leaf.scalar !== "f32") ? "u32" : "f32", cellBytes / 4);
  return arrayType(cell, isEndless(items.at(-1)!.layout.type) ? 0 : (end - start) / cellBytes);
}

/** Lays members end to end, with the gaps that their offsets need. */
class BlockBuilder {
  readonly members: Member[] = [];
  readonly #rules: LayoutRules;
  readonly #hasSizes: boolean;
  #start = 0;
  #end = 0;

  constructor(rules: LayoutRules, hasSizes: boolean) {
    this.#rules = rules;
    this.#hasSizes = hasSizes;
  }

  /** Gives the member's position. */
  add(entry: Member, offset: number): number {
    const { size, align } = layoutOf(entry.type, this.#rules, entry.rowMajor);
    while (roundUp(this.#end, align) < offset) this.#pad(offset);
    this.#start = offset;
    this.#end = offset + size;
    return this.members.push(entry) - 1;
  }

  #pad(offset: number): void {
    if (this.#hasSizes && this.members.length > 0) {
      this.members.push({ ...this.members.pop()!, size: offset - this.#start });
      this.#end = offset;
    } else {
      const rows = this.#end % 16 ? 0 : Math.floor((offset - this.#end) / 16);
      this.add({ name: `padding${this.#end}`, type: rows ? arrayType(vec4f, rows) : f32 }, this.#end);
    }
  }
}

/** Whether WGSL lays a buffer out as it is. */
export function staysInWgsl(buffer: Variable): boolean {
  const { type, resource } = buffer;
  const isAsInWgsl = ({ type, offset, align, size }: Member): boolean =>
    isPlain(type) && type.scalar !== "bool" && (offset ?? align ?? size) === undefined;
  // All rules agree on scalars and vectors, which are all that most buffers hold.
  if (type.kind === "struct" && type.members.every(isAsInWgsl)) return true;
  return new Dialect("wgsl", buffer).says(layoutOf(type, resource!.rules!), 0);
}

/**
 * The homes of a buffer's members, or the one home of a buffer that is no struct. They are in a new variable, whose
 * struct serves nothing else. WGSL needs no such block, so there a buffer that can stay as it is has no homes.
 */
export function homesOf(buffer: Variable, target: TargetLanguage): Home[] | undefined {
  const { name, type, space, resource, at } = buffer;
  if (target === "wgsl" && staysInWgsl(buffer)) return undefined;
  const whole = layoutOf(type, resource!.rules!);
  const dialect = new Dialect(target, buffer);

  const items: Item[] =
    type.kind === "struct"
      ? whole.members!.map((entry, i) => ({ ...entry, name: type.members[i].name }))
      : [{ name, offset: 0, layout: whole }];
  const cellBytes = space === "uniform" || resource!.rules === "std140" ? 16 : 4;
  const builder = new BlockBuilder(dialect.rules, target !== "glsl");
  const runs = runsOf(
    [...items].sort((a, b) => a.offset - b.offset),
    dialect,
    cellBytes,
  );
  const positions = runs.map((run) => {
    const { name, layout } = run.items[0];
    const rowMajor = run.type && layout.rowMajor;
    return builder.add({ name, type: run.type ?? cellsOf(run, cellBytes, buffer), rowMajor }, run.start);
  });

  const blockType = structType(type.kind === "struct" ? type.name : `${name}_block`, builder.members);
  const block = reference(variable(name, blockType, space, { resource: { ...resource, rules: dialect.rules }, at }));
  const homes = new Map<Item, Home>();
  runs.forEach((run, i) => {
    for (const item of run.items) {
      const { layout } = item;
      const offset = run.type === layout.type ? undefined : item.offset - run.start;
      homes.set(item, { layout, place: member(block, positions[i]), offset });
    }
  });
  return items.map((item) => homes.get(item)!);
}
