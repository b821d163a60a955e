/** Those that lowering can use, that make more formats drawable, or whose state could change a draw. */
const wanted = [
  "EXT_clip_control",
  "EXT_color_buffer_float",
  "EXT_color_buffer_half_float",
  "EXT_depth_clamp",
  "EXT_float_blend",
  "EXT_render_snorm",
  "EXT_texture_norm16",
  "KHR_parallel_shader_compile",
  "NV_shader_noperspective_interpolation",
  "OES_draw_buffers_indexed",
  "OES_sample_variables",
  "OES_shader_multisample_interpolation",
  "OES_texture_float_linear",
  "WEBGL_blend_func_extended",
  "WEBGL_clip_cull_distance",
  "WEBGL_provoking_vertex",
];

/** The enums of extensions that TypeScript does not know. */
export const EXT = {
  CLIP_DISTANCE0: 0x3000,
  CLIP_ORIGIN: 0x935c,
  CLIP_DEPTH_MODE: 0x935d,
  LOWER_LEFT: 0x8ca1,
  NEGATIVE_ONE_TO_ONE: 0x935e,
  DEPTH_CLAMP: 0x864f,
  PROVOKING_VERTEX: 0x8e4f,
  LAST_VERTEX_CONVENTION: 0x8e4e,
  COMPLETION_STATUS: 0x91b1,
} as const;

export interface Extensions {
  readonly names: ReadonlySet<string>;
  readonly indexed: OES_draw_buffers_indexed | null;
  readonly clipControl: { clipControlEXT(origin: GLenum, depth: GLenum): void } | null;
  readonly provokingVertex: { provokingVertexWEBGL(convention: GLenum): void } | null;
}

export function enableExtensions(gl: WebGL2RenderingContext): Extensions {
  return {
    names: new Set(wanted.filter((name) => gl.getExtension(name))),
    indexed: gl.getExtension("OES_draw_buffers_indexed") as Extensions["indexed"],
    clipControl: gl.getExtension("EXT_clip_control") as Extensions["clipControl"],
    provokingVertex: gl.getExtension("WEBGL_provoking_vertex") as Extensions["provokingVertex"],
  };
}
