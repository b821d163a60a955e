// Checks that two stages mean the same by a uniform or a block that they share.
import { fail } from "../base/error.ts";
import { layoutOf } from "../ir/layout.ts";
import type { Variable } from "../ir/nodes.ts";
import { partCount, typeName, type StructType, type Type } from "../ir/types.ts";
import { scalarsOf } from "../ir/values.ts";

/** The first place under `path` at which two types differ, in words. Each stage has its own struct types. */
function differenceOf(a: Type, b: Type, path: string): string | undefined {
  if (a.kind === "array" && b.kind === "array" && a.length === b.length)
    return differenceOf(a.element, b.element, `${path}[0]`);
  if (a.kind !== "struct" || b.kind !== "struct") {
    return a === b ? undefined : `"${path}" is ${typeName(a)} in the vertex shader and ${typeName(b)} here`;
  }
  for (let i = 0; i < Math.max(partCount(a), partCount(b)); i++) {
    const [first, second] = [a.members.at(i), b.members.at(i)];
    if (!first || !second)
      return `only the ${first ? "vertex" : "fragment"} shader has "${path}.${(first ?? second)!.name}"`;
    if (first.name !== second.name)
      return `the vertex shader has "${path}.${first.name}" where this has "${path}.${second.name}"`;
    const difference = differenceOf(first.type, second.type, `${path}.${first.name}`);
    if (difference) return difference;
  }
  return undefined;
}

export const sameShape = (a: Type, b: Type): boolean => a === b || !differenceOf(a, b, "");

/** Each member of a block, with the bytes that it takes. */
function spansOf({ type, resource }: Variable): { name: string; type: Type; start: number; end: number }[] {
  return layoutOf(type, resource!.rules!).members!.map(({ offset, layout }, i) => ({
    ...(type as StructType).members[i],
    start: offset,
    end: offset + layout.size,
  }));
}

/** Where blocks share their bytes by position, each stage may declare only some. They must agree on what both do. */
function clashOf(first: Variable, second: Variable, path: string): string | undefined {
  const spans = spansOf(first);
  const byName = new Map(spans.map((span) => [span.name, span]));
  let next = 0;
  for (const { name, type, start, end } of spansOf(second)) {
    while (spans[next]?.end <= start) next++;
    const other = byName.get(name) ?? (spans[next]?.start < end ? spans[next] : undefined);
    if (!other) continue;
    if (other.name !== name) return `"${path}.${name}" lies where the vertex shader has "${path}.${other.name}"`;
    const difference = differenceOf(other.type, type, `${path}.${name}`);
    if (difference) return difference;
    if (other.start !== start)
      return `"${path}.${name}" is at byte ${other.start} in the vertex shader and ${start} here`;
  }
  return undefined;
}

const isPositioned = ({ resource }: Variable): boolean =>
  !!resource?.blockName && (resource.binding !== undefined || !!resource.isPushConstant);

/** `first` is the vertex stage's. */
export function checkAgreement(first: Variable, second: Variable): void {
  const name = second.resource?.blockName ?? second.name;
  const difference =
    (isPositioned(first) && isPositioned(second) ? undefined : differenceOf(first.type, second.type, name)) ??
    (second.resource?.blockName && clashOf(first, second, name));
  if (difference) fail(second.at, `The stages declare the uniform "${name}" with different types: ${difference}.`);
  const [a, b] = [first.initial?.value, second.initial?.value];
  if (a !== undefined && b !== undefined && scalarsOf(a).join() !== scalarsOf(b).join()) {
    fail(second.at, `The stages give the uniform "${name}" different initial values.`);
  }
}
