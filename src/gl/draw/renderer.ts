// The draw path. `prepare` brings up to date what the dirty bits name and checks that drawing is allowed. The draws
// then find their pipeline by small keys, and set on the recorder only what has changed.
import type { DrawPipeline, DrawPipelineDescriptor, Recorder } from "../../draw/api.ts";
import type { IndexArray } from "../../draw/primitives.ts";
import { meanings } from "../../state/gl-meanings.ts";
import type { Fog, State } from "../../state/state.ts";
import * as GL from "../api/enums.ts";
import { invalidOperation } from "../api/errors.ts";
import type { Context } from "../context.ts";
import { drawTarget } from "../framebuffers/draw-target.ts";
import { Mode } from "../mode.ts";
import { Shaders } from "../shaders/shaders.ts";
import { Dirty } from "../state/dirty.ts";
import { followColor } from "../state/lighting.ts";
import { IDENTITY, identity } from "../state/matrix.ts";
import { Trie } from "../trie.ts";
import { layoutOf, type Batch, type Layout, type VertexFormat } from "../vertices/batch.ts";
import type { Sink } from "../vertices/immediate.ts";
import {
  indexCount,
  isSeparate,
  listModeOf,
  patternsOf,
  topologies,
  writeIndices,
  type Corners,
  type Runs,
} from "../vertices/primitives.ts";
import { attributeBit, materialBit, Slot } from "../vertices/slots.ts";
import { referenceOf } from "./depth-stencil.ts";
import type { KeptIndices } from "./kept-indices.ts";
import type { SampleCounter } from "./occlusion.ts";
import {
  describe,
  findPipelineState,
  hasPoints,
  isUnfilled,
  stateOf,
  writeNumbers,
  type PipelineState,
  type Subject,
} from "./pipeline-state.ts";
import type { ActiveProgram, DrawKind, DrawTarget, ShaderStages } from "./stages.ts";

/** A draw of a bitmap or an image. The same object must come each time, since its pipelines are kept under it. */
export interface FragmentRequest extends Pick<DrawPipelineDescriptor, "program" | "buffers"> {
  /** Whether the fog pass applies when fog is on, as it does after the fixed fragment stage, or the mode that it always has. */
  readonly fog: boolean | Fog["mode"];
  adjust?(descriptor: DrawPipelineDescriptor): DrawPipelineDescriptor;
}

/** One pipeline for each of a state's `tests`, and the attributes that no buffer feeds. */
interface Pipelines {
  readonly byFace: readonly DrawPipeline[];
  readonly constants: readonly { readonly slot: number; readonly location: number }[];
}

interface KnownState extends PipelineState {
  /** A twin of `state`, whose numbers are kept up to date. */
  readonly numbers: State;
  /** By program or request, so that they go when it does. */
  readonly pipelines: WeakMap<object, Trie<Pipelines>>;
}

/** Programs with endless states, such as an animated polygon offset, start the cache afresh at this size. */
const MOST_PIPELINES = 4096;
const RESTART = 0xffffffff;
const modelView = identity();

export class Renderer implements Sink {
  /** Set during an occlusion query. */
  counter: SampleCounter | undefined;

  readonly #gl: Context;
  readonly #recorder: Recorder;
  readonly #kind: DrawKind = { hasPoints: false, materials: 0, isProjective: false };
  readonly #subject: Subject = { corners: 0, hasFixedVertexStage: true, writesPointSize: false, fog: undefined };
  #states = new Trie<KnownState>();
  /** The states of the present target's formats. */
  #targetStates = this.#states;
  #pipelineCount = 0;

  #shaders: ShaderStages | undefined;
  #program!: ActiveProgram;
  #layout!: Layout;
  #target!: DrawTarget;
  #known!: KnownState;
  /** Those of the present state and program, by vertex format and mode. */
  #ownPipelines!: Trie<Pipelines>;
  #pipelines!: Pipelines;
  /** The dirty bits that `prepare` has taken and the recorder has not yet had. */
  #unset: number = Dirty.all;

  constructor(gl: Context, recorder: Recorder) {
    this.#gl = gl;
    this.#recorder = recorder;
  }

  /** From now on, texture coordinates are divided by q. */
  allowProjection(): void {
    const gl = this.#gl;
    if (this.#kind.isProjective) return;
    this.#kind.isProjective = true;
    if (gl.mode & Mode.inPrimitive) gl.dirty |= Dirty.fragmentCode;
    else gl.change(Dirty.fragmentCode);
    if (gl.mode & Mode.inPrimitive) gl.immediate.reopen();
  }

  prepare(corners: Corners, materials: number): Layout {
    const gl = this.#gl;
    const kind = this.#kind;
    const subject = this.#subject;
    if (this.#recorder.isFull) this.#recorder.flush();

    const points = hasPoints(gl.state, corners);
    if (points !== kind.hasPoints || materials !== kind.materials) gl.dirty |= Dirty.vertexCode | Dirty.fragmentCode;
    if (corners !== subject.corners) gl.dirty |= Dirty.pipeline;
    kind.hasPoints = points;
    kind.materials = materials;
    const program = gl.dirty ? (this.#shaders ??= gl.part(Shaders)).select(gl.dirty, kind) : this.#program;
    if (program.readsMaterials) followColor(gl);
    this.#findTarget();

    if (program !== this.#program || gl.dirty & (Dirty.pipeline | Dirty.framebuffer)) {
      subject.corners = corners;
      subject.hasFixedVertexStage = program.hasFixedVertexStage;
      subject.writesPointSize = program.writesPointSize;
      this.#findState(program, program.fogMode ?? program.hasFixedFragmentStage);
      this.#program = program;
      let attributes = isUnfilled(gl.state, corners) ? attributeBit(Slot.edgeFlag) : 0;
      let varying = 0;
      for (let i = 0; i < program.inputs.length; i++) {
        attributes |= attributeBit(program.inputs[i].slot);
        varying |= materialBit(program.inputs[i].slot);
      }
      this.#layout = layoutOf(attributes, varying);
    }
    this.#unset |= gl.dirty;
    gl.dirty = 0;
    return this.#layout;
  }

  /** Of what was last prepared. */
  get hasFixedVertexStage(): boolean {
    return this.#program.hasFixedVertexStage;
  }

  get readsMaterials(): boolean {
    return this.#program.readsMaterials;
  }

  /**
   * Whether the CPU may apply the model-view matrix to what was prepared. Its rounding is not the GPU's, so it does not
   * where a second pass over the same primitives may count on the same depths or pixels.
   */
  get takesEyeSpace(): boolean {
    const { depth, stencil, colorBuffer } = this.#gl.state;
    return this.#program.readsOnlyEyeSpace && !depth.test && !stencil.test && !colorBuffer.logicOpEnabled;
  }

  drawInEyeSpace(batch: Batch): void {
    const { top } = this.#gl.matrices.modelView;
    modelView.set(top);
    top.set(IDENTITY);
    this.#unset |= Dirty.modelView;
    try {
      this.drawBatch(batch);
    } finally {
      top.set(modelView);
    }
  }

  #findTarget(): void {
    const target = drawTarget(this.#gl);
    const isFull = this.#pipelineCount > MOST_PIPELINES;
    if (target === this.#target && !isFull) return;
    if (isFull) [this.#states, this.#pipelineCount] = [new Trie(), 0];
    this.#target = target;
    this.#gl.dirty |= Dirty.framebuffer;
    let node = this.#states
      .at(target.target.sampleCount)
      .at(target.depthStencil?.texture.format)
      .at(target.colors.length);
    for (const color of target.colors) node = node.at(color?.format).at(color?.storedAs).at(color?.channels);
    this.#targetStates = node;
  }

  #findState(owner: object, fog: FragmentRequest["fog"]): void {
    const gl = this.#gl;
    const target = this.#target;
    const subject = this.#subject;
    subject.fog =
      typeof fog === "string"
        ? fog
        : fog && gl.state.fog.enabled
          ? meanings.fogMode.names.get(gl.state.fog.mode)
          : undefined;
    const { blend, equationRgb } = gl.state.colorBuffer;
    if (blend && target.colors.length > 1 && meanings.mode.names.has(equationRgb))
      invalidOperation("An advanced blend equation needs one draw buffer.");
    const node = findPipelineState(this.#targetStates, gl.state, target, subject);
    const known = (node.value ??= {
      ...describe(gl, target, subject),
      numbers: stateOf(gl, target, subject),
      pipelines: new WeakMap(),
    });
    if (known !== this.#known) this.#unset |= Dirty.passNumbers | Dirty.viewport;
    this.#known = known;
    if (!known.pipelines.has(owner)) known.pipelines.set(owner, new Trie());
    this.#ownPipelines = known.pipelines.get(owner)!;
  }

  drawBatch({ layout, data, end, runs }: Batch): void {
    const stream = this.#recorder.vertices;
    const stride = 4 * layout.size;
    const at = stream.reserve(4 * end, stride);
    const { f32 } = stream;
    if (end > 256) f32.set(data.subarray(0, end), at / 4);
    else for (let i = 0, to = at / 4; i < end; i++) f32[to + i] = data[i];
    this.#recorder.setVertexBuffer(0, stream.buffer);
    this.drawRuns(layout, runs, at / stride);
  }

  /** Draws from the vertex buffers that are set. `base` is added to each vertex's number, and is 0 if indices are `kept`. */
  drawRuns(format: VertexFormat, runs: Runs, base: number, elements?: IndexArray, kept?: KeptIndices): void {
    const { viewport } = this.#gl.state.view;
    if (this.#known.cullsAll || viewport[2] === 0 || viewport[3] === 0) return;
    if (this.#known.keepsTopology) return this.#drawWhole(format, runs, base, elements);

    const recorder = this.#recorder;
    const mode = listModeOf[this.#subject.corners];
    const { indexOrder } = this.#choose(format, mode);
    if (runs.length === 1 && runs.modes[0] === mode && !elements && !indexOrder)
      return this.#send(runs.counts[0], runs.starts[0] + base, false);
    const patterns = patternsOf(indexOrder);
    if (kept) {
      const { buffer, count } = kept.listFor(this.#gl, runs, patterns, elements);
      recorder.setIndexBuffer(buffer, "uint32");
      return this.#send(count, 0, true);
    }
    const count = indexCount(runs);
    const first = this.#reserveIndices(count);
    writeIndices(recorder.indices.u32, first, runs, patterns, elements, base);
    this.#send(count, first, true);
  }

  #reserveIndices(count: number): number {
    const stream = this.#recorder.indices;
    const at = stream.reserve(4 * count, 4);
    this.#recorder.setIndexBuffer(stream.buffer, "uint32");
    return at / 4;
  }

  /** Gives the drawing layer the primitives as they came. Neighbouring runs of one mode share a draw. */
  #drawWhole(format: VertexFormat, { length, modes, starts, counts }: Runs, base: number, elements?: IndexArray): void {
    for (let from = 0, to = 0; from < length; from = to) {
      const mode = modes[from];
      const gap = isSeparate[mode] ? 0 : 1;
      let count = -gap;
      for (; to < length && modes[to] === mode; to++) count += counts[to] + gap;
      const first = this.#reserveIndices(count);
      const { u32 } = this.#recorder.indices;
      for (let run = from, at = first; run < to; run++) {
        if (gap && run > from) u32[at++] = RESTART;
        for (let i = starts[run]; i < starts[run] + counts[run]; i++) u32[at++] = (elements ? elements[i] : i) + base;
      }
      this.#choose(format, mode);
      this.#send(count, first, true);
    }
  }

  /** Finds the pipelines for the next `#send`, and gives the first. */
  #choose(format: VertexFormat, mode: number): DrawPipeline {
    const node = this.#ownPipelines.at(format).at(mode);
    this.#pipelines = node.value ??= this.#makePipelines(format, mode);
    return this.#pipelines.byFace[0];
  }

  #makePipelines(format: VertexFormat, mode: number): Pipelines {
    const { program, inputs } = this.#program;
    const { keepsTopology, state } = this.#known;
    const feeds = (slot: number): boolean =>
      format.buffers.some(({ attributes }) => attributes.some((one) => one.slot === slot));
    const buffers = format.buffers.map(({ stride, attributes }) => ({
      arrayStride: stride,
      attributes: attributes.flatMap(({ slot, format, offset }) => [
        ...inputs
          .filter((input) => input.slot === slot)
          .map(({ location }) => ({ shaderLocation: location, format, offset })),
        ...(slot === Slot.edgeFlag && state.edgeFlags ? [{ name: "edgeFlag", format, offset }] : []),
      ]),
    }));
    const byFace = this.#createPipelines({ program, buffers, ordersCorners: !keepsTopology }, mode);
    const edgeFlag = byFace[0].variant.attributes.find(({ name }) => state.edgeFlags && name === "edgeFlag");
    const all = edgeFlag ? [...inputs, { slot: Slot.edgeFlag, location: edgeFlag.location }] : inputs;
    return { byFace, constants: all.filter(({ slot }) => !feeds(slot)) };
  }

  #createPipelines(request: Omit<FragmentRequest, "fog"> & { ordersCorners?: boolean }, mode: number): DrawPipeline[] {
    const { program, buffers, ordersCorners } = request;
    const { state, primitive, multisample, tests } = this.#known;
    this.#pipelineCount++;
    return tests.map(({ depthStencil, cullMode = primitive!.cullMode }) => {
      const descriptor: DrawPipelineDescriptor = {
        ...{ program, buffers, ordersCorners, state, multisample, depthStencil },
        primitive: { ...primitive, cullMode, topology: topologies[mode] },
        lower: { flipY: true, multisample: this.#gl.device.capabilities.readsSamples ? "exact" : "resolved" },
      };
      const pipeline = this.#gl.setup.drawer.createPipeline(request.adjust?.(descriptor) ?? descriptor);
      this.#gl.setup.onVariant?.(pipeline.variant);
      return pipeline;
    });
  }

  /** Sets the target, the dynamic state and the passes' numbers, where `dirty` says that they may have changed. */
  #setUp(dirty: number): void {
    const recorder = this.#recorder;
    const { view, scissor } = this.#gl.state;
    if (dirty & (Dirty.framebuffer | Dirty.recorder)) recorder.setTarget(this.#target.target);
    if (dirty & (Dirty.viewport | Dirty.framebuffer | Dirty.recorder)) {
      const { viewport, depthRange } = view;
      const { box } = scissor;
      recorder.setViewport(
        viewport[0],
        viewport[1],
        viewport[2],
        viewport[3],
        Math.min(depthRange[0], depthRange[1]),
        Math.max(depthRange[0], depthRange[1]),
      );
      if (scissor.enabled) recorder.setScissor(box[0], box[1], box[2], box[3]);
      else recorder.setScissor(0, 0, Infinity, Infinity);
      recorder.setStencilReference(referenceOf(this.#known.tests[0].face));
    }
    if (dirty & (Dirty.passNumbers | Dirty.recorder | Dirty.program)) {
      writeNumbers(this.#gl, this.#known.numbers, this.#subject);
      recorder.setNumbers(this.#known.numbers);
    }
  }

  #send(count: number, first: number, isIndexed: boolean): void {
    const recorder = this.#recorder;
    const { byFace, constants } = this.#pipelines;
    const { current } = this.#gl;
    recorder.setPipeline(byFace[0]);
    if (this.#unset) {
      this.#setUp(this.#unset);
      this.#shaders!.bind(recorder, this.#unset);
      this.#unset = 0;
    }
    for (let i = 0; i < constants.length; i++) {
      const at = 4 * constants[i].slot;
      recorder.setConstantAttribute(
        constants[i].location,
        current[at],
        current[at + 1],
        current[at + 2],
        current[at + 3],
      );
    }
    if (byFace.length > 1 || this.counter) this.#sendInSteps(count, first, isIndexed);
    else if (isIndexed) recorder.drawIndexed(count, first);
    else recorder.draw(count, first);
  }

  #sendInSteps(count: number, first: number, isIndexed: boolean): void {
    const recorder = this.#recorder;
    const { tests, keepsTopology, writesDepthOrStencil } = this.#known;
    // Steps that depend on each other's writes take turns, one primitive at a time.
    const takesTurns = tests.length > 1 || (writesDepthOrStencil && this.#target.target.sampleCount > 1);
    const size = takesTurns && !keepsTopology ? this.#subject.corners : count;
    for (let at = first; at < first + count; at += size) {
      this.#eachStep(this.#pipelines, () => (isIndexed ? recorder.drawIndexed(size, at) : recorder.draw(size, at)));
    }
  }

  /** Draws once for each face that has tests of its own, and counts the samples if a query is active. */
  #eachStep({ byFace }: Pipelines, draw: (recorder: Recorder) => void): void {
    const recorder = this.#recorder;
    const { tests, writesDepthOrStencil } = this.#known;
    byFace.forEach((pipeline, i) => {
      recorder.setStencilReference(referenceOf(tests[i].face));
      const isDone = this.counter?.count(recorder, this.#target, pipeline, writesDepthOrStencil, draw);
      recorder.setPipeline(pipeline);
      if (!isDone) draw(recorder);
    });
  }

  /** Has `draw` make fragments that are tested and blended as the state says, with a viewport of the whole target. */
  drawFragments(request: FragmentRequest, draw: (recorder: Recorder) => void): void {
    const gl = this.#gl;
    const recorder = gl.borrowRecorder();
    this.#findTarget();
    this.#subject.corners = 0;
    this.#findState(request, request.fog);
    const pipelines = (this.#ownPipelines.value ??= {
      byFace: this.#createPipelines(request, GL.TRIANGLES),
      constants: [],
    });
    this.#setUp(Dirty.all);
    recorder.setViewport(0, 0, this.#target.target.width, this.#target.target.height, 0, 1);
    this.#eachStep(pipelines, draw);
  }
}
