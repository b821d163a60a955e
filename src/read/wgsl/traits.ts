import { typeName, type Type } from "../../ir/types.ts";
import type { Parser } from "./parser.ts";

/** What a type is or holds at any depth, as bits. They decide where WGSL allows it. */
export const Trait = { bool: 1, atomic: 2, runtimeSized: 4, handle: 8 } as const;

/** A type with none of these can be made, copied, passed and returned. */
export const UNCOPYABLE = Trait.atomic | Trait.runtimeSized | Trait.handle;

const descriptions = ["a bool", "an atomic", "a runtime-sized array", "a texture or a sampler"];

const structTraits = new WeakMap<Type, number>();

export function traitsOf(type: Type): number {
  switch (type.kind) {
    case "scalar":
    case "vector":
    case "matrix":
      return type.scalar === "bool" ? Trait.bool : 0;
    case "atomic":
      return Trait.atomic;
    case "array":
      return traitsOf(type.element) | (type.length === 0 ? Trait.runtimeSized : 0);
    case "struct":
      if (!structTraits.has(type)) {
        structTraits.set(
          type,
          type.members.reduce((all, member) => all | traitsOf(member.type), 0),
        );
      }
      return structTraits.get(type)!;
    default:
      return Trait.handle;
  }
}

/** `holder` starts the message: "A local variable". */
export function forbidTraits(p: Parser, type: Type, forbidden: number, holder: string, at: number): void {
  const found = traitsOf(type) & forbidden;
  if (found) p.fail(at, `${holder} cannot hold ${descriptions[31 - Math.clz32(found)]}, and ${typeName(type)} does.`);
}
