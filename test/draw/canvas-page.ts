// Runs in the page.
import { openDevice as openWebGl2 } from "../../src/device/webgl2/open.ts";
import { openDevice as openWebGpu } from "../../src/device/webgpu/open.ts";
import { createDrawer } from "../../src/draw/drawer.ts";

const SIDE = 16;

/** Shows a picture whose red counts its rows and whose alpha takes every value, and reads parts of it without waiting. */
export async function showAndRead(api: "WebGPU" | "WebGL2") {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  canvas.style.display = "block";
  document.body.replaceChildren(canvas);
  const device = await (api === "WebGPU" ? openWebGpu : openWebGl2)({ canvas });
  const recorder = createDrawer(device).createRecorder();
  const image = { texture: device.createTexture({ format: "rgba8unorm", width: SIDE, height: SIDE }) };
  const written = Array.from({ length: SIDE * SIDE }, (_, i) => [17 * Math.floor(i / SIDE), 200, 255 - i, i]).flat();
  recorder.writeTexture(image, [0, 0, SIDE, SIDE], Uint8Array.from(written));
  recorder.present(image.texture);

  const [whole, pixel] = [new Uint8Array(written.length), new Uint8Array(4)];
  recorder.readNow(image, [0, 0, SIDE, SIDE], whole);
  recorder.readNow(image, [3, 2, 1, 1], pixel);
  return { written, whole: [...whole], pixel: [...pixel] };
}
