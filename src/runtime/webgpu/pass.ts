import { failField } from "../../internal.ts";
import { rasterInput, type Glyph, type Point, type Raster } from "../../draw/bitmap.ts";
import { GLYPH_VERTEX_FLOATS } from "../../draw/atlas.ts";
import { checkHint, type OverlapHint } from "../../draw/overlap/hints.ts";
import type { IndexFormat, RenderPassEncoder } from "./api.ts";
import type { BufferRange } from "./arena.ts";
import { Attachments } from "./attachments.ts";
import { BITMAP_KEY, readsDestination, type Command, type Draw, type IndexRange } from "./commands.ts";
import { isUnsettled } from "./geometry.ts";
import { PassSetup } from "./pass-setup.ts";
import type { Recording } from "./recording.ts";
import { bytesOf, snapshot } from "./snapshot.ts";

const NO_UNIFORMS: readonly BufferRange[] = [];

/** Records a render pass. */
export class Pass extends PassSetup implements RenderPassEncoder {
  readonly attachments: Attachments;
  readonly commands: Command[] = [];
  /** Whether every draw can be encoded as it was given. */
  isPlain = true;
  drawCount = 0;
  readonly #recording: Recording;
  #indices?: IndexRange;
  #hint?: OverlapHint;
  #hintIsFresh = false;
  #debugGroups: readonly string[] = [];
  #inQuery = false;
  #ended = false;

  constructor(recording: Recording, descriptor: GPURenderPassDescriptor) {
    super();
    this.#recording = recording;
    this.attachments = new Attachments(descriptor);
  }

  get ended(): boolean {
    return this.#ended;
  }

  setIndexBuffer(buffer: GPUBuffer, format: IndexFormat, offset = 0, size?: number): void {
    if (format !== "uint8" && format !== "uint16" && format !== "uint32") {
      failField("pass", "indexFormat", `"${String(format)}" is not "uint8", "uint16" or "uint32".`);
    }
    this.#indices = { buffer, offset, size, format };
  }

  setOverlap(hint?: OverlapHint): void {
    if (hint) checkHint(hint);
    this.#hint = hint && {
      ...hint,
      region: snapshot(hint.region),
      bounds: hint.bounds && new Float64Array(hint.bounds),
    };
    this.#hintIsFresh = true;
  }

  draw(count: number, instances = 1, first = 0, firstInstance = 0): undefined {
    this.#draw(undefined, count, instances, first, 0, firstInstance);
  }

  drawIndexed(count: number, instances = 1, first = 0, baseVertex = 0, firstInstance = 0): undefined {
    this.#draw(this.#boundIndices(), count, instances, first, baseVertex, firstInstance);
  }

  drawIndirect(buffer: GPUBuffer, offset: number): undefined {
    this.#draw(undefined, 0, 0, 0, 0, 0, { buffer, offset });
  }

  drawIndexedIndirect(buffer: GPUBuffer, offset: number): undefined {
    this.#draw(this.#boundIndices(), 0, 0, 0, 0, 0, { buffer, offset });
  }

  drawBitmap(glyphs: Glyph | readonly Glyph[], raster: Raster): Point {
    const { runtime, arena } = this.#recording;
    const selection = this.selection("drawBitmap").raster;
    const shading = selection.shading();
    const { width, height } = this.attachments.surface;
    const { firstRowIsTop } = shading.variant.draw;
    const constants = new Map(shading.fixed.inputs.constants.map(({ name }) => [name, rasterInput(raster, name)]));
    const { batches, position } = runtime.atlas.glyphs.layOut(glyphs, raster, [width, height], firstRowIsTop);
    const textures = batches.map((batch) => runtime.atlas.upload(batch, this.#recording));

    const current = this.takeSetup();
    batches.forEach(({ vertices, hint }, i) => {
      const named = new Map(current.named).set(BITMAP_KEY, textures[i]);
      const vertexBuffers = [arena.add(bytesOf(vertices))];
      const setup = { ...current, selection, vertexBuffers, viewport: undefined, named, constants };
      const uniforms = selection.pipeline.data.capture(arena);
      const range = {
        count: vertices.length / GLYPH_VERTEX_FLOATS,
        first: 0,
        instances: 1,
        firstInstance: 0,
        baseVertex: 0,
      };
      this.#recordDraw({ setup, shading, uniforms, indices: undefined, ...range, indirect: undefined, hint });
    });
    return position;
  }

  executeBundles(bundles: Iterable<GPURenderBundle>): undefined {
    const list = [...bundles];
    this.#recording.touchesUnknown = true;
    this.#record({ call: (pass) => pass.executeBundles(list), unbinds: true });
    this.unbind();
    this.#indices = undefined;
  }

  beginOcclusionQuery(index: number): undefined {
    this.#record({ call: (pass) => pass.beginOcclusionQuery(index) });
    this.#inQuery = true;
  }

  endOcclusionQuery(): undefined {
    this.#record({ call: (pass) => pass.endOcclusionQuery() });
    this.#inQuery = false;
  }

  pushDebugGroup(label: string): undefined {
    this.#debugGroups = [...this.#debugGroups, label];
    this.#record({ call: (pass) => pass.pushDebugGroup(label), debugGroups: this.#debugGroups });
  }

  popDebugGroup(): undefined {
    this.#debugGroups = this.#debugGroups.slice(0, -1);
    this.#record({ call: (pass) => pass.popDebugGroup(), debugGroups: this.#debugGroups });
  }

  insertDebugMarker(label: string): undefined {
    this.#record({ call: (pass) => pass.insertDebugMarker(label) });
  }

  end(): undefined {
    this.#ended = true;
  }

  #boundIndices(): IndexRange {
    return this.#indices ?? failField("pass", "", "An indexed draw needs indices. Call setIndexBuffer first.");
  }

  #draw(
    indices: IndexRange | undefined,
    count: number,
    instances: number,
    first: number,
    baseVertex: number,
    firstInstance: number,
    indirect?: BufferRange,
  ): void {
    if (!(count >= 0 && instances >= 0 && first >= 0 && firstInstance >= 0)) {
      failField("pass", "", "A draw's counts and firsts must be numbers from 0 up.");
    }
    const setup = this.takeSetup();
    const shading = setup.plainPipeline ? undefined : this.selection("A draw").shading(indices?.format);
    const uniforms = setup.selection?.pipeline.data.capture(this.#recording.arena) ?? NO_UNIFORMS;
    // A hint is about draws that read the destination. It speaks for another only if it was given just for it.
    const hint = this.#hintIsFresh || shading?.destinations.length ? this.#hint : undefined;
    this.#hintIsFresh = false;
    this.#recordDraw({
      setup,
      shading,
      uniforms,
      indices,
      count: Math.trunc(count),
      first,
      instances: Math.trunc(instances),
      firstInstance,
      baseVertex,
      indirect,
      hint,
    });
  }

  #record(command: Command): void {
    if (this.#ended) failField("pass", "", "The pass has ended.");
    this.commands.push(command);
  }

  #recordDraw(draw: Draw): void {
    if (readsDestination(draw)) this.#checkSplit(draw);
    this.#record(draw);
    this.isPlain &&= !readsDestination(draw) && !isUnsettled(draw);
    this.drawCount++;
  }

  #checkSplit({ shading }: Draw): void {
    for (const index of shading!.destinations) this.attachments.checkReadable(index);
    if (!this.#inQuery) return;
    failField(
      "pass",
      "",
      "This draw reads the destination, which splits the pass, and an occlusion query cannot span a split.",
    );
  }
}
