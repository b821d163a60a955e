import { failField } from "../../internal.ts";
import type { CommandEncoder } from "./api.ts";
import { Pass } from "./pass.ts";
import { Recording } from "./recording.ts";
import type { Runtime } from "./runtime.ts";

type Arguments<Name extends keyof GPUCommandEncoder> = GPUCommandEncoder[Name] extends (...args: infer List) => unknown
  ? List
  : never;

/** Records render passes, and gives every other command straight to one of WebGPU's encoders. */
export class Encoder implements CommandEncoder {
  readonly #recording: Recording;
  readonly #label: string;
  readonly #debugGroups: string[] = [];
  #open?: { readonly encoder: GPUCommandEncoder; readonly writtenBuffers: GPUBuffer[] };
  #pass?: Pass;
  #finished = false;

  constructor(runtime: Runtime, label = "") {
    this.#recording = new Recording(runtime);
    this.#label = label;
  }

  beginRenderPass(descriptor: GPURenderPassDescriptor): Pass {
    this.#close();
    const pass = (this.#pass = new Pass(this.#recording, descriptor));
    this.#note([...pass.attachments.views, descriptor.occlusionQuerySet, descriptor.timestampWrites?.querySet]);
    this.#recording.parts.push(pass);
    return pass;
  }

  beginComputePass(descriptor?: GPUComputePassDescriptor): GPUComputePassEncoder {
    const pass = this.#using(descriptor?.timestampWrites?.querySet).beginComputePass(descriptor);
    const setBindGroup = pass.setBindGroup.bind(pass) as (...args: unknown[]) => undefined;
    const dispatchIndirect = pass.dispatchWorkgroupsIndirect.bind(pass);
    pass.setBindGroup = (index: number, group: GPUBindGroup | null | undefined, ...offsets: unknown[]) => {
      if (group) this.#recording.computeGroups.add(group);
      return setBindGroup(index, group, ...offsets);
    };
    pass.dispatchWorkgroupsIndirect = (buffer, offset) => {
      this.#note([buffer]);
      return dispatchIndirect(buffer, offset);
    };
    return pass;
  }

  copyBufferToBuffer(source: GPUBuffer, ...rest: (GPUBuffer | number | undefined)[]): undefined {
    const destination = rest.find((argument) => typeof argument === "object")!;
    this.#writing(destination, source).copyBufferToBuffer(...([source, ...rest] as Arguments<"copyBufferToBuffer">));
  }

  copyBufferToTexture(...[source, destination, size]: Arguments<"copyBufferToTexture">): undefined {
    this.#using(source.buffer, destination.texture).copyBufferToTexture(source, destination, size);
  }

  copyTextureToBuffer(...[source, destination, size]: Arguments<"copyTextureToBuffer">): undefined {
    this.#writing(destination.buffer, source.texture).copyTextureToBuffer(source, destination, size);
  }

  copyTextureToTexture(...[source, destination, size]: Arguments<"copyTextureToTexture">): undefined {
    this.#using(source.texture, destination.texture).copyTextureToTexture(source, destination, size);
  }

  clearBuffer(...args: Arguments<"clearBuffer">): undefined {
    this.#writing(args[0]).clearBuffer(...args);
  }

  resolveQuerySet(...args: Arguments<"resolveQuerySet">): undefined {
    this.#writing(args[3], args[0]).resolveQuerySet(...args);
  }

  pushDebugGroup(label: string): undefined {
    this.#open?.encoder.pushDebugGroup(label);
    this.#debugGroups.push(label);
  }

  popDebugGroup(): undefined {
    this.#open?.encoder.popDebugGroup();
    this.#debugGroups.pop();
  }

  insertDebugMarker(label: string): undefined {
    this.#using().insertDebugMarker(label);
  }

  finish(descriptor?: GPUCommandBufferDescriptor): Recording {
    this.#close();
    this.#finished = true;
    this.#recording.label = descriptor?.label ?? this.#label;
    return this.#recording;
  }

  #checkOpen(): void {
    if (this.#finished) failField("encoder", "", "The encoder has finished.");
    if (this.#pass && !this.#pass.ended) failField("encoder", "", "A render pass is still open. Call its end first.");
  }

  #note(resources: (GPUBuffer | GPUTexture | GPUTextureView | GPUQuerySet | undefined)[]): void {
    for (const resource of resources) if (resource) this.#recording.resources.add(resource);
  }

  #using(...resources: (GPUBuffer | GPUTexture | GPUQuerySet | undefined)[]): GPUCommandEncoder {
    this.#checkOpen();
    this.#note(resources);
    if (!this.#open) {
      const encoder = this.#recording.runtime.device.createCommandEncoder({ label: this.#label });
      for (const label of this.#debugGroups) encoder.pushDebugGroup(label);
      this.#open = { encoder, writtenBuffers: [] };
    }
    return this.#open.encoder;
  }

  #writing(buffer: GPUBuffer, source?: GPUBuffer | GPUTexture | GPUQuerySet): GPUCommandEncoder {
    const encoder = this.#using(buffer, source);
    this.#open!.writtenBuffers.push(buffer);
    return encoder;
  }

  #close(): void {
    this.#checkOpen();
    if (!this.#open) return;
    const { encoder, writtenBuffers } = this.#open;
    this.#debugGroups.forEach(() => encoder.popDebugGroup());
    this.#recording.parts.push({ commands: encoder.finish(), writtenBuffers });
    this.#open = undefined;
  }
}
