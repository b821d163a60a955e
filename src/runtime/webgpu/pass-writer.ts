import { intersect, isEmpty, type Rect } from "../../draw/overlap/hints.ts";
import type { Attachments } from "./attachments.ts";
import { BindGroups } from "./bind-groups.ts";
import { Binder, type Suppliers } from "./binder.ts";
import { isCall, type Command, type Draw } from "./commands.ts";
import { DrawResources } from "./draw-resources.ts";
import type { Submission } from "./submission.ts";

/** Encodes one of the caller's passes, as several if something must happen in between. */
export class PassWriter implements Suppliers {
  readonly submission: Submission;
  readonly attachments: Attachments;
  readonly resources: DrawResources;
  readonly bindGroups: BindGroups;
  /** A stretch is encoded only when it ends, since the last one stores and resolves as the caller asked. */
  #stretch: Command[] = [];
  #begun = false;
  #debugGroups: readonly string[] = [];

  constructor(submission: Submission, attachments: Attachments) {
    this.submission = submission;
    this.attachments = attachments;
    this.resources = new DrawResources(submission, attachments);
    this.bindGroups = new BindGroups(submission.runtime, this.resources);
  }

  add(command: Command): void {
    this.#stretch.push(command);
  }

  get wholeTarget(): Rect {
    const { width, height } = this.attachments.surface;
    return [0, 0, width, height];
  }

  /** The pixels that a draw can touch. */
  reach({ setup: { viewport, scissor }, hint }: Draw): Rect {
    // A point or a line may spill over the edge of the viewport.
    const inView: Rect | undefined = viewport && [viewport[0] - 1, viewport[1] - 1, viewport[2] + 2, viewport[3] + 2];
    return [inView, scissor, hint?.region].reduce<Rect>(
      (area, limit) => (limit ? intersect(area, limit) : area),
      this.wholeTarget,
    );
  }

  /** Ends the stretch, so that the attachments hold all that has been added. */
  split(): void {
    if (this.#stretch.length > 0 || (!this.#begun && this.attachments.startMatters)) this.#encodeStretch(false);
  }

  /** A multisampled texture copies only whole. */
  copiedFor(region: Rect): Rect {
    return this.attachments.surface.sampleCount > 1 ? this.wholeTarget : region;
  }

  /** Brings the copies of some targets up to date within a region. */
  copy(targets: Iterable<number>, region: Rect): void {
    if (isEmpty(region)) return;
    this.split();
    const { encoder, runtime } = this.submission;
    const [x, y, width, height] = this.copiedFor(region);
    for (const index of targets) {
      const { texture, mipLevel, layer } = this.attachments.source(index);
      const copy = { texture: this.resources.destination(index).texture, origin: [x, y] };
      encoder.copyTextureToTexture({ texture, mipLevel, origin: [x, y, layer] }, copy, [width, height]);
      runtime.counters.copies++;
      runtime.counters.pixelsCopied += width * height;
    }
  }

  endWith(commands: readonly Command[]): void {
    this.#stretch = this.#stretch.concat(commands);
    this.#encodeStretch(true);
  }

  /** Encodes a pass of the runtime's own, which comes before the present stretch. */
  encodeAside(descriptor: GPURenderPassDescriptor, draws: readonly Draw[]): void {
    this.#encode(descriptor, draws, []);
  }

  #encodeStretch(last: boolean): void {
    this.#debugGroups = this.#encode(this.attachments.stretch(!this.#begun, last), this.#stretch, this.#debugGroups);
    this.#stretch = [];
    this.#begun = true;
  }

  /** Debug groups may not span passes, so those that are open at the end are closed, and given back. */
  #encode(
    descriptor: GPURenderPassDescriptor,
    commands: readonly Command[],
    debugGroups: readonly string[],
  ): readonly string[] {
    const { encoder, runtime } = this.submission;
    const pass = encoder.beginRenderPass(descriptor);
    const binder = new Binder(pass, this);
    for (const label of debugGroups) pass.pushDebugGroup(label);
    for (const command of commands) {
      if (isCall(command)) {
        command.call(pass);
        if (command.unbinds) binder.forgetBindings();
        debugGroups = command.debugGroups ?? debugGroups;
      } else {
        binder.draw(command);
        runtime.counters.draws++;
      }
    }
    debugGroups.forEach(() => pass.popDebugGroup());
    pass.end();
    runtime.counters.passes++;
    return debugGroups;
  }
}
