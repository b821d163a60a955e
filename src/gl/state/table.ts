// A table describes a record of state. From its rows come the initial values, the checks, the setters that take a
// `pname`, the answers of `glGet`, and what the attribute stacks save.
import { listed, unlisted, type Answer, type Command } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidValue, oneOf } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import { clamp, normalized, scalarByLetter } from "../api/scalars.ts";
import type { Context } from "../context.ts";

type Vector = Float32Array | Int32Array | Uint32Array;
export type Value = number | boolean | Vector;

export interface Row<T extends Value = Value> {
  /** Its name for `glGet`, or 0 if it has none. */
  readonly pname: number;
  readonly initial: T;
  /** A fraction is a colour, normal or depth, which integers give and show scaled. */
  readonly kind: "capability" | "boolean" | "integer" | "float" | "fraction";
  /** The bits of `Dirty` that a change sets. */
  readonly dirty: number;
  /** Refuses a number, or gives what to store for it. */
  readonly check?: (value: number) => number;
  /** Changes a vector in place as it is set, as a light's position is taken to eye space. */
  readonly adjust?: (gl: Context, values: Float64Array) => void;
}

export const capability = (pname: number, dirty: number, initial = false): Row<boolean> => ({
  pname,
  initial,
  kind: "capability",
  dirty,
});
export const flag = (pname: number, dirty: number, initial = false): Row<boolean> => ({
  pname,
  initial,
  kind: "boolean",
  dirty,
});
export const integer = (pname: number, dirty: number, initial: number, check?: Row["check"]): Row<number> => ({
  pname,
  initial,
  kind: "integer",
  dirty,
  check,
});
export const float = (pname: number, dirty: number, initial: number, check?: Row["check"]): Row<number> => ({
  pname,
  initial,
  kind: "float",
  dirty,
  check,
});
/** From 0 to 1. */
export const fraction = (pname: number, dirty: number, initial: number): Row<number> => ({
  pname,
  initial,
  kind: "fraction",
  dirty,
  check: clamp,
});

/** One of some enums, and at first the first of them. */
export const choice = (pname: number, dirty: number, ...allowed: number[]): Row<number> =>
  integer(pname, dirty, allowed[0], (value) => oneOf(value, allowed, "a value that this state can take"));

export const vector = (pname: number, dirty: number, initial: number[], adjust?: Row["adjust"]): Row<Float32Array> => ({
  pname,
  initial: new Float32Array(initial),
  kind: "float",
  dirty,
  adjust,
});
export const color = (pname: number, dirty: number, initial: number[], check?: Row["check"]): Row<Float32Array> => ({
  pname,
  initial: new Float32Array(initial),
  kind: "fraction",
  dirty,
  check,
});
export const integers = (pname: number, dirty: number, initial: number[]): Row<Int32Array> => ({
  pname,
  initial: new Int32Array(initial),
  kind: "integer",
  dirty,
});

export const within =
  (low: number, high = Infinity) =>
  (value: number): number =>
    value >= low && value <= high ? value : invalidValue(`${value} is not from ${low} to ${high}.`);

export const positive = (value: number): number => (value > 0 ? value : invalidValue(`${value} is not positive.`));

export type Rows = Readonly<Record<string, Row>>;
export type RecordOf<R extends Rows> = { -readonly [Field in keyof R]: R[Field]["initial"] };
export type AnyRecord = Record<string, Value>;
/** What `Table.create` makes. */
export type Created<T extends Table> = ReturnType<T["create"]>;

export interface Entry extends Row {
  readonly field: string;
  readonly size: number;
}

const copyOf = (value: Value): Value => (typeof value === "object" ? value.slice() : value);

export class Table<R extends Rows = Rows> {
  readonly entries: readonly Entry[];
  readonly capabilities: readonly Entry[];
  readonly byField: { readonly [Field in keyof R]: Entry };
  readonly #byPname = new Map<number, Entry>();

  constructor(rows: R) {
    this.entries = Object.entries(rows).map(([field, { pname, initial, kind, dirty, check, adjust }]) => {
      return {
        field,
        size: typeof initial === "object" ? initial.length : 1,
        pname,
        initial,
        kind,
        dirty,
        check,
        adjust,
      };
    });
    this.capabilities = this.entries.filter(({ kind }) => kind === "capability");
    this.byField = Object.fromEntries(this.entries.map((entry) => [entry.field, entry])) as Table<R>["byField"];
    for (const entry of this.entries)
      if (entry.pname && entry.kind !== "capability") this.#byPname.set(entry.pname, entry);
  }

  create(): RecordOf<R> {
    return Object.fromEntries(this.entries.map(({ field, initial }) => [field, copyOf(initial)])) as RecordOf<R>;
  }

  /** The row that a setter or getter's `pname` names. */
  parameter(pname: number): Entry {
    return this.#byPname.get(pname) ?? invalidEnum(pname, "a parameter of this function");
  }

  /** How many numbers a parameter has, or 0 if there is no such parameter. */
  sizeOf(pname: number): number {
    return this.#byPname.get(pname)?.size ?? 0;
  }
}

/** Stores a value that has been checked. One that changes nothing costs a comparison. */
export function store(gl: Context, record: object, entry: Entry, value: Value | ArrayLike<number>): void {
  const fields = record as AnyRecord;
  const old = fields[entry.field];
  if (typeof old !== "object") {
    if (old === value) return;
    if (entry.dirty) gl.change(entry.dirty);
    fields[entry.field] = value as Value;
    return;
  }
  const values = value as ArrayLike<number>;
  let same = 0;
  while (
    same < old.length &&
    (old[same] === values[same] || (old[same] === Math.fround(values[same]) && old instanceof Float32Array))
  )
    same++;
  if (same === old.length) return;
  if (entry.dirty) gl.change(entry.dirty);
  for (let i = same; i < old.length; i++) old[i] = values[i];
}

/** A number as a scalar row stores it. */
export function checked({ kind, check }: Entry, value: number | boolean): number | boolean {
  if (kind === "boolean" || kind === "capability") return Boolean(value);
  const number = kind === "integer" ? Math.round(value as number) : Math.fround(value as number);
  return check ? check(number) : number;
}

/** Gives the function that puts some rows of a record back as they are now. */
export function saveRows(gl: Context, record: object, entries: readonly Entry[]): () => void {
  const values = entries.map(({ field }) => copyOf((record as AnyRecord)[field]));
  return () => entries.forEach((entry, i) => store(gl, record, entry, values[i]));
}

export function answerOf(record: object, { field, kind }: Entry): Answer {
  const value = (record as AnyRecord)[field];
  return kind !== "fraction" ? value : { fractions: typeof value === "object" ? value : [value as number] };
}

/** Writes an answer as the pointer's type (OpenGL 2.1, section 6.1.2). A pointer to bytes takes booleans. */
export function writeAnswer(target: Pointer, answer: Answer): void {
  const isFraction = typeof answer === "object" && "fractions" in answer;
  const values = Array.from(typeof answer !== "object" ? [Number(answer)] : isFraction ? answer.fractions : answer);
  const { type, largest } = target.scalar;
  const toInteger = (value: number): number => {
    if (isFraction) return Math.trunc(clamp(value, -1) * 0x7fffffff);
    // A mask of 32 bits keeps them all.
    return Number.isInteger(value) && value >>> 0 === value ? value : clamp(Math.round(value), -(2 ** 31), 2 ** 31 - 1);
  };
  if (type === GL.UNSIGNED_BYTE) target.write(values.map((value) => Number(value !== 0)));
  else
    target.write(
      largest === 0 ? values : values.map((value) => (type === GL.INT ? toInteger(value) | 0 : toInteger(value))),
    );
}

/** A record, and the table that describes it. */
export interface Place {
  readonly table: Table;
  readonly record: object;
}

const given = new Float64Array(16);

/** Sets the parameter `pname` from a number or a pointer, whose type is `letter`'s. */
export function setParameter(
  gl: Context,
  { table, record }: Place,
  pname: number,
  source: number | Pointer,
  letter: string,
): void {
  const entry = table.parameter(pname);
  const { size, check } = entry;
  if (typeof source !== "number") source.readInto(given, size);
  // Mesa takes one number for a vector too, and programs count on it.
  else for (let i = 0; i < size; i++) given[i] = i === 0 ? source : 0;
  if (size === 1) return store(gl, record, entry, checked(entry, given[0]));

  for (let i = 0; i < size; i++) {
    const value = entry.kind === "fraction" ? normalized(given[i], scalarByLetter[letter]) : given[i];
    given[i] = check ? check(value) : value;
  }
  entry.adjust?.(gl, given);
  store(gl, record, entry, given);
}

export interface ParameterFamily {
  /** `"light"` gives `glLightf`, `glLightfv`, `glGetLightfv`, and the same for `i` and `d`, where OpenGL has them. */
  readonly name: string;
  /** Whether the functions take a target, such as a light, before the `pname`. */
  readonly hasTarget?: boolean;
  /** Every table that `find` may give. */
  readonly tables: readonly Table[];
  /** Checks the target. */
  find(gl: Context, target: number, pname: number): Place;
  /** Takes the place of `setParameter`, where a family has rules beyond its rows. */
  readonly set?: typeof setParameter;
  readonly isClientState?: boolean;
}

export function parameterCommands(family: ParameterFamily): Record<string, Command> {
  const { name, hasTarget, tables, set = setParameter } = family;
  const copies = (a: number, b: number): number => Math.max(...tables.map((table) => table.sizeOf(hasTarget ? b : a)));
  const commands: Record<string, Command> = {};
  for (const letter of "fid") {
    const run = hasTarget
      ? (gl: Context, target: number, pname: number, source: number | Pointer) =>
          set(gl, family.find(gl, target, pname), pname, source, letter)
      : (gl: Context, pname: number, source: number | Pointer) =>
          set(gl, family.find(gl, 0, pname), pname, source, letter);
    commands[name + letter] = commands[`${name}${letter}v`] = family.isClientState
      ? unlisted(run)
      : listed(run, { copies });
    commands[`get${name[0].toUpperCase()}${name.slice(1)}${letter}v`] = unlisted(
      (gl, target: number, pname: number, out: Pointer) => {
        const { table, record } = family.find(gl, target, pname);
        writeAnswer(out, answerOf(record, table.parameter(pname)));
      },
    );
  }
  return commands;
}
