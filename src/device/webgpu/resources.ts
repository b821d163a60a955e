// WebGPU's buffers, textures, samplers and targets, as the drawing layer sees them. An adapter wraps its caller's own
// objects in the same shapes.

import type {
  Buffer,
  BufferDescriptor,
  Clear,
  Image,
  Sampler,
  Target,
  TargetDescriptor,
  Texture,
  TextureDescriptor,
  TextureView,
} from "../device.ts";

export class GpuBuffer implements Buffer {
  readonly kind = "buffer";
  readonly handle: GPUBuffer;
  /** A storage binding ends here, which may be short of the handle's end. */
  readonly size: number;
  readonly usage: BufferDescriptor["usage"] | undefined;
  readonly isStreamed: boolean;
  usedIn = 0;
  contents: Uint8Array | undefined = undefined;

  constructor(handle: GPUBuffer, { size, usage, streamed = false }: Partial<BufferDescriptor> = {}) {
    this.handle = handle;
    this.size = size ?? handle.size;
    this.usage = usage;
    this.isStreamed = streamed;
  }
}

export interface GpuView extends TextureView {
  readonly handle: GPUBindingResource;
  /** False for depth, and for 32-bit floats on a device that cannot filter them. */
  readonly isFilterable: boolean;
}

export interface GpuSampler extends Sampler {
  readonly handle: GPUSampler;
  /** Whether it is known to be linear in any way. */
  readonly filters: boolean;
}

export const hasDepth = (format: string): boolean => format.startsWith("depth");
export const hasStencil = (format: string): boolean => format.endsWith("stencil8");

/** A browser from before compatibility mode has neither this feature nor this limit, and all its devices are core. */
export const isCompatibilityMode = ({ features, limits }: GPUDevice): boolean =>
  !features.has("core-features-and-limits") && limits.maxStorageBuffersInVertexStage !== undefined;

export const isLinear = ({ magFilter, minFilter, mipmapFilter }: GPUSamplerDescriptor): boolean =>
  [magFilter, minFilter, mipmapFilter].includes("linear");

export class GpuTexture implements Texture {
  readonly kind = "texture";
  readonly handle: GPUTexture;
  readonly format: GPUTextureFormat;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly dimension: "2d" | "3d" | "cube";
  readonly levelCount: number;
  readonly sampleCount: number;
  usedIn = 0;
  readonly #isFilterable: boolean;
  readonly #views = new Map<number, GpuView>();
  #view: GpuView | undefined;

  constructor(device: GPUDevice, descriptor: TextureDescriptor, canRender: boolean, isFilterable: boolean) {
    const { format, width, height, depth = 1, dimension = "2d", levelCount = 1, sampleCount = 1 } = descriptor;
    const { COPY_SRC, COPY_DST, TEXTURE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
    this.format = format;
    this.width = width;
    this.height = height;
    this.depth = depth;
    this.dimension = dimension;
    this.levelCount = levelCount;
    this.sampleCount = sampleCount;
    this.#isFilterable = isFilterable;
    this.handle = device.createTexture({
      format,
      size: [width, height, dimension === "cube" ? 6 : depth],
      dimension: dimension === "3d" ? "3d" : "2d",
      mipLevelCount: levelCount,
      sampleCount,
      usage: COPY_SRC | COPY_DST | TEXTURE_BINDING | (canRender ? RENDER_ATTACHMENT : 0),
      textureBindingViewDimension: dimension === "cube" && isCompatibilityMode(device) ? dimension : undefined,
    });
  }

  get view(): GpuView {
    return (this.#view ??= this.viewOf(0, this.levelCount));
  }

  viewOf(baseMipLevel: number, mipLevelCount: number): GpuView {
    const key = 32 * baseMipLevel + mipLevelCount;
    if (!this.#views.has(key)) {
      const aspect = hasDepth(this.format) ? "depth-only" : "all";
      const handle = this.handle.createView({ dimension: this.dimension, aspect, baseMipLevel, mipLevelCount });
      this.#views.set(key, { kind: "view", texture: this, handle, isFilterable: this.#isFilterable });
    }
    return this.#views.get(key)!;
  }
}

/** An image, from some pixel on, as WebGPU's copies take it. */
export const texelsOf = ({ texture, level, layer = 0 }: Image, x = 0, y = 0): GPUTexelCopyTextureInfo => ({
  texture: (texture as GpuTexture).handle,
  mipLevel: level,
  origin: [x, y, layer],
});

export function attachmentOf({ texture, level = 0, layer = 0 }: Image): { view: GPUTextureView; depthSlice?: number } {
  const { handle, dimension } = texture as GpuTexture;
  const levels = { baseMipLevel: level, mipLevelCount: 1 };
  if (dimension === "3d") return { view: handle.createView(levels), depthSlice: layer };
  return { view: handle.createView({ ...levels, dimension: "2d", baseArrayLayer: layer, arrayLayerCount: 1 }) };
}

export interface GpuTarget extends Target {
  begin(encoder: GPUCommandEncoder, clear: Clear | undefined, isFirst: boolean, isLast: boolean): GPURenderPassEncoder;
  end(pass: GPURenderPassEncoder): void;
  /** A colour attachment, from some pixel on. */
  texels(index: number, x: number, y: number): GPUTexelCopyTextureInfo;
  colorView(index: number): GPUTextureView | GPUTexture;
}

export function createTarget({ colors, depthStencil }: TargetDescriptor): GpuTarget {
  const images = [...colors, depthStencil].filter((image) => image != null);
  const [{ texture, level = 0 }] = images;
  const attachments = colors.map((image) => image && attachmentOf(image));
  const depthView = depthStencil && attachmentOf(depthStencil).view;
  const depthFormat = depthStencil?.texture.format ?? "";
  const loadOp = (value: unknown): GPULoadOp => (value === undefined ? "load" : "clear");

  const describe = ({ colors: fills = [], depth, stencil }: Clear): GPURenderPassDescriptor => ({
    colorAttachments: attachments.map(
      (color, i) =>
        color && { ...color, loadOp: loadOp(fills[i]), clearValue: fills[i] && [...fills[i]], storeOp: "store" },
    ),
    depthStencilAttachment: depthView && {
      view: depthView,
      ...(hasDepth(depthFormat) && { depthLoadOp: loadOp(depth), depthClearValue: depth, depthStoreOp: "store" }),
      ...(hasStencil(depthFormat) && {
        stencilLoadOp: loadOp(stencil),
        stencilClearValue: stencil,
        stencilStoreOp: "store",
      }),
    },
  });
  const loading = describe({});

  return {
    kind: "target",
    width: Math.max(texture.width >> level, 1),
    height: Math.max(texture.height >> level, 1),
    sampleCount: texture.sampleCount,
    textures: images.map((image) => image.texture),
    colorFormat: (index) => colors[index]!.texture.format,
    begin: (encoder, clear) => encoder.beginRenderPass(clear ? describe(clear) : loading),
    end: (pass) => pass.end(),
    texels: (index, x, y) => texelsOf(colors[index]!, x, y),
    colorView: (index) => attachments[index]!.view,
  };
}
