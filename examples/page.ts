// What every example's page needs, and none of it is about the library.

export const canvas = document.querySelector("canvas")!;

/** Calls `draw` for each frame, with the time in seconds. For people who ask for less motion, it draws on input only. */
export function animate(draw: (seconds: number) => void) {
  if (matchMedia("(prefers-reduced-motion)").matches) {
    addEventListener("input", () => draw(0));
    return draw(0);
  }
  requestAnimationFrame(function frame(milliseconds) {
    draw(milliseconds / 1000);
    requestAnimationFrame(frame);
  });
}

/** The value of the page's slider. */
export const slider = () => document.querySelector("input")!.valueAsNumber;

/** The same numbers from 0 to 1 at every visit. */
let seed = 1;
export const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

export async function requestAdapter() {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("This example needs a browser with WebGPU.");
  return adapter;
}

addEventListener("error", ({ message }) => {
  canvas.replaceWith(Object.assign(document.createElement("p"), { role: "alert", textContent: message }));
});
