// How a part of OpenGL declares its functions. A command takes the context and then its C arguments: integers already
// have their sign and width, booleans are booleans, and pointers are `Pointer`s. It may throw a `GlError`.
import type { Context } from "../context.ts";
import type { Caller } from "./caller.ts";

export type Run<Result = unknown> = (gl: Context, ...args: never[]) => Result;

export interface Command {
  readonly run: Run;
  /** What a display list takes: the call, the action that `run` returns, the vertex calls that it makes, or nothing. */
  readonly inList: "call" | "action" | "vertices" | "never";
  /** From the arguments, how many elements a display list copies from the pointer among them. */
  readonly copies?: (...args: never[]) => number;
  /** Whether it is allowed between `glBegin` and `glEnd`. */
  readonly inPrimitive?: boolean;
}

/** A function that is the entry point itself, for calls that must cost nothing more, or that depend on the caller. */
export type DirectCommand = (gl: Context, caller: Caller, name: string) => Command | ((...args: never[]) => unknown);

/** A command that display lists hold. One with a pointer says what it `copies`. */
export const listed = (run: Run<void>, details?: Pick<Command, "copies" | "inPrimitive">): Command => ({
  run,
  inList: "call",
  ...details,
});

/**
 * A command that reads the caller's memory or client state at once, and gives the action that does the rest. A display
 * list holds that action. If it gives none, it has done everything, as a proxy texture does.
 */
export const staged = (run: Run<(() => void) | undefined>): Command => ({ run, inList: "action" });

/** A command that only makes the calls of a `glBegin` block, which a display list takes one by one. */
export const vertexCall = (run: Run<void>): Command => ({ run, inList: "vertices", inPrimitive: true });

/** A command that happens at once, even while a display list is being made. It may return a number or a boolean. */
export const unlisted = (run: Run): Command => ({ run, inList: "never" });

/** An answer of `glGet`. Colours, normals and depths are `Fractions`, since integers show them scaled. */
export type Answer = number | boolean | ArrayLike<number> | Fractions;

export interface Fractions {
  readonly fractions: ArrayLike<number>;
}

/** State outside the state table that `glPushAttrib` or `glPushClientAttrib` saves. */
export interface Saved {
  readonly bit: number;
  readonly isClient?: boolean;
  /** Gives the function that restores it. */
  save(gl: Context): () => void;
}

/** A part of OpenGL. `features.ts` lists them all. */
export interface Feature {
  /** By the names in `signatures`. */
  readonly commands: Readonly<Record<string, Command | DirectCommand>>;
  /** What `glGet` answers outside the state table. */
  readonly queries?: Readonly<Record<number, (gl: Context) => Answer>>;
  /** What `glGetString` answers besides the usual strings. */
  readonly strings?: Readonly<Record<number, (gl: Context) => string>>;
  readonly saved?: readonly Saved[];
}
