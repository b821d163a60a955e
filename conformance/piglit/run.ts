import { createProgram, UnfixedError } from "../../src/index.ts";
import { failure, type Outcome } from "../suite.ts";
import { execute } from "./commands.ts";
import { hasClipDistances, Machine } from "./machine.ts";
import { parseShaderTest, type ShaderTest } from "./parse.ts";
import type { Surface } from "./surface.ts";

/** Tests of OpenGL's own API, or of state that the library does not have, by a command that they use. */
const exclusions: [RegExp, string][] = [
  [/^texparameter \w+ depth_mode (alpha|intensity)/, "It sets DEPTH_TEXTURE_MODE, which is texture state."],
  [/^texparameter \w+ lod_bias/, "It sets TEXTURE_LOD_BIAS, which is texture state."],
  [/^probe depth/, "It reads the depth buffer back, which WebGL2 cannot do."],
];

function exclusionOf(test: ShaderTest) {
  if (test.hasOtherStages) return "It has a stage other than vertex and fragment.";
  if (hasClipDistances(test) && test.commands.some((line) => line.startsWith("disable GL_CLIP_PLANE"))) {
    return "It switches off a clip distance, and a shader's own always apply.";
  }
  return exclusions.find(([pattern]) => test.commands.some((line) => pattern.test(line)))?.[1];
}

function link({ vertex, fragment }: ShaderTest) {
  const stage = (sources: string[]) => (sources.length > 0 ? sources : undefined);
  return createProgram({ vertex: stage(vertex), fragment: stage(fragment) }).complete();
}

function expectLinkError(test: ShaderTest): Outcome {
  try {
    link(test);
  } catch (error) {
    if (error instanceof UnfixedError) return { status: "pass" };
    throw error;
  }
  return { status: "fail", cause: "It links, and should not." };
}

/**
 * Whether dozens of functions each call the next twice. Drivers inline every call, and would not finish before they
 * ran out of memory.
 */
function explodesWhenInlined({ vertex, fragment }: ShaderTest) {
  return [...vertex, ...fragment].some((code) => (code.match(/\{\s*(\w+\(\);)\s*\1\s*\}/g) ?? []).length > 32);
}

async function draw(test: ShaderTest, surface: Surface) {
  const machine = new Machine(test, link(test), surface);
  for (const line of test.commands) await execute(machine, line);
  if (!test.commands.some((line) => line.includes("probe"))) {
    // Even a test that only links must give shaders that the device takes.
    if (!machine.hasDrawn) machine.drawRectangle([0, 0, 0, 0]);
    await surface.read();
  }
}

/** Runs one of piglit's `shader_test` files. */
export async function runShaderTest(text: string, open: (width: number, height: number) => Surface): Promise<Outcome> {
  try {
    const test = parseShaderTest(text);
    const cause = exclusionOf(test);
    if (cause) return { status: "excluded", cause };
    if (test.commands.includes("link error")) return expectLinkError(test);
    if (explodesWhenInlined(test))
      return { status: "fail", cause: "It is not drawn: drivers cannot inline its calls." };
    const surface = open(...test.size);
    // The API's own error, if there is one, says more than the probe that it spoils.
    await draw(test, surface).finally(() => surface.close());
    return { status: "pass" };
  } catch (error) {
    return failure(error);
  }
}
