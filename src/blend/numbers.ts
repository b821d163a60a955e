import {
  commonType,
  isValue,
  type BlendArithmetic,
  type MathName,
  type Operand,
  type Scalar,
  type Value,
  type ValueType,
} from "./arithmetic.ts";

// The equations on the CPU. They are built once, as a list of steps on scalar registers, which then runs for each
// pixel. Floats have 64 bits, and a bool is 0 or 1.

/** Where each of a value's components is kept. */
interface Registers extends Value {
  readonly registers: readonly number[];
}

type Apply = (x: number, y: number, z: number) => number;

interface Step {
  readonly apply: Apply;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly result: number;
}

export interface Machine {
  readonly arithmetic: BlendArithmetic;
  /** A value that `setColor` fills before each run. */
  input(type: ValueType): Value;
  /** Missing components are 0, but a missing alpha is 1. */
  setColor(input: Value, color: ArrayLike<number>): void;
  run(result: Value): number[];
}

function roundToEven(x: number): number {
  const up = Math.round(x);
  return up - x === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

const functions: Record<Exclude<MathName, "dot">, Apply> = {
  abs: Math.abs,
  clamp: (x, low, high) => Math.min(Math.max(x, low), high),
  max: (x, y) => Math.max(x, y),
  min: (x, y) => Math.min(x, y),
  pow: Math.pow,
  round: roundToEven,
  sqrt: Math.sqrt,
};

const comparisons = {
  equal: (x, y) => Number(x === y),
  less: (x, y) => Number(x < y),
  "less-equal": (x, y) => Number(x <= y),
} satisfies Record<string, Apply>;

const word = new DataView(new ArrayBuffer(4));

function bitsToFloat(bits: number): number {
  word.setUint32(0, bits);
  return word.getFloat32(0);
}

function floatToBits(x: number): number {
  word.setFloat32(0, x);
  return word.getUint32(0);
}

/** Wraps an integer result to 32 bits. */
function fitted(scalar: Scalar, apply: Apply): Apply {
  if (scalar === "u32") return (x, y, z) => apply(x, y, z) >>> 0;
  return scalar === "i32" ? (x, y, z) => apply(x, y, z) | 0 : apply;
}

const valueIn = (scalar: Scalar, registers: readonly number[]): Registers => ({
  type: { scalar, size: registers.length },
  registers,
});

export function createMachine(): Machine {
  const memory: number[] = [];
  const steps: Step[] = [];
  const allocate = (value: number): number => memory.push(value) - 1;
  const registersOf = (operand: Operand): readonly number[] =>
    isValue(operand) ? (operand as Registers).registers : [allocate(operand)];

  function byComponent(operands: readonly Operand[], apply: Apply, scalar = commonType(operands).scalar): Value {
    const inputs = operands.map(registersOf);
    const results = Array.from({ length: commonType(operands).size }, (_, lane) => {
      const [x, y = x, z = x] = inputs.map((registers) => registers[lane] ?? registers[0]);
      const result = allocate(0);
      steps.push({ apply: fitted(scalar, apply), x, y, z, result });
      return result;
    });
    return valueIn(scalar, results);
  }

  const binary = (apply: Apply) => (a: Operand, b: Operand) => byComponent([a, b], apply);
  const add = binary((x, y) => x + y);
  const multiply = binary((x, y) => x * y);
  const components = (a: Value): Value[] => registersOf(a).map((register) => valueIn(a.type.scalar, [register]));
  const dot = ([a, b]: Operand[]): Value => components(multiply(a, b)).reduce((total, term) => add(total, term));
  const constant: BlendArithmetic["constant"] = ({ scalar, size }, value) =>
    valueIn(
      scalar,
      Array.from({ length: size }, (_, lane) => allocate(typeof value === "number" ? value : value[lane])),
    );

  return {
    arithmetic: {
      constant,
      add,
      subtract: binary((x, y) => x - y),
      multiply,
      divide: binary((x, y) => x / y),
      math: (name, ...args) => (name === "dot" ? dot(args) : byComponent(args, functions[name])),
      compare: (how, a, b) => byComponent([a, b], comparisons[how], "bool"),
      and: binary((x, y) => x & y),
      or: binary((x, y) => x | y),
      xor: binary((x, y) => x ^ y),
      not: (a) => byComponent([a], (x) => ~x),
      shiftLeft: binary((x, count) => x << count),
      shiftRight: binary((x, count) => x >> count),
      select: (...operands) =>
        byComponent(operands, (condition, ifTrue, ifFalse) => (condition ? ifTrue : ifFalse), "f32"),
      swizzle: (a, lanes) =>
        valueIn(
          a.type.scalar,
          [...lanes].map((lane) => registersOf(a)["rgba".indexOf(lane)]),
        ),
      vector: (...parts) => valueIn(commonType(parts).scalar, parts.flatMap(registersOf)),
      convert: (a, scalar) => byComponent([a], (x) => x, scalar),
      bitcast: (a, scalar) => byComponent([a], scalar === "f32" ? bitsToFloat : floatToBits, scalar),
    },
    input: (type) => constant(type, 0),
    setColor(input, color) {
      const registers = registersOf(input);
      for (let lane = 0; lane < 4; lane++) memory[registers[lane]] = color[lane] ?? Number(lane === 3);
    },
    run(value) {
      for (const { apply, x, y, z, result } of steps) memory[result] = apply(memory[x], memory[y], memory[z]);
      // Adding 0 turns -0 into 0.
      return registersOf(value).map((register) => memory[register] + 0);
    },
  };
}
