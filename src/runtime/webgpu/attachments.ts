import { failField } from "../../internal.ts";
import { TRANSIENT_ATTACHMENT, viewInfo } from "./resources.ts";
import type { Surface } from "./scratch.ts";
import { snapshot } from "./snapshot.ts";

const OWN_VIEW =
  "Pass the texture itself, or make it with the wrapped device's createTexture, or take it from what its configure gives.";

/** The attachments of a render pass. */
export class Attachments {
  readonly descriptor: GPURenderPassDescriptor;
  readonly colors: readonly (GPURenderPassColorAttachment | null | undefined)[];
  /** Unknown if every view is foreign. */
  readonly knownSurface?: Surface;
  readonly #checked = new Set<number>();

  constructor(descriptor: GPURenderPassDescriptor) {
    this.colors = snapshot([...descriptor.colorAttachments]);
    this.descriptor = snapshot({ ...descriptor, colorAttachments: [] });
    const { texture, baseMipLevel = 0 } = this.#drawnTo.map(viewInfo).find((info) => info) ?? {};
    if (!texture) return;
    const [width, height] = [texture.width, texture.height].map((side) => Math.max(side >> baseMipLevel, 1));
    this.knownSurface = { width, height, sampleCount: texture.sampleCount };
  }

  get #drawnTo(): (GPUTextureView | GPUTexture)[] {
    return [...this.colors, this.descriptor.depthStencilAttachment].flatMap((attachment) => attachment?.view ?? []);
  }

  get views(): (GPUTextureView | GPUTexture)[] {
    return [...this.#drawnTo, ...this.colors.flatMap((attachment) => attachment?.resolveTarget ?? [])];
  }

  get surface(): Surface {
    const message = `This draw depends on the size of its target, which a view does not tell. ${OWN_VIEW}`;
    return this.knownSurface ?? failField("pass", "colorAttachments", message);
  }

  /** Where a copy of a target comes from. */
  source(index: number): { texture: GPUTexture; mipLevel?: number; layer: number; format: GPUTextureFormat } {
    const { view, depthSlice } = this.colors[index]!;
    const { texture, baseMipLevel, baseArrayLayer = 0, format = texture.format } = viewInfo(view)!;
    return { texture, mipLevel: baseMipLevel, layer: depthSlice ?? baseArrayLayer, format };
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

  /** One stretch of a split pass. The caller's loads belong to the first, and its stores and resolves to the last. */
  stretch(first: boolean, last: boolean): GPURenderPassDescriptor {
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
      depthStencilAttachment: depthStencilAttachment && depthStencilStretch(depthStencilAttachment, first, last),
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
function depthStencilStretch(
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
