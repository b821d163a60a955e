// The half of the Emscripten library that runs in the page. It is linked outside Emscripten's own code, whose
// optimiser therefore never has to parse it, and `library.js` attaches it to each instance of the module.
import { prepareContexts } from "../../gl/create.ts";
import type { Readers } from "../../gl/shaders/readers.ts";
import { Contexts } from "./contexts.ts";
import { eglFunctions } from "./egl.ts";
import { glutFunctions } from "./glut/index.ts";
import type { CFunction, Host, Settings } from "./host.ts";
import { bridgeFunctions, WebGlBridge } from "./webgl-bridge.ts";

export interface Runtime {
  /** The functions of the window libraries, by their C names. */
  readonly functions: Record<string, CFunction>;
  readonly bridge: WebGlBridge;
  /** Loads a back end, which must be done before `main` runs. `linked` is the one that `emcc-flags` was given. */
  start(linked: Settings["backend"]): Promise<void>;
  /** Frees every context, for a page that is done with the program. */
  destroy(): void;
}

export function createRuntime(host: Host, readers: Readers | undefined): Runtime {
  const contexts = new Contexts(host);
  return {
    functions: {
      ...bridgeFunctions(host, contexts),
      ...eglFunctions(host, contexts),
      ...glutFunctions(host, contexts),
    },
    bridge: new WebGlBridge(contexts),
    async start(linked) {
      const asked = new URLSearchParams(globalThis.location?.search).get("unfixed-backend") as Settings["backend"];
      const backend = host.settings.backend ?? asked ?? linked;
      const debug = host.settings.debug && ((message: string) => host.warn(message));
      const onLost = (reason: string): void => host.warn(`The device is lost, so OpenGL now does nothing. ${reason}`);
      contexts.createContext = await prepareContexts({ backend, debug, onLost }, readers);
    },
    destroy: () => contexts.closeAll(),
  };
}
