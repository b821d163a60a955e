import type { JobTexture } from "../../test/support/job.ts";

// The textures that piglit's `texture` commands name.

const red = [1, 0, 0, 1];
const green = [0, 1, 0, 1];
const blue = [0, 0, 1, 1];
const white = [1, 1, 1, 1];
const yellow = [1, 1, 0, 1];
const magenta = [1, 0, 1, 1];
const cyan = [0, 1, 1, 1];
const black = [0, 0, 0, 1];

function grid<T>(width: number, height: number, texel: (x: number, y: number) => T) {
  return Array.from({ length: width * height }, (_, index) => texel(index % width, Math.floor(index / width)));
}

function colored(width: number, height: number, colors: number[][]): JobTexture {
  const data = new Uint8Array(4 * colors.length).map((_, index) => Math.round(255 * colors[index >> 2][index & 3]));
  return { format: "rgba8unorm", width, height, layers: colors.length / (width * height), data };
}

function quadrants(width: number, height: number, colors: number[][]) {
  const texel = (x: number, y: number) => colors[Number(x >= width / 2) + 2 * Number(y >= height / 2)];
  return colored(width, height, grid(width, height, texel));
}

/** Depth rises from 0 at the left to 1 at the right. */
function depthRamp(width: number, height: number): JobTexture {
  const data = Uint16Array.from(grid(width, height, (x) => Math.round((0xffff * x) / (width - 1))));
  return { format: "depth16unorm", width, height, data, sampler: { compare: "greater" } };
}

function mipTree(): JobTexture {
  const [first, ...rest] = [red, green, blue, white].map((color, level) => {
    const size = 8 >> level;
    return colored(size, size, Array(size * size).fill(color));
  });
  return { ...first, mipmaps: rest.map(({ data }) => data) };
}

/** Each takes the numbers that follow the texture unit. */
export const textures: Record<string, (numbers: number[]) => JobTexture> = {
  rgbw: ([width, height]) => quadrants(width, height, [red, green, blue, white]),
  "rgbw 1D": () => colored(4, 1, [red, green, blue, white]),
  "rgbw 3D": () => colored(2, 2, [red, green, blue, white, yellow, magenta, cyan, black]),
  checkerboard: ([, width, height, ...colors]) => {
    const [even, odd] = [colors.slice(0, 4), colors.slice(4)];
    return quadrants(width, height, [even, odd, odd, even]);
  },
  miptree: mipTree,
  shadow1D: ([width]) => depthRamp(width, 1),
  shadow2D: ([width, height]) => depthRamp(width, height),
};

/** What OpenGL samples from a unit that has no texture. */
export function emptyTexture({ sampleType, viewDimension }: GPUTextureBindingLayout): JobTexture {
  const texture = colored(1, 1, Array(viewDimension === "cube" ? 6 : 1).fill(black));
  return sampleType === "depth" ? depthRamp(2, 1) : texture;
}
