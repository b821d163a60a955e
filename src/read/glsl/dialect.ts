/** The language that one shader object is written in. */
export interface Dialect {
  readonly version: number;
  readonly es: boolean;
  /** Set where the text has no `#version`. */
  readonly guessed: boolean;
  readonly isCompatibility?: boolean;
}

const NEVER = Infinity;

/** The first desktop version and the first ES version that have each feature. */
const featureVersions = {
  always: [110, 100],
  desktop: [110, NEVER],
  es: [NEVER, 100],
  es300: [NEVER, 300],
  glsl120: [120, 300],
  glsl130: [130, 300],
  glsl140: [140, 300],
  glsl150: [150, 300],
  glsl400: [400, 310],
  glsl420: [420, 310],
  conversions: [120, NEVER],
  after110: [120, 100],
  precision: [130, 100],
  noperspective: [130, NEVER],
  clipDistance: [130, NEVER],
  instancing: [140, 300],
  layouts: [140, 300],
  uniformBlocks: [140, 300],
  interfaceBlocks: [150, 310],
  bitEncoding: [330, 300],
  packing: [400, 300],
  sampleShading: [400, 320],
  arraysOfArrays: [430, 310],
  buffers: [430, 310],
  derivativeControl: [450, NEVER],
  globalInitializers: [110, NEVER],
  primitiveIndex: [150, 310],
  gpuShader4: [NEVER, NEVER],
  dualSource: [NEVER, NEVER],
  textureLod: [130, 300],
  textureGather: [400, 310],
  textureLevels: [430, NEVER],
  texture3D: [110, 300],
  textureShadow: [110, 300],
  textureArray: [130, 300],
  textureCubeArray: [400, 320],
  textureBuffer: [140, 320],
  textureMultisample: [150, 310],
  textureExternal: [NEVER, NEVER],
} as const;

export type Feature = keyof typeof featureVersions;

/** The extensions that are read, without their `GL_`, by where their macros are defined. Each has what it adds. */
const extensionFeatures: Record<"desktop" | "es" | "es100" | "partial", Record<string, readonly Feature[]>> = {
  desktop: {
    ARB_arrays_of_arrays: ["arraysOfArrays"],
    ARB_blend_func_extended: [],
    ARB_compatibility: [],
    ARB_conservative_depth: ["layouts"],
    ARB_derivative_control: ["derivativeControl"],
    ARB_draw_buffers: [],
    ARB_draw_instanced: ["instancing"],
    ARB_explicit_attrib_location: ["layouts"],
    ARB_explicit_uniform_location: [],
    ARB_fragment_coord_conventions: ["layouts"],
    ARB_sample_shading: ["sampleShading"],
    ARB_separate_shader_objects: ["layouts"],
    ARB_shader_bit_encoding: ["bitEncoding"],
    ARB_shader_storage_buffer_object: ["buffers"],
    ARB_shader_texture_lod: ["textureLod"],
    ARB_shading_language_420pack: ["glsl420", "layouts"],
    ARB_shading_language_include: [],
    ARB_shading_language_packing: ["packing"],
    ARB_texture_cube_map_array: ["textureCubeArray"],
    ARB_texture_gather: ["textureGather"],
    ARB_texture_multisample: ["textureMultisample"],
    ARB_texture_query_levels: ["textureLevels"],
    ARB_texture_rectangle: [],
    ARB_uniform_buffer_object: ["uniformBlocks", "layouts"],
    EXT_gpu_shader4: [
      "gpuShader4",
      "glsl130",
      "noperspective",
      "instancing",
      "primitiveIndex",
      "textureLod",
      "textureArray",
      "textureBuffer",
    ],
    EXT_samplerless_texture_functions: [],
    EXT_texture_array: ["textureArray"],
    GOOGLE_include_directive: [],
    KHR_vulkan_glsl: [],
  },
  es: {
    ANGLE_clip_cull_distance: ["clipDistance"],
    EXT_blend_func_extended: ["dualSource"],
    EXT_clip_cull_distance: ["clipDistance"],
    EXT_conservative_depth: [],
    EXT_shader_implicit_conversions: ["conversions"],
    EXT_shader_io_blocks: ["interfaceBlocks"],
    EXT_shader_non_constant_global_initializers: ["globalInitializers"],
    NV_shader_noperspective_interpolation: ["noperspective"],
    OES_EGL_image_external: ["textureExternal"],
    OES_EGL_image_external_essl3: ["textureExternal"],
    OES_sample_variables: ["sampleShading"],
  },
  es100: {
    EXT_draw_buffers: [],
    EXT_frag_depth: [],
    EXT_shader_texture_lod: ["textureLod"],
    EXT_shadow_samplers: ["textureShadow"],
    OES_standard_derivatives: [],
    OES_texture_3D: ["texture3D"],
  },
  // These have no macro, since only what later versions took from them is read.
  partial: {
    ARB_enhanced_layouts: ["layouts"],
    ARB_gpu_shader5: ["glsl400", "bitEncoding", "textureGather"],
    GOOGLE_cpp_style_line_directive: [],
  },
};

export const extensions: ReadonlyMap<string, readonly Feature[]> = new Map(
  Object.values(extensionFeatures)
    .flatMap((group) => Object.entries(group))
    .map(([name, features]) => [`GL_${name}`, features]),
);

const desktopVersions = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
const esVersions = [300, 310, 320];

/** What `#version number profile` means, if it is valid. */
export function dialectOf(version: number, profile: string): Dialect | undefined {
  const es = version === 100 || profile === "es";
  const hasProfile = version >= 150 && (profile === "core" || profile === "compatibility");
  const isValid =
    profile === "es"
      ? esVersions.includes(version)
      : (es || desktopVersions.includes(version)) && (!profile || hasProfile);
  return isValid ? { version, es, guessed: false, isCompatibility: profile === "compatibility" } : undefined;
}

/** By version: no number is both ES and not. */
const knownFeatures = new Map<number, ReadonlySet<Feature>>();

export function featuresOf({ version, es }: Dialect): ReadonlySet<Feature> {
  let features = knownFeatures.get(version);
  if (!features) {
    const names = Object.keys(featureVersions) as Feature[];
    features = new Set(names.filter((feature) => version >= featureVersions[feature][es ? 1 : 0]));
    knownFeatures.set(version, features);
  }
  return features;
}

/** Whether the dialect predefines this macro, whose name starts with `GL_`. */
export function hasGlMacro({ version, es, isCompatibility }: Dialect, name: string): boolean {
  if (name === "GL_compatibility_profile") return !!isCompatibility;
  if (name === "GL_ES") return es;
  if (name === "GL_FRAGMENT_PRECISION_HIGH") return es || version >= 130;
  if (name === "GL_core_profile") return !es && version >= 150;
  const isIn = (group: object): boolean => Object.hasOwn(group, name.slice("GL_".length));
  if (!es) return isIn(extensionFeatures.desktop);
  return isIn(extensionFeatures.es) || (version === 100 && isIn(extensionFeatures.es100));
}

/** Ends a sentence about something that the dialect lacks. */
export function whatItNeeds({ es }: Dialect, feature: Feature): string {
  if (feature === "gpuShader4") return "needs #extension GL_EXT_gpu_shader4";
  const version = featureVersions[feature][es ? 1 : 0];
  return version === NEVER ? "is not in this version of GLSL" : `needs #version ${version}${es ? " es" : ""} or later`;
}
