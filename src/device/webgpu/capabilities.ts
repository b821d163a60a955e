// What a WebGPU device can do, in the words of the device interface.

import { missingFor } from "../../state/device.ts";
import { formatInfo, type FormatInfo } from "../../state/formats.ts";
import type { Capabilities } from "../device.ts";
import { hasDepth, hasStencil, isCompatibilityMode } from "./resources.ts";

/** The limits are copied, since reading WebGPU's own is a call into the browser. */
export function capabilitiesOf(device: GPUDevice): Capabilities {
  const { features, limits } = device;
  const names = new Set<string>(features);
  return {
    language: "wgsl",
    features: [...names],
    limits: {
      maxTextureDimension2D: limits.maxTextureDimension2D,
      maxTextureDimension3D: limits.maxTextureDimension3D,
      maxColorAttachments: limits.maxColorAttachments,
      maxColorAttachmentBytesPerSample: limits.maxColorAttachmentBytesPerSample,
      maxVertexAttributes: limits.maxVertexAttributes,
      maxVertexBuffers: limits.maxVertexBuffers,
      maxVertexBufferArrayStride: limits.maxVertexBufferArrayStride,
      maxInterStageShaderVariables: limits.maxInterStageShaderVariables,
      maxSampledTexturesPerShaderStage: limits.maxSampledTexturesPerShaderStage,
      maxSamplersPerShaderStage: limits.maxSamplersPerShaderStage,
      maxUniformBufferBindingSize: limits.maxUniformBufferBindingSize,
      minUniformBufferOffsetAlignment: limits.minUniformBufferOffsetAlignment,
    },
    openGlPrimitives: false,
    baseVertex: true,
    maxPointSize: 1,
    readsSamples: !isCompatibilityMode(device),
    readsNow: typeof OffscreenCanvas === "function",
    failsAtZeroW: device.adapterInfo?.architecture === "swiftshader",
    maxAnisotropy: 16,
    hasS3tc: names.has("texture-compression-bc"),
    canRender(format) {
      const color = formatInfo(format) as FormatInfo | undefined;
      return color
        ? !missingFor({ target: "wgsl", features: names }, "render", color)
        : hasDepth(format) || hasStencil(format);
    },
    canFilter: (format) =>
      format.endsWith("32float") && !hasDepth(format)
        ? names.has("float32-filterable")
        : !/^depth|stencil|int$|16[us]norm/.test(format),
  };
}
