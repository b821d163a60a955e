// Emscripten's SDL 1, GLFW and `emscripten_webgl_*` all get their contexts from its `GL` object. `library.js` has
// that object ask this, so they keep their own windows and input, and draw with OpenGL.
import type { Buffers, Contexts, Surface } from "./contexts.ts";
import type { CFunction, Host } from "./host.ts";
import { wrappers } from "./wrapped.ts";

type Attributes = Partial<Buffers> & { majorVersion?: number };

/** What those libraries ask of a WebGL context, apart from drawing. */
function asWebGlContext({ gl, canvas, buffers, extensions }: Surface): object {
  return {
    canvas,
    get drawingBufferWidth() {
      return canvas.width;
    },
    get drawingBufferHeight() {
      return canvas.height;
    },
    getContextAttributes: () => ({ ...buffers, preserveDrawingBuffer: true }),
    getSupportedExtensions: () => extensions,
    getExtension: (name: string) => extensions.includes(name) || null,
    isContextLost: () => gl.isContextLost(),
  };
}

interface Registered {
  handle: number;
  version: number;
  attributes: Attributes;
  GLctx: object;
  surface: Surface;
}

export class WebGlBridge {
  /** By handle. Handle 0 is no context. */
  readonly contexts: (Registered | undefined)[] = [undefined];
  readonly #all: Contexts;

  constructor(all: Contexts) {
    this.#all = all;
  }

  createContext(canvas: HTMLCanvasElement, attributes: Attributes): number {
    const { alpha = false, depth = true, stencil = false, antialias = false, doubleBuffer = true } = attributes;
    const surface = this.#all.open(canvas, { alpha, depth, stencil, antialias, doubleBuffer });
    if (!surface) return 0;
    const [handle, version] = [this.contexts.length, attributes.majorVersion ?? 1];
    this.contexts.push({ handle, version, attributes, GLctx: asWebGlContext(surface), surface });
    return handle;
  }

  makeContextCurrent(handle: number): boolean {
    this.#all.makeCurrent(this.contexts[handle]?.surface);
    return !handle || this.contexts[handle] !== undefined;
  }

  deleteContext(handle: number): void {
    const context = this.contexts[handle];
    if (context) this.#all.close(context.surface);
    this.contexts[handle] = undefined;
  }
}

/** What those libraries do without asking the `GL` object: swapping, and finding functions and extensions. */
export function bridgeFunctions(host: Host, contexts: Contexts): Record<string, CFunction> {
  const swap = (): void => contexts.current?.gl.swapBuffers();
  const find = (name: number): number => contexts.addressOf(host.readText(name));
  const [SUCCESS, INVALID_TARGET] = [0, -3];
  return {
    SDL_GL_SwapBuffers: swap,
    SDL_GL_SwapWindow: swap,
    glfwSwapBuffers: swap,
    glfwSwapBuffers_v2: swap,
    emscripten_webgl_commit_frame: () => (swap(), contexts.current ? SUCCESS : INVALID_TARGET),
    // Emscripten's own compares the address with each name, and so always answers no.
    glfwExtensionSupported: (name) => contexts.current?.extensions.includes(host.readText(name)) ?? 0,
    glXGetProcAddress: find,
    glXGetProcAddressARB: find,
    ...Object.fromEntries(wrappers.map((name) => [name, find])),
  };
}
