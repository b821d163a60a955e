import {
  BlendModePipe,
  ExtensionType,
  type BLEND_MODES,
  type InstructionSet,
  type Renderable,
  type RenderGroup,
  type RenderOptions,
} from "pixi.js";
import { checkHooks } from "./hooks.ts";
import { isShaderMode } from "./modes.ts";
import { Painter } from "./painter.ts";
import type { Renderer } from "./renderer.ts";
import { rewrite, type Host } from "./rewrite.ts";
import type { Step } from "./steps.ts";

/** What is known of a render group. */
interface Built {
  readonly group: RenderGroup;
  /** The mode that it has inside its parent. */
  inherited: string;
  /** Each tells whether something that its instructions depend on has changed. */
  changes: (() => boolean)[];
}

/** Takes the place of Pixi's pipe, which goes on serving the modes that others register as filters. */
export class BlendPipe extends BlendModePipe {
  static override extension = {
    type: [ExtensionType.WebGLPipes, ExtensionType.WebGPUPipes],
    name: "blendMode",
  } as unknown as typeof BlendModePipe.extension;

  readonly #painter: Painter;
  readonly #groups = new WeakMap<InstructionSet, Built>();
  /** The group that each render in progress began with. A callback can start a render inside another. */
  readonly #tops: RenderGroup[] = [];

  constructor(renderer: Renderer) {
    checkHooks(renderer);
    super(renderer);
    this.#painter = new Painter(renderer);
    renderer.runners.postrender.add(this);
    renderer.runners.contextChange.add(this);
  }

  override prerender(options?: RenderOptions): void {
    super.prerender();
    const top = options!.container.renderGroup;
    this.#tops.push(top);
    const visit = (group: RenderGroup): void => {
      this.#rebuildIfChanged(group);
      group.renderGroupChildren.forEach(visit);
    };
    visit(top);
  }

  override setBlendMode(renderable: Renderable | RenderGroup | null, mode: BLEND_MODES, set: InstructionSet): void {
    super.setBlendMode(renderable, isShaderMode(mode) ? "normal" : mode, set);
  }

  override buildEnd(set: InstructionSet): void {
    super.buildEnd(set);
    const built = this.#groups.get(set);
    if (built) built.changes = [];
    const host = this.#hostFor(built);
    const mode = built ? host.watch(() => this.#modeOf(built)) : "normal";
    const scope = { root: built?.group.root, mode, pixiMode: "normal" };
    const instructions = rewrite(set.instructions.slice(0, set.instructionSize), scope, host);
    set.reset();
    for (const instruction of instructions) set.add(instruction);
  }

  execute(step: Step): void {
    step.run(this.#painter);
  }

  postrender(): void {
    this.#tops.pop();
    this.#painter.scratch.endRender();
  }

  contextChange(): void {
    this.#painter.scratch.clear();
  }

  override destroy(): void {
    this.#painter.destroy();
    super.destroy();
  }

  #builtOf(group: RenderGroup): Built {
    const { instructionSet } = group;
    if (!this.#groups.has(instructionSet))
      this.#groups.set(instructionSet, { group, inherited: "normal", changes: [] });
    return this.#groups.get(instructionSet)!;
  }

  #rebuildIfChanged(group: RenderGroup): void {
    if (this.#builtOf(group).changes.some((changed) => changed())) group.structureDidChange = true;
  }

  #modeOf({ group, inherited }: Built): string {
    const mode = group === this.#tops.at(-1) ? group.root.localBlendMode : inherited;
    return isShaderMode(mode) ? mode : "normal";
  }

  #hostFor(built: Built | undefined): Host {
    return {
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
