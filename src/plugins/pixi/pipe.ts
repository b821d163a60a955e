// Joins a renderer: rewrites each render group's instructions as Pixi builds them, and runs the plugin's steps.
import {
  BlendModePipe,
  CanvasSource,
  ExtensionType,
  getCanvasTexture,
  type BLEND_MODES,
  type InstructionSet,
  type Renderable,
  type RenderGroup,
  type RenderOptions,
  type RenderTarget,
} from "pixi.js";
import { rendererHasMode } from "./hardware.ts";
import { isTakenOver, modesRevision, warnOfUndrawn } from "./modes.ts";
import { Painter } from "./painter.ts";
import { isWebGl, type Renderer } from "./renderer.ts";
import { rewrite, type Host } from "./rewrite.ts";
import { storeSamples } from "./samples.ts";
import { Step } from "./steps.ts";
import { isOpaque, isWebGl1 } from "./surface.ts";
import { checkInternals, trackBatchElements } from "./versions.ts";

/** What is known of a render group. */
interface Built {
  readonly group: RenderGroup;
  /** The mode that it has inside its parent. */
  inherited: string;
  /** Each tells whether something that its instructions depend on has changed. */
  changes: (() => boolean)[];
  /** The `modesRevision` that it was built for. */
  revision?: number;
  steps: Step[];
}

/** Takes the place of Pixi's pipe, which goes on serving the modes that others register as filters. */
export class BlendPipe extends BlendModePipe {
  static override extension = {
    type: [ExtensionType.WebGLPipes, ExtensionType.WebGPUPipes],
    name: "blendMode",
  } as unknown as typeof BlendModePipe.extension;

  readonly #renderer: Renderer;
  readonly #painter: Painter;
  readonly #groups = new WeakMap<InstructionSet, Built>();
  /** The group that each render in progress began with. A callback can start a render inside another. */
  readonly #tops: RenderGroup[] = [];
  #listBatchElements?: () => void;
  #storeSamplesOfOpenPass?: () => void;

  constructor(renderer: Renderer) {
    super(renderer);
    this.#renderer = renderer;
    this.#painter = new Painter(renderer);
    const { prerender, postrender, contextChange, destroy } = renderer.runners;
    for (const runner of [prerender, postrender, contextChange, destroy]) runner.add(this);
  }

  contextChange(): void {
    const renderer = this.#renderer;
    checkInternals(renderer);
    this.#painter.scratch.clear();
    this.#listBatchElements ??= trackBatchElements(renderer);
    if (isWebGl(renderer)) return;
    this.#storeSamplesOfOpenPass ??= storeSamples(renderer, (target) => this.#isInterrupted(target));
  }

  override prerender(options?: RenderOptions): void {
    super.prerender?.();
    // Given a bare canvas, Pixi makes a new target each time that it binds it, which on WebGPU clears the canvas.
    if (CanvasSource.test(options!.target)) options!.target = getCanvasTexture(options!.target).source;
    const top = options!.container.renderGroup;
    this.#tops.push(top);
    const visit = (group: RenderGroup): void => {
      this.#rebuildIfChanged(group);
      group.renderGroupChildren.forEach(visit);
    };
    visit(top);
  }

  override setBlendMode(renderable: Renderable | RenderGroup | null, mode: BLEND_MODES, set: InstructionSet): void {
    super.setBlendMode(renderable, this.#takes(mode) ? "normal" : mode, set);
    if (renderable && !Reflect.get(this, "_isAdvanced")) this.#check(mode);
  }

  override buildEnd(set: InstructionSet): void {
    super.buildEnd(set);
    this.#listBatchElements!();
    const built = this.#groups.get(set);
    if (built) built.changes = [];
    const host = this.#hostFor(built);
    const mode = built ? host.watch(() => this.#modeOf(built)) : "normal";
    const scope = { root: built?.group.root, mode, pixiMode: "normal" };
    const instructions = rewrite(set.instructions.slice(0, set.instructionSize), scope, host);
    set.reset();
    for (const instruction of instructions) set.add(instruction);
    if (!built) return;
    built.steps = instructions.filter((instruction) => instruction instanceof Step);
    if (built.steps.length > 0) this.#storeSamplesOfOpenPass?.();
  }

  execute(step: Step): void {
    step.run(this.#painter);
  }

  postrender(): void {
    this.#tops.pop();
    this.#painter.scratch.endRender();
  }

  override destroy(): void {
    this.#painter.destroy();
    super.destroy();
  }

  /** WebGL 1 cannot run the plugin's shaders, so there Pixi keeps the modes that it has. */
  readonly #takes = (mode: string): boolean =>
    isTakenOver(mode) && !(isWebGl1(this.#renderer) && rendererHasMode(this.#renderer, mode));

  #check(mode: string): void {
    if (mode !== "normal" && !this.#takes(mode) && !rendererHasMode(this.#renderer, mode)) warnOfUndrawn(mode);
  }

  #isInterrupted(renderTarget: RenderTarget): boolean {
    const target = { format: renderTarget.colorTexture.format, opaque: isOpaque(this.#renderer, renderTarget) };
    const visit = (group: RenderGroup): boolean =>
      this.#builtOf(group).steps.some((step) => step.interrupts(target)) || group.renderGroupChildren.some(visit);
    return this.#tops.slice(-1).some(visit);
  }

  #builtOf(group: RenderGroup): Built {
    const { instructionSet } = group;
    if (!this.#groups.has(instructionSet)) {
      this.#groups.set(instructionSet, { group, inherited: "normal", changes: [], steps: [] });
    }
    return this.#groups.get(instructionSet)!;
  }

  #rebuildIfChanged(group: RenderGroup): void {
    const built = this.#builtOf(group);
    const isOutdated = built.revision !== modesRevision();
    built.revision = modesRevision();
    if (isOutdated && group.isCachedAsTexture) group.updateCacheTexture();
    if (isOutdated || built.changes.some((changed) => changed())) group.structureDidChange = true;
  }

  #modeOf({ group, inherited }: Built): string {
    const mode = group === this.#tops.at(-1) ? group.root.localBlendMode : inherited;
    return this.#takes(mode) ? mode : "normal";
  }

  #hostFor(built: Built | undefined): Host {
    return {
      takes: this.#takes,
      check: (mode) => this.#check(mode),
      watch: (read) => {
        const value = read();
        built?.changes.push(() => read() !== value);
        return value;
      },
      inherit: (group, mode) => {
        this.#builtOf(group).inherited = mode;
        this.#rebuildIfChanged(group);
      },
    };
  }
}
