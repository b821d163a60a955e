import { index, member, reference, swizzle } from "../../ir/expressions.ts";
import { isSimple } from "../../ir/helpers.ts";
import type { Block, Expression, Statement } from "../../ir/nodes.ts";
import { declare, evaluate, variable } from "../../ir/statements.ts";
import type { Type } from "../../ir/types.ts";
import { hasEffects, someNode } from "../../ir/walk.ts";

const noStatements: Block = [];

function mayChange(node: Expression): boolean {
  if (node.kind !== "variable") return false;
  const { space, reference } = node.variable;
  return space === "function" || space === "private" || space === "storage" || !!reference;
}

/**
 * Collects statements. An expression with an effect adds a statement here and gives a pure node, so a parser that
 * holds an earlier operand must `keep` its value ahead of whatever a later operand added.
 */
export class Emitter {
  /** How many statements there are: a place to come back to. */
  mark = 0;
  readonly #statements: Statement[] = [];

  add(statement: Statement): void {
    this.#statements[this.mark++] = statement;
  }

  addAll(block: Block): void {
    for (let i = 0; i < block.length; i++) this.add(block[i]);
  }

  /** Removes what was added since `mark`. */
  take(mark: number): Block {
    const block = mark === this.mark ? noStatements : this.#statements.slice(mark, this.mark);
    this.mark = mark;
    return block;
  }

  /** If anything was added since `mark`, runs `secure` on an earlier operand ahead of that. */
  before(mark: number, operand: Expression, secure: "keep" | "pin"): Expression {
    if (mark === this.mark) return operand;
    const later = this.take(mark);
    const secured = this[secure](operand);
    this.addAll(later);
    return secured;
  }

  /** Evaluates a node now, and gives one that has that value from then on. */
  keep(node: Expression, name = "value"): Expression {
    if (isSimple(node) && !someNode(node, mayChange)) return node;
    const kept = variable(name, node.type, "let");
    this.add(declare(kept, node));
    return reference(kept);
  }

  /** Evaluates a place's indices now, so that it stays the same place. */
  pin(place: Expression): Expression {
    if (place.kind === "index") return index(this.pin(place.operand), this.keep(place.index, "index"));
    if (place.kind === "member") return member(this.pin(place.operand), place.member);
    return place.kind === "swizzle" ? swizzle(this.pin(place.operand), place.lanes) : place;
  }

  /** Makes operands cheap and safe to use more than once, and in any order. */
  repeatable(operands: readonly Expression[]): Expression[] {
    const keepsAll = operands.some(hasEffects);
    return operands.map((operand) => (keepsAll || !isSimple(operand) ? this.keep(operand) : operand));
  }

  temporary(name: string, type: Type, value?: Expression): Expression {
    const temporary = variable(name, type, "function");
    this.add(declare(temporary, value));
    return reference(temporary);
  }

  /** Evaluates a node whose value is not wanted. */
  drop(node: Expression): void {
    if (hasEffects(node)) this.add(evaluate(node));
  }
}
