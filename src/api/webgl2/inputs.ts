// What the caller gives a pass by name or by slot, and how it reaches the bindings of the pipeline in force.

import { failField } from "../../base/error.ts";
import { didYouMean } from "../../base/nearest.ts";
import type { Color } from "../../device/device.ts";
import { GlBuffer } from "../../device/webgl2/buffers.ts";
import { textureTargets, vertexFormats } from "../../device/webgl2/enums.ts";
import { GlTexture, type GlSampler, type GlView } from "../../device/webgl2/textures.ts";
import type { PipelineForm } from "../../draw/pipeline.ts";
import type { BatchRecorder } from "../../draw/recorder.ts";
import type { Binding } from "../../reflect/reflection.ts";
import type { WrappedProgram } from "../programs.ts";
import type { Framebuffer } from "./framebuffer.ts";

/** The device's stand-in for each of the caller's objects, which goes when the object does. */
function importer<Handle extends object, Imported>(make: (handle: Handle) => Imported): (handle: Handle) => Imported {
  const made = new WeakMap<Handle, Imported>();
  return (handle) => made.get(handle) ?? made.set(handle, make(handle)).get(handle)!;
}

// WebGL cannot tell a texture's size or format, and the device needs neither to bind one.
const importTexture = importer((handle) => new GlTexture(handle, { format: "rgba8unorm", width: 0, height: 0 }));
export const importBuffer = importer((handle) => new GlBuffer(handle, Infinity));
export const importSampler = importer((handle): GlSampler => ({ kind: "sampler", handle }));

export const importView = (texture: WebGLTexture, sampler: WebGLSampler | null): GlView => ({
  ...importTexture(texture).view,
  sampler: sampler ? importSampler(sampler) : undefined,
});

export interface BufferAt {
  readonly buffer: GlBuffer;
  readonly offset: number;
}

export class Inputs {
  readonly vertexBuffers: (BufferAt | undefined)[] = [];
  readonly uniformBuffers = new Map<string, BufferAt | undefined>();
  readonly textures = new Map<string, GlView>();
  readonly samplers = new Map<string, GlSampler | undefined>();
  readonly constants = new Map<string, Color>();
  readonly #recorder: BatchRecorder;
  readonly #framebuffer: Framebuffer;

  constructor(recorder: BatchRecorder, framebuffer: Framebuffer) {
    this.#recorder = recorder;
    this.#framebuffer = framebuffer;
  }

  bindVertices({ inputs: { buffers, constants, constantSlot }, variant }: PipelineForm): void {
    const recorder = this.#recorder;
    for (const { name, location, initial } of constants) {
      const [x, y, z, w] = this.constants.get(name) ?? initial;
      recorder.setConstantAttribute(location, x, y, z, w);
    }
    buffers.forEach((layout, slot) => {
      if (!layout || slot === constantSlot) return;
      const given = this.vertexBuffers[slot];
      for (const { shaderLocation, format } of layout.attributes) {
        const { name, scalar, type } = variant.attributes.find(({ location }) => location === shaderLocation)!;
        const { kind, alignment } = vertexFormats[format];
        // As in OpenGL, integers may feed a float.
        if ((scalar === "i32" || scalar === "u32") && kind !== scalar) {
          const needed = scalar === "i32" ? "sint" : "uint";
          failField("pipeline", `vertex.buffers[${slot}]`, `"${name}" is a ${type}, so it needs a ${needed} format.`);
        }
        if (!given) failField("draw", "", `"${name}" needs a buffer: call setVertexBuffer(${slot}, buffer).`);
        if (given.offset % alignment !== 0) {
          failField("draw", "", `The offset of vertex buffer ${slot} must be a multiple of ${alignment}.`);
        }
      }
      recorder.setVertexBuffer(slot, given!.buffer, given!.offset);
    });
  }

  /** With `drawsBitmaps`, the drawing layer supplies the texture that the bitmap pass adds. */
  bindResources({ variant }: PipelineForm, program: WrappedProgram, drawsBitmaps: boolean): void {
    const recorder = this.#recorder;
    variant.bindings.forEach((binding, position) => {
      const { kind, name, added, role } = binding;
      if (kind === "sampler") return recorder.bind(position, added ? undefined : this.samplers.get(name));
      if (added && (role !== "texture" || (drawsBitmaps && name === "bitmap"))) return;
      if (kind === "texture") return recorder.bind(position, this.#textureFor(binding, variant));
      const given = this.uniformBuffers.get(name);
      recorder.bind(position, given?.buffer ?? program.blockFor(binding), given?.offset);
    });
  }

  #textureFor(texture: Binding, { bindings, facts }: PipelineForm["variant"]): GlView {
    const { name, layout } = texture;
    const view = this.textures.get(name);
    if (!view) {
      const unused = [...this.textures.keys()].filter((key) => bindings.every((used) => used.name !== key));
      const near = didYouMean(name, unused, 2).replace(/Did you mean (.*)\?/, "One was set as $1.");
      failField("draw", "", `The shader needs a texture: call setTexture("${name}", texture).${near}`);
    }
    if (!this.#framebuffer.holds(view.texture.handle)) return view;

    const samplers = facts.samplerPairs
      .filter((pair) => pair.texture.group === texture.group && pair.texture.binding === texture.binding)
      .map(({ sampler }) =>
        bindings.find(({ group, binding }) => group === sampler.group && binding === sampler.binding),
      )
      .map((sampler) => sampler && this.samplers.get(sampler.name));
    const target = textureTargets[layout.texture?.viewDimension ?? "2d"]!;
    for (const sampler of samplers.length > 0 ? samplers : [undefined]) {
      this.#framebuffer.checkNoFeedback(name, target, view.texture.handle, (sampler ?? view.sampler)?.handle);
    }
    return view;
  }
}
