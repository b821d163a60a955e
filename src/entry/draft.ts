// A variant while it is being made: all that its two entry points are built from.
import type { Pass, PassContext } from "../builder/pass.ts";
import type { Language } from "../ir/module.ts";
import type { Expression, FunctionDeclaration } from "../ir/nodes.ts";
import { vec2f } from "../ir/types.ts";
import type { Linked } from "../link/link.ts";
import type { Varyings } from "../link/varyings.ts";
import type { State } from "../state/state.ts";
import type { AddedResources } from "./added-resources.ts";
import type { DrawInfo, Settings } from "./api.ts";
import { drawNumbers } from "./draw-numbers.ts";
import type { RasterSupport } from "./expander.ts";
import type { Orientation } from "./orientation.ts";

/** Who a variant is for: a caller of `lower`, the drawing layer, or that layer when it asks where vertices would be. */
export type Purpose = "caller" | "draw" | "positions";

/** What the drawing layer tells its own variants about a draw. */
export interface RuntimeDrawInfo extends DrawInfo {
  readonly firstInstance?: number;
  /**
   * Vertex v of instance i goes to pixel `start + (i - firstInstance) * perInstance + (v - firstVertex)`, counted along the
   * rows of a target of this size.
   */
  readonly positions?: Readonly<
    Record<"start" | "firstVertex" | "firstInstance" | "perInstance" | "width" | "height", number>
  >;
}

export interface ActivePass {
  readonly pass: Pass;
  readonly config: unknown;
}

/** Reads a function from text in either language. `field` names the text in diagnostics. */
export type TextReader = (text: Partial<Record<Language, string>>, field: string, name: string) => FunctionDeclaration;

/** What both entry points of one variant are built from. */
export interface Draft {
  readonly linked: Linked;
  readonly settings: Settings;
  readonly purpose: Purpose;
  readonly context: PassContext;
  /** The state without the fields that the caller's own passes have taken over. */
  readonly builtInState: State;
  /** In the order of their phases. */
  readonly passes: readonly ActivePass[];
  /** Set where the draw has lines, polygons or points that the device cannot draw as they are. */
  readonly expand: RasterSupport["expand"] | undefined;
  readonly orientation: Orientation;
  readonly varyings: Varyings;
  readonly addedResources: AddedResources;
  readonly readText: TextReader;
  /** Whether lowering made the fragment stage run for each sample, which the user's shader must not notice. */
  readonly perSample: boolean;
}

/** The varying of clip w and 1, from which a fragment that runs for each sample learns the perspective. */
export const WEIGHTS_VARYING = "unfixed_weights";

export const viewportSize = (addedResources: AddedResources): Expression =>
  addedResources.uniform("viewport", "viewportSize", vec2f, drawNumbers.viewportSize);

export const targetSize = (addedResources: AddedResources): Expression =>
  addedResources.uniform("targetSize", "targetSize", vec2f, drawNumbers.targetSize);
