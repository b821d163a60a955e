import type { Rect } from "../../../draw/overlap/hints.ts";
import type { Method as MethodName } from "../api.ts";
import type { Device } from "../device.ts";
import type { Draw } from "../draw.ts";
import type { Geometry } from "../geometry.ts";
import type { Target } from "../target.ts";

/** A draw, and what a method may ask about it. */
export interface Job {
  readonly draw: Draw;
  /** The pixels that it may touch. */
  readonly region: Rect;
  /** Reads the index buffer back on first use. */
  geometry(): Geometry;
}

/** A draw cut into consecutive parts, in each of which no primitives overlap. */
export interface Parts {
  /** The primitives in a part, counted through all the instances. Absent if the draw is one part. */
  readonly size?: number;
  /** A box for each part. Without them, each may touch the whole region. */
  readonly bounds?: ArrayLike<number>;
}

/** A way to make a draw exact. All feed the same scheduler, so draws by different methods share copies. */
export interface Method {
  readonly name: MethodName;
  /** Picks the jobs that it will do, out of those of a pass that no cheaper method has taken. */
  take(jobs: readonly Job[], target: Target): readonly Job[];
  cut(jobs: readonly Job[], device: Device, target: Target): Parts[];
}
