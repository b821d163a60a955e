import type { Method } from "../api.ts";
import type { Draw } from "../commands.ts";
import type { PassWriter } from "../pass-writer.ts";
import type { Waiting } from "../timeline.ts";

/** A way to give draws the result that they would have if each primitive saw all those before it. */
export interface OverlapMethod<Accepted extends Draw = Draw> {
  readonly name: Method;
  accepts(draw: Draw, writer: PassWriter): boolean;
  /** Runs before the pass is encoded, with all the draws that were accepted. Gives those that it cannot take after all. */
  prepare?(draws: readonly Accepted[], writer: PassWriter): Waiting<readonly Draw[]>;
  /** Takes draws that follow one another in the pass. */
  encode(draws: readonly Accepted[], writer: PassWriter): void;
}
