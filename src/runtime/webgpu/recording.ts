import type { CommandBuffer } from "./api.ts";
import { Arena } from "./arena.ts";
import { isCall, type Setup } from "./commands.ts";
import { groupInfo } from "./layouts.ts";
import type { Pass } from "./pass.ts";
import { outlastsWait } from "./resources.ts";
import type { Runtime } from "./runtime.ts";

/** A stretch of commands other than render passes, which WebGPU encoded as they came. */
export interface Encoded {
  readonly commands: GPUCommandBuffer;
  readonly writtenBuffers: readonly GPUBuffer[];
}

function groupOutlastsWait(group: GPUBindGroup): boolean {
  return groupInfo(group)?.entries.every(({ resource }) => outlastsWait(resource)) ?? false;
}

function setupOutlastsWait({ groups, vertexBuffers, named }: Setup, isOurs: (buffer: GPUBuffer) => boolean): boolean {
  return (
    groups.every((bound) => !bound || groupOutlastsWait(bound.handle)) &&
    vertexBuffers.every((range) => !range || isOurs(range.buffer)) &&
    [...named.values()].every(outlastsWait)
  );
}

/** A command buffer. */
export class Recording implements CommandBuffer {
  label = "";
  readonly runtime: Runtime;
  readonly arena: Arena;
  readonly parts: (Encoded | Pass)[] = [];
  /** What its commands use, apart from draws. */
  readonly resources = new Set<GPUBuffer | GPUTexture | GPUTextureView | GPUQuerySet>();
  readonly computeGroups = new Set<GPUBindGroup>();
  /** Set if it runs a bundle, whose resources cannot be seen. */
  touchesUnknown = false;
  /** What to do once it has been submitted. */
  readonly afterwards: (() => void)[] = [];
  submitted = false;
  #canWait?: boolean;

  constructor(runtime: Runtime) {
    this.runtime = runtime;
    this.arena = new Arena(runtime);
  }

  /** Whether it can be held back unnoticed, which it can if nothing that it uses may expire or be mapped meanwhile. */
  get canWait(): boolean {
    return (this.#canWait ??=
      !this.touchesUnknown &&
      [...this.resources].every(outlastsWait) &&
      [...this.computeGroups].every(groupOutlastsWait) &&
      this.parts.every((part) => !("attachments" in part) || this.#drawsCanWait(part)));
  }

  #drawsCanWait({ commands }: Pass): boolean {
    const isOurs = (buffer: GPUBuffer): boolean => outlastsWait(buffer) || this.arena.holds(buffer);
    return commands.every(
      (command) =>
        isCall(command) ||
        (setupOutlastsWait(command.setup, isOurs) &&
          [command.indices, command.indirect].every((range) => !range || isOurs(range.buffer))),
    );
  }
}
