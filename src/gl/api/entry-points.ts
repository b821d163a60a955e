// Turns commands into the functions that a caller sees. These convert the arguments, send a call to the display list
// that is being made, and turn what a command throws into OpenGL's error.
import type { Context } from "../context.ts";
import { Mode } from "../mode.ts";
import type { Caller } from "./caller.ts";
import type { Command, Feature } from "./commands.ts";
import { invalidOperation } from "./errors.ts";
import { byte, Pointer } from "./pointer.ts";
import { scalarByLetter } from "./scalars.ts";
import { renamed, signatures, suffixed } from "./signatures.ts";

export type EntryPoint = (...args: unknown[]) => unknown;

/** A pointer to aim, or else the letter of a number's type. */
type Parameter = Pointer | string | undefined;

export function convert(parameter: Parameter, value: unknown): unknown {
  // prettier-ignore
  switch (parameter) {
    case "u": return (value as number) >>> 0;
    case "f": case "d": return typeof value === "number" ? value : Number(value ?? 0);
    case "i": return (value as number) | 0;
    case undefined: return undefined;
    case "z": return ((value as number) & 0xff) !== 0;
    case "B": return (value as number) & 0xff;
    case "S": return (value as number) & 0xffff;
    case "b": return ((value as number) << 24) >> 24;
    case "s": return ((value as number) << 16) >> 16;
    default: return (parameter as Pointer).aim(value);
  }
}

export function refuseInPrimitive(): never {
  invalidOperation("It is not allowed between glBegin and glEnd.");
}

function entryPoint(gl: Context, caller: Caller, name: string, command: Command, signature: string): EntryPoint {
  const [letters, result] = signature.split(":");
  const parameters = (letters.match(/[*&]?\w/g) ?? []).map((code): Parameter =>
    code.length === 1 ? code : caller.pointer(scalarByLetter[code[1]] ?? byte),
  );
  const failure = !result
    ? undefined
    : result.length > 1
      ? caller.nothing
      : result === "z"
        ? false
        : result === "i"
          ? -1
          : 0;
  const { inList, inPrimitive, copies } = command;
  const run = command.run as (gl: Context, ...args: unknown[]) => unknown;
  const diversions = Mode.lost | (inList === "never" ? 0 : Mode.compiling) | (inPrimitive ? 0 : Mode.inPrimitive);

  /** What the call does, as a function that needs nothing more of the caller. */
  function prepare(args: unknown[]): (() => unknown) | undefined {
    if (inList !== "call") return run(gl, ...args) as (() => void) | undefined;
    const count = (copies as ((...args: unknown[]) => number) | undefined)?.(...args) ?? 0;
    const kept = args.map((arg) => (arg instanceof Pointer ? arg.copy(Math.max(count, 0)) : arg));
    return () => run(gl, ...kept);
  }

  function general(...given: unknown[]): unknown {
    try {
      if (gl.mode & Mode.lost) return failure;
      const args = parameters.map((parameter, i) => convert(parameter, given[i]));
      if (gl.mode & diversions & Mode.compiling) return gl.lists.compile(name, command, () => prepare(args));
      if (gl.mode & diversions) refuseInPrimitive();
      return inList === "action" ? prepare(args)?.() : run(gl, ...args);
    } catch (error) {
      gl.report(error, name, given.slice(0, parameters.length));
      return failure;
    }
  }
  if (parameters.length > 6 || inList === "action") return general;

  // Most calls are short and plain, and take this way, which allocates nothing.
  const [p0, p1, p2, p3, p4, p5] = parameters;
  const isShort = parameters.length <= 2;
  return (a, b, c, d, e, f) => {
    if (gl.mode & diversions) return general(a, b, c, d, e, f);
    try {
      if (isShort) return run(gl, convert(p0, a), convert(p1, b));
      return run(gl, convert(p0, a), convert(p1, b), convert(p2, c), convert(p3, d), convert(p4, e), convert(p5, f));
    } catch (error) {
      gl.report(error, name, [a, b, c, d, e, f].slice(0, parameters.length));
      return failure;
    }
  };
}

/** Every function of OpenGL and of its extensions, by its name without `gl`. */
export function entryPoints(gl: Context, features: readonly Feature[], caller: Caller): Record<string, EntryPoint> {
  const functions: Record<string, EntryPoint> = {};
  for (const { commands } of features) {
    for (const [name, declared] of Object.entries(commands)) {
      const signature = (signatures as Record<string, string | undefined>)[name];
      // A family may make more forms than OpenGL has.
      if (signature === undefined) continue;
      const command = typeof declared === "function" ? declared(gl, caller, name) : declared;
      functions[name] =
        typeof command === "function" ? (command as EntryPoint) : entryPoint(gl, caller, name, command, signature);
    }
  }
  for (const [suffix, names] of Object.entries(suffixed))
    for (const name of names) functions[name + suffix] = functions[name];
  for (const [alias, name] of Object.entries(renamed)) functions[alias] = functions[name];
  return functions;
}

/** `begin` becomes `glBegin`. */
export const cName = (name: string): string => `gl${name[0].toUpperCase()}${name.slice(1)}`;
