import { createProgram } from "../../src/index.ts";
import type { TargetLanguage } from "../../src/ir/module.ts";
import { loadInPage, type Renderer } from "../../test/support/browser.ts";
import { draw, type Api } from "../../test/support/draw.ts";
import { flipRows } from "../../test/support/drawing.ts";
import type { Numbers } from "../../test/support/job.ts";
import { shared } from "../../test/support/lifetime.ts";
import { fragmentOf, transitions, type Transition } from "../corpus/engines/gl-transitions.ts";
import { eachInTurn, type Case, type Outcome, type Suite } from "../suite.ts";
import { moments, size, texturesOf, uniformsOf, vertex } from "../transitions/inputs.ts";

const tolerance = 2;
const apis: Record<TargetLanguage, Api> = { wgsl: "webgpu", glsl: "webgl2", spirv: "vulkan" };

function sharedPage(renderer: Renderer) {
  const file = new URL("../transitions/as-written.ts", import.meta.url);
  return shared(
    () => loadInPage<typeof import("../transitions/as-written.ts")>(file, { renderer }),
    ({ page }) => page.close(),
  );
}

const pages = { swiftshader: sharedPage("swiftshader"), llvmpipe: sharedPage("llvmpipe") };

async function drawAsWritten(transition: Transition, renderer: Renderer, frames: Record<string, number[]>[]) {
  const page = await pages[renderer]();
  const pictures = await page.draw(fragmentOf(transition), size, texturesOf(transition), frames);
  return pictures.map((picture) => flipRows(picture, size));
}

function differingPixels(a: Numbers, b: Numbers) {
  const pixels = new Set<number>();
  a.forEach((value, index) => Math.abs(value - b[index]) > tolerance && pixels.add(index >> 2));
  return pixels;
}

/**
 * The pixels that the shader as written does not settle itself: those that change when its coordinates and progress
 * move by a few units in the last place, or when another driver draws it.
 */
async function unstablePixels(transition: Transition, progress: number, reference: Numbers) {
  const factors = [-4, -2, -1, 0, 1, 2, 4].map((units) => 1 + units * 2 ** -23);
  const frames = factors.flatMap((x, index) =>
    factors.map((y) => ({
      ...uniformsOf(transition, progress * factors[(3 * index) % factors.length]),
      nudge: [x, y],
    })),
  );
  const pictures = [
    ...(await drawAsWritten(transition, "swiftshader", frames)),
    ...(await drawAsWritten(transition, "llvmpipe", [uniformsOf(transition, progress)])),
  ];
  return new Set(pictures.flatMap((picture) => [...differingPixels(picture, reference)]));
}

async function compare(transition: Transition, target: TargetLanguage): Promise<Outcome> {
  const program = createProgram({ vertex, fragment: fragmentOf(transition) });
  const frames = moments.map((progress) => uniformsOf(transition, progress));
  const references = await drawAsWritten(transition, "swiftshader", frames);
  let excused = 0;
  for (const [index, uniforms] of frames.entries()) {
    const ours = await draw(apis[target], { program, size: [size, size], textures: texturesOf(transition), uniforms });
    const differing = [...differingPixels(ours.targets[0]!, references[index])];
    if (differing.length === 0) continue;
    const unstable = await unstablePixels(transition, moments[index], references[index]);
    const wrong = differing.filter((pixel) => !unstable.has(pixel));
    if (wrong.length > 0) {
      const detail = `${wrong.length} stable and ${differing.length - wrong.length} unstable pixels at ${moments[index]}`;
      return { status: "fail", cause: "The picture differs.", detail };
    }
    excused += differing.length;
  }
  if (excused === 0) return { status: "pass" };
  const detail = `${excused} of ${moments.length * size * size} pixels`;
  return { status: "excluded", cause: "It differs only where its own arithmetic is unstable.", detail };
}

/** Each transition as WebGL2 draws it unchanged, against one of the library's outputs. */
export function transitionPictures(name: string, target: TargetLanguage): Suite {
  return {
    name,
    batchSize: 5,
    cases: async () => transitions.map(({ name }) => ({ group: "gl-transitions", name })),
    run: eachInTurn(({ name }: Case) =>
      compare(
        transitions.find((transition) => transition.name === name)!,
        target,
      ),
    ),
  };
}
