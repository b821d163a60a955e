import { ATLAS_SIZE, GlyphAtlas, type GlyphBatch } from "../../draw/atlas.ts";
import type { Recording } from "./recording.ts";
import { createTexture } from "./resources.ts";
import type { Runtime } from "./runtime.ts";

interface Page {
  readonly number: number;
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
  /** The command buffers that will draw from it, and the atlas itself while it is the current page. */
  holders: number;
}

function letGo(page: Page): void {
  if (--page.holders === 0) page.texture.destroy();
}

/** The textures behind the glyph atlas. */
export class AtlasTextures {
  readonly glyphs = new GlyphAtlas();
  readonly #runtime: Runtime;
  #page?: Page;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** No part of a page is written twice, so new glyphs can go ahead of draws that were recorded earlier. */
  upload({ page: number, uploads }: GlyphBatch, recording: Recording): GPUTextureView {
    const { device, timeline } = this.#runtime;
    const page = this.#page?.number === number ? this.#page : this.#turnPage(number);
    for (const { x, y, width, height, texels } of uploads) {
      const destination = { texture: page.texture, origin: [x, y] };
      const data = texels as Uint8Array<ArrayBuffer>;
      timeline.call(() => device.queue.writeTexture(destination, data, { bytesPerRow: width }, [width, height]));
    }
    page.holders++;
    recording.afterwards.push(() => letGo(page));
    return page.view;
  }

  #turnPage(number: number): Page {
    const { device, timeline } = this.#runtime;
    if (this.#page) letGo(this.#page);
    const texture = createTexture(device, timeline, {
      label: "unfixed glyph atlas",
      format: "r8unorm",
      size: [ATLAS_SIZE, ATLAS_SIZE],
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    return (this.#page = { number, texture, view: texture.createView(), holders: 1 });
  }

  clear(): void {
    this.#page?.texture.destroy();
    this.#page = undefined;
    this.glyphs.clear();
  }
}
