// `glBegin`, `glVertex` and `glEnd`. Vertices go straight into a batch, with every attribute that the program reads,
// and blocks join it until the state changes.
import { invalidOperation } from "../api/errors.ts";
import type { Context, Pending } from "../context.ts";
import { Mode } from "../mode.ts";
import { Batch, layoutOf, type Layout } from "./batch.ts";
import { cornersOf, type Corners } from "./primitives.ts";
import { Slot } from "./slots.ts";

/** Where primitives go: to the framebuffer, or to selection or feedback. */
export interface Sink {
  /** Checks that the state allows drawing, and gives what each vertex must have. */
  prepare(corners: Corners, materials: number): Layout;
  /** Attributes that the batch lacks have their current values. */
  drawBatch(batch: Batch): void;
}

/** The two calls that are not a slot, where calls are kept as numbers. */
export const Call = { begin: -1, end: -2 } as const;

/** In floats. A longer batch saves no more, and would leave the cache. */
const FULL_BATCH = 1 << 17;
/** Transforming this many vertices costs about as much as a draw of their own. */
const MOST_TRANSFORMED = 256;

export class Immediate implements Pending {
  readonly batch = new Batch(layoutOf(0, 0), 1 << 12);
  /** The materials that each vertex of the batch has. */
  materials = 0;
  /** What waits for the end of the open block. */
  readonly postponed: (() => void)[] = [];
  readonly #gl: Context;
  #mode = 0;
  /** The first vertex of the open block. */
  #start = 0;
  /** How many of the batch's vertices have been taken to eye space. */
  #inEyeSpace = 0;
  #isJoinable = true;

  constructor(gl: Context) {
    this.#gl = gl;
  }

  /** Whether a block is open, and has a vertex. */
  get hasVertices(): boolean {
    return (this.#gl.mode & Mode.inPrimitive) !== 0 && this.batch.count > this.#start;
  }

  begin(mode: number): void {
    const gl = this.#gl;
    if (gl.mode & Mode.compiling) return gl.lists.addVertexCall(Call.begin, mode, 0, 0, 0);
    if (gl.mode & Mode.inPrimitive) invalidOperation("The last glBegin has had no glEnd.");
    if (gl.pending !== this || !this.#isJoinable || cornersOf[mode] !== cornersOf[this.#mode]) this.#open(mode, 0);
    this.#mode = mode;
    this.#start = this.batch.count;
    gl.mode |= Mode.inPrimitive;
  }

  #open(mode: number, materials: number): void {
    const gl = this.#gl;
    gl.change(0);
    this.batch.layout = gl.sink.prepare(cornersOf[mode], materials);
    this.materials = materials;
    // A shader's materials are uniforms, which follow the colour only from one draw to the next.
    this.#isJoinable = !gl.state.lighting.colorMaterial || !gl.renderer.readsMaterials;
    gl.pending = this;
  }

  end(): void {
    const gl = this.#gl;
    if (gl.mode & Mode.compiling) return gl.lists.addVertexCall(Call.end, 0, 0, 0, 0);
    if (!(gl.mode & Mode.inPrimitive)) invalidOperation("There was no glBegin.");
    gl.mode &= ~Mode.inPrimitive;
    this.batch.endRun(this.#mode, this.#start);
    if (this.batch.end > FULL_BATCH) gl.change(0);
    if (this.postponed.length > 0) for (const action of this.postponed.splice(0)) action();
  }

  /** Outside a block it sets the value that attribute 0 has where no array feeds it. */
  vertex(x: number, y: number, z: number, w: number): void {
    const gl = this.#gl;
    if (gl.mode === Mode.inPrimitive) this.batch.add(gl.current, x, y, z, w);
    else this.attribute(Slot.position, x, y, z, w);
  }

  /** Sets a current value, other than a material. */
  attribute(slot: number, x: number, y: number, z: number, w: number): void {
    const gl = this.#gl;
    if (gl.mode & Mode.compiling) return gl.lists.addVertexCall(slot, x, y, z, w);
    const { current } = gl;
    current[4 * slot] = x;
    current[4 * slot + 1] = y;
    current[4 * slot + 2] = z;
    current[4 * slot + 3] = w;
  }

  /** Moves the open block to a new batch, since the program must change. New attributes take their current values. */
  reopen(materials = this.materials): void {
    const { batch } = this;
    const block = new Batch(batch.layout, 0);
    block.data = batch.data.slice(this.#start * batch.layout.size, batch.end);
    block.end = block.data.length;
    this.#open(this.#mode, materials);
    const values = this.#gl.current.slice();
    for (let vertex = 0; vertex < block.count; vertex++) {
      block.read(vertex, values);
      batch.add(values, values[0], values[1], values[2], values[3]);
    }
  }

  /** Called before the model-view matrix changes. Gives true if it has applied the old one, so the batch can go on. */
  moveToEyeSpace(): boolean {
    const gl = this.#gl;
    const { batch } = this;
    if (gl.pending !== this || gl.sink !== gl.renderer || batch.end === 0 || !gl.renderer.takesEyeSpace) return false;
    if (batch.count - this.#inEyeSpace > MOST_TRANSFORMED) return false;
    batch.transform(this.#inEyeSpace, gl.matrices.modelView.top);
    this.#inEyeSpace = batch.count;
    return true;
  }

  flush(): void {
    const gl = this.#gl;
    const { batch } = this;
    try {
      if (this.#inEyeSpace > 0) {
        batch.transform(this.#inEyeSpace, gl.matrices.modelView.top);
        gl.renderer.drawInEyeSpace(batch);
      } else if (batch.runs.length > 0) gl.sink.drawBatch(batch);
    } catch (error) {
      // It is the draw's error, and must not stop the command that caused the flush.
      gl.report(error, "end", []);
    }
    batch.end = batch.runs.length = this.#start = this.#inEyeSpace = 0;
  }
}
