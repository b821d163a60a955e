// What the runtime needs of one Emscripten module. `library.js` supplies it, and nothing else here knows Emscripten.
import type { WasmHost } from "../../gl/api/wasm.ts";

/** A C function as wasm imports it. */
export type CFunction = (...args: number[]) => number | boolean | void;

/** What a page may set as `Module.unfixed`. */
export interface Settings {
  readonly backend?: "webgpu" | "webgl2";
  readonly debug?: boolean;
  /** How many pixels a GLUT window has for each CSS pixel. */
  readonly pixelRatio?: number;
}

export interface Host extends WasmHost {
  readonly settings: Settings;
  /** `Module.canvas`. */
  readonly canvas: HTMLCanvasElement | undefined;
  /** The program calls OpenGL through this array, in the order of `glFunctions`. */
  readonly calls: CFunction[];
  readText(address: number): string;
  /** A C string that is never freed. */
  newText(text: string): number;
  /** Gives a C function pointer for a function with a signature such as `vif`. */
  addFunction(run: CFunction, signature: string): number;
  /** Calls a C function of integers from the page's event loop, and tells whether the program still runs. */
  callBack(pointer: number, args: number[]): boolean;
  /** Whether Asyncify has the program asleep, so that it must not be called. */
  isAsleep(): boolean;
  /** Abandons `main` and returns to the page, with the program kept alive. */
  unwind(): never;
  /** Writes to the program's standard error. */
  warn(message: string): void;
  abort(message: string): never;
}

/** The 32-bit integers in the module's memory from an address onwards. */
export const wordsAt = (host: Host, address: number): Int32Array => new Int32Array(host.memory.buffer, address >>> 0);

/** A function that makes each of its C strings once. */
export function textsOf(host: Host): (text: string) => number {
  const addresses = new Map<string, number>();
  return (text) => addresses.get(text) ?? addresses.set(text, host.newText(text)).get(text)!;
}
