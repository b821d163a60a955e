// A key is a few small integers, so that looking up a shader allocates nothing. Each field of one is a mask.

/** Gives each field the next `width` bits. Thirty in all fit an engine's small integer. */
export function bitFields<Name extends string>(widths: Record<Name, number>): Readonly<Record<Name, number>> {
  let used = 0;
  const masks = Object.entries<number>(widths).map(([name, width]) => {
    used += width;
    return [name, ((1 << width) - 1) << (used - width)];
  });
  return Object.fromEntries(masks) as Record<Name, number>;
}

/** The bits that give a field this value. */
export const put = (mask: number, value: number | boolean): number => Number(value) * (mask & -mask);

/** A field's value. */
export const get = (word: number, mask: number): number => (word & mask) / (mask & -mask);
