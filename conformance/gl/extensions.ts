// The extensions that a test may need and still count. The list is fixed here, and not read from `unfixed/gl`, so that
// dropping an extension makes its tests fail instead of leaving the count.

const coreBy21 = {
  ARB: `depth_texture draw_buffers fragment_shader multisample multitexture occlusion_query pixel_buffer_object
    point_parameters point_sprite shader_objects shading_language_100 shadow texture_border_clamp texture_compression
    texture_cube_map texture_env_add texture_env_combine texture_env_crossbar texture_env_dot3 texture_mirrored_repeat
    texture_non_power_of_two transpose_matrix vertex_buffer_object vertex_shader window_pos`,
  EXT: `bgra blend_color blend_equation_separate blend_func_separate blend_logic_op blend_minmax blend_subtract
    copy_texture draw_range_elements fog_coord multi_draw_arrays packed_pixels pixel_buffer_object point_parameters
    polygon_offset rescale_normal secondary_color separate_specular_color shadow_funcs stencil_two_side stencil_wrap
    subtexture texture texture3D texture_cube_map texture_edge_clamp texture_env_add texture_env_combine
    texture_env_dot3 texture_lod_bias texture_object texture_sRGB vertex_array`,
  SGIS: "generate_mipmap texture_border_clamp texture_edge_clamp texture_lod",
  NV: "blend_square texgen_reflection",
};

const later = {
  ARB: "fragment_program framebuffer_object texture_float texture_rectangle vertex_array_object vertex_program",
  EXT: `compiled_vertex_array framebuffer_blit framebuffer_multisample framebuffer_object packed_depth_stencil
    texture_compression_s3tc texture_filter_anisotropic`,
  KHR: "blend_equation_advanced",
  NV: "blend_equation_advanced",
};

export const extensions = [coreBy21, later]
  .flatMap(Object.entries)
  .flatMap(([vendor, names]) => names.split(/\s+/).map((name: string) => `GL_${vendor}_${name}`));
