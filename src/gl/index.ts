// `unfixed/gl`: OpenGL 2.1, whole.
import { prepareContexts, type ContextOptions, type GlContext } from "./create.ts";
import { readers } from "./shaders/readers.ts";

export { wasmImports, type ContextOptions, type GlContext } from "./create.ts";

export const createContext = async (options: ContextOptions = {}): Promise<GlContext> =>
  (await prepareContexts(options, readers))(options);
