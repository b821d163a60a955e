export const SIZE = 64;

export function seeded(seed: number) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** Premultiplied bytes, from straight colours between 0 and 1. */
export function paint(width: number, height: number, colorAt: (x: number, y: number) => number[]) {
  const bytes = new Uint8Array(4 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [r, g, b, a] = colorAt(pixel % width, Math.floor(pixel / width));
    bytes.set(
      [r * a, g * a, b * a, a].map((value) => Math.round(255 * value)),
      4 * pixel,
    );
  }
  return bytes;
}
