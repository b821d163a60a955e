import { expect, it } from "vitest";
import { fuzz } from "./fuzz.ts";
import { family } from "./inputs.ts";

it("makes the same inputs from the same seed, and others from another", () => {
  expect(family(1, 7, [])).toEqual(family(1, 7, []));
  expect(family(2, 7, [])).not.toEqual(family(1, 7, []));
});

it("gives every input a diagnostic, or output that an outside validator accepts", async () => {
  const { inputs, refused, validated, finds } = await fuzz({ seed: 1, count: 2500 });
  expect(finds).toEqual([]);
  expect(inputs).toBe(2500);
  // Neither half of the promise may go untried.
  expect(refused).toBeGreaterThan(1000);
  for (const count of Object.values(validated)) expect(count).toBeGreaterThan(50);
});
