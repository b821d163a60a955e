import {
  commonType,
  isValue,
  sizeOf,
  type BlendArithmetic,
  type Comparison,
  type Operand,
  type Scalar,
  type Value,
  type ValueType,
} from "./arithmetic.ts";

export type Language = "wgsl" | "glsl";

/** An expression. Nothing is printed until the whole function is known, so what is unused costs nothing. */
interface Node extends Value {
  readonly operands: readonly Node[];
  readonly print: (...operands: string[]) => string;
  /** An "operator" needs brackets inside another, or before a "swizzle". A "leaf" is short enough to repeat. */
  readonly form: "call" | "operator" | "swizzle" | "leaf";
}

const node = (form: Node["form"], type: ValueType, operands: readonly Value[], print: Node["print"]): Node => ({
  form,
  type,
  operands: operands as readonly Node[],
  print,
});

export const named = (type: ValueType, name: string): Value => node("leaf", type, [], () => name);

export const call = (type: ValueType, name: string, args: readonly Value[]): Value =>
  node("call", type, args, (...texts) => `${name}(${texts.join(", ")})`);

const glslScalars: Partial<Record<Scalar, string>> = { f32: "float", i32: "int", u32: "uint", bool: "bool" };

function typeName(language: Language, { scalar, size }: ValueType): string {
  if (language === "wgsl") return size === 1 ? scalar : `vec${size}${scalar[0]}`;
  return size === 1 ? glslScalars[scalar]! : `${scalar === "f32" ? "" : scalar[0]}vec${size}`;
}

/** GLSL states every precision, so that the function means the same whatever the shader's default is. */
const glslDeclaration = (type: ValueType, name: string): string =>
  `${type.scalar === "bool" ? "" : "highp "}${typeName("glsl", type)} ${name}`;

/** Nine digits tell any two `f32` values apart. */
function literal(scalar: Scalar, value: number): Value {
  const digits = String(scalar === "f32" ? Number(value.toPrecision(9)) : value);
  const suffix = scalar === "u32" ? "u" : scalar === "f32" && !/[.e]/.test(digits) ? ".0" : "";
  return named({ scalar, size: 1 }, digits + suffix);
}

const asValue = (scalar: Scalar, operand: Operand): Value => (isValue(operand) ? operand : literal(scalar, operand));

const infix = (type: ValueType, symbol: string, operands: readonly Value[]): Value =>
  node("operator", type, operands, (a, b) => `${a} ${symbol} ${b}`);

/** Both languages take a scalar beside a vector here. */
const arithmetic =
  (symbol: string) =>
  (...operands: Operand[]): Value => {
    const type = commonType(operands);
    return infix(
      type,
      symbol,
      operands.map((operand) => asValue(type.scalar, operand)),
    );
  };

const comparisons: Record<Comparison, readonly [symbol: string, glsl: string]> = {
  equal: ["==", "equal"],
  less: ["<", "lessThan"],
  "less-equal": ["<=", "lessThanEqual"],
};

/** Builds expressions of WGSL or GLSL ES 3.00. */
export function textArithmetic(language: Language): BlendArithmetic {
  const isWgsl = language === "wgsl";
  const construct = (type: ValueType, parts: readonly Operand[]): Value =>
    call(
      type,
      typeName(language, type),
      parts.map((part) => asValue(type.scalar, part)),
    );
  const widen = (type: ValueType, operands: readonly Operand[]): Value[] =>
    operands.map((operand) =>
      sizeOf(operand) < type.size ? construct(type, [operand]) : asValue(type.scalar, operand),
    );
  const bitwise =
    (symbol: string) =>
    (...operands: Operand[]): Value =>
      infix(commonType(operands), symbol, widen(commonType(operands), operands));
  const shift = (symbol: string) => (a: Operand, count: number) =>
    infix(commonType([a]), symbol, [a as Value, ...widen({ scalar: "u32", size: sizeOf(a) }, [count])]);

  return {
    constant: (type, value) => construct(type, [value].flat()),
    add: arithmetic("+"),
    subtract: arithmetic("-"),
    multiply: arithmetic("*"),
    divide: arithmetic("/"),
    math(name, ...args) {
      const type = commonType(args);
      const result = name === "dot" ? { ...type, size: 1 } : type;
      return call(result, name === "round" && !isWgsl ? "roundEven" : name, widen(type, args));
    },
    compare(how, ...operands) {
      const type = commonType(operands);
      const result: ValueType = { scalar: "bool", size: type.size };
      const [symbol, glsl] = comparisons[how];
      const widened = widen(type, operands);
      return isWgsl || type.size === 1 ? infix(result, symbol, widened) : call(result, glsl, widened);
    },
    and: bitwise("&"),
    or: bitwise("|"),
    xor: bitwise("^"),
    not: (a) => node("operator", a.type, [a], (text) => `~${text}`),
    shiftLeft: shift("<<"),
    shiftRight: shift(">>"),
    select(condition, ifTrue, ifFalse) {
      const type: ValueType = { scalar: "f32", size: commonType([condition, ifTrue, ifFalse]).size };
      const args = [...widen(type, [ifFalse, ifTrue]), condition];
      if (isWgsl || condition.type.size > 1) return call(type, isWgsl ? "select" : "mix", args);
      return node("operator", type, args, (no, yes, test) => `${test} ? ${yes} : ${no}`);
    },
    swizzle: (a, lanes) => node("swizzle", { ...a.type, size: lanes.length }, [a], (text) => `${text}.${lanes}`),
    vector(...parts) {
      const size = parts.reduce<number>((total, part) => total + sizeOf(part), 0);
      return construct({ scalar: commonType(parts).scalar, size }, parts);
    },
    convert: (a, scalar) => construct({ ...a.type, scalar }, [a]),
    bitcast(a, scalar) {
      const type = { ...a.type, scalar };
      const glsl = scalar === "f32" ? "uintBitsToFloat" : "floatBitsToUint";
      return call(type, isWgsl ? `bitcast<${typeName(language, type)}>` : glsl, [a]);
    },
  };
}

/** How often each node would be printed. A swizzle is repeated at each use, so its operand counts each time. */
function countUses(current: Node, uses = new Map<Node, number>()): Map<Node, number> {
  const count = (uses.get(current) ?? 0) + 1;
  uses.set(current, count);
  if (count === 1 || current.form === "swizzle") for (const operand of current.operands) countUses(operand, uses);
  return uses;
}

/** A function whose parameters all have the result's type. A value that is used twice gets a name. */
export function printFunction(language: Language, name: string, parameters: readonly string[], result: Value): string {
  const isWgsl = language === "wgsl";
  const uses = countUses(result as Node);
  const names = new Map<Node, string>();
  const lines: string[] = [];

  function print(current: Node, needsBrackets = false): string {
    if (names.has(current)) return names.get(current)!;
    const { form, operands, type } = current;
    const text = current.print(...operands.map((operand) => print(operand, form !== "call")));
    if (form === "leaf" || form === "swizzle") return text;
    if (uses.get(current) === 1) return needsBrackets && form === "operator" ? `(${text})` : text;
    const local = `t${names.size}`;
    names.set(current, local);
    lines.push(`${isWgsl ? `let ${local}` : glslDeclaration(type, local)} = ${text};`);
    return local;
  }

  const returned = print(result as Node);
  const type = typeName(language, result.type);
  const list = parameters
    .map((parameter) => (isWgsl ? `${parameter}: ${type}` : glslDeclaration(result.type, parameter)))
    .join(", ");
  const signature = isWgsl ? `fn ${name}(${list}) -> ${type}` : `${glslDeclaration(result.type, name)}(${list})`;
  return `${signature} {\n${[...lines, `return ${returned};`].map((line) => `  ${line}\n`).join("")}}\n`;
}
