import type { Attribute, Binding, State, UniformValues } from "../../index.ts";
import { didYouMean, failField } from "../../internal.ts";
import type { AttributeSource, BufferAt, Setup, Vector4 } from "./draw.ts";
import { resourcesOf, type GlslVariant } from "./programs.ts";
import type { Stream } from "./stream.ts";
import type { Target } from "./target.ts";
import { feedOf, type Feed } from "./vertex-layout.ts";

type Size = readonly [number, number];

/** What the caller has given a pass to draw with, by name or slot. */
export class Inputs {
  readonly vertexBuffers = new Map<number, BufferAt | undefined>();
  readonly uniformBuffers = new Map<string, BufferAt | undefined>();
  readonly textures = new Map<string, { texture: WebGLTexture; sampler: WebGLSampler | null }>();
  readonly samplers = new Map<string, WebGLSampler | null>();
  readonly constants = new Map<string, Vector4>();
  readonly #stream: Stream;
  readonly #target: Target;
  /** Where each uniform buffer's latest values lie in the stream. */
  readonly #snapshots = new Map<ArrayBuffer, BufferAt & { version: number }>();

  constructor(uniformStream: Stream, target: Target) {
    this.#target = target;
    this.#stream = uniformStream;
  }

  attributeSources(attributes: readonly Attribute[], feeds: readonly Feed[]): AttributeSource[] {
    return attributes.map((attribute) => {
      const feed = feedOf(attribute, feeds);
      if (!feed) return { attribute, value: this.constants.get(attribute.name) ?? (attribute.initial as Vector4) };
      const from = this.vertexBuffers.get(feed.slot);
      if (!from)
        failField("draw", "", `"${attribute.name}" needs a buffer: call setVertexBuffer(${feed.slot}, buffer).`);
      if (from.offset % feed.alignment !== 0) {
        failField("draw", "", `The offset of vertex buffer ${feed.slot} must be a multiple of ${feed.alignment}.`);
      }
      return { attribute, feed, from };
    });
  }

  /** `bitmap` takes the place of the texture that the bitmap pass adds. */
  textureUnits(variant: GlslVariant, bitmap?: WebGLTexture): Setup["textures"] {
    return resourcesOf(variant).textures.map(({ texture: { name, role, index }, sampler }) => {
      if (role === "destination") return { texture: index!, sampler: null };
      if (bitmap && role === "texture" && name === "bitmap") return { texture: bitmap, sampler: null };
      const given = this.textures.get(name);
      if (!given) {
        const unused = [...this.textures.keys()].filter((key) => variant.bindings.every((used) => used.name !== key));
        const near = didYouMean(name, unused, 2).replace(/Did you mean (.*)\?/, "One was set as $1.");
        failField("draw", "", `The shader needs a texture: call setTexture("${name}", texture).${near}`);
      }
      this.#target.checkNotAttached(given.texture, name);
      return { texture: given.texture, sampler: (sampler && this.samplers.get(sampler.name)) ?? given.sampler };
    });
  }

  /** The block that lowering added, with the state's numbers. */
  addedBlock(variant: GlslVariant, state: State, viewport: Size): BufferAt | undefined {
    if (variant.uniformSize === 0) return undefined;
    const bytes = new Uint8Array(variant.uniformSize);
    variant.writeUniforms(bytes, state, { viewport, targetSize: this.#target.size });
    return { buffer: this.#stream.buffer, offset: this.#stream.append(bytes) };
  }

  uniformBlocks(variant: GlslVariant, values: UniformValues, added: BufferAt | undefined): BufferAt[] {
    return resourcesOf(variant).blocks.map(({ binding }) =>
      binding.role === "uniforms" ? added! : (this.uniformBuffers.get(binding.name) ?? this.#snapshot(binding, values)),
    );
  }

  #snapshot({ group, binding }: Binding, values: UniformValues): BufferAt {
    const { data, version } = values.buffers.find((buffer) => buffer.group === group && buffer.binding === binding)!;
    const known = this.#snapshots.get(data);
    if (known?.version === version) return known;
    const snapshot = { buffer: this.#stream.buffer, offset: this.#stream.append(new Uint8Array(data)), version };
    this.#snapshots.set(data, snapshot);
    return snapshot;
  }
}
