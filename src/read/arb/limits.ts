/** What an assembly program may hold, as `glGetProgramivARB` reports it. */
export const assemblyLimits = {
  instructions: 4096,
  temporaries: 256,
  parameters: 1024,
  attributes: 16,
  addressRegisters: 1,
  /** Of environment parameters, and of local ones. */
  bankSize: 1024,
  textureImages: 32,
  /** Lights, clip planes, sets of texture coordinates, program matrices and draw buffers. */
  units: 8,
} as const;

export type Counts = Record<
  "instructions" | "temporaries" | "parameters" | "attributes" | "addressRegisters" | "lookups" | "indirections",
  number
>;
