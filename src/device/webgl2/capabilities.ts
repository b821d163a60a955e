// Enables a context's extensions, and says what it can then do.

import { missingFor } from "../../state/device.ts";
import type { Capabilities } from "../device.ts";
import { EXT } from "./enums.ts";
import { formats, isColor } from "./formats.ts";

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

export const MAX_STRIDE = 255;

/** Firefox gives the driver's name plainly, and warns if the extension is asked for. */
function rendererOf(gl: WebGL2RenderingContext): string {
  const name = String(gl.getParameter(gl.RENDERER));
  const info = name.startsWith("WebKit") && gl.getExtension("WEBGL_debug_renderer_info");
  return info ? String(gl.getParameter(info.UNMASKED_RENDERER_WEBGL)) : name;
}

export function askCapabilities(gl: WebGL2RenderingContext): Capabilities {
  const features = wanted.filter((name) => gl.getExtension(name));
  const has = new Set(features);
  const ask = (parameter: GLenum): number => gl.getParameter(parameter) as number;
  const attributes = ask(gl.MAX_VERTEX_ATTRIBS);
  return {
    language: "glsl",
    features,
    limits: {
      maxTextureDimension2D: Math.min(
        ...[gl.MAX_TEXTURE_SIZE, gl.MAX_CUBE_MAP_TEXTURE_SIZE, gl.MAX_RENDERBUFFER_SIZE].map(ask),
      ),
      maxTextureDimension3D: ask(gl.MAX_3D_TEXTURE_SIZE),
      maxColorAttachments: ask(gl.MAX_DRAW_BUFFERS),
      maxColorAttachmentBytesPerSample: Infinity,
      maxVertexAttributes: attributes,
      maxVertexBuffers: attributes,
      maxVertexBufferArrayStride: MAX_STRIDE,
      maxInterStageShaderVariables: ask(gl.MAX_VARYING_VECTORS),
      maxSampledTexturesPerShaderStage: Math.min(
        ...[gl.MAX_TEXTURE_IMAGE_UNITS, gl.MAX_VERTEX_TEXTURE_IMAGE_UNITS].map(ask),
      ),
      maxSamplersPerShaderStage: ask(gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS),
      maxUniformBufferBindingSize: ask(gl.MAX_UNIFORM_BLOCK_SIZE),
      minUniformBufferOffsetAlignment: Math.max(ask(gl.UNIFORM_BUFFER_OFFSET_ALIGNMENT), 16),
    },
    openGlPrimitives: true,
    baseVertex: false,
    maxPointSize: (gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE) as Float32Array | null)?.[1] ?? 1,
    readsSamples: false,
    readsNow: true,
    // Only OpenGL asks, so a wrapped context is spared the extension.
    get failsAtZeroW() {
      return /SwiftShader/.test(rendererOf(gl));
    },
    maxAnisotropy: gl.getExtension("EXT_texture_filter_anisotropic") ? ask(EXT.MAX_TEXTURE_MAX_ANISOTROPY) : 1,
    hasS3tc: ["", "_srgb"].every((kind) => gl.getExtension(`WEBGL_compressed_texture_s3tc${kind}`)),
    canRender: (name) =>
      name in formats && !(isColor(name) && missingFor({ target: "glsl", features: has }, "render", { name })),
    canFilter(name) {
      if (!(name in formats) || !isColor(name) || name.endsWith("int")) return false;
      if (name.endsWith("32float")) return has.has("OES_texture_float_linear");
      return !/16.norm/.test(name) || has.has("EXT_texture_norm16");
    },
  };
}
