// WebGPU's command encoder. It records render passes, and gives every other command straight to one of WebGPU's own.

import { failField } from "../../base/error.ts";
import type { BatchRecorder } from "../../draw/recorder.ts";
import type { CommandEncoder } from "./api.ts";
import { Attachments } from "./attachments.ts";
import { groupInfo } from "./layouts.ts";
import { Pass } from "./pass.ts";
import { Recording } from "./queue.ts";
import type { Runtime } from "./runtime.ts";
import { noteGpuWrite, outlastsWait, watchComputePass } from "./watched.ts";

type Arguments<Name extends keyof GPUCommandEncoder> = GPUCommandEncoder[Name] extends (...args: infer List) => unknown
  ? List
  : never;

export class Encoder implements CommandEncoder {
  readonly #recording: Recording;
  readonly #recorder: BatchRecorder;
  readonly #label: string;
  readonly #debugGroups: string[] = [];
  #open?: { readonly encoder: GPUCommandEncoder; readonly writtenBuffers: GPUBuffer[] };
  #pass?: Pass;
  #finished = false;

  constructor(runtime: Runtime, label = "") {
    this.#recording = new Recording(runtime);
    this.#recorder = runtime.drawer.createRecorder();
    this.#label = label;
  }

  beginRenderPass(descriptor: GPURenderPassDescriptor): Pass {
    this.#close();
    const attachments = new Attachments(descriptor);
    this.#note([...attachments.views, descriptor.occlusionQuerySet, descriptor.timestampWrites?.querySet]);
    return (this.#pass = new Pass(this.#recording, this.#recorder, attachments));
  }

  beginComputePass(descriptor?: GPUComputePassDescriptor): GPUComputePassEncoder {
    const pass = this.#using(descriptor?.timestampWrites?.querySet).beginComputePass(descriptor);
    watchComputePass(
      pass,
      (group) => (this.#recording.canWait &&= groupInfo(group)?.outlastsWait ?? false),
      (buffer) => this.#note([buffer]),
    );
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
    this.#recording.batch = this.#recorder.finish();
    return this.#recording;
  }

  #checkOpen(): void {
    if (this.#finished) failField("encoder", "", "The encoder has finished.");
    if (this.#pass && !this.#pass.hasEnded)
      failField("encoder", "", "A render pass is still open. Call its end first.");
  }

  #note(resources: (GPUBuffer | GPUTexture | GPUTextureView | GPUQuerySet | undefined)[]): void {
    for (const resource of resources) {
      if (!resource) continue;
      this.#recording.resources.add(resource);
      this.#recording.canWait &&= outlastsWait(resource);
    }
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
    const commands = encoder.finish();
    this.#recorder.call(() => {
      this.#recording.runtime.backend.append(commands);
      writtenBuffers.forEach(noteGpuWrite);
    });
    this.#open = undefined;
  }
}
