/** Pictures are scaled to this, so that a link can hold them. */
const SIZE = 384;

function painted(paint: (context: CanvasRenderingContext2D) => void): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
  paint(canvas.getContext("2d"));
  return canvas;
}

function withStops(gradient: CanvasGradient, colors: string[]) {
  colors.forEach((color, i) => gradient.addColorStop(i / (colors.length - 1), color));
  return gradient;
}

const builtIn = {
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

export type ImageName = keyof typeof builtIn;

/** The middle square of a picture file, as a data URL. */
export async function importImage(file: Blob): Promise<string> {
  const image = await createImageBitmap(file);
  const side = Math.min(image.width, image.height);
  const [left, top] = [(image.width - side) / 2, (image.height - side) / 2];
  return painted((context) => context.drawImage(image, left, top, side, side, 0, 0, SIZE, SIZE)).toDataURL(
    "image/webp",
    0.9,
  );
}

export async function loadImage(name: ImageName, url: string): Promise<HTMLCanvasElement> {
  if (!url) return builtIn[name];
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  return painted((context) => context.drawImage(image, 0, 0, SIZE, SIZE));
}
