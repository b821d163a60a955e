// The public pass API. The built-in passes import nothing else of the compiler.
import { isFloatScalar, plainType } from "./ir/types.ts";
import type { ValueType } from "./builder/pass.ts";

export { definePass } from "./builder/pass.ts";
export type {
  FragmentBuilder,
  Operand,
  Pass,
  PassContext,
  PassDefinition,
  Value,
  ValueType,
  VertexBuilder,
} from "./builder/pass.ts";

/** The scalar of `type` in `size` components, from 1 to 4. */
export const vectorOf = ({ scalar }: Pick<ValueType, "scalar">, size: number): ValueType =>
  plainType(scalar, size) as ValueType;

export const isFloat = (type: ValueType): boolean => isFloatScalar(type.scalar);

export const f32 = plainType("f32") as ValueType;
export const i32 = plainType("i32") as ValueType;
export const u32 = plainType("u32") as ValueType;
