// `unfixed/gl/fixed`: OpenGL 2.1 without the readers of GLSL and assembly programs, for a smaller download.
import { prepareContexts, type ContextOptions, type GlContext } from "./create.ts";

export { wasmImports, type ContextOptions, type GlContext } from "./create.ts";

export const createContext = async (options: ContextOptions = {}): Promise<GlContext> =>
  (await prepareContexts(options, undefined))(options);
