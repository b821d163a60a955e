import { mapped } from "../base/lists.ts";
import { call } from "./expressions.ts";
import type { Module } from "./module.ts";
import { Has, type Block, type Expression, type FunctionDeclaration, type Statement } from "./nodes.ts";
import { assign, declare, evaluate, ifElse, loop, returnValue, scope, switchOn } from "./statements.ts";
import { mapList, mapOperands } from "./walk.ts";

/** One small rewrite. A hook gives nothing to leave a node alone. Any number of rules share a single walk. */
export interface Rule {
  /** Bits of `Has`. The rule would leave alone every node that has none of them, and so may not be shown it. */
  readonly concerns?: number;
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
  readonly #rules: readonly Rule[];
  /** A call always counts, since its callee may change. */
  #concerns: number = Has.call;

  constructor(rules: readonly Rule[]) {
    this.#rules = rules;
    for (const rule of rules) this.#concerns |= rule.concerns ?? Has.anything;
  }

  /** Callees come first, so the walk is never deeper than one function. */
  module(module: Module): Module {
    const functions = mapped(module.functions, (node) => this.function(node));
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
    for (const rule of this.#rules) node = rule.function?.(node) ?? node;
    this.#functions.set(original, node);
    return node;
  }

  readonly expression = (original: Expression): Expression => {
    if (!(original.has & this.#concerns)) return original;
    const rules = this.#rules;
    for (let i = 0; i < rules.length; i++) {
      const taken = rules[i].enter?.(original, this);
      if (taken) return taken;
    }
    let node = mapOperands(original, this.expression);
    if (node.kind === "call") {
      const callee = this.function(node.callee);
      if (callee !== node.callee) node = call(callee, node.args);
    }
    for (let i = 0; i < rules.length; i++) node = rules[i].expression?.(node) ?? node;
    return node;
  };

  block(original: Block): Block {
    let changed: Statement[] | undefined;
    for (let i = 0; i < original.length; i++) {
      const matters = original[i].has & this.#concerns;
      const node = matters ? this.#inside(original[i]) : original[i];
      const replacement = matters ? this.#replace(node) : undefined;
      if (replacement || node !== original[i]) changed ??= original.slice(0, i);
      if (replacement) for (const statement of replacement) changed!.push(statement);
      else changed?.push(node);
    }
    return changed ?? original;
  }

  #replace(node: Statement): Block | undefined {
    let block: Block | undefined;
    for (let i = 0; i < this.#rules.length; i++) {
      const rule = this.#rules[i];
      block = block ? block.flatMap((one) => rule.statement?.(one) ?? one) : rule.statement?.(node);
    }
    return block;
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
      case "loop": {
        const start = this.block(node.start);
        const condition = node.condition && this.expression(node.condition);
        const body = this.block(node.body);
        const continuing = this.block(node.continuing);
        const breakIf = node.breakIf && this.expression(node.breakIf);
        const sameBlocks = start === node.start && body === node.body && continuing === node.continuing;
        const same = sameBlocks && condition === node.condition && breakIf === node.breakIf;
        return same ? node : loop({ start, condition, body, continuing, breakIf });
      }
      case "switch": {
        const selector = this.expression(node.selector);
        const cases = mapList(node.cases, (entry) => ({ ...entry, body: this.block(entry.body) }));
        return switchOn(selector, cases);
      }
      case "block": {
        const body = this.block(node.body);
        return body === node.body ? node : scope(body);
      }
      default:
        return node;
    }
  }
}
