// Makes the texels for whatever kind of texture a shader asks for, from one picture.
import type { Binding } from "unfixed";
import type { Sketch } from "../sketch.ts";
import type { Texels } from "./backend.ts";
import { pixelsOf, type Pictures } from "./pictures.ts";

/** A texture of several layers is square, as a cube must be, and of this side. */
const LAYER_SIDE = 256;
const layerCounts: Record<string, number> = { "2d": 1, "2d-array": 4, "3d": 4, cube: 6 };

export const textureChoices = ["image", "image, bottom row first", "backdrop"];
export const textureKey = ({ name }: Binding) => `texture ${name}`;

/** Shadertoy's channels are looked up by `gl_FragCoord`, which counts from the bottom. */
export const sourceOf = (binding: Binding, inputs: Sketch["inputs"]) =>
  textureChoices.find((choice) => choice === inputs[textureKey(binding)]) ??
  textureChoices[Number(binding.name.startsWith("iChannel"))];

/** What a binding is, if it is something that the page does not have. */
export function unavailableKind({ kind, layout: { texture, externalTexture } }: Binding): string | undefined {
  if (externalTexture) return "an external texture";
  if (texture?.multisampled) return "a multisampled texture";
  if (texture?.viewDimension === "cube-array") return "an array of cubes";
  if (texture?.viewDimension === "1d") return "a 1D texture of WGSL";
  if (!["uniform-buffer", "texture", "sampler"].includes(kind)) return `a ${kind.replace("-", " ")}`;
}

const brightness = (rgba: Uint8Array) =>
  Uint16Array.from(
    { length: rgba.length / 4 },
    (_, i) => (257 * (rgba[4 * i] + rgba[4 * i + 1] + rgba[4 * i + 2])) / 3,
  );

const encodings: Record<string, (rgba: Uint8Array<ArrayBuffer>) => Pick<Texels, "format" | "data">> = {
  depth: (rgba) => ({ format: "depth16unorm", data: brightness(rgba) }),
  uint: (data) => ({ format: "rgba8uint", data }),
  sint: (rgba) => ({ format: "rgba8sint", data: new Int8Array(rgba.map((byte) => byte >> 1)) }),
};

export function texelsFor(
  { sampleType, viewDimension }: GPUTextureBindingLayout,
  source: string,
  pictures: Pictures,
): Texels {
  const picture = source === "backdrop" ? pictures.backdrop : pictures.image;
  const layers = layerCounts[viewDimension!];
  const [width, height] = layers > 1 ? [LAYER_SIDE, LAYER_SIDE] : [picture.width, picture.height];
  const { data } = pixelsOf(picture, width, height, source === textureChoices[1]);
  const premultiplied = data.map((byte, i) => (i % 4 === 3 ? byte : (byte * data[i | 3]) / 255));

  const rgba = new Uint8Array(layers * data.length);
  for (let layer = 0; layer < layers; layer++) rgba.set(premultiplied, layer * data.length);
  const encoded = encodings[sampleType!]?.(rgba) ?? { format: "rgba8unorm", data: rgba };
  return { ...encoded, dimension: viewDimension as Texels["dimension"], width, height, layers };
}
