/**
 * `map`, for code that runs in every translation. V8's own gives another kind of array once its caller is optimised,
 * and all that reads the result is then compiled again.
 */
export function mapped<Item, Result>(list: readonly Item[], change: (item: Item, i: number) => Result): Result[] {
  const results = list.slice() as unknown[];
  for (let i = 0; i < list.length; i++) results[i] = change(list[i], i);
  return results as Result[];
}
