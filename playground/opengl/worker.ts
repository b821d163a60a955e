// Runs the visitor's script on an OpenGL context. This is the code inside the sandbox.
import type { Variant } from "unfixed";
import { createContext, type GlContext } from "unfixed/gl";
import { SIZE } from "../sketch.ts";
import { RETURNED, type Fault, type Reply, type Request, type Shaders } from "./messages.ts";

const MOST_FAULTS = 8;
const MOST_SHADERS = 64;
const SCRIPT_NAME = "visitor-script.js";

let gl: GlContext | undefined;
let drawFrame: ((seconds: number) => unknown) | undefined;
let lastBegin: Error | undefined;
const [faults, shaders] = [[] as Fault[], [] as Shaders[]];
const [seenFaults, seenVariants] = [new Set<string>(), new Set<Variant>()];

// The script's own frame lies under many of the library's.
Error.stackTraceLimit = 60;

/** The script starts on the second line of what is evaluated. */
function placeOf(error: unknown) {
  const [, line = 1, column = 1] = String((error as Error)?.stack).match(/visitor-script\.js:(\d+):(\d+)/) ?? [];
  return { line: Number(line) - 1, column: Number(column) };
}

function addFault(message: string, at: unknown = new Error()) {
  const place = placeOf(at);
  if (seenFaults.size >= MOST_FAULTS || seenFaults.has(`${place.line || message}`)) return;
  seenFaults.add(`${place.line || message}`);
  faults.push({ ...place, message });
}

/** An exception ends the script, so it is told however many faults came before. */
const addException = (error: unknown) => faults.push({ ...placeOf(error), message: String(error) });

function onVariant(variant: Variant<"wgsl" | "glsl">) {
  if (seenVariants.has(variant) || seenVariants.size >= MOST_SHADERS) return;
  seenVariants.add(variant);
  const { vertex, fragment, decisions } = variant;
  shaders.push({ vertex: { code: vertex.code }, fragment: { code: fragment.code }, decisions });
}

/** The context as the script sees it. A misspelt enum would be `undefined`, so a name that OpenGL lacks throws. */
function strictContext(context: GlContext) {
  const noSuchName = new Proxy(
    {},
    {
      get(_, name) {
        if (typeof name === "symbol" || name === "then" || name === "toJSON") return undefined;
        throw new Error(`OpenGL has no gl.${name}. Names drop their prefix, as in gl.begin(gl.QUADS).`);
      },
    },
  );
  const begin = (mode: number) => ((lastBegin = new Error()), context.begin(mode));
  const end = () => ((lastBegin = undefined), context.end());
  return Object.setPrototypeOf({ ...context, begin, end }, noSuchName);
}

function animate(draw: typeof drawFrame) {
  if (typeof draw !== "function") throw new TypeError("animate takes a function, as in animate((seconds) => { … }).");
  drawFrame = draw;
}

/** Reads the window, whichever framebuffer the script left bound. The window is shown opaque. */
async function readWindow(context: GlContext) {
  const [pixels, bound] = [new Uint8Array(4 * SIZE * SIZE), [0]];
  context.getIntegerv(context.READ_FRAMEBUFFER_BINDING, bound);
  context.bindFramebuffer(context.READ_FRAMEBUFFER, 0);
  const reading = context.readPixelsAsync(0, 0, SIZE, SIZE, context.RGBA, context.UNSIGNED_BYTE, pixels);
  context.bindFramebuffer(context.READ_FRAMEBUFFER, bound[0]);
  await reading;
  for (let alpha = 3; alpha < pixels.length; alpha += 4) pixels[alpha] = 255;
  return pixels;
}

async function carryOut(request: Request, port: MessagePort) {
  if (request.kind === "open") {
    gl = await createContext({
      ...{ width: SIZE, height: SIZE, doubleBuffer: false, onVariant },
      backend: request.api === "WebGL2" ? "webgl2" : undefined,
      debug: (message) => addFault(message),
      onLost: (reason) => addException(`The device was lost. ${reason}`),
    });
    return;
  }
  if (request.kind === "run") {
    const run = (0, eval)(`(async (gl, animate) => {\n${request.script}\n})\n//# sourceURL=${SCRIPT_NAME}`);
    await run(strictContext(gl!), animate);
  }
  await drawFrame?.(request.seconds);
  port.postMessage(RETURNED);
  if (!lastBegin) return readWindow(gl!);
  addFault("This gl.begin has no gl.end.", lastBegin);
}

addEventListener("unhandledrejection", ({ reason }) => addException(reason));
addEventListener("error", ({ error }) => addException(error));
addEventListener("message", ({ ports: [port] }) => {
  port.onmessage = async ({ data }) => {
    const pixels = await carryOut(data, port).catch((error) => void addException(error));
    const news = { faults: faults.splice(0), shaders: shaders.splice(0) };
    port.postMessage({ backend: gl?.backend, pixels, isAnimated: !!drawFrame, ...news } satisfies Reply);
  };
});
