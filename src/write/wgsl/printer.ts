import { fail } from "../../base/error.ts";
import { builtins, type BuiltinName } from "../../ir/builtins.ts";
import { binary, bitcast, constant, reference, unary } from "../../ir/expressions.ts";
import {
  Has,
  type Binary,
  type Block,
  type BuiltinCall,
  type Cast,
  type Expression,
  type FunctionDeclaration,
  type Loop,
  type Statement,
  type Switch,
  type TextureCall,
  type Value,
  type Variable,
} from "../../ir/nodes.ts";
import { assign, breakOut, ifElse, loop } from "../../ir/statements.ts";
import { f32, typeName, voidType, type PlainType, type Scalar, type StructType, type Type } from "../../ir/types.ts";
import { isZeroValue } from "../../ir/values.ts";
import { legalBitcast } from "../half-bits.ts";
import { floatText, isConstant, nonFiniteBits } from "../numbers.ts";
import { bindings, grouped, Level } from "../precedence.ts";
import { isInline, Printer, remembered } from "../printer.ts";
import {
  atRunTime,
  isRefusedOperand,
  legalAssignment,
  legalBuiltin,
  legalInequality,
  nonFinite,
} from "./operations.ts";
import { argumentsOf, functionName, legalTexture } from "./textures.ts";
import { memberNames, nameRules } from "./words.ts";

const suffixes: Partial<Record<Scalar, string>> = { f32: "f", f16: "h", i32: "i", u32: "u" };

/** By the type's id. */
const shortNames: string[] = [];

function shortName(type: Type): string {
  if (type.kind !== "vector" && type.kind !== "matrix") return typeName(type);
  const shape = type.kind === "vector" ? `vec${type.size}` : `mat${type.columns}x${type.rows}`;
  return shape + (suffixes[type.scalar] ?? "<bool>");
}

/** `a < b, c > d` would parse as a template. */
const mayOpenTemplate = (node: Expression): boolean =>
  node.kind === "binary" && (node.operator === "<" || node.operator === "&&" || node.operator === "||");

/** Browsers allow no longer array outside a storage buffer. */
const LONGEST_ARRAY = 65_535;

function checkArrays(type: Type, variable: Variable): void {
  if (type.scalarCount <= LONGEST_ARRAY) return;
  if (type.kind === "struct") type.members.forEach((member) => checkArrays(member.type, variable));
  if (type.kind !== "array") return;
  if (type.length > LONGEST_ARRAY)
    fail(variable.at, `In WGSL, "${variable.name}" can have at most ${LONGEST_ARRAY} elements.`);
  checkArrays(type.element, variable);
}

export class WgslPrinter extends Printer {
  usesDerivatives: boolean;
  usesF16: boolean;
  protected readonly deepestStatement = 126;
  /** Whether an override has the name of a built-in function. */
  #hidesBuiltin: boolean;

  static readonly #sharedText = remembered((node) => {
    const printer = new WgslPrinter();
    const text = printer.printAlone(node);
    return printer.usesF16 || printer.usesDerivatives ? undefined : text;
  });

  constructor(below?: WgslPrinter) {
    super(nameRules, below);
    this.usesDerivatives = below?.usesDerivatives ?? false;
    this.usesF16 = below?.usesF16 ?? false;
    this.#hidesBuiltin = !!below && below.#hidesBuiltin;
  }

  protected sharedText(node: FunctionDeclaration): string | undefined {
    return this.#hidesBuiltin ? undefined : WgslPrinter.#sharedText(node);
  }

  protected legalExpression(node: Expression): Expression {
    switch (node.kind) {
      case "binary":
        if (node.operator === "!=") return legalInequality(node);
        if (node.type.scalar === "f32" || !isRefusedOperand(node.operator, node.right)) return node;
        return binary(node.operator, node.left, atRunTime(this.helpers, node.right));
      case "bitcast":
        if (node.type.scalar === "f16" || node.operand.type.scalar === "f16") return legalBitcast(node, this.helpers);
        // What is left unfolded may be a NaN.
        if (node.operand.value === undefined) return node;
        return bitcast(atRunTime(this.helpers, node.operand), node.type as PlainType);
      case "builtin":
        return legalBuiltin(node, this.helpers);
      case "texture":
        return legalTexture(node, this.helpers);
      default:
        return node;
    }
  }

  protected legalStatement(node: Statement): Block | undefined {
    return node.kind === "assign" ? legalAssignment(node, this.helpers) : undefined;
  }

  // Types and declarations

  type(type: Type): string {
    if (type.kind === "struct") return this.declarations.nameOf(type) ?? this.#declareStruct(type);
    if (type.kind === "array") return `array<${this.type(type.element)}${type.length ? `, ${type.length}` : ""}>`;
    if (type.scalar === "f16") this.usesF16 = true;
    return (shortNames[type.id] ??= shortName(type));
  }

  protected memberNames(type: StructType): readonly string[] {
    return memberNames(type);
  }

  #declareStruct(type: StructType): string {
    const name = this.declarations.setName(type, this.names.global(type.name));
    const names = memberNames(type);
    let members = "";
    type.members.forEach(({ type: memberType, align, size }, i) => {
      const attributes = (align ? `@align(${align}) ` : "") + (size ? `@size(${size}) ` : "");
      members += `  ${attributes}${names[i]}: ${this.type(memberType)},\n`;
    });
    this.declarations.types.push(`struct ${name} {\n${members}}`);
    return name;
  }

  /** A pipeline sets an override by its id, or else by its name. */
  override globalName(variable: Variable): string {
    const keepsName = variable.space === "override" && variable.overrideId === undefined;
    if (!keepsName) return super.globalName(variable);
    // A function's name is refused only where the function is needed.
    if (nameRules.reserved.has(variable.name) && !builtins.has(variable.name as BuiltinName)) {
      fail(
        variable.at,
        `The override "${variable.name}" hides a built-in name. Give it an @id, or a value in "constants".`,
      );
    }
    this.#hidesBuiltin ||= builtins.has(variable.name as BuiltinName);
    return this.names.claim(variable.name);
  }

  protected declareGlobal(variable: Variable, name: string): string {
    const { type, initial, at } = variable;
    if (type.kind === "texture" && type.dimension === "attachment") fail(at, "WGSL has no input attachments.");
    if (variable.space !== "storage") checkArrays(type, variable);
    const head = `${globalKeyword(variable)} ${name}: ${this.type(type)}`;
    if (!initial) return `${head};`;
    if (initial.value === undefined || isConstant(initial)) return `${head} = ${this.expression(initial)};`;
    this.prologue.push(assign(reference(variable), initial));
    return `${head};`;
  }

  protected declareLocal(variable: Variable, value: Expression, isConstant: boolean): string {
    checkArrays(variable.type, variable);
    // Literals default to the IR's types in a `let` or a `var`, but would stay abstract in a `const`.
    const type = isConstant && this.type(variable.type);
    const initial = this.expression(value);
    const name = this.nameLocal(variable);
    return type
      ? `const ${name}: ${type} = ${initial}`
      : (variable.space === "let" ? "let " : "var ") + name + " = " + initial;
  }

  protected signature({ parameters, result }: FunctionDeclaration, name: string): string {
    const returns = result === voidType ? "" : ` -> ${this.type(result)}`;
    let list = "";
    for (const parameter of parameters) {
      const { reference } = parameter;
      const type = this.type(parameter.type);
      list += `${list && ", "}${this.nameLocal(parameter)}: ${reference ? `ptr<${reference}, ${type}>` : type}`;
    }
    return `fn ${name}(${list})${returns}`;
  }

  // Expressions

  protected float(scalar: Scalar, value: number, written?: number): string {
    if (!Number.isFinite(value)) return this.expression(nonFinite(this.helpers, scalar, nonFiniteBits(value)));
    if (scalar === "f32") return floatText(value, written);
    this.usesF16 = true;
    return `${floatText(value, Math.abs(value) < 65504 ? written : undefined)}h`;
  }

  protected override constant(type: Type, value: Value): string {
    const isShort = type.kind === "scalar" || type.kind === "vector";
    return !isShort && isZeroValue(value) ? `${this.type(type)}()` : super.constant(type, value);
  }

  /** WGSL computes in 64 bits between two literals, unless one has a suffix. */
  protected override binary(node: Binary, limit: number): string {
    const { operator, left, right, type } = node;
    if (type !== f32 || left.kind !== "constant" || right.kind !== "constant") return super.binary(node, limit);
    const { text, level } = bindings.get(operator)!;
    return grouped(`${this.expression(left)}f${text}${this.expression(right)}`, level, limit);
  }

  protected reference(variable: Variable, limit: number): string {
    const name = this.variable(variable);
    return variable.reference ? grouped(`*${name}`, Level.unary, limit) : name;
  }

  #pointerTo(place: Expression): string {
    if (place.kind === "variable" && place.variable.reference) return this.variable(place.variable);
    return `&${this.expression(place)}`;
  }

  protected element(text: string): string {
    return text;
  }

  protected argument(node: Expression, isLast: boolean, parameter?: Variable): string {
    if (parameter?.reference) return this.#pointerTo(node);
    return this.expression(node, !isLast && mayOpenTemplate(node) ? Level.sum : Level.any);
  }

  protected override call(callee: FunctionDeclaration, args: readonly Expression[]): string {
    const list = this.arguments(args, callee);
    return `${this.function(callee)}(${list})`;
  }

  protected bitcast({ type, operand }: Cast): string {
    return `bitcast<${this.type(type)}>(${this.expression(operand)})`;
  }

  protected builtin({ name, args, at, has }: BuiltinCall): string {
    if (this.#hidesBuiltin && this.names.isTaken(name)) {
      fail(at, `The override "${name}" hides a built-in function that is needed.`);
    }
    if (has & Has.derivative) this.usesDerivatives = true;
    if (name !== "arrayLength" && args[0].type.kind !== "atomic") return this.apply(name, args);
    return `${name}(${this.#pointerTo(args[0])}${args.length > 1 ? ", " : ""}${this.arguments(args.slice(1))})`;
  }

  protected texture(node: TextureCall): string {
    const { level, gradientX } = node.operands;
    if (node.operation === "sample" && !level && !gradientX) this.usesDerivatives = true;
    return this.apply(functionName(node), argumentsOf(node));
  }

  // Statements

  protected override evaluate(node: Expression): string {
    if (node.kind === "call" || node.type === voidType) return this.expression(node);
    const isBuffer = node.kind === "variable" && node.variable.space === "storage";
    return `_ = ${isBuffer ? this.#pointerTo(node) : this.expression(node)}`;
  }

  protected subject(node: Expression): string {
    return this.expression(node);
  }

  protected cases({ selector, cases }: Switch): string {
    const lines = cases.map(({ values, isDefault, body }) => {
      const labels = values.map((value) => this.expression(constant(selector.type, value)));
      const head = isDefault ? "default" : `case ${labels.join(", ")}`;
      return this.line(`${head}: ${this.block(body)}`);
    });
    return lines.join("");
  }

  protected loop(node: Loop): string {
    return this.line(this.#loop(node));
  }

  #loop(node: Loop): string {
    const { start, condition, body, continuing, breakIf } = node;
    const fitsHead = !breakIf && continuing.length <= 1 && continuing.every((s) => isInline(s) && s.kind !== "declare");
    if (fitsHead && start.length + continuing.length > 0) return this.forLoop(node);
    if (fitsHead) return `${condition ? `while ${this.expression(condition)}` : "loop"} ${this.block(body)}`;
    if (start.length > 0) return this.block([...start, loop({ ...node, start: [] })], 1);

    const test = condition ? [ifElse(unary("!", condition), [breakOut])] : [];
    const end = (): string =>
      this.statements(continuing) + (breakIf ? this.line(`break if ${this.expression(breakIf)};`) : "");
    return `loop ${this.braces(() => this.statements([...test, ...body]) + this.line(`continuing ${this.braces(end)}`))}`;
  }
}

function globalKeyword({ space, resource, overrideId }: Variable): string {
  if (space === "constant") return "const";
  if (space === "override") return overrideId === undefined ? "override" : `@id(${overrideId}) override`;
  if (!resource) return "var<private>";
  const slot = `@group(${resource.group}) @binding(${resource.binding})`;
  if (space === "handle") return `${slot} var`;
  return `${slot} var<${space}${space === "storage" && resource.writable ? ", read_write" : ""}>`;
}
