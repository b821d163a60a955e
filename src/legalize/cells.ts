import { binary, bitcast, builtin, construct, convert, index, scalarOf, swizzle } from "../ir/expressions.ts";
import type { Layout } from "../ir/layout.ts";
import type { Assign, Expression } from "../ir/nodes.ts";
import { assign } from "../ir/statements.ts";
import { isPlain, partCount, partType, plainType, type PlainType, type Type } from "../ir/types.ts";
import type { Home } from "./blocks.ts";
import { unsigned, type Step } from "./places.ts";

const bytesOf = (type: Type): number => (type.scalar === "f16" ? 2 : 4);

const times = (value: Expression, factor: number): Expression =>
  factor === 1 ? value : binary("*", value, unsigned(factor));

/** A value inside raw cells. Its first byte is at `offset`, plus each term's position times its stride. */
export class RawPlace {
  readonly #cells: Expression;
  readonly #type: Type;
  /** A vector's is that of the matrix that it is a column of, if any. */
  readonly #layout: Layout;
  readonly #offset: number;
  readonly #terms: readonly (readonly [position: Expression, stride: number])[];

  constructor(
    { place, layout, offset }: Home,
    type = layout.type,
    terms: readonly (readonly [Expression, number])[] = [],
  ) {
    this.#cells = place;
    this.#type = type;
    this.#layout = layout;
    this.#offset = offset!;
    this.#terms = terms;
  }

  /** From one part to the next. */
  get #stride(): number {
    const { rowMajor, stride } = this.#layout;
    const isAcross = this.#type.kind === "vector" ? rowMajor : !rowMajor;
    return isAcross ? stride : bytesOf(this.#type);
  }

  /** A swizzle has one lane here. */
  step(node: Step, position?: Expression): RawPlace {
    return this.#part(node.kind === "member" ? node.member : node.kind === "swizzle" ? node.lanes[0] : position!);
  }

  #part(position: number | Expression): RawPlace {
    const known = typeof position === "number" ? position : (position.value as number | undefined);
    const { members, element } = this.#layout;
    const layout = members?.[known!].layout ?? (this.#type.kind === "array" ? element! : this.#layout);
    const offset = this.#offset + (members?.[known!].offset ?? (known ?? 0) * this.#stride);
    const terms = known === undefined ? [...this.#terms, [position as Expression, this.#stride] as const] : this.#terms;
    return new RawPlace({ place: this.#cells, layout, offset }, partType(this.#type, known), terms);
  }

  get #cellType(): PlainType {
    const { type } = this.#cells;
    return (type.kind === "array" ? type.element : type) as PlainType;
  }

  /** Whether the lane is the same whatever the positions. */
  get #hasFixedLane(): boolean {
    return this.#terms.every(
      ([, stride]) => stride % (this.#cellType.size * 4) === 0 && this.#cells.type.kind === "array",
    );
  }

  /** Whether `load` reads one cell, and so evaluates each position once. */
  get isOneRead(): boolean {
    const type = this.#type;
    if (!isPlain(type) || !this.#hasFixedLane || type.scalar === "f16") return false;
    const lane = (this.#offset / 4) % this.#cellType.size;
    return type.size === 1 || (this.#stride === 4 && lane + type.size <= this.#cellType.size);
  }

  /** The first byte's offset over `unit`, which divides every stride. */
  #sum(unit: number): Expression {
    const whole = Math.floor(this.#offset / unit);
    const [first] = this.#terms;
    if (this.#terms.length === 1 && first[1] === unit && whole === 0) return first[0];
    const addends = this.#terms.map(([position, stride]) => times(convert(position, "u32"), stride / unit));
    if (whole > 0 || !first) addends.push(unsigned(whole));
    return addends.reduce((sum, addend) => binary("+", sum, addend));
  }

  /** The cell, and the byte within it. */
  #locate(): [cell: Expression, byte: Expression] {
    const cellBytes = this.#cellType.size * 4;
    if (this.#cells.type.kind !== "array") return [this.#cells, this.#sum(1)];
    if (this.#hasFixedLane) return [index(this.#cells, this.#sum(cellBytes)), unsigned(this.#offset % cellBytes)];
    const [byte, size] = [this.#sum(1), unsigned(cellBytes)];
    return [index(this.#cells, binary("/", byte, size)), binary("%", byte, size)];
  }

  #word([cell, byte] = this.#locate()): Expression {
    return cell.type.kind === "vector" ? index(cell, binary("/", byte, unsigned(4))) : cell;
  }

  /** Of a scalar, vector or matrix. */
  load(): Expression {
    const type = this.#type as PlainType;
    if (type.kind !== "scalar" && !this.isOneRead) {
      return construct(
        type,
        Array.from({ length: partCount(type) }, (_, i) => this.#part(i).load()),
      );
    }
    const [cell, byte] = this.#locate();
    const lanes = Array.from({ length: type.size }, (_, i) => (byte.value as number) / 4 + i);
    const words = type.size > 1 ? swizzle(cell, lanes) : this.#word([cell, byte]);
    if (type.scalar === "f16") {
      const half = binary("%", binary("/", byte, unsigned(2)), unsigned(2));
      return convert(index(builtin("unpack2x16float", [words]), half), "f16");
    }
    return type.scalar === "bool" ? convert(words, "bool") : bitcast(words, type);
  }

  /** Of a 32-bit scalar. */
  store(value: Expression): Assign {
    const word = this.#word();
    return assign(word, scalarOf(value) === "bool" ? convert(value, "u32") : bitcast(value, plainType(scalarOf(word))));
  }

  /** Of the runtime-sized array that ends the cells. */
  length(): Expression {
    const bytes = times(builtin("arrayLength", [this.#cells]), this.#cellType.size * 4);
    return binary("/", binary("-", bytes, unsigned(this.#offset)), unsigned(this.#stride));
  }
}
