import {
  BlendModePipe,
  ExtensionType,
  VERSION,
  type BLEND_MODES,
  type Instruction,
  type InstructionPipe,
  type InstructionSet,
  type Renderable,
  type RenderGroup,
  type RenderOptions,
} from "pixi.js";
import { failField } from "../../base/error.ts";
import { isShaderMode } from "./modes.ts";
import { Painter } from "./painter.ts";
import type { Renderer } from "./renderer.ts";
import { rewrite, type Host, type Step } from "./rewrite.ts";

/** The methods that the plugin cannot work without, by what has them. */
function checkHooks(renderer: Renderer): void {
  const hooks: [name: string, owner: object | undefined, methods: string[]][] = [
    ["BlendModePipe", BlendModePipe.prototype, ["setBlendMode", "buildEnd"]],
    ["renderer.renderTarget", renderer.renderTarget, ["getBindState", "copyToTexture", "getGpuRenderTarget"]],
    ["renderer.globalUniforms", renderer.globalUniforms, ["push", "pop"]],
    ["renderer.encoder", renderer.encoder, ["draw"]],
  ];
  for (const [name, owner, methods] of hooks) {
    const missing = methods.find((method) => !owner || typeof Reflect.get(owner, method) !== "function");
    if (!missing) continue;
    failField("pixi.js", "", `unfixed/pixi needs ${name}.${missing}(), which PixiJS ${VERSION} does not have.`);
  }
}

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

  readonly #renderer: Renderer;
  readonly #painter: Painter;
  readonly #groups = new WeakMap<InstructionSet, Built>();
  /** The group that each render in progress began with. A callback can start a render inside another. */
  readonly #tops: RenderGroup[] = [];

  constructor(renderer: Renderer) {
    checkHooks(renderer);
    super(renderer);
    this.#renderer = renderer;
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
    step.run();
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
    const pipes = this.#renderer.renderPipes as unknown as Record<string, InstructionPipe<Instruction>>;
    return {
      painter: this.#painter,
      execute: (instruction) => pipes[instruction.renderPipeId].execute!(instruction),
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
