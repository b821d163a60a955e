// The attachments of the caller's render pass, as a target that can be drawn to in several parts.

import { failField } from "../../base/error.ts";
import type { Clear, Texture } from "../../device/device.ts";
import type { GpuTarget } from "../../device/webgpu/resources.ts";
import { deepCopy } from "../../draw/copy.ts";
import { TRANSIENT_ATTACHMENT } from "./resources.ts";
import { viewInfo } from "./watched.ts";

const OWN_VIEW =
  "Pass the texture itself, or make it with the wrapped device's createTexture, or take it from what its configure gives.";

export class Attachments implements GpuTarget {
  readonly kind = "target";
  readonly textures: readonly Texture[] = [];
  readonly descriptor: GPURenderPassDescriptor;
  readonly colors: readonly (GPURenderPassColorAttachment | null | undefined)[];
  /** The size is unknown if every view is foreign. */
  readonly width: number = Infinity;
  readonly height: number = Infinity;
  readonly sampleCount: number = 1;
  /** Those that are open. They may not span passes, so each part opens and closes them all. */
  readonly #debugGroups: string[] = [];
  readonly #checked = new Set<number>();

  constructor(descriptor: GPURenderPassDescriptor) {
    this.colors = deepCopy([...descriptor.colorAttachments]);
    this.descriptor = deepCopy({ ...descriptor, colorAttachments: [] });
    const { texture, baseMipLevel = 0 } = this.#drawnTo.map(viewInfo).find((info) => info) ?? {};
    if (!texture) return;
    [this.width, this.height] = [texture.width, texture.height].map((side) => Math.max(side >> baseMipLevel, 1));
    this.sampleCount = texture.sampleCount;
  }

  get #drawnTo(): (GPUTextureView | GPUTexture)[] {
    return [...this.colors, this.descriptor.depthStencilAttachment].flatMap((attachment) => attachment?.view ?? []);
  }

  get views(): (GPUTextureView | GPUTexture)[] {
    return [...this.#drawnTo, ...this.colors.flatMap((attachment) => attachment?.resolveTarget ?? [])];
  }

  colorView(index: number): GPUTextureView | GPUTexture {
    return this.colors[index]!.view;
  }

  colorFormat(index: number): GPUTextureFormat {
    const { texture, format = texture.format } = viewInfo(this.colorView(index))!;
    return format;
  }

  texels(index: number, x: number, y: number): GPUTexelCopyTextureInfo {
    const { texture, baseMipLevel, baseArrayLayer = 0 } = viewInfo(this.colorView(index))!;
    return { texture, mipLevel: baseMipLevel, origin: [x, y, this.colors[index]!.depthSlice ?? baseArrayLayer] };
  }

  begin(encoder: GPUCommandEncoder, _: Clear | undefined, isFirst: boolean, isLast: boolean): GPURenderPassEncoder {
    const pass = encoder.beginRenderPass(this.#part(isFirst, isLast));
    for (const label of this.#debugGroups) pass.pushDebugGroup(label);
    return pass;
  }

  end(pass: GPURenderPassEncoder): void {
    this.#debugGroups.forEach(() => pass.popDebugGroup());
    pass.end();
  }

  pushDebugGroup(pass: GPURenderPassEncoder, label: string): void {
    this.#debugGroups.push(label);
    pass.pushDebugGroup(label);
  }

  popDebugGroup(pass: GPURenderPassEncoder): void {
    this.#debugGroups.pop();
    pass.popDebugGroup();
  }

  checkReadable(index: number): void {
    if (this.#checked.has(index)) return;
    const refuse = (problem: string): never =>
      failField("pass", `colorAttachments[${index}]`, `This draw reads a copy of the target, but ${problem}`);
    const { view } = this.colors[index] ?? refuse("the pass has no such attachment.");
    const { texture } = viewInfo(view) ?? refuse(`a view does not tell what its texture is. ${OWN_VIEW}`);
    if (this.#drawnTo.some((each) => (viewInfo(each)?.texture.usage ?? 0) & TRANSIENT_ATTACHMENT)) {
      refuse("a transient attachment cannot be kept while the copy is made.");
    }
    if (!(texture.usage & GPUTextureUsage.COPY_SRC)) {
      refuse("its texture lacks the usage COPY_SRC. Add that, or make the texture with the wrapped device.");
    }
    this.#checked.add(index);
  }

  /** One part of a split pass. The caller's loads belong to the first, and its stores and resolves to the last. */
  #part(first: boolean, last: boolean): GPURenderPassDescriptor {
    const { depthStencilAttachment, timestampWrites } = this.descriptor;
    const colorAttachments = this.colors.map((color) =>
      color
        ? {
            ...color,
            loadOp: first ? color.loadOp : "load",
            storeOp: last ? color.storeOp : "store",
            resolveTarget: last ? color.resolveTarget : undefined,
          }
        : null,
    );
    const beginningOfPassWriteIndex = first ? timestampWrites?.beginningOfPassWriteIndex : undefined;
    const endOfPassWriteIndex = last ? timestampWrites?.endOfPassWriteIndex : undefined;
    const isTimed = (beginningOfPassWriteIndex ?? endOfPassWriteIndex) !== undefined;
    return {
      ...this.descriptor,
      colorAttachments,
      depthStencilAttachment: depthStencilAttachment && depthStencilPart(depthStencilAttachment, first, last),
      timestampWrites: isTimed ? { ...timestampWrites!, beginningOfPassWriteIndex, endOfPassWriteIndex } : undefined,
    };
  }

  /** Whether the start of the pass does anything, even with no draw. */
  get startMatters(): boolean {
    const { depthStencilAttachment: depth, timestampWrites } = this.descriptor;
    const loads = [...this.colors.map((color) => color?.loadOp), depth?.depthLoadOp, depth?.stencilLoadOp];
    return loads.includes("clear") || timestampWrites !== undefined;
  }
}

/** An aspect that is absent or read-only has no operations, and must be given none. */
function depthStencilPart(
  attachment: GPURenderPassDepthStencilAttachment,
  first: boolean,
  last: boolean,
): GPURenderPassDepthStencilAttachment {
  const { depthLoadOp, depthStoreOp, stencilLoadOp, stencilStoreOp } = attachment;
  return {
    ...attachment,
    depthLoadOp: first ? depthLoadOp : depthLoadOp && "load",
    stencilLoadOp: first ? stencilLoadOp : stencilLoadOp && "load",
    depthStoreOp: last ? depthStoreOp : depthStoreOp && "store",
    stencilStoreOp: last ? stencilStoreOp : stencilStoreOp && "store",
  };
}
