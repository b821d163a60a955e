// Runs a stage on the CPU. The IR is turned into closures once, and they compute with the constant folder's arithmetic.
import { foldBuiltin } from "./fold-builtins.ts";
import { foldBinary, foldBitcast, foldConvert, foldProduct, foldUnary } from "./fold.ts";
import type { Module } from "./module.ts";
import type { BinaryOperator, Block, Call, Expression, FunctionDeclaration } from "./nodes.ts";
import type { Loop, Statement, Value, Variable } from "./nodes.ts";
import { Exit } from "./statements.ts";
import { partCount, type Type } from "./types.ts";
import { partsOf, zeroValue } from "./values.ts";

/** Over one run. After this many, every loop stops at once, so that a shader that never ends cannot hang the caller. */
const MOST_ITERATIONS = 1 << 18;

/** Values are immutable, so writing to a part of one makes a new whole. */
interface Place {
  value: Value;
}

type Compute = () => Value;
/** Gives one of `Exit`. */
type Execute = () => number;

const pick = (whole: Value, lanes: readonly number[]): Value =>
  lanes.length === 1 ? partsOf(whole)[lanes[0]] : lanes.map((lane) => partsOf(whole)[lane]);

const partOf = (whole: Place, lanes: readonly number[]): Place => ({
  get value() {
    return pick(whole.value, lanes);
  },
  set value(value) {
    const parts = [...partsOf(whole.value)];
    lanes.forEach((lane, i) => (parts[lane] = lanes.length === 1 ? value : partsOf(value)[i]));
    whole.value = parts;
  },
});

/** Every vertex is transformed, so this product has a short way of its own. */
function transform(matrix: Value, vector: Value): Value {
  const columns = matrix as number[][];
  return columns[0].map((_, row) => {
    let sum = 0;
    for (let i = 0; i < columns.length; i++) sum += columns[i][row] * (vector as number[])[i];
    return Math.fround(sum);
  });
}

function operation(operator: BinaryOperator, left: Type, right: Type): (a: Value, b: Value) => Value {
  const kinds = [left.kind, right.kind];
  if (operator !== "*" || !kinds.includes("matrix") || kinds.includes("scalar")) {
    return (a, b) => foldBinary(operator, left.scalar!, a, b);
  }
  return right.kind === "vector" ? transform : (a, b) => foldProduct(left.scalar!, a, b);
}

export class Interpreter {
  /** Whether the stage reads a texture. The CPU has none, so each lookup gives zeros. */
  readsTextures = false;
  /** Functions are not recursive, so one place serves each variable. That of a reference changes with each call. */
  readonly #variables = new Map<Variable, { place: Place }>();
  readonly #privates: [Place, Value][] = [];
  readonly #functions = new Map<FunctionDeclaration, Execute>();
  readonly #inputs: (() => Place)[];
  readonly #outputs: Map<string, Compute>;
  readonly #run: Execute;
  #returned: Value = 0;
  #iterations = 0;

  constructor(module: Module) {
    this.#inputs = module.inputs.map(({ place }) => this.#place(place));
    this.#outputs = new Map(module.outputs.map(({ name, place }) => [name, this.#expression(place)]));
    this.#run = this.#block(module.run);
  }

  setUniform(uniform: Variable, value: Value): void {
    this.#variable(uniform).place.value = value;
  }

  /** Takes a value for each of the module's inputs. */
  run(inputs: readonly Value[]): void {
    for (const [place, initial] of this.#privates) place.value = initial;
    this.#inputs.forEach((place, i) => (place().value = inputs[i]));
    this.#iterations = 0;
    this.#run();
  }

  /** After a run. Nothing if the stage has no such output. */
  output(name: string): Value | undefined {
    return this.#outputs.get(name)?.();
  }

  #variable(variable: Variable): { place: Place } {
    let holder = this.#variables.get(variable);
    if (!holder) {
      const value = variable.initial?.value ?? zeroValue(variable.type);
      this.#variables.set(variable, (holder = { place: { value } }));
      if (variable.space === "private") this.#privates.push([holder.place, value]);
    }
    return holder;
  }

  /** The parts of its operand that a step takes. An index that is out of range is clamped. */
  #lanes(node: Expression & { kind: "swizzle" | "member" | "index" }): () => readonly number[] {
    if (node.kind === "swizzle") return () => node.lanes;
    if (node.kind === "member") return () => [node.member];
    const [position, last] = [this.#expression(node.index), partCount(node.operand.type) - 1];
    return () => [Math.max(Math.min(position() as number, last), 0)];
  }

  #place(node: Expression): () => Place {
    if (node.kind === "swizzle" || node.kind === "member" || node.kind === "index") {
      const [whole, lanes] = [this.#place(node.operand), this.#lanes(node)];
      return () => partOf(whole(), lanes());
    }
    const holder = this.#variable((node as Expression & { kind: "variable" }).variable);
    return () => holder.place;
  }

  #call({ callee, args }: Call): Compute {
    if (!this.#functions.has(callee)) this.#functions.set(callee, this.#block(callee.body));
    const body = this.#functions.get(callee)!;
    const holders = callee.parameters.map((parameter) => this.#variable(parameter));
    const passed = args.map((arg, i): (() => Place) => {
      if (callee.parameters[i].reference) return this.#place(arg);
      const compute = this.#expression(arg);
      return () => ({ value: compute() });
    });
    return () => {
      // An argument may call the same function, so all are computed before any is passed.
      passed.map((place) => place()).forEach((place, i) => (holders[i].place = place));
      body();
      return this.#returned;
    };
  }

  #expression(node: Expression): Compute {
    const { value, type } = node;
    if (value !== undefined) return () => value;
    switch (node.kind) {
      case "constant":
      case "variable": {
        const place = this.#place(node);
        return () => place().value;
      }
      case "swizzle":
      case "member":
      case "index": {
        const [whole, lanes] = [this.#expression(node.operand), this.#lanes(node)];
        return () => pick(whole(), lanes());
      }
      case "unary":
      case "convert":
      case "bitcast": {
        const [operand, from, to] = [this.#expression(node.operand), node.operand.type.scalar!, type.scalar!];
        if (node.kind === "unary") return () => foldUnary(node.operator, from, operand());
        if (node.kind === "convert") return () => foldConvert(from, to, operand());
        return () => foldBitcast(from, to, operand()) ?? zeroValue(type);
      }
      case "binary": {
        const [left, right] = [this.#expression(node.left), this.#expression(node.right)];
        if (node.operator === "&&") return () => left() && right();
        if (node.operator === "||") return () => left() || right();
        const operate = operation(node.operator, node.left.type, node.right.type);
        return () => operate(left(), right());
      }
      case "construct":
      case "builtin": {
        const args = node.args.map((arg) => this.#expression(arg));
        const values = (): Value[] => args.map((arg) => arg());
        if (node.kind === "builtin") return () => foldBuiltin(node.name, type.scalar!, values());
        if (type.kind !== "vector") return values;
        const widens = node.args.length === 1 && node.args[0].type.kind === "scalar";
        return widens ? () => new Array<Value>(type.size).fill(args[0]()) : () => ([] as Value[]).concat(...values());
      }
      case "call":
        return this.#call(node);
      case "texture":
        this.readsTextures = true;
        return () => zeroValue(type);
    }
  }

  #block(block: Block): Execute {
    const steps = block.map((statement) => this.#statement(statement));
    return () => {
      let exit: number = Exit.next;
      for (let i = 0; i < steps.length && exit === Exit.next; i++) exit = steps[i]();
      return exit;
    };
  }

  #loop(node: Loop): Execute {
    const [start, body, continuing] = [node.start, node.body, node.continuing].map((block) => this.#block(block));
    const [goesOn, stops] = [node.condition, node.breakIf].map((test) => test && this.#expression(test));
    return () => {
      start();
      while ((!goesOn || goesOn()) && this.#iterations++ < MOST_ITERATIONS) {
        const exit = body();
        if (exit === Exit.return) return exit;
        if (exit === Exit.break) break;
        continuing();
        if (stops?.()) break;
      }
      return Exit.next;
    };
  }

  /** A statement that only has an effect. */
  #effect(node: Statement & { kind: "declare" | "assign" | "evaluate" }): () => unknown {
    if (node.kind === "evaluate") return this.#expression(node.value);
    if (node.kind === "declare") {
      const { place } = this.#variable(node.variable);
      const compute = node.value ? this.#expression(node.value) : (): Value => zeroValue(node.variable.type);
      return () => (place.value = compute());
    }
    const [target, compute] = [this.#place(node.target), this.#expression(node.value)];
    const operate = node.operator && operation(node.operator, node.target.type, node.value.type);
    return () => {
      const place = target();
      place.value = operate ? operate(place.value, compute()) : compute();
    };
  }

  #statement(node: Statement): Execute {
    switch (node.kind) {
      case "declare":
      case "assign":
      case "evaluate": {
        const effect = this.#effect(node);
        return () => (effect(), Exit.next);
      }
      case "if": {
        const condition = this.#expression(node.condition);
        const [then, otherwise] = [this.#block(node.then), this.#block(node.otherwise)];
        return () => (condition() ? then() : otherwise());
      }
      case "switch": {
        const selector = this.#expression(node.selector);
        const cases = node.cases.map((one) => ({ ...one, run: this.#block(one.body) }));
        const fallback = cases.find(({ isDefault }) => isDefault)!;
        return () => {
          const value = selector() as number;
          const exit = (cases.find(({ values }) => values.includes(value)) ?? fallback).run();
          return exit === Exit.break ? Exit.next : exit;
        };
      }
      case "loop":
        return this.#loop(node);
      case "block":
        return this.#block(node.body);
      case "return": {
        const compute = node.value && this.#expression(node.value);
        return () => ((this.#returned = compute?.() ?? 0), Exit.return);
      }
      default: {
        const exit = node.kind === "discard" ? Exit.return : Exit[node.kind];
        return () => exit;
      }
    }
  }
}
