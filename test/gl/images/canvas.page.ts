// Draws to a canvas, and reports what the page is shown after each step.
import { createContext } from "../../../src/gl/index.ts";

export async function watchCanvas(backend: "webgpu" | "webgl2", antialias: boolean) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 4, height: 2 });
  const gl = await createContext({ canvas, backend, antialias });
  const fill = (red: number, box?: number[]) => {
    gl.clearColor(red / 255, 0, 0, 0);
    gl.scissor(...((box ?? [0, 0, 99, 99]) as [number, number, number, number]));
    gl.clear(gl.COLOR_BUFFER_BIT);
  };
  /** The red of the top left and bottom right corners, and the alpha of the last. */
  async function shown() {
    await new Promise((resolve) => setTimeout(resolve));
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d")!;
    context.drawImage(canvas, 0, 0);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    return [data[0], data.at(-4), data.at(-1)];
  }
  gl.enable(gl.SCISSOR_TEST);
  const steps = {
    drawn: () => (fill(10), fill(20, [0, 1, 1, 1])),
    // What is drawn after an await in the same task is shown too.
    kept: async () => (fill(25, [3, 0, 1, 1]), await Promise.resolve(), fill(30, [3, 0, 1, 1])),
    resized: () => (Object.assign(canvas, { width: 6, height: 3 }), fill(40), fill(50, [5, 0, 1, 1])),
    swapped: () => (fill(60), gl.swapBuffers(), fill(70)),
    drawnInFront: () => (gl.drawBuffer(gl.FRONT), fill(80, [0, 2, 1, 1])),
  };
  const seen = {};
  for (const [name, step] of Object.entries(steps)) {
    await step();
    seen[name] = await shown();
  }
  const error = gl.getError();
  gl.destroy();
  return { ...seen, error };
}
