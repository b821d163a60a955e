// A picture is one image: a level of a texture, a face of a cube, a renderbuffer or a buffer of the window. Its texels
// wait on the CPU until something needs them on the device, where it has a texture of its own or a place in a shared one.
import type { Image, TextureDescriptor, TextureView } from "../../device/device.ts";
import type { Context } from "../context.ts";
import type { DrawTarget } from "../draw/stages.ts";
import { convert, converted, type Conversion } from "../pixels/convert.ts";
import { partOf, tightPixels, wholeOf, type Box, type Pixels, type Size } from "../pixels/pixels.ts";
import { copyColor, unpackDepthStencil } from "./copies.ts";
import { isFloat, rgba32Float, rgba8, type InternalFormat } from "./internal-formats.ts";
import { Painter } from "./painter.ts";
import { compressionOf, decompress } from "./s3tc.ts";
import { Tenancy } from "./tenancy.ts";

export interface Region extends Box {
  readonly picture: Picture;
}

export const regionOf = (picture: Picture, box: Box = wholeOf(picture)): Region => ({ ...box, picture });

export interface Shape extends Partial<Size> {
  readonly width: number;
  readonly height: number;
  readonly sampleCount?: number;
  readonly isVolume?: boolean;
}

export interface Drawing {
  /** Whether some draws go to other pictures, and reach their own only at the end. */
  readonly hasStandIns: boolean;
  end(): void;
}

export class Picture implements Size {
  readonly format: InternalFormat;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly sampleCount: number;
  readonly isVolume: boolean;
  /** Only a proxy keeps its border. */
  border = 0;
  /** Kept beside the device's if that cannot be read at once or is read often, until the picture is drawn to. */
  texels: Pixels | undefined;
  /** What a compressed image was given as. They are decoded only when its texels are needed. */
  blocks: Uint8Array | undefined;
  place: Required<Image> | undefined;
  /** Set while draws go to it. */
  drawing: Drawing | undefined;
  /** Its blocks, as a device that samples them holds them. */
  compressed: Picture | undefined;
  /** How often it has been read since it was last drawn to. */
  readCount = 0;
  #copy: Picture | undefined;
  #view: TextureView | undefined;
  #targets: DrawTarget[] = [];

  constructor(format: InternalFormat, { width, height, depth = 1, sampleCount = 1, isVolume = false }: Shape) {
    this.format = format;
    this.width = width;
    this.height = height;
    this.depth = depth;
    this.sampleCount = sampleCount;
    this.isVolume = isVolume;
  }

  describe(levelCount = 1, dimension: TextureDescriptor["dimension"] = this.isVolume ? "3d" : "2d"): TextureDescriptor {
    const { width, height, depth, sampleCount } = this;
    return {
      format: this.format.device,
      width,
      height,
      depth: this.isVolume ? depth : undefined,
      sampleCount,
      levelCount,
      dimension,
    };
  }

  /** Room for a single-sampled copy, to be read where the picture itself cannot be. */
  ownCopy(): Picture {
    return (this.#copy ??= new Picture(this.format, { ...wholeOf(this), isVolume: this.isVolume }));
  }

  get hasOnlyBlocks(): boolean {
    return !!this.blocks && !this.place && !this.texels;
  }

  /** Its texels, if the CPU has them or can decode them. */
  knownTexels(): Pixels | undefined {
    return this.hasOnlyBlocks ? decompress(compressionOf(this.format.id)!, this, this.blocks!) : this.texels;
  }

  /** Its place on the device, up to date. */
  image(gl: Context, z = 0): Required<Image> {
    if (this.drawing?.hasStandIns) this.drawing.end();
    if (!this.place) this.moveTo(gl, { texture: gl.device.createTexture(this.describe()), level: 0, layer: 0 });
    return z === 0 ? this.place! : { ...this.place!, layer: z };
  }

  /** The same, for work that changes it. */
  imageToChange(gl: Context, z = 0): Required<Image> {
    const image = this.image(gl, z);
    this.texels = this.blocks = undefined;
    this.readCount = 0;
    return image;
  }

  view(gl: Context): TextureView {
    const { texture, level } = this.image(gl);
    return (this.#view ??= gl.device.createView(texture, level, 1));
  }

  /** A target with only one of its slices attached. */
  target(gl: Context, z = 0): DrawTarget {
    const image = this.imageToChange(gl, z);
    const { format } = this;
    return (this.#targets[z] ??= {
      target: gl.device.createTarget(format.name ? { colors: [image] } : { colors: [], depthStencil: image }),
      depthStencil: format.name ? undefined : image,
      colors: format.name ? [{ format: format.device, channels: 15 }] : [],
      hasDepth: !format.name,
      hasStencil: !format.name,
    });
  }

  /** Takes its contents to a place that holds zeros. */
  moveTo(gl: Context, place: Required<Image>): void {
    gl.part(Painter).work((recorder) => {
      const { blocks, format } = this;
      const texels = this.knownTexels();
      // A device cannot copy blocks, so they are sent again.
      const isBlocks = format.device.startsWith("bc");
      const old = isBlocks ? undefined : this.place && this.image(gl);
      for (let z = 0; old && z < this.depth; z++) {
        recorder.copyTexture(
          { ...old, layer: old.layer + z },
          [0, 0, this.width, this.height],
          { ...place, layer: place.layer + z },
          0,
          0,
        );
      }
      this.free(gl);
      this.place = place;
      gl.part(Tenancy).begin(place.texture);
      if (!old && texels) this.#upload(gl, wholeOf(this), texels);
      // An alpha that the format lacks must be 1, and a depth starts at the far plane.
      for (let z = 0; !old && !texels && !/[ai]/.test(format.components) && z < this.depth; z++) {
        recorder.setTarget(this.target(gl, z).target);
        recorder.clear(format.name ? { colors: [[0, 0, 0, 1]] } : { depth: 1 });
      }
      this.texels = gl.device.capabilities.readsNow && !isBlocks ? undefined : texels;
      this.blocks = blocks;
    });
  }

  #upload(gl: Context, box: Box, pixels: Pixels): void {
    const { format } = this;
    if (format.name && format.device !== "rgba16float") {
      return gl.recorder.writeTexture(
        this.image(gl, box.z),
        [box.x, box.y, box.width, box.height],
        pixels.bytes,
        box.depth,
      );
    }
    // The device cannot take depths as bytes, and the CPU does not make half floats.
    for (let z = 0; z < box.depth; z++) {
      const slice = scratchOf(gl, {
        ...pixels,
        depth: 1,
        bytes: pixels.bytes.subarray(z * pixels.imageStride, (z + 1) * pixels.imageStride),
      });
      const to = regionOf(this, { ...box, z: box.z + z, depth: 1 });
      if (isFloat(format)) copyColor(gl, slice, to);
      else
        unpackDepthStencil(gl, slice, this.target(gl), to, {
          depth: true,
          stencilMask: format.components.includes("s") ? 0xff : 0,
        });
    }
  }

  /** Stores pixels of any encoding, which it does not keep. */
  write(gl: Context, box: Box, given: Pixels, step?: Conversion["step"]): void {
    const { format, place } = this;
    const pixels = converted(given, format.encoding, { step, swizzle: format.stored });
    const isWhole = box.width * box.height * box.depth === this.width * this.height * this.depth;
    const known = isWhole ? this.texels : this.knownTexels();
    let texels = known;
    if (!place && isWhole && pixels.bytes.buffer !== given.bytes.buffer) texels = pixels;
    else if (texels || !place) {
      texels ??= tightPixels(format.encoding, this);
      if (!known && !isWhole) convert(texels, texels, { swizzle: format.stored });
      convert(pixels, partOf(texels, box));
    }
    if (place) gl.part(Painter).work(() => this.#upload(gl, box, pixels));
    this.texels = texels;
    this.blocks = undefined;
  }

  dropCompressed(gl: Context): void {
    this.compressed?.free(gl);
    this.compressed = undefined;
  }

  /** Gives up its place on the device. */
  free(gl: Context): void {
    this.drawing?.end();
    this.dropCompressed(gl);
    if (!this.place) return;
    this.#targets.forEach(({ target }) => gl.recorder.destroy(target));
    gl.part(Tenancy).end(this.place.texture);
    this.#copy?.free(gl);
    this.place = this.#view = undefined;
    this.#targets = [];
  }
}

/** A picture that lasts until the painter's work ends. */
export function scratch(gl: Context, format: InternalFormat, { width, height }: Shape, sampleCount = 1): Region {
  const picture = new Picture(format, { width, height, sampleCount });
  gl.part(Painter).scratches.push(picture);
  return regionOf(picture);
}

/** A scratch with the bytes of pixels that are tightly packed: four bytes each, or four floats. */
export function scratchOf(gl: Context, pixels: Pixels): Region {
  const region = scratch(gl, pixels.encoding.pixelBytes === 4 ? rgba8 : rgba32Float, pixels);
  region.picture.texels = pixels;
  return region;
}
