import { builtins, letterType, takesArguments } from "./builtins.ts";
import type { EntryPoint, Module } from "./module.ts";
import type { Block, Construct, Expression, FunctionDeclaration, Space, Statement, Variable } from "./nodes.ts";
import { binaryType, unaryType } from "./operators.ts";
import { blockHas } from "./shapes.ts";
import { blockExits, Exit, statementExits } from "./statements.ts";
import { bool, i32, isHandle, isPlain, partCount, partType, typeName, u32, voidType, type Type } from "./types.ts";
import { blocksOf, operandsOf, rootOf } from "./walk.ts";

// Checks the promises of nodes.ts. A failure is a fault of ours, never the user's, so only tests run this.

function check(holds: unknown, rule: string): asserts holds {
  if (!holds) throw new Error(`Invalid IR: ${rule}`);
}

const localSpaces: readonly Space[] = ["let", "function", "parameter"];
const isIndexType = (type: Type): boolean => type === i32 || type === u32;

function isPlace(node: Expression): boolean {
  const root = rootOf(node);
  if (!root) return false;
  return ["function", "private", "output"].includes(root.space) || !!root.reference || !!root.resource?.writable;
}

function constructs({ type, args }: Construct): boolean {
  if (type.kind !== "vector") {
    return args.length === partCount(type) && args.every((arg, i) => arg.type === partType(type, i));
  }
  const lanes = args.reduce(
    (n, arg) => n + (isPlain(arg.type) && arg.type.scalar === type.scalar ? arg.type.size : 5),
    0,
  );
  return lanes === type.size || lanes === 1;
}

/** Whether a node's type follows from its operands. */
function isWellTyped(node: Expression): boolean {
  const types = operandsOf(node).map(({ type }) => type);
  const [first] = types;
  switch (node.kind) {
    case "constant":
      return (typeof node.value === "number") === (node.type.kind === "scalar");
    case "variable":
      return node.type === node.variable.type;
    case "unary":
      return node.type === unaryType(node.operator, first);
    case "binary":
      return node.type === binaryType(node.operator, first, types[1]);
    case "construct":
      return constructs(node);
    case "convert":
      return first.kind === node.type.kind && partCount(first) === partCount(node.type);
    case "bitcast":
      return isPlain(first) && first.scalar !== "bool";
    case "swizzle":
      return first.kind === "vector" && node.lanes.every((lane) => lane < first.size);
    case "index":
      return first.kind !== "struct" && node.type !== voidType && isIndexType(types[1]);
    case "member":
      return first.kind === "struct" && node.type === first.members[node.member].type;
    case "builtin": {
      const signature = builtins.get(node.name)!;
      return takesArguments(signature, node.args) && node.type === letterType(signature.result, types[0]);
    }
    case "call": {
      const { parameters } = node.callee;
      const takes = ({ type, reference }: Variable, i: number): boolean =>
        type === types[i] && (!reference || (!!rootOf(node.args[i]) && node.args[i].kind !== "swizzle"));
      return parameters.length === types.length && parameters.every(takes);
    }
    case "texture": {
      const { texture, sampler } = node.operands;
      const needsSampler = node.operation === "sample" || node.operation === "gather";
      return texture.kind === "variable" && isHandle(texture.type) && needsSampler === (sampler?.kind === "variable");
    }
  }
}

class Validator {
  readonly #finished = new Set<FunctionDeclaration>();
  readonly #running = new Set<FunctionDeclaration>();
  #visible = new Set<Variable>();
  #result: Type = voidType;

  function(node: FunctionDeclaration): void {
    if (this.#finished.has(node)) return;
    check(!this.#running.has(node), `${node.name} is recursive`);
    this.#running.add(node);
    const outer = [this.#visible, this.#result] as const;
    [this.#visible, this.#result] = [new Set(node.parameters), node.result];
    this.block(node.body);
    const allowed = node.result === voidType ? Exit.return | Exit.next : Exit.return;
    check(!(blockExits(node.body) & ~allowed), `${node.name} can end without a return`);
    [this.#visible, this.#result] = outer;
    this.#finished.add(node);
  }

  /** `inside` runs while the block's declarations are still visible. */
  block(block: Block, inside?: () => void): void {
    for (const statement of block) this.#statement(statement);
    inside?.();
    for (const statement of block) if (statement.kind === "declare") this.#visible.delete(statement.variable);
  }

  #typed(node: Expression | undefined, type: Type | undefined, what: string): void {
    if (!node) return;
    this.#expression(node);
    check(node.type === type, `${what} has type ${typeName(node.type)}`);
  }

  #expression(node: Expression): void {
    check(node.type, `a ${node.kind} has operands that it does not take`);
    for (const operand of operandsOf(node)) this.#expression(operand);
    check(
      operandsOf(node).every(({ has }) => !(has & ~node.has)),
      `a ${node.kind} lacks bits of its operands`,
    );
    check(isWellTyped(node), `a ${node.kind} of type ${typeName(node.type)} has the wrong operands`);
    check(!typeName(node.type).includes("abstract-"), "an abstract type is left");
    if (node.kind === "call") this.function(node.callee);
    if (node.kind === "variable" && localSpaces.includes(node.variable.space)) {
      check(this.#visible.has(node.variable), `${node.variable.name} is not in scope`);
    }
  }

  #statement(node: Statement): void {
    check(
      blocksOf(node).every((block) => !(blockHas(block) & ~node.has)),
      `a ${node.kind} lacks bits of its blocks`,
    );
    switch (node.kind) {
      case "declare": {
        const { name, space, type } = node.variable;
        check(space === "function" || (space === "let" && node.value), `${name} cannot be declared so`);
        check(!this.#visible.has(node.variable), `${name} is declared twice`);
        this.#typed(node.value, type, `the value of ${name}`);
        this.#visible.add(node.variable);
        return;
      }
      case "assign": {
        const { target, operator, value } = node;
        this.#expression(target);
        this.#expression(value);
        check(isPlace(target), `${rootOf(target)?.name ?? target.kind} cannot be assigned`);
        const stored = operator ? binaryType(operator, target.type, value.type) : value.type;
        return check(stored === target.type, `${typeName(value.type)} is assigned to ${typeName(target.type)}`);
      }
      case "evaluate":
        return this.#expression(node.value);
      case "return":
        check(node.value || this.#result === voidType, "a return lacks its value");
        return this.#typed(node.value, this.#result, "a returned value");
      case "if":
        this.#typed(node.condition, bool, "a condition");
        this.block(node.then);
        return this.block(node.otherwise);
      case "loop":
        check(statementExits(node), "nothing leaves a loop");
        check(blockExits(node.continuing) === Exit.next, "a loop's continuing part jumps");
        return this.block(node.start, () => {
          this.#typed(node.condition, bool, "a condition");
          this.block(node.body);
          this.block(node.continuing, () => this.#typed(node.breakIf, bool, "a condition"));
        });
      case "switch": {
        const values = node.cases.flatMap((entry) => entry.values);
        this.#expression(node.selector);
        check(isIndexType(node.selector.type), "a selector is no integer");
        check(new Set(values).size === values.length, "a case comes twice");
        check(node.cases.filter((entry) => entry.isDefault).length === 1, "a switch needs one default");
        return node.cases.forEach(({ body }) => this.block(body));
      }
      case "block":
        return this.block(node.body);
    }
  }
}

export function validateModule({ functions, run, inputs, outputs }: Module): void {
  const validator = new Validator();
  for (const node of functions) validator.function(node);
  validator.block(run);
  for (const { name, place } of [...inputs, ...outputs])
    check(rootOf(place)?.space === "private", `${name} is not private`);
}

export function validateEntryPoint({ inputs, outputs, body }: EntryPoint): void {
  for (const { name, io, type } of [...inputs, ...outputs]) {
    check(io?.builtin ?? (io?.location !== undefined && isPlain(type)), `${name} cannot cross a stage's boundary`);
  }
  new Validator().block(body);
  check(blockExits(body) === Exit.next, "an entry point jumps");
}
