// What reads users' shaders. Only `unfixed/gl` imports this, so that `unfixed/gl/fixed` carries none of it.
import { readAssembly } from "../../read/arb/index.ts";
import { withSampling } from "../../fixed/lookups.ts";
import { compileObjects } from "../../read/glsl/objects.ts";
import { assemblyStage } from "./assembly-stage.ts";
import { linkExecutable } from "./executable.ts";

export const readers = { compileObjects, linkExecutable, readAssembly, assemblyStage, withSampling };

export type Readers = typeof readers;
