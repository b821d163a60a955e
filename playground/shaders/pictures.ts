// Takes the visitor's picture files into a sketch, and out again as pixels.
import { SIZE } from "../sketch.ts";
import { element } from "../ui/dom.ts";
import { builtInPictures } from "./built-in-pictures.ts";

export type PictureName = keyof typeof builtInPictures;
export type Pictures = Record<PictureName, HTMLCanvasElement>;
export const pictureNames = ["image", "backdrop"] as const;

/** A link holds its pictures, and browsers take an address of about 2 MB. */
const MOST_BYTES = 400_000;
const LONGEST_SIDE = 1024;

function drawn(source: CanvasImageSource, width: number, height: number, isFlipped = false) {
  const canvas = element("canvas", { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  context.imageSmoothingQuality = "high";
  if (isFlipped) context.setTransform(1, 0, 0, -1, 0, height);
  context.drawImage(source, 0, 0, width, height);
  return canvas;
}

export const pixelsOf = (source: CanvasImageSource, width: number, height: number, isFlipped = false) =>
  drawn(source, width, height, isFlipped).getContext("2d")!.getImageData(0, 0, width, height);

async function decode(url: string) {
  const image = element("img", { src: url });
  await image.decode();
  // An SVG need not have a size.
  return { image, width: image.naturalWidth || SIZE, height: image.naturalHeight || SIZE };
}

function fitted({ image, width, height }: Awaited<ReturnType<typeof decode>>, side: number) {
  const scaled = (length: number) => Math.max(1, Math.round((length * side) / Math.max(width, height)));
  return drawn(image, scaled(width), scaled(height));
}

const isSvg = (url: string) => url.startsWith("data:image/svg");

export async function loadPicture(name: PictureName, url: string): Promise<HTMLCanvasElement> {
  if (!url) return builtInPictures[name];
  const decoded = await decode(url);
  return fitted(decoded, isSvg(url) ? SIZE : Math.min(LONGEST_SIDE, Math.max(decoded.width, decoded.height)));
}

function dataUrlOf(file: Blob) {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  return new Promise<string>((resolve, reject) => {
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = reject;
  });
}

/** Gives a data URL, and says what was done to the picture. */
export async function importPicture(file: File) {
  // A file with no ending has no type. Browsers tell the kinds of bitmap apart by their first bytes.
  const url = await dataUrlOf(file.type.startsWith("image/") ? file : new Blob([file], { type: "image/png" }));
  const decoded = await decode(url);
  const { width, height } = decoded;
  const side = isSvg(url) ? SIZE : Math.max(width, height);
  const remarks = width === height ? [] : ["It is not square, so it is stretched."];
  if (file.size <= MOST_BYTES && side <= LONGEST_SIDE) return { url, remarks, isSmall: side <= SIZE / 2 };

  const small = fitted(decoded, Math.min(side, SIZE));
  if (small.width !== width || small.height !== height)
    remarks.unshift(`It was scaled from ${width} × ${height} to ${small.width} × ${small.height} to fit in the link.`);
  return { url: small.toDataURL(), remarks, isSmall: false };
}
