// The back ends that this folder's tests run on, unchanged. A test gives a sketch, and gets pixels and counters back.
import { UnfixedError } from "../../../src/index.ts";
import * as core from "../../../src/api/webgpu/core.ts";
import { wrapDevice } from "../../../src/api/webgpu/index.ts";
import { loadInPage, type Renderer } from "../../support/browser.ts";
import { shared } from "../../support/lifetime.ts";
import { createDevice, getDevice } from "../../support/webgpu.ts";
import { asText, type Call, type Picture, type Sketch, type Stroke } from "../sketch.ts";
import { drawInMemory } from "../webgpu/kit.ts";

/** Rectangles count pixels from the lower left of the upright picture, on every back end. */
export interface Trial extends Omit<Sketch, "size"> {
  /** The default is 8 by 8. */
  size?: Sketch["size"];
  /** For `wrapDevice` or `wrapContext`. Trials with equal options share a wrapper, unless they are `fresh`. */
  options?: object;
  fresh?: boolean;
  /** Takes the entry point that has no compiler. */
  core?: boolean;
  /** Takes a device with no optional feature, or a context with no extension. */
  bare?: boolean;
}

/** Rows lie as in memory. `results` has what each call of each stroke returned. */
export type Outcome = { pictures: Picture[]; results: unknown[][]; counters } | { refusal: string };

type Run = (trial: Trial & Sketch) => Promise<Outcome>;

function onDawn(): Run {
  const bareDevice = shared(
    () => createDevice({ requiredFeatures: [] }),
    () => {},
  );
  const wrappers = new WeakMap();
  return async ({ options = {}, fresh, core: isCore, bare, ...sketch }) => {
    const device = await (bare ? bareDevice() : getDevice());
    const known = wrappers.get(device) ?? wrappers.set(device, {}).get(device);
    const wrap = isCore ? core.wrapDevice : wrapDevice;
    const gpu =
      fresh || isCore ? wrap(device, options) : (known[JSON.stringify(options)] ??= wrapDevice(device, options));
    gpu.resetCounters();
    try {
      return { ...(await drawInMemory(gpu, sketch)), counters: structuredClone(gpu.counters) };
    } catch (error) {
      if (error instanceof UnfixedError) return { refusal: error.message };
      throw error;
    }
  };
}

function inChromium(renderer: Renderer): Run {
  const file = new URL("../webgl2/trials.ts", import.meta.url);
  const open = shared(
    () => loadInPage<typeof import("../webgl2/trials.ts")>(file, { renderer }),
    () => {},
  );
  return async (trial) => JSON.parse(await (await open()).run(JSON.stringify(trial)));
}

/** The same stroke, with its rectangles counted from the top. */
function fromTheTop(stroke: Stroke, height: number): Stroke {
  const turn = (rects) =>
    rects && Array.from(rects, (value: number, i) => (i % 4 === 1 ? height - value - rects[i + 2] : value));
  const turnHint = (hint) => hint && { ...hint, region: turn(hint.region), bounds: turn(hint.bounds) };
  function turnCall([name, ...args]: Call): Call {
    if (name === "setOverlap") return [name, ...args.map(turnHint)];
    return /Viewport|Scissor/.test(name) ? [name, ...turn(args.slice(0, 4)), ...args.slice(4)] : [name, ...args];
  }
  return {
    ...stroke,
    viewport: turn(stroke.viewport),
    hint: turnHint(stroke.hint),
    calls: stroke.calls?.map(turnCall),
  };
}

function backend(api: "WebGPU" | "WebGL2", run: Run) {
  /** With `flipY`, rows lie as the source's own API would have them. */
  const startsAtTop = ({ flipY, vertex = "" }: Stroke) => (flipY ? vertex.includes("@vertex") : api === "WebGPU");

  function attempt({ size = [8, 8], strokes, ...trial }: Trial) {
    const turned = strokes.map((stroke) => (startsAtTop(stroke) ? fromTheTop(stroke, size[1]) : stroke));
    return run({ ...trial, size, strokes: turned });
  }

  /** The pictures are upright, top row first. `picture` and `text` show target 0. */
  async function draw(trial: Trial) {
    const outcome = await attempt(trial);
    if ("refusal" in outcome) throw new Error(outcome.refusal);
    const pictures = outcome.pictures.map((rows) => (startsAtTop(trial.strokes[0]) ? rows : rows.toReversed()));
    return { ...outcome, pictures, picture: pictures[0], text: asText(pictures[0]) };
  }

  /** The message of the UnfixedError that the trial throws. */
  async function refusal(trial: Trial) {
    const outcome = await attempt(trial);
    if ("refusal" in outcome) return outcome.refusal;
    throw new Error("The trial was not refused.");
  }

  /** WebGL2 cannot read single samples, and on WebGPU a pass that only clears comes before the first copy. */
  const traits = { readsSamples: api === "WebGPU", passesToClear: Number(api === "WebGPU") };
  return { draw, refusal, language: api === "WebGPU" ? "wgsl" : "glsl", ...traits };
}

export type Backend = ReturnType<typeof backend>;

export const backends = {
  WebGPU: backend("WebGPU", onDawn()),
  "WebGL2 by SwiftShader": backend("WebGL2", inChromium("swiftshader")),
  "WebGL2 by llvmpipe": backend("WebGL2", inChromium("llvmpipe")),
};
