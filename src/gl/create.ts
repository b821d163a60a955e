// Makes contexts: loads one back end, opens its device, and gives the functions to JavaScript or to wasm.
import { failField } from "../base/error.ts";
import { createDrawer } from "../draw/drawer.ts";
import type { Variant } from "../program/api.ts";
import { javaScriptCaller } from "./api/caller.ts";
import { cName, entryPoints } from "./api/entry-points.ts";
import * as GL from "./api/enums.ts";
import type { GlApi } from "./api/types.ts";
import { WasmCaller, type WasmHost } from "./api/wasm.ts";
import type { Backend } from "./backends/backend.ts";
import { Context, type WindowOptions } from "./context.ts";
import { features } from "./features.ts";
import { Window } from "./framebuffers/window.ts";
import { Mode } from "./mode.ts";
import { Tenancy } from "./pictures/tenancy.ts";
import type { Readers } from "./shaders/readers.ts";

export interface BackendOptions {
  /** The default is WebGPU where it works, and WebGL2 otherwise. */
  readonly backend?: "webgpu" | "webgl2";
  /** A WebGPU device of your own. */
  readonly device?: GPUDevice;
  /** Puts each of OpenGL's errors into words, for the console or for your function. */
  readonly debug?: boolean | ((message: string) => void);
  /** Called once if the device is lost. The default is a message on the console. */
  readonly onLost?: (reason: string) => void;
  /** Is given the generated shaders whenever a draw needs a new pipeline. The same variant may come again. */
  readonly onVariant?: (variant: Variant<"wgsl" | "glsl">) => void;
}

export interface ContextOptions extends BackendOptions, WindowOptions {}

/** What a context has besides OpenGL's own functions. */
export interface GlWindow {
  readonly backend: "webgpu" | "webgl2";
  /** Copies the back buffer to the front, which is from then on the one that is shown. */
  swapBuffers(): void;
  /** Reads the read buffer, bottom row first and tightly packed, whatever the pixel state. */
  readPixelsAsync(
    x: number,
    y: number,
    width: number,
    height: number,
    format: number,
    type: number,
    pixels: ArrayBufferView,
  ): Promise<void>;
  isContextLost(): boolean;
  /** Frees everything. Later calls do nothing. */
  destroy(): void;
}

export type GlContext = GlApi & GlWindow;

const contexts = new WeakMap<GlContext, Context>();

async function loadBackend({ backend, device }: BackendOptions): Promise<Backend> {
  if (backend !== undefined && backend !== "webgpu" && backend !== "webgl2")
    failField("options", "backend", 'Expected "webgpu" or "webgl2".');
  const webGl2 = async (): Promise<Backend> => (await import("./backends/webgl2.ts")).backend;
  if (backend === "webgl2" || (!backend && !device && !globalThis.navigator?.gpu)) return webGl2();
  const loading = (await import("./backends/webgpu.ts")).loadBackend(device);
  return backend || device ? loading : loading.catch(webGl2);
}

/** Does all that must be waited for, and gives a function that makes a context at once, as C's window libraries need. */
export async function prepareContexts(
  options: BackendOptions,
  readers: Readers | undefined,
): Promise<(window: WindowOptions) => GlContext> {
  const backend = await loadBackend(options);
  const debug = options.debug === true ? console.warn : options.debug || undefined;

  return (window) => {
    const onLost = (reason: string): void => {
      if (gl.mode & Mode.lost) return;
      gl.stop();
      if (options.onLost) options.onLost(reason);
      else gl.warn(`The device is lost, so OpenGL's calls now do nothing. ${reason}`);
    };
    const drawer = createDrawer(backend.open({ canvas: window.canvas, onLost }));
    const gl = new Context({ drawer, writer: backend.writer, readers, window, debug, onVariant: options.onVariant });
    const { swapBuffers, readPixelsAsync } = gl.part(Window);
    const own: GlWindow = {
      backend: backend.name,
      swapBuffers,
      readPixelsAsync,
      isContextLost: () => (gl.mode & Mode.lost) !== 0,
      destroy() {
        gl.stop();
        gl.part(Tenancy).endAll();
        drawer.destroy();
      },
    };
    const context = { ...GL, ...entryPoints(gl, features, javaScriptCaller), ...own } as unknown as GlContext;
    contexts.set(context, gl);
    return context;
  };
}

/** Every function under its C name, with the wasm32 calling convention, to be a module's imports. */
export function wasmImports(context: GlContext, host: WasmHost): Record<string, (...args: number[]) => number | void> {
  const gl = contexts.get(context) ?? failField("options", "context", "Expected a context from createContext.");
  const functions = Object.entries(entryPoints(gl, features, new WasmCaller(host)));
  return Object.fromEntries(functions.map(([name, run]) => [cName(name), run as () => number]));
}
