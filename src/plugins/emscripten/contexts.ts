// The contexts of one program, whichever window library asked for them, and which of them its calls go to.
import * as GL from "../../gl/api/enums.ts";
import type { WindowOptions } from "../../gl/context.ts";
import { wasmImports, type GlContext } from "../../gl/create.ts";
import { glFunctions } from "./functions.ts";
import type { CFunction, Host } from "./host.ts";

/** The buffers that a program asks for. */
export type Buffers = Required<Pick<WindowOptions, "alpha" | "depth" | "stencil" | "antialias" | "doubleBuffer">>;

export interface Surface {
  readonly gl: GlContext;
  readonly canvas: HTMLCanvasElement;
  readonly buffers: Buffers;
  readonly calls: CFunction[];
  readonly extensions: string[];
}

export class Contexts {
  /** Set before `main` runs, once the back end has loaded. */
  createContext!: (window: WindowOptions) => GlContext;
  current: Surface | undefined;
  readonly #host: Host;
  readonly #open = new Map<HTMLCanvasElement, Surface>();
  readonly #addresses = new Map<string, number>();
  readonly #withoutContext: CFunction[];

  constructor(host: Host) {
    this.#host = host;
    let hasWarned = false;
    this.#withoutContext = glFunctions.map(({ name }) => () => {
      if (!hasWarned) host.warn(`${name} was called with no current context, so it did nothing.`);
      hasWarned = true;
      return 0;
    });
    this.makeCurrent(undefined);
  }

  /** A new context, or else nothing and a message that says why. */
  open(canvas: HTMLCanvasElement | undefined, buffers: Buffers): Surface | undefined {
    try {
      if (!canvas) throw new Error("Set Module.canvas to the canvas that the program should draw on.");
      if (this.#open.has(canvas)) throw new Error("The canvas already has one. Destroy that first.");
      const gl = this.createContext({ canvas, ...buffers });
      const imports = wasmImports(gl, this.#host);
      const calls = glFunctions.map(({ name }) => imports[name]);
      const surface = { gl, canvas, buffers, calls, extensions: gl.getString(GL.EXTENSIONS)!.trim().split(" ") };
      this.#open.set(canvas, surface);
      return surface;
    } catch (error) {
      this.#host.warn(`No OpenGL context could be made. ${(error as Error).message}`);
      return undefined;
    }
  }

  close(surface: Surface): void {
    if (surface === this.current) this.makeCurrent(undefined);
    this.#open.delete(surface.canvas);
    surface.gl.destroy();
  }

  closeAll(): void {
    for (const surface of this.#open.values()) this.close(surface);
  }

  makeCurrent(surface: Surface | undefined): void {
    if (surface && surface === this.current) return;
    this.current = surface;
    this.#host.calls.splice(0, Infinity, ...(surface?.calls ?? this.#withoutContext));
  }

  /** A pointer that calls the function in whichever context is then current, or 0 if there is no such function. */
  addressOf(name: string): number {
    if (!this.#addresses.has(name)) {
      const index = glFunctions.findIndex((each) => each.name === name);
      const { calls } = this.#host;
      const run: CFunction = (...args) => calls[index](...args);
      this.#addresses.set(name, index < 0 ? 0 : this.#host.addFunction(run, glFunctions[index].signature));
    }
    return this.#addresses.get(name)!;
  }
}
