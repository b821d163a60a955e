// Occlusion queries (OpenGL 2.1, section 4.1.7). Neither API's own queries give a count, so each draw of a query is also
// made into a texture where every sample that passes adds one, and the texture is summed when the query ends.
import type { Rect, Target, Texture } from "../../device/device.ts";
import type { DrawPipeline, Recorder } from "../../draw/api.ts";
import { failField } from "../../base/error.ts";
import { listed, unlisted, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidOperation, oneOf } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { nameCommands, Names } from "../names.ts";
import { Dirty } from "../state/dirty.ts";
import type { DrawTarget } from "./stages.ts";

/** Where the draws to one framebuffer are counted. */
interface Tally {
  readonly counts: Texture;
  /** With the framebuffer's own depth and stencil. */
  readonly target: Target;
  /** With a copy of them, for a draw that is made again afterwards. */
  trial?: { readonly depthStencil: Texture; readonly target: Target };
  isUsed: boolean;
}

const ADD = { srcFactor: "one", dstFactor: "one" } as const;
const RED = 1;
const SATURATED = 252;

export class SampleCounter {
  readonly #gl: Context;
  readonly #tallies = new Map<DrawTarget, Tally>();
  /** For each pipeline, the one that counts with its writes to depth and stencil, and the one that counts without. */
  readonly #pipelines = new WeakMap<DrawPipeline, DrawPipeline[]>();

  constructor(gl: Context) {
    this.#gl = gl;
  }

  /** Counts a draw before it is made. Gives true if that has also done all that the draw would. */
  count(
    recorder: Recorder,
    from: DrawTarget,
    pipeline: DrawPipeline,
    writesDepthOrStencil: boolean,
    draw: (recorder: Recorder) => void,
  ): boolean {
    const tally = this.#tallyFor(from);
    const { width, height, sampleCount } = from.target;
    const isAll = pipeline.descriptor.state.targets.every((target) => !target || target.writeMask === 0);
    // Later primitives must be tested against what earlier ones wrote. With several samples, they come one at a time.
    const needsTrial = !isAll && writesDepthOrStencil && sampleCount === 1;
    if (needsTrial) {
      const { device } = this.#gl;
      const depthStencil =
        tally.trial?.depthStencil ?? device.createTexture({ format: from.depthStencil!.texture.format, width, height });
      tally.trial ??= {
        depthStencil,
        target: device.createTarget({ colors: [{ texture: tally.counts }], depthStencil: { texture: depthStencil } }),
      };
      recorder.copyTexture(from.depthStencil!, [0, 0, width, height], { texture: depthStencil }, 0, 0);
    }
    recorder.setTarget(needsTrial ? tally.trial!.target : tally.target);
    if (!tally.isUsed) recorder.clear({ colors: [[0, 0, 0, 0]] });
    tally.isUsed = true;
    recorder.setPipeline(this.#counting(pipeline, sampleCount, isAll || needsTrial));
    draw(recorder);
    recorder.setTarget(from.target);
    return isAll;
  }

  #tallyFor(from: DrawTarget): Tally {
    const { device } = this.#gl;
    const { width, height, sampleCount } = from.target;
    if (!this.#tallies.has(from)) {
      const counts = device.createTexture({ format: "rgba8unorm", width, height, sampleCount });
      this.#tallies.set(from, {
        counts,
        target: device.createTarget({ colors: [{ texture: counts }], depthStencil: from.depthStencil }),
        isUsed: false,
      });
    }
    return this.#tallies.get(from)!;
  }

  #counting(pipeline: DrawPipeline, sampleCount: number, writes: boolean): DrawPipeline {
    if (!this.#pipelines.has(pipeline)) this.#pipelines.set(pipeline, []);
    const { state, depthStencil } = pipeline.descriptor;
    const targets = [{ format: "rgba8unorm", blend: { color: ADD, alpha: ADD }, writeMask: RED } as const];
    // A sample adds as much as there are samples, so that their average is their count.
    const counting = { ...state, targets, logicOp: undefined, countSamples: sampleCount };
    return (this.#pipelines.get(pipeline)![Number(writes)] ??= this.#gl.setup.drawer.createPipeline({
      ...pipeline.descriptor,
      state: counting,
      depthStencil:
        depthStencil && !writes ? { ...depthStencil, depthWriteEnabled: false, stencilWriteMask: 0 } : depthStencil,
    }));
  }

  /** The samples since the last call, at once if the device can read at once. Tallies that were not used are freed. */
  finish(): number | Promise<number> {
    const gl = this.#gl;
    const parts: (Uint8Array | Promise<Uint8Array>)[] = [];
    for (const [from, tally] of this.#tallies) {
      if (tally.isUsed) parts.push(this.#read(tally.counts));
      else {
        for (const one of [tally.counts, tally.target, ...Object.values(tally.trial ?? {})]) gl.recorder.destroy(one);
        this.#tallies.delete(from);
      }
      tally.isUsed = false;
    }
    const sum = (all: Uint8Array[]): number => {
      let total = 0;
      let most = 0;
      for (const texels of all) {
        for (let at = 0; at < texels.length; at += 4) {
          total += texels[at];
          most = Math.max(most, texels[at]);
        }
      }
      if (most > SATURATED)
        gl.warn(`An occlusion query counts at most ${SATURATED} samples in one pixel, and has met more.`);
      return total;
    };
    return parts.every((part) => part instanceof Uint8Array)
      ? sum(parts)
      : Promise.all(parts.map((part) => Promise.resolve(part))).then(sum);
  }

  #read(counts: Texture): Uint8Array | Promise<Uint8Array> {
    const { recorder, device } = this.#gl;
    const { format, width, height, sampleCount } = counts;
    const region: Rect = [0, 0, width, height];
    const texture = sampleCount > 1 ? device.createTexture({ format, width, height }) : counts;
    if (texture !== counts) recorder.resolve(counts, { texture });
    const texels = device.capabilities.readsNow
      ? new Uint8Array(4 * width * height)
      : recorder.read({ texture }, region);
    if (texels instanceof Uint8Array) recorder.readNow({ texture }, region, texels);
    if (texture !== counts) recorder.destroy(texture);
    return texels;
  }
}

interface Query {
  readonly name: number;
  samples: number | Promise<number>;
}

class Queries {
  readonly names = new Names<Query>();
  readonly counter: SampleCounter;
  active: Query | undefined;

  constructor(gl: Context) {
    this.counter = new SampleCounter(gl);
  }
}

const checkTarget = (target: number): number => oneOf(target, [GL.SAMPLES_PASSED], "a kind of query");

function endQuery(gl: Context): void {
  const queries = gl.part(Queries);
  const query = queries.active ?? invalidOperation("No query is active.");
  gl.change(Dirty.recorder);
  gl.renderer.counter = queries.active = undefined;
  const samples = (query.samples = queries.counter.finish());
  if (typeof samples !== "number") void samples.then((count) => query.samples === samples && (query.samples = count));
}

const getQueryObject = unlisted((gl, name: number, pname: number, out: Pointer) => {
  const { names, active } = gl.part(Queries);
  const query = names.get(name);
  if (!query || query === active) invalidOperation(`${name} is not a query that has ended.`);
  // A loop that waits for the result must end, so it is always called available.
  if (pname === GL.QUERY_RESULT_AVAILABLE) return out.write([GL.TRUE]);
  if (pname !== GL.QUERY_RESULT) invalidEnum(pname, "a property of a query");
  if (typeof query.samples !== "number")
    failField("call", "pname", "This device cannot be read at once. Await readPixelsAsync, and ask again.");
  out.write([query.samples]);
});

export const occlusionFeature: Feature = {
  commands: {
    ...nameCommands(
      ["Query", "Queries"],
      (gl) => gl.part(Queries).names,
      (gl, query) => query === gl.part(Queries).active && endQuery(gl),
    ),
    beginQuery: listed((gl, target: number, name: number) => {
      const queries = gl.part(Queries);
      checkTarget(target);
      if (name === 0 || queries.active) invalidOperation("The name is 0, or another query is active.");
      gl.change(0);
      queries.active = queries.names.obtain(name, () => ({ name, samples: 0 }));
      gl.renderer.counter = queries.counter;
    }),
    endQuery: listed((gl, target: number) => {
      checkTarget(target);
      endQuery(gl);
    }),
    getQueryiv: unlisted((gl, target: number, pname: number, out: Pointer) => {
      checkTarget(target);
      const answers: Record<number, number> = {
        [GL.QUERY_COUNTER_BITS]: 32,
        [GL.CURRENT_QUERY]: gl.part(Queries).active?.name ?? 0,
      };
      out.write([answers[pname] ?? invalidEnum(pname, "a property of queries")]);
    }),
    getQueryObjectiv: getQueryObject,
    getQueryObjectuiv: getQueryObject,
  },
};
