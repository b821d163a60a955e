import { fail } from "../../base/error.ts";
import { builtins } from "../../ir/builtins.ts";
import { constant, reference, scalarOf, unary, zero } from "../../ir/expressions.ts";
import type { Module } from "../../ir/module.ts";
import type {
  Binary,
  BinaryOperator,
  Block,
  BuiltinCall,
  Cast,
  Expression,
  FunctionDeclaration,
  Loop,
  Statement,
  Switch,
  TextureCall,
  Unary,
  Value,
  Variable,
} from "../../ir/nodes.ts";
import { assign, breakOut } from "../../ir/statements.ts";
import {
  partType,
  withScalar,
  type ArrayType,
  type PlainType,
  type Scalar,
  type StructType,
  type TextureType,
  type Type,
} from "../../ir/types.ts";
import { isZeroValue, zeroValue } from "../../ir/values.ts";
import { hasEffects } from "../../ir/walk.ts";
import { legalBitcast } from "../half-bits.ts";
import { floatText, isConstant, nonFiniteBits } from "../numbers.ts";
import { grouped, Level } from "../precedence.ts";
import { Printer, remembered } from "../printer.ts";
import { isDoWhile, withoutContinuing } from "./loops.ts";
import { legalAssignment, legalBinary, legalBuiltin, maySkip } from "./operations.ts";
import { polyfills } from "./polyfills.ts";
import { Resources } from "./resources.ts";
import { textureFunction } from "./textures.ts";
import { memberNames, nameRules } from "./words.ts";

const scalarNames: Partial<Record<Scalar, string>> = { bool: "bool", i32: "int", u32: "uint" };

const vectorComparisons: Partial<Record<BinaryOperator, string>> = {
  "==": "equal",
  "!=": "notEqual",
  "<": "lessThan",
  "<=": "lessThanEqual",
  ">": "greaterThan",
  ">=": "greaterThanEqual",
};

/** By the scalars that a bitcast goes from and to. Between integers, a conversion keeps the bits. */
const bitcasts: Record<string, string | undefined> = {
  "f32 i32": "floatBitsToInt",
  "f32 u32": "floatBitsToUint",
  "i32 f32": "intBitsToFloat",
  "u32 f32": "uintBitsToFloat",
};

/** A function gives the zero of a larger type, as a constructor must list every element. */
const LARGEST_LISTED_ZERO = 32;

/** Constants that need such a function, or another of these. In GLSL they must be variables. */
const computedConstants = new WeakSet<Variable>();

/** glslang cannot read these inside `layout(...)` once a struct has the name. */
const layoutWords = ["location", "index", "std140", "row_major"];

export class GlslPrinter extends Printer {
  readonly resources: Resources;
  protected readonly deepestStatement = 255;
  /** Counts what has been printed that is constant in the IR, but not in GLSL. */
  #computedParts = 0;

  static readonly #sharedText = remembered((node) =>
    new GlslPrinter({ stage: "fragment", resources: [] }).printAlone(node),
  );

  constructor(module: Pick<Module, "stage" | "resources">, below?: GlslPrinter) {
    super(nameRules, below);
    this.resources = new Resources(this, module, below?.resources);
  }

  protected sharedText(node: FunctionDeclaration): string | undefined {
    return GlslPrinter.#sharedText(node);
  }

  protected legalExpression(node: Expression): Expression {
    switch (node.kind) {
      case "binary":
        return legalBinary(node, this.helpers);
      case "bitcast":
        return legalBitcast(node, this.helpers);
      case "builtin":
        return legalBuiltin(node, this.helpers);
      default:
        return node;
    }
  }

  protected legalStatement(node: Statement): Block | undefined {
    if (node.kind === "evaluate") return hasEffects(node.value) ? undefined : [];
    return node.kind === "assign" ? legalAssignment(node) : undefined;
  }

  // Types and declarations

  type(type: Type): string {
    switch (type.kind) {
      case "scalar":
        return scalarNames[type.scalar] ?? "float";
      case "vector":
        return `${scalarNames[type.scalar]?.[0] ?? ""}vec${type.size}`;
      case "matrix":
        return type.columns === type.rows ? `mat${type.rows}` : `mat${type.columns}x${type.rows}`;
      case "array":
        return `${this.#elementType(type)}[${type.length}]`;
      case "struct":
        return this.declarations.nameOf(type) ?? this.#declareStruct(type, type.name, this.#members(type));
      default:
        return "void";
    }
  }

  /** GLSL ES 3.00 has no arrays of arrays, so an inner array is the one member of a struct. */
  #elementType({ element }: ArrayType): string {
    if (element.kind !== "array") return this.type(element);
    return (
      this.declarations.nameOf(element) ??
      this.#declareStruct(element, "Array", `  ${this.declarator(element, "items")};\n`)
    );
  }

  protected element(text: string, type: Type): string {
    return type.kind === "array" ? `${text}.items` : text;
  }

  declarator(type: Type, name: string): string {
    return type.kind === "array" ? `${this.#elementType(type)} ${name}[${type.length}]` : `${this.type(type)} ${name}`;
  }

  protected memberNames(type: StructType): readonly string[] {
    return memberNames(type);
  }

  #members(struct: StructType): string {
    return struct.members.map(({ type }, i) => `  ${this.declarator(type, memberNames(struct)[i])};\n`).join("");
  }

  #declareStruct(type: Type, wanted: string, members: string): string {
    const name = this.declarations.setName(
      type,
      this.names.global(layoutWords.includes(wanted) ? `${wanted}_` : wanted),
    );
    this.declarations.types.push(`struct ${name} {\n${members}};`);
    return name;
  }

  /** The text of a variable's constant value, unless GLSL would have to compute it. */
  #constantExpression(variable: Variable, node: Expression): string | undefined {
    const before = this.#computedParts;
    const text = this.expression(node);
    if (this.#computedParts === before) return text;
    if (variable.space !== "private") computedConstants.add(variable);
    return undefined;
  }

  protected declareGlobal(variable: Variable, name: string): string {
    const { space, type, at } = variable;
    if (space === "uniform") return this.resources.block(variable, name, this.#members(type as StructType));
    if (space === "storage") fail(at, `GLSL ES 3.00 has no storage buffers, such as "${variable.name}".`);
    if (space === "override" && !variable.initial) {
      fail(at, `GLSL has no overrides, so "${variable.name}" needs a default or a value in "constants".`);
    }
    const declarator = this.declarator(type, name);
    const initial = variable.initial ?? zero(type);
    const text = isConstant(initial) && this.#constantExpression(variable, initial);
    if (text) return `${space === "private" ? "" : "const "}${declarator} = ${text};`;
    this.prologue.push(assign(reference(variable), initial));
    return `${declarator};`;
  }

  protected declareLocal(variable: Variable, value: Expression, isConstant: boolean): string {
    const text = isConstant && this.#constantExpression(variable, value);
    const initial = text || this.expression(value);
    return `${text ? "const " : ""}${this.#declareLocal(variable)} = ${initial}`;
  }

  #declareLocal(variable: Variable): string {
    return this.declarator(variable.type, this.nameLocal(variable));
  }

  protected signature({ parameters, result }: FunctionDeclaration, name: string): string {
    const list = parameters.map((parameter) => (parameter.reference ? "inout " : "") + this.#declareLocal(parameter));
    return `${this.type(result)} ${name}(${list.join(", ")})`;
  }

  /** Declares a function that is written as text, once for each key. */
  #textFunction(wanted: string, key: string, result: Type, rest: () => string): string {
    const known = this.declarations.nameOf(key);
    if (known !== undefined) return known;
    const name = this.declarations.setName(key, this.names.global(wanted));
    this.declarations.functions.push(`${this.type(result)} ${name}${rest()}\n}`);
    return name;
  }

  #zeroFunction(type: ArrayType | StructType): string {
    this.#computedParts++;
    return this.#textFunction("zeros", `zeros ${type.id}`, type, () => {
      if (type.kind === "struct") return `() {\n  return ${super.constant(type, zeroValue(type))};`;
      const [array, i] = [this.names.global("array"), this.names.global("element")];
      const fill = `${this.element(`${array}[${i}]`, type.element)} = ${this.constant(partType(type), zeroValue(type.element))}`;
      const loop = `for (int ${i} = 0; ${i} < ${type.length}; ${i}++) ${fill};`;
      return `() {\n  ${this.declarator(type, array)};\n  ${loop}\n  return ${array};`;
    });
  }

  #polyfill({ name, type, args }: BuiltinCall, body: string): string {
    const first = args[0].type as PlainType;
    return this.#textFunction(name, `${name} ${first.id}`, type, () => {
      const parameters = args.map((arg, i) => this.declarator(arg.type, "abcd"[i]));
      const typed = body.replace(/\bT\b/g, this.type(first)).replace(/\bU\b/g, this.type(withScalar(first, "u32")));
      return `(${parameters.join(", ")}) {${typed}`;
    });
  }

  // Expressions

  protected float(scalar: Scalar, value: number, written?: number): string {
    if (Number.isFinite(value)) return floatText(value, scalar === "f32" ? written : undefined);
    return `uintBitsToFloat(0x${nonFiniteBits(value).toString(16)}u)`;
  }

  protected override constant(type: Type, value: Value): string {
    const isLarge = (type.kind === "array" || type.kind === "struct") && type.scalarCount > LARGEST_LISTED_ZERO;
    if (isLarge && isZeroValue(value)) return `${this.#zeroFunction(type)}()`;
    return type.kind === "matrix" && isZeroValue(value) ? `${this.type(type)}(0.0)` : super.constant(type, value);
  }

  protected override construct(type: Type, parts: readonly Expression[]): string {
    if (type.kind !== "array" || type.element.kind !== "array") return super.construct(type, parts);
    const texts = parts.map((part) => this.expression(part));
    return `${this.type(type)}(${texts.map((text) => `${this.#elementType(type)}(${text})`).join(", ")})`;
  }

  protected argument(node: Expression): string {
    return this.expression(node);
  }

  protected reference(variable: Variable): string {
    const name = this.variable(variable);
    if (variable.value !== undefined && computedConstants.has(variable)) this.#computedParts++;
    return name;
  }

  protected override unary(node: Unary, limit: number): string {
    return node.operator === "!" && node.type.kind === "vector"
      ? this.apply("not", [node.operand])
      : super.unary(node, limit);
  }

  protected override binary(node: Binary, limit: number): string {
    const name = node.type.kind === "vector" && vectorComparisons[node.operator];
    return name ? this.apply(name, [node.left, node.right]) : super.binary(node, limit);
  }

  protected bitcast(node: Cast): string {
    return this.apply(bitcasts[`${scalarOf(node.operand)} ${scalarOf(node)}`] ?? this.type(node.type), [node.operand]);
  }

  protected builtin(node: BuiltinCall, limit: number): string {
    const { name, args, at } = node;
    if (name === "select") return this.#select(args, limit);
    const body = polyfills[name];
    if (body) return this.apply(this.#polyfill(node, body), args);
    // There is one kind of derivative. The built-ins with no name in GLSL work on storage buffers.
    const glsl = builtins.get(name)!.glsl?.replace(/Coarse|Fine/, "");
    return this.apply(glsl ?? fail(at, `GLSL ES 3.00 has no storage buffers, which "${name}" needs.`), args);
  }

  #select(args: readonly Expression[], limit: number): string {
    if (args[2].type.kind !== "scalar" || !args.every(maySkip)) return this.apply("mix", args);
    const [ifFalse, ifTrue, condition] = args.map((arg) => this.expression(arg, Level.comparison));
    return grouped(`${condition} ? ${ifTrue} : ${ifFalse}`, Level.any, limit);
  }

  protected texture(node: TextureCall): string {
    const { operation, operands, type } = node;
    const sampler = this.resources.sampler(node);
    const [name, args] = textureFunction(node);
    const text = `${name}(${sampler}, ${this.arguments(args)})`;
    if (name === "textureSize") return `${this.type(type)}(${text}${operation === "layers" ? ".z" : ""})`;
    return (operands.texture.type as TextureType).sampled === "depth" && !operands.compare ? `${text}.x` : text;
  }

  // Statements

  protected subject(node: Expression): string {
    return `(${this.expression(node)})`;
  }

  protected cases({ selector, cases }: Switch): string {
    const lines = cases.map(({ values, isDefault, body }) => {
      const labels = values.map((value) => `case ${this.expression(constant(selector.type, value))}:`);
      return this.line(`${isDefault ? "default:" : labels.join(" ")} ${this.block([...body, breakOut])}`);
    });
    return lines.join("");
  }

  protected loop(node: Loop): string {
    const { start, condition, body, continuing, breakIf } = node;
    const plain = withoutContinuing(node);
    if (plain) return this.statements(plain);
    if (isDoWhile(node)) return this.line(`do ${this.block(body)} while ${this.subject(negated(breakIf!))};`);
    if (start.length + continuing.length > 0) return this.line(this.forLoop(node));
    return this.line(`while ${condition ? this.subject(condition) : "(true)"} ${this.block(body)}`);
  }
}

const negated = (node: Expression): Expression => (node.kind === "unary" ? node.operand : unary("!", node));
