// The extensions that `GL_EXTENSIONS` names. scripts/gl-registry.ts takes their functions and enums from gl.xml.

const names = (text: string): string[] => text.match(/\w+/g)!.map((name) => `GL_${name}`);

/** Those that became core, a paragraph for each version from 1.1 to 2.1, and then later ones. */
export const fixedFunctionExtensions = names(`
  EXT_blend_logic_op EXT_copy_texture EXT_polygon_offset EXT_subtexture EXT_texture EXT_texture_object EXT_vertex_array

  EXT_bgra EXT_draw_range_elements EXT_packed_pixels EXT_rescale_normal EXT_separate_specular_color EXT_texture3D
  EXT_texture_edge_clamp SGIS_texture_edge_clamp SGIS_texture_lod

  ARB_multisample ARB_multitexture ARB_texture_border_clamp ARB_texture_compression ARB_texture_cube_map
  ARB_texture_env_add ARB_texture_env_combine ARB_texture_env_dot3 ARB_transpose_matrix EXT_texture_cube_map
  EXT_texture_env_add EXT_texture_env_combine EXT_texture_env_dot3 NV_texgen_reflection SGIS_texture_border_clamp

  ARB_depth_texture ARB_point_parameters ARB_shadow ARB_texture_env_crossbar ARB_texture_mirrored_repeat ARB_window_pos
  EXT_blend_color EXT_blend_func_separate EXT_blend_minmax EXT_blend_subtract EXT_fog_coord EXT_multi_draw_arrays
  EXT_point_parameters EXT_secondary_color EXT_stencil_wrap EXT_texture_lod_bias NV_blend_square SGIS_generate_mipmap

  ARB_occlusion_query ARB_vertex_buffer_object EXT_shadow_funcs

  ARB_draw_buffers ARB_point_sprite ARB_texture_non_power_of_two EXT_blend_equation_separate EXT_stencil_two_side

  ARB_pixel_buffer_object EXT_pixel_buffer_object EXT_texture_sRGB

  ARB_framebuffer_object EXT_framebuffer_blit EXT_framebuffer_multisample EXT_framebuffer_object EXT_packed_depth_stencil
  ARB_texture_float ARB_texture_rectangle EXT_texture_rectangle NV_texture_rectangle EXT_texture_compression_s3tc
  EXT_texture_filter_anisotropic ARB_vertex_array_object EXT_compiled_vertex_array EXT_abgr
  KHR_blend_equation_advanced KHR_blend_equation_advanced_coherent
  NV_blend_equation_advanced NV_blend_equation_advanced_coherent
`);

/** Those that need a reader, and that `unfixed/gl/fixed` therefore lacks. */
export const shaderExtensions = names(`
  ARB_fragment_shader ARB_shader_objects ARB_shader_texture_lod ARB_shading_language_100 ARB_vertex_shader
  ARB_fragment_program ARB_fragment_program_shadow ARB_vertex_program
`);
