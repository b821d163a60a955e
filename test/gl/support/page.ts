// Plays scenes in the browser, and throws if the back end did anything that its API refuses.
import { createContext } from "../../../src/gl/index.ts";
import { play, windowDefaults, type Window } from "./scene.ts";

const revive = (source: string) => new Function(source)();

export async function webgl2(source: string, window: Window) {
  const canvas = Object.assign(document.createElement("canvas"), { width: window.width, height: window.height });
  const gl = await createContext({ ...windowDefaults, ...window, canvas, backend: "webgl2" });
  const native = canvas.getContext("webgl2")!;
  try {
    const outcome = await play(gl, revive(source), window);
    const error = native.getError();
    if (error) throw new Error(`WebGL2 raised error 0x${error.toString(16)}.`);
    return outcome;
  } finally {
    native.getExtension("WEBGL_lose_context")?.loseContext();
  }
}

let opening: Promise<GPUDevice>;

/** On a device with the default limits and no optional feature. */
export async function webgpu(source: string, window: Window) {
  const device = await (opening ??= navigator.gpu.requestAdapter().then((adapter) => adapter!.requestDevice()));
  device.pushErrorScope("validation");
  const gl = await createContext({ ...windowDefaults, ...window, device });
  const [played] = await Promise.allSettled([play(gl, revive(source), window)]);
  const error = await device.popErrorScope();
  if (played.status === "rejected") throw played.reason;
  if (error) throw new Error(error.message);
  return played.value;
}
