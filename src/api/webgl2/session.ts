// All that the adapter holds in one life of a context. A lost context takes it along, and a new one is made.

import { WebGl2Device } from "../../device/webgl2/device.ts";
import { Loan } from "../../device/webgl2/setting.ts";
import type { Method } from "../../draw/api.ts";
import { createDrawer, type SharedParts } from "../../draw/drawer.ts";
import type { Counters } from "../../draw/overlap/hints.ts";
import type { ContextOptions } from "./api.ts";

export class Session {
  readonly gl: WebGL2RenderingContext;
  /** Whoever calls the device or the drawing layer gives the context back before returning to its owner. */
  readonly loan = new Loan();
  readonly device: WebGl2Device;
  readonly drawer: SharedParts;
  readonly features: ReadonlySet<string>;
  readonly largestPoint: number;
  /** Once set, every object here is dead, even after the context is restored. */
  isLost = false;

  constructor(gl: WebGL2RenderingContext, options: ContextOptions, counters: Counters<Method>) {
    const { maxPipelines = 256, scratchMemory = 128 * 2 ** 20 } = options;
    this.gl = gl;
    this.device = new WebGl2Device(gl, { loan: this.loan, maxPrograms: maxPipelines });
    this.drawer = createDrawer(this.device, { scratchMemory, counters });
    this.features = new Set(this.device.capabilities.features);
    this.largestPoint = (gl.getParameter(gl.ALIASED_POINT_SIZE_RANGE) as Float32Array | null)?.[1] ?? 1;
  }

  borrow<Result>(work: () => Result): Result {
    try {
      return work();
    } finally {
      this.loan.giveBack();
    }
  }
}
