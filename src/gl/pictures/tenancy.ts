// Counts the pictures that have their place in each of the device's textures, and frees a texture when the last leaves.
import type { Texture } from "../../device/device.ts";
import type { Context } from "../context.ts";

export class Tenancy {
  readonly #gl: Context;
  readonly #counts = new Map<Texture, number>();

  constructor(gl: Context) {
    this.#gl = gl;
  }

  begin(texture: Texture): void {
    this.#counts.set(texture, (this.#counts.get(texture) ?? 0) + 1);
  }

  end(texture: Texture): void {
    const left = this.#counts.get(texture)! - 1;
    if (left > 0) return void this.#counts.set(texture, left);
    this.#counts.delete(texture);
    this.#gl.recorder.destroy(texture);
  }

  endAll(): void {
    const { recorder } = this.#gl;
    for (const texture of this.#counts.keys()) recorder.destroy(texture);
    this.#counts.clear();
    recorder.flush();
  }
}
