// Runs in the page: the browser's own blending, which both plugins must match.
import { SIZE } from "./pixi/pictures.ts";

/** A canvas's pixels, as premultiplied bytes. */
export function readPremultiplied(context: OffscreenCanvasRenderingContext2D) {
  const { data } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  return Uint8Array.from(data, (value, at) => (at % 4 === 3 ? value : Math.round((value * data[at | 3]) / 255)));
}

/** Blends a row of pixels in each mode, by Canvas2D. Bytes are premultiplied. */
export function drawRowsOnCanvas(modes: string[], source: Uint8Array, destination: Uint8Array) {
  const context = new OffscreenCanvas(SIZE, modes.length).getContext("2d")!;
  const fill = (bytes: Uint8Array, pixel: number, mode: string) => {
    const [r, g, b, a] = bytes.subarray(4 * pixel, 4 * pixel + 4);
    context.globalCompositeOperation = mode as GlobalCompositeOperation;
    context.fillStyle = `color(srgb ${r / (a || 1)} ${g / (a || 1)} ${b / (a || 1)} / ${a / 255})`;
    context.fillRect(pixel % SIZE, Math.floor(pixel / SIZE), 1, 1);
  };
  for (let pixel = 0; pixel < SIZE * modes.length; pixel++) {
    fill(destination, pixel, "source-over");
    fill(source, pixel, modes[Math.floor(pixel / SIZE)]);
  }
  return readPremultiplied(context);
}
