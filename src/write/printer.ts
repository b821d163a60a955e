import { fail } from "../base/error.ts";
import { zero } from "../ir/expressions.ts";
import { Helpers } from "../ir/helpers.ts";
import type { Module } from "../ir/module.ts";
import type {
  Binary,
  Block,
  BuiltinCall,
  Cast,
  Expression,
  FunctionDeclaration,
  If,
  Loop,
  Statement,
  Switch,
  TextureCall,
  Unary,
  Value,
  Variable,
} from "../ir/nodes.ts";
import { returnValue } from "../ir/statements.ts";
import { i32, partType, u32, voidType, type Scalar, type ScalarType, type StructType, type Type } from "../ir/types.ts";
import { armsOf, splitChain } from "./chains.ts";
import { Declarations } from "./declarations.ts";
import { Names, type NameRules } from "./names.ts";
import { isConstant } from "./numbers.ts";
import { bindings, grouped, Level } from "./precedence.ts";

const isJump = ({ kind }: Statement): boolean => kind === "return" || kind === "break" || kind === "continue";

/** A statement that can stand in the head of a `for`. */
export const isInline = ({ kind }: Statement): boolean =>
  kind === "declare" || kind === "assign" || kind === "evaluate";

/**
 * Prints what WGSL and GLSL write alike, and declares each global, type and function when it is first used. One
 * printer keeps a module's text; each entry point gets a new one, as a layer over that.
 */
export abstract class Printer {
  readonly names: Names;
  readonly declarations: Declarations;
  /** Assignments that start the entry point, for globals whose first value cannot be in their declaration. */
  protected readonly prologue: Statement[];
  protected readonly helpers: Helpers;
  readonly #unprinted = new Set<FunctionDeclaration>();
  #callees: FunctionDeclaration[] = [];
  #indent = "";
  #hasSplitChain = false;
  /** As browsers count it: an `if` or a loop is one level, and its block another. */
  #depth = 1;
  #isTooDeep = false;

  constructor(rules: NameRules, below?: Printer) {
    this.names = new Names(rules, below?.names);
    this.declarations = new Declarations(below?.declarations);
    this.helpers = below?.helpers ?? new Helpers();
    this.prologue = below?.prologue.slice() ?? [];
  }

  /** The most levels that a browser allows around a statement. */
  protected abstract readonly deepestStatement: number;

  /** A node that the language can say, in place of one that it cannot. Its operands get their own turn. */
  protected abstract legalExpression(node: Expression): Expression;
  protected abstract legalStatement(node: Statement): Block | undefined;

  abstract type(type: Type): string;
  protected abstract memberNames(type: StructType): readonly string[];
  protected abstract float(scalar: Scalar, value: number, written?: number): string;
  /** An element of this type, given the text of the indexing. */
  protected abstract element(text: string, type: Type): string;
  protected abstract reference(variable: Variable, limit: number): string;
  protected abstract bitcast(node: Cast): string;
  protected abstract builtin(node: BuiltinCall, limit: number): string;
  protected abstract texture(node: TextureCall): string;
  protected abstract declareGlobal(variable: Variable, name: string): string;
  protected abstract declareLocal(variable: Variable, value: Expression, isConstant: boolean): string;
  protected abstract signature(node: FunctionDeclaration, name: string): string;
  /** The condition of an `if`, or the selector of a `switch`. */
  protected abstract subject(node: Expression): string;
  /** The lines of a loop whose `start` is at most one inline statement. */
  protected abstract loop(node: Loop): string;
  protected abstract cases(node: Switch): string;

  // Symbols

  variable(variable: Variable): string {
    const name = this.declarations.nameOf(variable);
    if (name !== undefined) return name;
    this.declarations.inOrderOfNeed(variable, (global) => {
      const name = this.declarations.setName(global, this.globalName(global));
      this.declarations.sectionOf(global).push(this.declareGlobal(global, name));
    });
    return this.declarations.nameOf(variable)!;
  }

  /** A resource is known by its slot and name, as legalising may put another variable in its place. */
  globalName({ name, resource }: Variable): string {
    if (!resource) return this.names.global(name);
    const key = `${resource.group} ${resource.binding} ${name}`;
    return this.declarations.nameOf(key) ?? this.declarations.setName(key, this.names.global(name));
  }

  protected nameLocal(variable: Variable): string {
    return this.declarations.setName(variable, this.names.local(variable.name));
  }

  /** Names a function, and leaves its text for `#withCallees`. */
  protected function(node: FunctionDeclaration): string {
    let name = this.declarations.nameOf(node);
    if (name === undefined) {
      name = this.declarations.setName(node, this.names.global(node.name));
      this.#unprinted.add(node);
    }
    if (this.#unprinted.has(node)) this.#callees.push(node);
    return name;
  }

  /** Gives the text of one function, and then declares those that it calls. So the stack holds one body at a time. */
  #withCallees(print: () => string): string {
    const callees = (this.#callees = []);
    this.#hasSplitChain = false;
    const text = this.names.inScope(print);
    for (const callee of callees) {
      if (!this.#unprinted.delete(callee)) continue;
      const printCallee = (): string =>
        `${this.signature(callee, this.function(callee))} ${this.#functionBody(callee)}`;
      this.declarations.functions.push(this.#withCallees(printCallee));
    }
    return text;
  }

  /** Declares all that a module reaches, and gives the text of that. Resources have the first choice of names. */
  keep({ resources, run }: Module): string {
    for (const resource of resources) this.globalName(resource);
    this.#withCallees(() => this.statements(run));
    return this.declarations.text();
  }

  /** The lines of an entry point. Printing them may add to the prologue, so that is printed second. */
  entryBody(body: Block): string {
    const print = (block: Block): string => this.#withCallees(() => this.#indented(() => this.statements(block)));
    const lines = print(body);
    return print(this.prologue) + lines;
  }

  /** Once a chain is split, a compiler can no longer see that all of its arms return. */
  #functionBody({ name, body, result, at }: FunctionDeclaration): string {
    return this.braces(() => {
      const text = this.statements(body);
      if (this.#isTooDeep) fail(at, `The statements of "${name}" are nested too deeply for a browser.`);
      const lacksReturn = this.#hasSplitChain && result !== voidType && body.at(-1)?.kind !== "return";
      return lacksReturn ? text + this.statements([returnValue(zero(result))]) : text;
    });
  }

  // Expressions

  expression(original: Expression, limit: number = Level.any): string {
    const node = this.legalExpression(original);
    if (node !== original) return this.expression(node, limit);
    switch (node.kind) {
      case "variable":
        return this.reference(node.variable, limit);
      case "constant": {
        if (typeof node.value !== "number") return this.constant(node.type, node.value);
        const text = this.#scalar(node.type, node.value, node.written);
        return node.value > 0 || !text.startsWith("-") ? text : grouped(text, Level.unary, limit);
      }
      case "unary":
        return this.unary(node, limit);
      case "binary":
        return this.binary(node, limit);
      case "construct":
        return this.construct(node.type, this.arguments(node.args));
      case "convert":
        return `${this.type(node.type)}(${this.expression(node.operand)})`;
      case "bitcast":
        return this.bitcast(node);
      case "swizzle":
        return node.lanes.reduce((text, lane) => text + "xyzw"[lane], `${this.base(node.operand)}.`);
      case "index":
        return this.element(`${this.base(node.operand)}[${this.expression(node.index)}]`, node.type);
      case "member":
        return `${this.base(node.operand)}.${this.memberNames(node.operand.type as StructType)[node.member]}`;
      case "builtin":
        return this.builtin(node, limit);
      case "call":
        return this.call(node.callee, node.args);
      case "texture":
        return this.texture(node);
    }
  }

  protected call(callee: FunctionDeclaration, args: readonly Expression[]): string {
    return this.apply(this.function(callee), args);
  }

  protected apply(name: string, args: readonly Expression[]): string {
    return `${name}(${this.arguments(args).join(", ")})`;
  }

  protected unary({ operator, operand }: Unary, limit: number): string {
    return grouped(operator + this.expression(operand, Level.primary), Level.unary, limit);
  }

  /** What a member, an index or a swizzle follows. */
  protected base(node: Expression): string {
    return this.expression(node, Level.primary);
  }

  protected binary({ operator, left, right }: Binary, limit: number): string {
    const binding = bindings[operator];
    const isShift = operator === "<<" || operator === ">>";
    const continuesChain = binding[0] === Level.any && !isShift && left.kind === "binary" && left.operator === operator;
    const first = this.expression(left, continuesChain ? Level.any : binding[1]);
    return grouped(`${first} ${operator} ${this.expression(right, binding[2])}`, binding[0], limit);
  }

  protected arguments(args: readonly Expression[]): string[] {
    return args.map((arg) => this.expression(arg));
  }

  protected construct(type: Type, parts: readonly string[]): string {
    return `${this.type(type)}(${parts.join(", ")})`;
  }

  #scalar(type: Type, value: number, written?: number): string {
    const { scalar } = type as ScalarType;
    if (scalar === "bool") return value ? "true" : "false";
    return scalar === "i32" ? `${value}` : scalar === "u32" ? `${value}u` : this.float(scalar, value, written);
  }

  protected constant(type: Type, value: Value): string {
    if (typeof value === "number") return this.#scalar(type, value);
    const isSplat = type.kind === "vector" && value.every((lane) => Object.is(lane, value[0]));
    const parts = (isSplat ? [value[0]] : value).map((part, i) => this.constant(partType(type, i), part));
    return this.construct(type, parts);
  }

  // Statements

  protected line(text: string): string {
    return `${this.#indent}${text}\n`;
  }

  #indented(print: () => string): string {
    const outer = this.#indent;
    this.#indent += "  ";
    const lines = print();
    this.#indent = outer;
    return lines;
  }

  /** Indents the lines that `print` gives, and ends the scope of their locals. */
  protected braces(print: () => string): string {
    const lines = this.names.inScope(() => this.#indented(print));
    return lines ? `{\n${lines}${this.#indent}}` : "{}";
  }

  protected block(block: Block, levels = 2): string {
    this.#depth += levels;
    this.#isTooDeep ||= this.#depth > this.deepestStatement;
    const text = this.braces(() => this.statements(block));
    this.#depth -= levels;
    return text;
  }

  /** Leaves out what follows a jump. */
  protected statements(block: Block): string {
    let text = "";
    for (const node of block) {
      const replacement = this.legalStatement(node);
      text += replacement ? this.statements(replacement) : this.#statement(node);
      if (isJump(node)) break;
    }
    return text;
  }

  /** A statement with no block, less its semicolon. */
  protected inline(node: Statement): string {
    switch (node.kind) {
      case "declare": {
        // Zero is spelled out even in WGSL, since some drivers do not zero a variable again in a loop.
        const { variable, value = zero(variable.type) } = node;
        return this.declareLocal(variable, value, variable.value !== undefined && isConstant(value));
      }
      case "assign":
        return `${this.expression(node.target)} ${node.operator ?? ""}= ${this.expression(node.value)}`;
      case "evaluate":
        return this.evaluate(node.value);
      case "return":
        return node.value ? `return ${this.expression(node.value)}` : "return";
      default:
        return node.kind;
    }
  }

  protected evaluate(node: Expression): string {
    return this.expression(node);
  }

  /** For statements whose final number matters. */
  protected legalBlock(block: Block): Block {
    return block.flatMap((node) => this.legalStatement(node) ?? node);
  }

  protected forLoop({ start, condition, continuing, body }: Loop): string {
    const first = start.length > 0 ? this.inline(start[0]) : "";
    const test = condition ? ` ${this.expression(condition)}` : "";
    const step = continuing.map((node) => ` ${this.#step(node)}`).join();
    return `for (${first};${test};${step}) ${this.block(body)}`;
  }

  /** An integer's `+= 1` is `++`. */
  #step(node: Statement): string {
    if (node.kind !== "assign" || node.value.value !== 1) return this.inline(node);
    const { target, operator } = node;
    const counts = (operator === "+" || operator === "-") && (target.type === i32 || target.type === u32);
    return counts ? this.base(target) + operator + operator : this.inline(node);
  }

  #statement(node: Statement): string {
    switch (node.kind) {
      case "if":
        return this.#if(node);
      case "loop":
        return this.#loop(node);
      case "switch":
        return this.line(`switch ${this.subject(node.selector)} ${this.braces(() => this.cases(node))}`);
      case "block":
        return this.line(this.block(node.body, 1));
      default:
        return this.line(`${this.inline(node)};`);
    }
  }

  #if(node: If): string {
    const arms = armsOf(node);
    const split = splitChain(arms);
    if (split) {
      this.#hasSplitChain = true;
      return this.statements(split);
    }
    let text = "";
    for (const { condition, then } of arms)
      text += `${text && " else "}if ${this.subject(condition)} ${this.block(then)}`;
    const { otherwise } = arms[arms.length - 1];
    return this.line(otherwise.length > 0 ? `${text} else ${this.block(otherwise)}` : text);
  }

  #loop(node: Loop): string {
    const start = this.legalBlock(node.start);
    if (start.length > 1 || !start.every(isInline)) return this.line(this.block([...start, { ...node, start: [] }], 1));
    const continuing = this.legalBlock(node.continuing);
    return this.names.inScope(() => this.loop({ ...node, start, continuing }));
  }
}
