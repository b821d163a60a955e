import { Has } from "../../src/ir/nodes.ts";
import fc from "fast-check";
import { expect, it } from "vitest";
import { builtins, glslOnly, letterType, takesArguments } from "../../src/ir/builtins.ts";
import { binary, builtin, constant, convert, literal } from "../../src/ir/expressions.ts";
import { f32, i32, matrixType, partCount, partType, plainType, typeName, u32 } from "../../src/ir/types.ts";
import { scalarsOf } from "../../src/ir/values.ts";
import { runOnGpu } from "./compute.ts";

// The device is the oracle: each operation runs there on values from a buffer, and must give what folding gave.

const scalars = {
  f32: fc.integer({ min: 1, max: 63 }).map((n) => n / 64),
  i32: fc.oneof(fc.integer({ min: -40, max: 40 }), fc.constantFrom(0, -1, -(2 ** 31), 2 ** 31 - 1), fc.integer()),
  u32: fc.oneof(
    fc.nat(40),
    fc.integer().map((n) => n >>> 0),
  ),
  bool: fc.nat(1),
};
const valuesOf = (type) =>
  type.kind === "scalar"
    ? scalars[type.scalar]
    : fc.array(valuesOf(partType(type)), { minLength: partCount(type), maxLength: partCount(type) });
const samples = (types) =>
  fc
    .sample(fc.tuple(...types.map(valuesOf)), { seed: 7, numRuns: 6 })
    .map((values) => values.map((value, i) => constant(types[i], value)));

const vectors = ["f32", "i32", "u32", "bool"].map((scalar) => plainType(scalar, 3));
const firstTypes = [...vectors, matrixType("f32", 3, 3), plainType("f32", 2), plainType("f32", 4), u32];

/** Arguments for which WGSL leaves the result to the device. */
const isUnspecified = {
  acosh: () => true,
  ldexp: ([, exponents]) => exponents.value.some((exponent) => Math.abs(exponent) > 40),
  clamp: ([, low, high]) => scalarsOf(low.value).some((bound, i) => bound > scalarsOf(high.value)[i]),
  smoothstep: ([low, high]) => low.value.some((edge, i) => edge >= high.value[i]),
  unpack2x16float: ([word]) => [word.value, word.value >>> 16].some((half) => (half & 0x7c00) === 0x7c00),
};

const builtinCases = [...builtins].flatMap(([name, { parameters }]) => {
  if (glslOnly.has(name) || builtins.get(name).has & Has.derivative) return [];
  const signatures = firstTypes.map((first) => [...parameters].map((letter) => letterType(letter, first)));
  const accepted = new Map(
    signatures
      .filter((types) =>
        takesArguments(
          builtins.get(name),
          types.map((type) => ({ type })),
        ),
      )
      .map((types) => [types[0], types]),
  );
  return [...accepted.values()]
    .flatMap(samples)
    .filter((args) => !isUnspecified[name]?.(args))
    .map((args) => ({ args, folded: builtin(name, args), print: (...texts) => `${name}(${texts})` }));
});

const operatorCases = (types, operators: string) =>
  operators.split(" ").flatMap((operator) =>
    samples(types).map((args) => ({
      args,
      folded: binary(operator, ...args),
      print: (a, b) => `(${a} ${operator} ${b})`,
    })),
  );

const [vec3f, vec3i, vec3u] = vectors;
const cases = [
  ...builtinCases,
  ...[vec3i, vec3u].flatMap((type) => [
    ...operatorCases([type, type], "+ - * / % & | ^ < == >="),
    ...operatorCases([type, vec3u], "<< >>"),
  ]),
  ...operatorCases([vec3f, f32], "+ - * /"),
  ...operatorCases([matrixType("f32", 3, 2), vec3f], "*"),
  ...operatorCases([vec3f, matrixType("f32", 2, 3)], "*"),
  ...operatorCases([matrixType("f32", 3, 2), matrixType("f32", 4, 3)], "*"),
  ...vectors.flatMap((from) =>
    vectors.flatMap((to) =>
      samples([from]).map((args) => ({
        args,
        folded: convert(args[0], to.scalar),
        print: (a) => `${typeName(to)}(${a})`,
      })),
    ),
  ),
];

it("folds every operator and built-in to what the device computes", async () => {
  const results = await runOnGpu(cases);
  const wrong = cases.flatMap(({ args, folded, print }, i) => {
    const allowance = (value: number) => (folded.type.scalar === "f32" ? 2e-3 * Math.max(Math.abs(value), 1) : 0);
    const agrees = scalarsOf(folded.value).every(
      (value, lane) => Math.abs(value - results[i][lane]) <= allowance(value),
    );
    return agrees
      ? []
      : [`${print(...args.map(({ value }) => JSON.stringify(value)))}: ${folded.value}, not ${results[i]}`];
  });
  expect(cases.length).toBeGreaterThan(800);
  expect(wrong).toEqual([]);
});

it("keeps the shape of plain arithmetic, but not of what a target would refuse to evaluate", () => {
  const kindOf = (operator, type, a: number, b: number) => binary(operator, literal(type, a), literal(type, b)).kind;
  expect([kindOf("/", f32, 1, 3), kindOf("-", i32, 8, 1)]).toEqual(["binary", "binary"]);
  expect([
    kindOf("/", f32, 1, 0),
    kindOf("*", f32, 1e30, 1e30),
    kindOf("/", i32, 1, 0),
    kindOf("-", u32, 0, 1),
  ]).toEqual(Array(4).fill("constant"));
});

it("rounds a packed product as an f32", () => {
  const argument = constant(plainType("f32", 2), [Math.fround(0.9), 0]);
  expect(builtin("pack2x16unorm", [argument]).value).toBe(58982);
});
