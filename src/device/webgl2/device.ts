// The device on WebGL2. It makes each call at once, and skips those that would change nothing.

import { failField } from "../../base/error.ts";
import type * as api from "../device.ts";
import type { Draw, Image, Rect } from "../device.ts";
import { GlBuffer, VertexArrays } from "./buffers.ts";
import { askCapabilities } from "./capabilities.ts";
import { Capturer } from "./capture.ts";
import { ContextState } from "./context-state.ts";
import { Copier } from "./copies.ts";
import { Issuer } from "./issuer.ts";
import { createPipeline, type GlPipeline } from "./pipeline.ts";
import { ProgramCache } from "./programs.ts";
import type { Loan } from "./setting.ts";
import { createTarget, type GlTarget } from "./target.ts";
import { createSampler, createTexture, viewOf, writeTexture, type GlSampler, type GlTexture } from "./textures.ts";

const LINK_POLL_MS = 4;

export interface WebGl2Options {
  /** For a context that is someone else's. Whoever calls the device then gives the context back afterwards. */
  readonly loan?: Loan;
  /** How many linked programs are kept between flushes. */
  readonly maxPrograms?: number;
}

export class WebGl2Device implements api.Device {
  readonly capabilities: api.Capabilities;
  readonly state: ContextState;
  readonly programs: ProgramCache;
  onCompile?: () => void;
  readonly #gl: WebGL2RenderingContext;
  readonly #maxPrograms: number;
  readonly #vertexArrays: VertexArrays;
  readonly #issuer: Issuer;
  readonly #copier: Copier;
  readonly #capturer: Capturer;
  readonly #samplers = new Map<string, GlSampler>();
  #hasDrawn = false;

  constructor(gl: WebGL2RenderingContext, { loan, maxPrograms = 1024 }: WebGl2Options = {}) {
    this.#gl = gl;
    this.#maxPrograms = maxPrograms;
    this.capabilities = askCapabilities(gl);
    this.state = new ContextState(gl, loan);
    this.programs = new ProgramCache(gl, () => {
      this.onCompile?.();
      // The driver can then compile while the caller goes on.
      gl.flush();
    });
    this.#vertexArrays = new VertexArrays(this.state);
    this.#issuer = new Issuer(this.state, this.capabilities, this.programs, this.#vertexArrays);
    this.#copier = new Copier(this.state);
    this.#capturer = new Capturer(this.state, this.programs, this.#vertexArrays);
  }

  /** Buffers are filled and read through a binding that no draw uses. */
  #edit({ handle }: GlBuffer): GLenum {
    this.state.buffer(this.#gl.COPY_READ_BUFFER).set(handle);
    return this.#gl.COPY_READ_BUFFER;
  }

  createBuffer({ size, usage, streamed }: api.BufferDescriptor): GlBuffer {
    const gl = this.#gl;
    const buffer = new GlBuffer(gl.createBuffer(), size, usage);
    // A buffer's first binding settles whether it holds indices.
    if (usage === "index") this.#vertexArrays.bindShared().setIndices(buffer);
    gl.bufferData(this.#edit(buffer), size, streamed ? gl.DYNAMIC_DRAW : gl.STATIC_DRAW);
    this.#issuer.resume();
    return buffer;
  }

  createTexture(descriptor: api.TextureDescriptor): GlTexture {
    const texture = createTexture(this.state, descriptor);
    this.#issuer.resume();
    return texture;
  }

  createView(texture: GlTexture, baseLevel: number, levelCount: number): api.TextureView {
    return viewOf(texture, baseLevel, levelCount);
  }

  createSampler(descriptor: GPUSamplerDescriptor): GlSampler {
    const key = JSON.stringify(descriptor, Object.keys(descriptor).sort());
    let sampler = this.#samplers.get(key);
    if (!sampler)
      this.#samplers.set(key, (sampler = createSampler(this.#gl, descriptor, this.capabilities.maxAnisotropy)));
    return sampler;
  }

  createTarget(descriptor: api.TargetDescriptor): GlTarget {
    const target = createTarget(this.state, descriptor);
    this.#issuer.resume();
    return target;
  }

  createPipeline(descriptor: api.PipelineDescriptor): GlPipeline {
    return createPipeline(descriptor, this.programs, this.capabilities.limits, this.state.indexed !== null);
  }

  async compile(pipeline: GlPipeline): Promise<void> {
    const canAsk = this.capabilities.features.includes("KHR_parallel_shader_compile");
    const program = this.programs.linked(pipeline);
    while (canAsk && !program.isDeleted && program.isLinking) {
      await new Promise((resolve) => setTimeout(resolve, LINK_POLL_MS));
    }
    if (!program.isDeleted) program.check();
  }

  destroy(resource: GlBuffer | GlTexture | GlTarget): void {
    const gl = this.#gl;
    if (resource.kind === "buffer") {
      for (const array of resource.vertexArrays?.values() ?? []) gl.deleteVertexArray(array.handle);
      this.state.wordTextures.forget(resource);
      gl.deleteBuffer(resource.handle);
    } else if (resource.kind === "target") gl.deleteFramebuffer(resource.handle);
    else {
      this.#copier.letGoOf(resource);
      if (resource.sampleCount > 1) gl.deleteRenderbuffer(resource.handle);
      else gl.deleteTexture(resource.handle);
    }
  }

  writeBuffer(buffer: GlBuffer, offset: number, bytes: Uint8Array): void {
    this.#gl.bufferSubData(this.#edit(buffer), offset, bytes);
    this.state.wordTextures.noteWrite(buffer, offset, bytes.length);
  }

  writeTexture(to: Image, region: Rect, bytes: Uint8Array, layerCount = 1): void {
    writeTexture(this.state, to, region, bytes, layerCount);
  }

  copyTexture(from: Image, region: Rect, to: Image, x: number, y: number): void {
    this.#copier.copyImage(from, region, to, x, y);
  }

  resolve(texture: api.Texture, to: Image): void {
    this.#copier.copyImage({ texture }, [0, 0, texture.width, texture.height], to, 0, 0);
  }

  copyTarget(from: GlTarget, index: number, region: Rect, to: api.Texture): number {
    this.#copier.copyTarget(from, index, region, to);
    return region[2] * region[3];
  }

  beginPass(target: GlTarget, clear: api.Clear | undefined): void {
    this.#issuer.begin(target);
    if (clear) target.clear(clear);
  }

  draw(draw: Draw): void {
    this.#issuer.draw(draw);
  }

  endPass(): void {
    this.#issuer.end();
    this.#hasDrawn = true;
  }

  captureVertices(target: GlTarget, draws: readonly Draw[]): Float32Array[] {
    this.#issuer.begin(target);
    this.#issuer.end();
    return this.#capturer.capture(target, draws);
  }

  readBuffer(buffer: GlBuffer, offset: number, size: number): Uint8Array {
    const gl = this.#gl;
    const binding = this.#edit(buffer);
    // Only an imported buffer's size is unknown to the caller, and only indices are read from one.
    const held = gl.getBufferParameter(binding, gl.BUFFER_SIZE) as number;
    if (offset + size > held && !gl.isContextLost()) {
      failField("drawIndexed", "", `It needs ${offset + size} bytes of indices, but the buffer has ${held}.`);
    }
    const bytes = new Uint8Array(size);
    gl.getBufferSubData(binding, offset, bytes);
    return bytes;
  }

  readTexture(from: Image, region: Rect): Uint8Array {
    const bytes = new Uint8Array(region[2] * region[3] * (from.texture.format === "rgba8unorm" ? 4 : 16));
    this.#copier.read(from, region, bytes);
    return bytes;
  }

  readTextureNow(from: Image, region: Rect, into: Uint8Array): void {
    this.#copier.read(from, region, into);
  }

  present(texture: api.Texture): void {
    this.#copier.present(texture);
  }

  flush(): void {
    this.programs.trim(this.#maxPrograms);
    if (this.state.loan) this.state.wordTextures.forgetImported();
    // Each flush is a message to another process. The browser sends the rest by itself before it is needed.
    if (this.#hasDrawn && !this.state.loan) this.#gl.flush();
    this.#hasDrawn = false;
  }

  close(): void {
    this.programs.trim(0);
    for (const { handle } of this.#samplers.values()) this.#gl.deleteSampler(handle);
    for (const part of [this.#vertexArrays, this.#copier, this.#capturer, this.state.wordTextures]) part.close();
  }
}
