// The names of one kind of object, and the commands that make, delete and test them.
import { unlisted, type Command } from "./api/commands.ts";
import { notNegative } from "./api/errors.ts";
import type { Pointer } from "./api/pointer.ts";
import type { Context } from "./context.ts";

/** A name that `glGen` gave has no object until it is first bound. */
export class Names<T> extends Map<number, T | undefined> {
  #next = 1;

  /** Reserves `count` names in a row, and gives the first. */
  reserve(count = 1): number {
    let first = this.#next;
    for (let name = first; name < first + count; name++) if (this.has(name)) first = name + 1;
    for (let name = first; name < first + count; name++) this.set(name, undefined);
    this.#next = first + count;
    return first;
  }

  /** The object of a name that is being bound, whether or not `glGen` gave it. */
  obtain(name: number, create: (name: number) => T): T {
    let object = this.get(name);
    if (object === undefined) this.set(name, (object = create(name)));
    return object;
  }
}

/** `"Buffer"` gives `glGenBuffers`, `glDeleteBuffers` and `glIsBuffer`. `release` unbinds and frees a deleted object. */
export function nameCommands<T>(
  [singular, plural]: readonly [string, string],
  namesOf: (gl: Context) => Names<T>,
  release: (gl: Context, object: T) => void,
): Record<string, Command> {
  return {
    [`gen${plural}`]: unlisted((gl, count: number, out: Pointer) => {
      // Reading first checks that there is room.
      out.write(out.read(notNegative(count, "n")).map(() => namesOf(gl).reserve()));
    }),
    [`delete${plural}`]: unlisted((gl, count: number, names: Pointer) => {
      for (const name of names.read(notNegative(count, "n"))) {
        const object = namesOf(gl).get(name);
        if (object !== undefined) release(gl, object);
        namesOf(gl).delete(name);
      }
    }),
    [`is${singular}`]: unlisted((gl, name: number) => namesOf(gl).get(name) !== undefined),
  };
}
