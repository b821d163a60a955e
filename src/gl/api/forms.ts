// Families of functions that differ only in the size and type of their arguments, such as `glVertex2s` to `glVertex4dv`.
import { signatures } from "./signatures.ts";

export interface Form {
  readonly size: number;
  /** As in a signature. */
  readonly letter: string;
  readonly isVector: boolean;
}

const letters = { b: "b", s: "s", i: "i", f: "f", d: "d", ub: "B", us: "S", ui: "u" };

/** Makes each form that OpenGL has. `#` in the stem stands for the size, which is otherwise 1. */
export function forms<T>(stem: string, make: (form: Form) => T): Record<string, T> {
  const made: Record<string, T> = {};
  for (const size of stem.includes("#") ? [1, 2, 3, 4] : [1]) {
    for (const [suffix, letter] of Object.entries(letters)) {
      const name = stem.replace("#", String(size)) + suffix;
      if (name in signatures) made[name] = make({ size, letter, isVector: false });
      if (`${name}v` in signatures) made[`${name}v`] = make({ size, letter, isVector: true });
    }
  }
  return made;
}
