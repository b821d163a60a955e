// Opens a WebGL2 context that the device has to itself.

import { failField } from "../../base/error.ts";
import type { Device, OpenOptions } from "../device.ts";
import { WebGl2Device } from "./device.ts";

/** The canvas only shows finished pictures, so it needs nothing but opaque colour. */
const attributes: WebGLContextAttributes = { alpha: false, antialias: false, depth: false, stencil: false };

export function openContext({ canvas, onLost }: OpenOptions): Device {
  const surface = canvas ?? (typeof OffscreenCanvas === "function" ? new OffscreenCanvas(1, 1) : undefined);
  const gl = (surface as HTMLCanvasElement | undefined)?.getContext("webgl2", attributes);
  if (!gl) failField("device", "", "WebGL2 is not available here, or the canvas already has another kind of context.");
  gl.canvas.addEventListener("webglcontextlost", () => onLost?.("The WebGL2 context was lost."), { once: true });
  return new WebGl2Device(gl);
}

export const openDevice = (options: OpenOptions = {}): Promise<Device> =>
  new Promise((resolve) => resolve(openContext(options)));
