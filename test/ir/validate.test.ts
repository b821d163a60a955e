import { expect, it } from "vitest";
import { binary, call, literal, reference } from "../../src/ir/expressions.ts";
import { assign, declare, evaluate, ifElse, loop, returnValue, variable } from "../../src/ir/statements.ts";
import { bool, f32, i32, voidType } from "../../src/ir/types.ts";
import { validateEntryPoint } from "../../src/ir/validate.ts";

const [mutable, fixed] = [variable("x", f32, "function"), variable("y", f32, "let")];
const [one, yes] = [literal(f32, 1), literal(bool, 1)];
const calling = (body, result = voidType) => [evaluate(call({ name: "f", parameters: [], result, body }, []))];
const validate = (body) => validateEntryPoint({ inputs: [], outputs: [], body });

it("accepts well-formed code", () => {
  expect(() => validate([declare(mutable), ifElse(yes, [assign(reference(mutable), one, "+")])])).not.toThrow();
});

it.each([
  ["is not in scope", [ifElse(yes, [declare(mutable)]), assign(reference(mutable), one)]],
  ["is declared twice", [declare(mutable), declare(mutable)]],
  ["cannot be assigned", [declare(fixed, one), assign(reference(fixed), one)]],
  ["i32 is assigned to f32", [declare(mutable), assign(reference(mutable), literal(i32, 1))]],
  ["operands that it does not take", [declare(mutable), evaluate(binary("+", reference(mutable), literal(i32, 1)))]],
  ["a condition has type f32", [ifElse(one, [])]],
  ["nothing leaves a loop", [loop({})]],
  ["can end without a return", calling([ifElse(yes, [returnValue(one)])], f32)],
  ["lacks bits of its blocks", [{ ...ifElse(yes, []), then: calling([]) }]],
  ["an entry point jumps", [returnValue()]],
])("refuses code where: %s", (message, body) => {
  expect(() => validate(body)).toThrow(message);
});
