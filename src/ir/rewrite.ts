import { call } from "./expressions.ts";
import type { Module } from "./module.ts";
import type { Block, Expression, FunctionDeclaration, Statement } from "./nodes.ts";
import { assign, declare, evaluate, ifElse, loop, returnValue } from "./statements.ts";
import { mapList, mapOperands } from "./walk.ts";

/** One small rewrite. A hook gives nothing to leave a node alone. Any number of rules share a single walk. */
export interface Rule {
  /** Sees a node before its operands, and takes it over: use `rewriter` on the operands that are kept. */
  enter?(node: Expression, rewriter: Rewriter): Expression | undefined;
  /** Sees a node once its operands and its callee are rewritten. */
  expression?(node: Expression): Expression | undefined;
  /** Sees a statement once everything in it is rewritten. */
  statement?(node: Statement): Block | undefined;
  function?(node: FunctionDeclaration): FunctionDeclaration | undefined;
}

/**
 * Applies rules, in order, and shares every subtree that they leave alone. A rule sees what earlier rules made of a
 * node, but not the new nodes inside that. A function is rewritten once, so a rewriter that has seen a module can
 * take each entry point that calls into it.
 */
export class Rewriter {
  readonly #functions = new WeakMap<FunctionDeclaration, FunctionDeclaration>();
  readonly #enterRules: readonly Rule[];
  readonly #expressionRules: readonly Rule[];
  readonly #statementRules: readonly Rule[];
  readonly #functionRules: readonly Rule[];

  constructor(rules: readonly Rule[]) {
    this.#enterRules = rules.filter((rule) => "enter" in rule);
    this.#expressionRules = rules.filter((rule) => "expression" in rule);
    this.#statementRules = rules.filter((rule) => "statement" in rule);
    this.#functionRules = rules.filter((rule) => "function" in rule);
  }

  /** Callees come first, so the walk is never deeper than one function. */
  module(module: Module): Module {
    const functions = module.functions.map((node) => this.function(node));
    return { ...module, functions, run: this.block(module.run) };
  }

  function(original: FunctionDeclaration): FunctionDeclaration {
    let node = this.#functions.get(original);
    if (node) return node;
    const body = this.block(original.body);
    node =
      body === original.body
        ? original
        : { name: original.name, parameters: original.parameters, result: original.result, body, at: original.at };
    for (const rule of this.#functionRules) node = rule.function!(node) ?? node;
    this.#functions.set(original, node);
    return node;
  }

  readonly expression = (original: Expression): Expression => {
    for (const rule of this.#enterRules) {
      const taken = rule.enter!(original, this);
      if (taken) return taken;
    }
    let node = mapOperands(original, this.expression);
    if (node.kind === "call") {
      const callee = this.function(node.callee);
      if (callee !== node.callee) node = call(callee, node.args);
    }
    for (const rule of this.#expressionRules) node = rule.expression!(node) ?? node;
    return node;
  };

  block(original: Block): Block {
    let changed: Statement[] | undefined;
    for (let i = 0; i < original.length; i++) {
      const node = this.#inside(original[i]);
      let replacement: Block | undefined;
      for (const rule of this.#statementRules) {
        replacement = replacement ? replacement.flatMap((s) => rule.statement!(s) ?? s) : rule.statement!(node);
      }
      if (replacement || node !== original[i]) changed ??= original.slice(0, i);
      if (replacement) for (const statement of replacement) changed!.push(statement);
      else changed?.push(node);
    }
    return changed ?? original;
  }

  #inside(node: Statement): Statement {
    switch (node.kind) {
      case "declare":
      case "evaluate":
      case "return": {
        const value = node.value && this.expression(node.value);
        if (value === node.value) return node;
        if (node.kind === "declare") return declare(node.variable, value);
        return node.kind === "return" ? returnValue(value) : evaluate(value!);
      }
      case "assign": {
        const target = this.expression(node.target);
        const value = this.expression(node.value);
        return target === node.target && value === node.value ? node : assign(target, value, node.operator);
      }
      case "if": {
        const condition = this.expression(node.condition);
        const then = this.block(node.then);
        const otherwise = this.block(node.otherwise);
        const same = condition === node.condition && then === node.then && otherwise === node.otherwise;
        return same ? node : ifElse(condition, then, otherwise);
      }
      case "loop":
        return loop({
          start: this.block(node.start),
          condition: node.condition && this.expression(node.condition),
          body: this.block(node.body),
          continuing: this.block(node.continuing),
          breakIf: node.breakIf && this.expression(node.breakIf),
        });
      case "switch": {
        const selector = this.expression(node.selector);
        const cases = mapList(node.cases, (entry) => ({ ...entry, body: this.block(entry.body) }));
        return { kind: "switch", selector, cases };
      }
      case "block":
        return { kind: "block", body: this.block(node.body) };
      default:
        return node;
    }
  }
}
