import { fail } from "../base/error.ts";
import { limits } from "../base/limits.ts";
import { constant, zero } from "../ir/expressions.ts";
import { Helpers } from "../ir/helpers.ts";
import type { Module, Slot } from "../ir/module.ts";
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
import { loop, returnValue } from "../ir/statements.ts";
import { i32, partType, u32, voidType, type Scalar, type ScalarType, type StructType, type Type } from "../ir/types.ts";
import { isFiniteValue } from "../ir/values.ts";
import { blocksOf } from "../ir/walk.ts";
import { armsOf, splitChain } from "./chains.ts";
import { Declarations } from "./declarations.ts";
import { Names, type NameRules } from "./names.ts";
import { isConstant } from "./numbers.ts";
import { bindings, grouped, Level } from "./precedence.ts";

const isJump = ({ kind }: Statement): boolean => kind === "return" || kind === "break" || kind === "continue";

/** Whether every branch of the last statement ends in `return`. naga looks no further, and so not into a loop. */
function endsInReturn(block: Block): boolean {
  const last = block.find(isJump) ?? block.at(-1);
  if (!last || last.kind === "loop") return false;
  const branches = blocksOf(last);
  return branches.length > 0 ? branches.every(endsInReturn) : last.kind === "return";
}

/** By the lanes as digits from 1 to 4, in base 5. */
const swizzleTexts = new Array<string | undefined>(5 ** 4).fill(undefined);

function swizzleText(lanes: readonly number[]): string {
  let key = 0;
  for (let i = 0; i < lanes.length; i++) key = 5 * key + lanes[i] + 1;
  return (swizzleTexts[key] ??= `.${lanes.map((lane) => "xyzw"[lane]).join("")}`);
}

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
  /** Only the locals that could not keep their own names. */
  readonly #renamed = new Map<Variable, string>();
  readonly #resourceNames = new Map<string, { slot: Partial<Slot>; printed: string }>();
  readonly #below: Printer | undefined;
  #callees: FunctionDeclaration[] = [];
  #indent = "";
  #hasSplitChain = false;
  /** As browsers count it: an `if` or a loop is one level, and its block another. */
  #depth = 1;
  #isTooDeep = false;
  #listedParts = 0;

  constructor(rules: NameRules, below?: Printer) {
    this.#below = below;
    this.names = new Names(rules, below?.names);
    this.declarations = new Declarations(below?.declarations);
    this.helpers = below?.helpers ?? new Helpers();
    this.prologue = below?.prologue.slice() ?? [];
  }

  /** The most levels that a browser allows around a statement. */
  protected abstract readonly deepestStatement: number;

  /** A function's text if it needs nothing else in the module, not even a directive. `printAlone` makes it. */
  protected abstract sharedText(node: FunctionDeclaration): string | undefined;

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
    const { space } = variable;
    if (space === "let" || space === "function" || space === "parameter") {
      return (this.#renamed.size > 0 && this.#renamed.get(variable)) || variable.name;
    }
    const name = this.declarations.nameOf(variable);
    if (name !== undefined) return name;
    if (!variable.initial) return this.#declare(variable);
    this.declarations.inOrderOfNeed(variable, (global) => this.#declare(global));
    return this.declarations.nameOf(variable)!;
  }

  #declare(global: Variable): string {
    const name = this.declarations.setName(global, this.globalName(global));
    this.declarations.sectionOf(global).push(this.declareGlobal(global, name));
    return name;
  }

  /** A resource is known by its name and slot, as legalising may put another variable in its place. */
  globalName({ name, resource }: Variable): string {
    if (!resource) return this.names.global(name);
    const known = this.#resourceNames.get(name) ?? (this.#below && this.#below.#resourceNames.get(name));
    const isSame = known && known.slot.group === resource.group && known.slot.binding === resource.binding;
    const printed = isSame ? known.printed : this.names.global(name);
    if (!known) this.#resourceNames.set(name, { slot: resource, printed });
    return printed;
  }

  protected nameLocal(variable: Variable): string {
    const name = this.names.local(variable.name);
    // Copies of a function share their locals, and each may name them differently.
    if (name !== variable.name) this.#renamed.set(variable, name);
    else if (this.#renamed.size > 0) this.#renamed.delete(variable);
    return name;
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
  #withCallees(code: FunctionDeclaration | Block): string {
    const callees: FunctionDeclaration[] = (this.#callees = []);
    this.#hasSplitChain = false;
    const scope = this.names.open();
    const text = Array.isArray(code) ? this.#indented(code as Block) : this.#function(code as FunctionDeclaration);
    this.names.close(scope);
    for (let i = 0; i < callees.length; i++) {
      if (this.#unprinted.delete(callees[i])) this.declarations.functions.push(this.#withCallees(callees[i]));
    }
    return text;
  }

  /** Declares all that a module reaches, and gives the text of that. Resources have the first choice of names. */
  keep({ resources, run }: Module): string {
    for (const resource of resources) this.globalName(resource);
    this.#withCallees(run);
    return this.declarations.text();
  }

  /** The lines of an entry point. Printing them may add to the prologue, so that is printed second. */
  entryBody(body: Block): string {
    const lines = this.#withCallees(body);
    return this.prologue.length > 0 ? this.#withCallees(this.prologue) + lines : lines;
  }

  /** For a printer that has printed nothing: a function's text, unless that needs other declarations. */
  protected printAlone(node: FunctionDeclaration): string | undefined {
    const text = this.#withCallees({ ...node, isShared: false });
    return this.declarations.size === 1 ? text : undefined;
  }

  #function(node: FunctionDeclaration): string {
    const { body, result, at } = node;
    const name = this.declarations.nameOf(node) ?? this.declarations.setName(node, node.name);
    const shared = node.isShared && name === node.name && this.sharedText(node);
    if (shared) return shared;
    const signature = this.signature(node, name);
    let lines = this.#indented(body);
    if (this.#isTooDeep) fail(at, `The statements of "${node.name}" are nested too deeply for a browser.`);
    // Once a chain is split, a compiler can no longer see that all of its arms return.
    const endsPlainly =
      result === voidType || (this.#hasSplitChain ? body.at(-1)?.kind === "return" : endsInReturn(body));
    if (!endsPlainly) lines += this.#indented([returnValue(zero(result))]);
    // Joining makes one flat string, so the many pieces need not outlive the function.
    return [signature, this.#enclosed(lines)].join(" ");
  }

  // Expressions

  expression(original: Expression, limit: number = Level.any): string {
    if (original.kind === "variable") return this.reference(original.variable, limit);
    const node = this.legalExpression(original);
    if (node !== original) return this.expression(node, limit);
    switch (node.kind) {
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
        return this.construct(node.type, node.args);
      case "convert":
        return `${this.type(node.type)}(${this.expression(node.operand)})`;
      case "bitcast":
        return this.bitcast(node);
      case "swizzle":
        return this.base(node.operand) + swizzleText(node.lanes);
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
    return `${name}(${this.arguments(args)})`;
  }

  protected unary({ operator, operand }: Unary, limit: number): string {
    return grouped(operator + this.expression(operand, Level.primary), Level.unary, limit);
  }

  /** What a member, an index or a swizzle follows. */
  protected base(node: Expression): string {
    return this.expression(node, Level.primary);
  }

  protected binary({ operator, left, right }: Binary, limit: number): string {
    const binding = bindings.get(operator)!;
    const continuesChain =
      binding.level === Level.any &&
      left.kind === "binary" &&
      left.operator === operator &&
      operator !== "<<" &&
      operator !== ">>";
    const first = this.expression(left, continuesChain ? Level.any : binding.left);
    return grouped(first + binding.text + this.expression(right, binding.right), binding.level, limit);
  }

  /** With commas between them. */
  protected arguments(args: readonly Expression[], callee?: FunctionDeclaration): string {
    let text = "";
    for (let i = 0; i < args.length; i++) {
      const arg = this.argument(args[i], i === args.length - 1, callee?.parameters[i]);
      text = i > 0 ? text + ", " + arg : arg;
    }
    return text;
  }

  protected abstract argument(node: Expression, isLast: boolean, parameter?: Variable): string;

  protected construct(type: Type, parts: readonly Expression[]): string {
    const list = this.arguments(parts);
    return `${this.type(type)}(${list})`;
  }

  #scalar(type: Type, value: number, written?: number): string {
    const { scalar } = type as ScalarType;
    if (scalar === "bool") return value ? "true" : "false";
    return scalar === "i32" ? `${value}` : scalar === "u32" ? `${value}u` : this.float(scalar, value, written);
  }

  protected constant(type: Type, value: Value): string {
    if (typeof value === "number") return this.#scalar(type, value);
    // An array or struct that holds an infinity or a NaN is written out at each use, and so inside any that is made of it.
    const isRepeated = (type.kind === "array" || type.kind === "struct") && !isFiniteValue(value);
    if (isRepeated && (this.#listedParts += value.length) > limits.listedParts) {
      fail(undefined, `Writing out the shader's constants would take more than ${limits.listedParts} elements.`);
    }
    const isSplat = type.kind === "vector" && value.every((lane) => Object.is(lane, value[0]));
    return this.construct(
      type,
      (isSplat ? [value[0]] : value).map((part, i) => constant(partType(type, i), part)),
    );
  }

  // Statements

  protected line(text: string): string {
    return `${this.#indent}${text}\n`;
  }

  #indented(code: Block | (() => string)): string {
    const outer = this.#indent;
    this.#indent += "  ";
    const lines = typeof code === "function" ? code() : this.statements(code);
    this.#indent = outer;
    return lines;
  }

  #enclosed(lines: string): string {
    return lines ? `{\n${lines}${this.#indent}}` : "{}";
  }

  /** Indents some statements, or the lines that a function gives, and ends the scope of their locals. */
  protected braces(code: Block | (() => string)): string {
    const scope = this.names.open();
    const lines = this.#indented(code);
    this.names.close(scope);
    return this.#enclosed(lines);
  }

  protected block(block: Block, levels = 2): string {
    this.#depth += levels;
    this.#isTooDeep ||= this.#depth > this.deepestStatement;
    const text = this.braces(block);
    this.#depth -= levels;
    return text;
  }

  /** Leaves out what follows a jump. */
  protected statements(block: Block): string {
    let text = "";
    for (let i = 0; i < block.length; i++) {
      const node = block[i];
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
        return (
          this.expression(node.target) + (node.operator ? ` ${node.operator}= ` : " = ") + this.expression(node.value)
        );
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
    return block.length === 1
      ? (this.legalStatement(block[0]) ?? block)
      : block.flatMap((node) => this.legalStatement(node) ?? node);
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
        return this.#indent + this.inline(node) + ";\n";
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
    for (let i = 0; i < arms.length; i++) {
      text += `${i > 0 ? " else if " : "if "}${this.subject(arms[i].condition)} ${this.block(arms[i].then)}`;
    }
    const { otherwise } = arms[arms.length - 1];
    return this.line(otherwise.length > 0 ? `${text} else ${this.block(otherwise)}` : text);
  }

  #loop(node: Loop): string {
    const start = this.legalBlock(node.start);
    if (start.length > 1 || !start.every(isInline))
      return this.line(this.block([...start, loop({ ...node, start: [] })], 1));
    const continuing = this.legalBlock(node.continuing);
    const scope = this.names.open();
    const text = this.loop(loop({ ...node, start, continuing }));
    this.names.close(scope);
    return text;
  }
}

/** Remembers what `print` gives for each function, even if that is nothing. */
export function remembered(print: (node: FunctionDeclaration) => string | undefined): typeof print {
  const texts = new WeakMap<FunctionDeclaration, string | undefined>();
  return (node) => texts.get(node) ?? (texts.has(node) ? undefined : texts.set(node, print(node)).get(node));
}
