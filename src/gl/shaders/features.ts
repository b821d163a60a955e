// The commands and queries of shaders and programs.
import { assemblyFeature } from "./assembly.ts";
import { objectFeature } from "./object-commands.ts";
import { objectQueries } from "./object-queries.ts";
import { uniformFeature } from "./uniform-commands.ts";

export const shaderFeatures = [objectFeature, objectQueries, uniformFeature, assemblyFeature];
