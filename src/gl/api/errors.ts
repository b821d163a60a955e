// OpenGL's errors. A command checks its arguments first and throws one of these, so that it has changed nothing.
import * as GL from "./enums.ts";

/**
 * Never reaches the caller: the entry point catches it, and keeps the code for `glGetError`. It is not an `Error`,
 * since some programs raise thousands in a frame, and a stack trace costs more than a hundred calls.
 */
export class GlError {
  readonly code: number;
  readonly message: string;

  constructor(code: number, message: string) {
    this.code = code;
    this.message = message;
  }
}

export const hex = (value: number): string => `0x${(value >>> 0).toString(16).toUpperCase().padStart(4, "0")}`;

export function raise(code: number, message: string): never {
  // eslint-disable-next-line @typescript-eslint/only-throw-error -- see `GlError`
  throw new GlError(code, message);
}

/** `noun` says what the argument should have been: "a texture target". */
export function invalidEnum(value: number, noun: string): never {
  raise(GL.INVALID_ENUM, `${hex(value)} is not ${noun}.`);
}

export function invalidValue(message: string): never {
  raise(GL.INVALID_VALUE, message);
}

export function invalidOperation(message: string): never {
  raise(GL.INVALID_OPERATION, message);
}

export function notNegative(value: number, name: string): number {
  return value < 0 ? invalidValue(`${name} is ${value}, but must not be negative.`) : value;
}

export function below(value: number, limit: number, name: string): number {
  return value >= 0 && value < limit ? value : invalidValue(`${name} is ${value}, but must be from 0 to ${limit - 1}.`);
}

export function oneOf(value: number, allowed: readonly number[], noun: string): number {
  return allowed.includes(value) ? value : invalidEnum(value, noun);
}

/** The place of an enum in a numbered run, such as `GL_LIGHT0` to `GL_LIGHT7`. */
export function numbered(value: number, first: number, count: number, noun: string): number {
  return value >= first && value < first + count ? value - first : invalidEnum(value, noun);
}
