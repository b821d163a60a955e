// Plays a recorded program, in the format that docs/performance.md describes, on functions with wasm's calling convention.

type Argument = number | string | [offset: number];
type Call = [name: string, ...Argument[]];

export interface Recording {
  width: number;
  height: number;
  setup: Call[];
  frame: Call[];
}

/** Room after the recording's memory: first for the answers of queries, and then for mapped buffers. */
export const ROOM = 64 * 2 ** 20;

/** `base` is where the recording's memory has been put in `bytes`, and `scratch` where it ends. */
export function playerOf(
  find: (name: string) => (...args: number[]) => number,
  bytes: () => Uint8Array,
  base: number,
  scratch: number,
) {
  const kept = new Map([["scratch", scratch]]);
  const words = () => new DataView(bytes().buffer);
  const numberOf = (given: Argument) =>
    Array.isArray(given) ? base + given[0] : typeof given === "string" ? kept.get(given)! : given;
  let last = 0;

  function actionOf([name, ...given]: Call): () => unknown {
    const numbers = () => given.map(numberOf);
    if (name === "keep")
      return () => kept.set(given[0] as string, given[1] ? words().getUint32(numbers()[1], true) : last);
    if (name === "store") return () => words().setUint32(...(numbers() as [number, number]), true);
    if (name === "copy") {
      return () => {
        const [mapped, offset, from, length] = numbers();
        bytes().copyWithin(mapped + offset, from, from + length);
      };
    }
    const run = find(name);
    const fixed = given.every((one) => typeof one !== "string") && numbers();
    return () => (last = run(...(fixed || numbers())));
  }

  return (calls: Call[]) => {
    const actions = calls.map(actionOf);
    return () => actions.forEach((action) => action());
  };
}
