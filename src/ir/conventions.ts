// The rules that a shader was written for, where OpenGL and WebGPU disagree. A variant keeps them on every target.

export interface Conventions {
  /** Whether clip z runs from 0 to w, and not from -w to w. */
  readonly depthFromZero: boolean;
  /** Whether a fragment's y, and the rows of a texture that is drawn to, count from the top of the picture. */
  readonly rowsFromTop: boolean;
  /** The vertex of a primitive that gives it its flat values. */
  readonly provokingVertex: "first" | "last";
  /** Whether `discard` ends the invocation. Otherwise that runs on, for its neighbours' derivatives. */
  readonly discardEnds: boolean;
  /** Whether stages share varyings and resources by name, and not only by location and slot. */
  readonly linksByName: boolean;
  /** Whether division by zero, large shifts and indices out of range have defined results. */
  readonly definesEverything: boolean;
  /** Whether the outputs are the members of a struct that the entry point returns, set or not. */
  readonly returnsOutputs: boolean;
  /** Whether the source names its entry point and enables its features itself, as the caller's pipeline expects. */
  readonly describesItself: boolean;
}

/** Those of GLSL, of assembly programs and of generated stages. */
export const openGlConventions: Conventions = {
  depthFromZero: false,
  rowsFromTop: false,
  provokingVertex: "last",
  discardEnds: true,
  linksByName: true,
  definesEverything: false,
  returnsOutputs: false,
  describesItself: false,
};

/** Those of WGSL. */
export const webGpuConventions: Conventions = {
  depthFromZero: true,
  rowsFromTop: true,
  provokingVertex: "first",
  discardEnds: false,
  linksByName: false,
  definesEverything: true,
  returnsOutputs: true,
  describesItself: true,
};

/** What the device that runs each kind of output does. Vulkan agrees with WebGPU on these. */
export const deviceConventions: Readonly<
  Record<"wgsl" | "glsl" | "spirv", Pick<Conventions, "depthFromZero" | "rowsFromTop" | "provokingVertex">>
> = { wgsl: webGpuConventions, glsl: openGlConventions, spirv: webGpuConventions };
