// OpenGL's back end on WebGL2.
import { openContext } from "../../device/webgl2/open.ts";
import { glslWriter } from "../../write/glsl/index.ts";
import type { Backend } from "./backend.ts";

export const backend: Backend = { name: "webgl2", writer: glslWriter, open: openContext };
