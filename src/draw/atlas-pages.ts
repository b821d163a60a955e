// The textures behind the glyph atlas.

import type { Device, Texture } from "../device/device.ts";
import { ATLAS_SIZE, GlyphAtlas, type GlyphBatch } from "./atlas.ts";
import type { Batch } from "./batch.ts";
import type { Timeline } from "./timeline.ts";

interface Page {
  readonly number: number;
  readonly texture: Texture;
  /** The batches that will draw from it, and the atlas itself while it is the current page. */
  holders: number;
}

export class AtlasPages {
  readonly glyphs = new GlyphAtlas();
  readonly #device: Device;
  readonly #timeline: Timeline;
  #page?: Page;

  constructor(device: Device, timeline: Timeline) {
    this.#device = device;
    this.#timeline = timeline;
  }

  /** No part of a page is written twice, so new glyphs can go ahead of draws that were recorded earlier. */
  upload({ page: number, uploads }: GlyphBatch, batch: Batch): Texture {
    const page = this.#page?.number === number ? this.#page : this.#turnTo(number);
    const { texture } = page;
    for (const { x, y, width, height, texels } of uploads) {
      this.#timeline.call(() => this.#device.writeTexture({ texture }, [x, y, width, height], texels));
    }
    if (texture.usedIn !== batch.id) {
      texture.usedIn = batch.id;
      page.holders++;
      batch.afterwards.push(() => this.#letGo(page));
    }
    return texture;
  }

  #turnTo(number: number): Page {
    if (this.#page) this.#letGo(this.#page);
    const texture = this.#device.createTexture({ format: "r8unorm", width: ATLAS_SIZE, height: ATLAS_SIZE });
    return (this.#page = { number, texture, holders: 1 });
  }

  #letGo(page: Page): void {
    if (--page.holders === 0) this.#device.destroy(page.texture);
  }

  clear(): void {
    if (this.#page) this.#letGo(this.#page);
    this.#page = undefined;
    this.glyphs.clear();
  }
}
