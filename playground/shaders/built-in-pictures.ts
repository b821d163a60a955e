// The image and the backdrop that the page starts with.
import { SIZE } from "../sketch.ts";

function painted(paint: (context: CanvasRenderingContext2D) => void): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
  paint(canvas.getContext("2d")!);
  return canvas;
}

function withStops(gradient: CanvasGradient, colors: string[]) {
  colors.forEach((color, i) => gradient.addColorStop(i / (colors.length - 1), color));
  return gradient;
}

export const builtInPictures = {
  /** A colour wheel that fades out. */
  image: painted((context) => {
    const half = SIZE / 2;
    context.fillStyle = withStops(context.createConicGradient(0, half, half), [
      "#f33",
      "#fe3",
      "#3e6",
      "#3df",
      "#55f",
      "#f4e",
      "#f33",
    ]);
    context.fillRect(0, 0, SIZE, SIZE);
    context.globalCompositeOperation = "destination-in";
    context.fillStyle = withStops(context.createRadialGradient(half, half, 0.55 * half, half, half, 0.95 * half), [
      "#000",
      "#0000",
    ]);
    context.fillRect(0, 0, SIZE, SIZE);
  }),
  /** Hills at dusk. */
  backdrop: painted((context) => {
    context.fillStyle = withStops(context.createLinearGradient(0, 0, 0, 0.7 * SIZE), ["#27306b", "#b8648a", "#ffc37a"]);
    context.fillRect(0, 0, SIZE, SIZE);
    ["#8a5672", "#503859", "#211c36"].forEach((color, hill) => {
      context.fillStyle = color;
      context.beginPath();
      context.moveTo(0, SIZE);
      for (let x = 0; x <= SIZE; x += 4)
        context.lineTo(x, SIZE * (0.6 + 0.12 * hill + 0.05 * Math.sin(x / (60 - 12 * hill) + 2 * hill)));
      context.lineTo(SIZE, SIZE);
      context.fill();
    });
  }),
};
