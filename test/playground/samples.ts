// Pictures and shaders whose colours are known.
import { PNG } from "pngjs";

export const RUST = [200, 100, 50, 255];
export const SKY = [51, 153, 255, 255];

export const skyShader = "void main() { gl_FragColor = vec4(0.2, 0.6, 1.0, 1.0); }";

export const skyScript = `gl.color3f(0.2, 0.6, 1);
gl.begin(gl.QUADS);
for (const corner of [[-1, 0], [1, 0], [1, 1], [-1, 1]]) gl.vertex2fv(corner);
gl.end();`;

export function pngOf(width: number, height: number, colorAt: (x: number) => number[]) {
  const png = new PNG({ width, height });
  for (let i = 0; i < width * height; i++) png.data.set(colorAt(i % width), 4 * i);
  return PNG.sync.write(png);
}

export const rustPicture = `data:image/png;base64,${pngOf(1, 1, () => RUST).toString("base64")}`;
