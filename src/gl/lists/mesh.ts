// Whole blocks of a display list, merged into one draw from buffers of their own.
import type { Buffer } from "../../device/device.ts";
import type { Context } from "../context.ts";
import { KeptIndices } from "../draw/kept-indices.ts";
import { makeCall } from "../vertices/attributes.ts";
import type { Batch } from "../vertices/batch.ts";
import { cornersOf } from "../vertices/primitives.ts";

/** A mesh of so few vertices, such as a glyph or a sprite, costs less as part of immediate mode's batch. */
const SMALL_MESH = 24;

export class Mesh {
  readonly #batch: Batch;
  /** Four floats for each slot: the values that the list leaves current. */
  readonly #after: Float32Array;
  readonly #indices = new KeptIndices();
  #vertices: Buffer | undefined;

  constructor(batch: Batch, after: Float32Array) {
    this.#batch = batch;
    this.#after = after;
  }

  draw(gl: Context): void {
    const { layout, count } = this.#batch;
    if (count === 0 || (count <= SMALL_MESH && !layout.materials)) this.#join(gl);
    else this.#drawAlone(gl);

    const after = this.#after;
    for (let i = 1; i < layout.slots.length; i++) {
      const at = 4 * layout.slots[i];
      makeCall(gl, layout.slots[i], after[at], after[at + 1], after[at + 2], after[at + 3]);
    }
  }

  #join({ immediate, current }: Context): void {
    const { runs } = this.#batch;
    for (let run = 0; run < runs.length; run++) {
      immediate.begin(runs.modes[run]);
      for (let vertex = runs.starts[run]; vertex < runs.starts[run] + runs.counts[run]; vertex++) {
        this.#batch.read(vertex, current);
        immediate.batch.add(current, current[0], current[1], current[2], current[3]);
      }
      immediate.end();
    }
  }

  #drawAlone(gl: Context): void {
    const { layout, runs } = this.#batch;
    gl.change(0);
    gl.sink.prepare(cornersOf[runs.modes[0]], layout.materials);
    if (gl.sink !== gl.renderer) return gl.sink.drawBatch(this.#batch);
    gl.recorder.setVertexBuffer(0, (this.#vertices ??= this.#upload(gl)));
    gl.renderer.drawRuns(layout, runs, 0, undefined, this.#indices);
  }

  #upload(gl: Context): Buffer {
    const { data, end } = this.#batch;
    const buffer = gl.device.createBuffer({ size: 4 * end, usage: "vertex" });
    gl.recorder.writeBuffer(buffer, 0, new Uint8Array(data.buffer, 0, 4 * end));
    return buffer;
  }

  free(gl: Context): void {
    if (this.#vertices) gl.recorder.destroy(this.#vertices);
    this.#vertices = undefined;
    this.#indices.free(gl);
  }
}
