/** Every swizzle that has been read. There are about a thousand valid ones. */
const known = new Map<string, readonly number[]>();

/** The lanes that a name such as `xy` or `rgb` picks, if it is a swizzle. Only GLSL has `stpq`. */
export function lanesOf(name: string): readonly number[] | undefined {
  let lanes = known.get(name);
  if (lanes || name.length > 4) return lanes;
  const letters = ["xyzw", "rgba", "stpq"].find((set) => set.includes(name[0])) ?? "";
  lanes = [...name].map((letter) => letters.indexOf(letter));
  if (lanes.includes(-1)) return undefined;
  known.set(name, lanes);
  return lanes;
}

export function areBelow(lanes: readonly number[], size: number): boolean {
  for (let i = 0; i < lanes.length; i++) if (lanes[i] >= size) return false;
  return true;
}

export function hasLaneTwice(lanes: readonly number[]): boolean {
  let seen = 0;
  for (let i = 0; i < lanes.length; seen |= 1 << lanes[i++]) if (seen & (1 << lanes[i])) return true;
  return false;
}
