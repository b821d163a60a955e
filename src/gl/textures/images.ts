// The commands that give a texture its images, from memory or from the framebuffer (OpenGL 2.1, sections 3.8.1 to 3.8.3).
import { staged, unlisted, type Command, type Feature } from "../api/commands.ts";
import { below, hex, invalidEnum, invalidOperation, invalidValue } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { readImage } from "../framebuffers/draw-target.ts";
import { copyPicture } from "../pictures/copies.ts";
import { internalFormats, type InternalFormat } from "../pictures/internal-formats.ts";
import { checkRoom, whyNoRoom } from "../pictures/limits.ts";
import { Painter } from "../pictures/painter.ts";
import { Picture, regionOf, type Region } from "../pictures/picture.ts";
import { encodingOf, type Encoding } from "../pixels/encodings.ts";
import { checkSize, givenBytes, givenPixels } from "../pixels/memory.ts";
import { boxOf, clipped, isEmpty, partOf, wholeOf, type Box, type Pixels, type Size } from "../pixels/pixels.ts";
import { transferChange, transferStep } from "../pixels/transfer.ts";
import { checkBlocks, writeBlocks } from "./compressed.ts";
import { afterChange, install, makeMipmaps, pictureFor } from "./mipmaps.ts";
import { compressionOf, cutOut, isCutOut } from "../pictures/s3tc.ts";
import { facesOf, imageName, kindOf, largestOf, type ImageName } from "./targets.ts";
import { boundTexture, pictureOf, textureOf } from "./texture.ts";

function formatOf(id: number, { kind }: ImageName, refuse: (id: number) => never): InternalFormat {
  const format = internalFormats.get(id);
  if (!format || format.components === "s") refuse(id);
  if (!format.name && kind.name === "3d") invalidOperation("A 3D texture cannot hold depths.");
  if (compressionOf(id) && kind.name !== "2d" && kind.name !== "cube")
    invalidEnum(id, `a format of a ${kind.name} texture`);
  return format;
}

const asValue = (id: number): never => invalidValue(`${hex(id)} is not an internal format.`);
const asEnum = (id: number): never => invalidEnum(id, "an internal format of this function");

function checkEncoding(format: InternalFormat, { kind }: Encoding): void {
  if (kind === "stencil" || !format.name !== kind.startsWith("depth"))
    invalidOperation("The pixels' format does not go with the texture's.");
}

/**
 * Checks a new image, and gives the part of it that is kept: as in Mesa, a border is cut off. A proxy only takes note of
 * whether the image would do, and gives nothing.
 */
function checkImage(gl: Context, name: ImageName, format: InternalFormat, size: Size, border: number): Box | undefined {
  const { kind, level, isProxy } = name;
  const { width, height, depth } = checkSize(size);
  below(border, kind.name === "rectangle" ? 1 : 2, "The border");
  if (border && compressionOf(format.id)) invalidOperation("A compressed image has no border.");
  const [x, y, z] = [0, 1, 2].map((axis) => (axis < kind.axes ? border : 0));
  const kept = boxOf(x, y, width - 2 * x, height - 2 * y, z, depth - 2 * z);
  const limit = largestOf(gl, kind) >> level;
  const isLegal =
    [kept.width, kept.height, kept.depth].every((side) => side >= 0 && side <= limit) &&
    (kind.name !== "cube" || width === height);
  if (isProxy) {
    textureOf(gl, name).pictures[0][level] =
      isLegal && !whyNoRoom(gl, format, kept) ? Object.assign(new Picture(format, size), { border }) : undefined;
    return undefined;
  }
  if (!isLegal)
    invalidValue(`At this level the sides are from 0 to ${limit} without the border, and a cube's are equal.`);
  checkRoom(gl, format, kept);
  return kept;
}

/** Makes an image, which `fill` gives its texels before it takes the place of the old one. */
function define(
  gl: Context,
  name: ImageName,
  format: InternalFormat,
  size: Size,
  fill: (picture: Picture) => void,
): void {
  const { face, level } = name;
  const texture = textureOf(gl, name);
  gl.change(0);
  const picture = pictureFor(texture, face, level, format, size);
  if (!isEmpty(size)) fill(picture);
  install(gl, texture, face, level, picture);
  afterChange(gl, texture, face, level);
}

/** Changes part of an image. `prepare` checks what depends on its format, and gives the function that changes it. */
function update(gl: Context, name: ImageName, box: Box, prepare: (picture: Picture) => () => void): void {
  const picture = pictureOf(gl, name) ?? invalidOperation("The texture has no image at this level.");
  const { x, y, z, width, height, depth } = checkSize(box);
  const fill = prepare(picture);
  if (Math.min(x, y, z, picture.width - x - width, picture.height - y - height, picture.depth - z - depth) < 0)
    invalidValue("The part is not inside the image.");
  const isCut = (start: number, length: number, side: number): boolean =>
    start % 4 > 0 || (length % 4 > 0 && start + length < side);
  if (compressionOf(picture.format.id) && (isCut(x, width, picture.width) || isCut(y, height, picture.height))) {
    invalidOperation("The part cuts through a compressed block.");
  }
  if (isEmpty(box)) return;
  gl.change(0);
  fill();
  afterChange(gl, textureOf(gl, name), name.face, name.level);
}

function write(gl: Context, picture: Picture, box: Box, pixels: Pixels | undefined): void {
  if (!pixels) return;
  const transfer = transferStep(gl, pixels.encoding.kind);
  picture.write(gl, box, pixels, isCutOut(picture.format) ? (row) => (transfer?.(row), cutOut(row)) : transfer);
}

/** The texels whose pixels lie outside the read framebuffer stay as they are. */
function copy(gl: Context, image: Region, source: Box, picture: Picture, { x, y, z }: Box): void {
  const from = clipped(source, image);
  const to = regionOf(picture, { ...from, x: x + from.x - source.x, y: y + from.y - source.y, z });
  gl.part(Painter).work(() => {
    const transfer = transferChange(gl, picture.format.name ? "color" : "depth");
    const steps = isCutOut(picture.format) ? [...transfer.steps, "cutOut" as const] : transfer.steps;
    copyPicture(gl, { ...image, ...from, z: image.z }, to, { ...transfer, steps });
  });
}

/** Takes a command's arguments in turn. A place or a size has one for each axis. */
class Arguments {
  readonly #axes: number;
  readonly #values: unknown[];

  constructor(axes: number, values: unknown[]) {
    this.#axes = axes;
    this.#values = values;
  }

  number(): number {
    return this.#values.shift() as number;
  }

  pointer(): Pointer {
    return this.#values.shift() as Pointer;
  }

  #perAxis(absent: number, axes: number): number[] {
    return [0, 1, 2].map((axis) => (axis < axes ? this.number() : absent));
  }

  image(gl: Context, mayBeProxy = false): ImageName {
    return imageName(gl, this.#axes, this.number(), this.number(), mayBeProxy);
  }

  place(axes = this.#axes): Pick<Box, "x" | "y" | "z"> {
    const [x, y, z] = this.#perAxis(0, axes);
    return { x, y, z };
  }

  size(axes = this.#axes): Size {
    const [width, height, depth] = this.#perAxis(1, axes);
    return { width, height, depth };
  }

  /** A box of the framebuffer. */
  source(): Box {
    return { ...this.place(2), ...this.size(Math.min(this.#axes, 2)) };
  }
}

type Family = (gl: Context, args: Arguments) => (() => void) | undefined;

const families: Record<string, Family> = {
  texImage(gl, args) {
    const [name, id, size, border] = [args.image(gl, true), args.number(), args.size(), args.number()];
    const encoding = encodingOf(args.number(), args.number());
    const format = formatOf(id, name, asValue);
    checkEncoding(format, encoding);
    const kept = checkImage(gl, name, format, size, border);
    if (!kept) return undefined;
    const pixels = givenPixels(gl, args.pointer(), encoding, size, name.kind.axes === 3);
    return () =>
      define(gl, name, format, kept, (picture) => write(gl, picture, wholeOf(kept), pixels && partOf(pixels, kept)));
  },
  texSubImage(gl, args) {
    const [name, box] = [args.image(gl), { ...args.place(), ...args.size() }];
    const encoding = encodingOf(args.number(), args.number());
    const pixels = givenPixels(gl, args.pointer(), encoding, box, name.kind.axes === 3);
    return () =>
      update(gl, name, box, (picture) => {
        checkEncoding(picture.format, encoding);
        return () => write(gl, picture, box, pixels);
      });
  },
  copyTexImage(gl, args) {
    const [name, id, source, border] = [args.image(gl), args.number(), args.source(), args.number()];
    const format = id <= 4 ? asEnum(id) : formatOf(id, name, asEnum);
    const kept = checkImage(gl, name, format, source, border)!;
    return () => {
      const image = readImage(gl, format.components);
      define(gl, name, format, kept, (picture) =>
        copy(gl, image, { ...kept, x: source.x + kept.x, y: source.y + kept.y }, picture, wholeOf(kept)),
      );
    };
  },
  copyTexSubImage(gl, args) {
    const [name, place, source] = [args.image(gl), args.place(), args.source()];
    const box = { ...source, ...place };
    return () =>
      update(gl, name, box, (picture) => {
        const image = readImage(gl, picture.format.components);
        return () => copy(gl, image, source, picture, box);
      });
  },
  compressedTexImage(gl, args) {
    const [name, id, size, border, length] = [
      args.image(gl, true),
      args.number(),
      args.size(),
      args.number(),
      args.number(),
    ];
    const compression = compressionOf(id) ?? asEnum(id);
    const format = formatOf(id, name, asEnum);
    if (!name.isProxy) checkBlocks(compression, size, length);
    if (!checkImage(gl, name, format, size, border)) return undefined;
    const blocks = givenBytes(gl, args.pointer(), length);
    return () => define(gl, name, format, size, (picture) => writeBlocks(gl, picture, wholeOf(size), blocks));
  },
  compressedTexSubImage(gl, args) {
    const [name, box, id, length] = [args.image(gl), { ...args.place(), ...args.size() }, args.number(), args.number()];
    checkBlocks(compressionOf(id) ?? asEnum(id), box, length);
    const blocks = givenBytes(gl, args.pointer(), length);
    return () =>
      update(gl, name, box, (picture) => {
        if (picture.format.id !== id) invalidOperation("The image has another format.");
        return () => writeBlocks(gl, picture, box, blocks);
      });
  },
};

function generateMipmap(gl: Context, target: number): void {
  const kind = kindOf(target);
  if (kind.name === "rectangle") invalidEnum(target, "a target with mipmaps");
  const texture = boundTexture(gl, kind);
  const [[base]] =
    texture.completeLevels(gl, false) ?? invalidOperation("The base level is missing, or its faces differ.");
  if (base.format.components.includes("s")) invalidOperation("Stencil has no mipmaps.");
  for (const face of facesOf(kind)) makeMipmaps(gl, texture, face);
}

const commands: Record<string, Command> = { generateMipmap: unlisted(generateMipmap) };
for (const [name, family] of Object.entries(families)) {
  for (const axes of [1, 2, 3])
    commands[`${name}${axes}D`] = staged((gl, ...values: unknown[]) => family(gl, new Arguments(axes, values)));
}

export const textureImageFeature: Feature = { commands };
