// Texture objects, their parameters (OpenGL 2.1, table 3.19), and which are bound.
import * as GL from "../api/enums.ts";
import { invalidOperation } from "../api/errors.ts";
import { clamp } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { PictureOwner } from "../framebuffers/framebuffer.ts";
import { MAX_IMAGE_UNITS } from "../limits.ts";
import { Names } from "../names.ts";
import type { Picture } from "../pictures/picture.ts";
import { isEmpty, type Size } from "../pixels/pixels.ts";
import { Dirty } from "../state/dirty.ts";
import {
  choice,
  color,
  flag,
  float,
  fraction,
  integer,
  Table,
  within,
  type Created,
  type Place,
} from "../state/table.ts";
import { compares } from "../state/tables.ts";
import type { Sampled } from "./sampling.ts";
import { facesOf, kinds, levelsOf, type ImageName, type Kind } from "./targets.ts";

const { textures } = Dirty;
const clamps = [GL.CLAMP_TO_EDGE, GL.CLAMP, GL.CLAMP_TO_BORDER];
const filters = [GL.LINEAR, GL.NEAREST];
const mipmapFilters = [
  GL.NEAREST_MIPMAP_LINEAR,
  GL.NEAREST_MIPMAP_NEAREST,
  GL.LINEAR_MIPMAP_NEAREST,
  GL.LINEAR_MIPMAP_LINEAR,
];

/** Those of most textures, and those of rectangles, which neither repeat nor have mipmaps. */
export const parameterTables = [false, true].map((isRectangle) => {
  const wraps = isRectangle ? clamps : [GL.REPEAT, GL.MIRRORED_REPEAT, ...clamps];
  return new Table({
    wrapS: choice(GL.TEXTURE_WRAP_S, textures, ...wraps),
    wrapT: choice(GL.TEXTURE_WRAP_T, textures, ...wraps),
    wrapR: choice(GL.TEXTURE_WRAP_R, textures, ...wraps),
    minFilter: choice(GL.TEXTURE_MIN_FILTER, textures, ...(isRectangle ? [] : mipmapFilters), ...filters),
    magFilter: choice(GL.TEXTURE_MAG_FILTER, textures, ...filters),
    borderColor: color(GL.TEXTURE_BORDER_COLOR, textures, [0, 0, 0, 0]),
    minLod: float(GL.TEXTURE_MIN_LOD, textures, -1000),
    maxLod: float(GL.TEXTURE_MAX_LOD, textures, 1000),
    lodBias: float(GL.TEXTURE_LOD_BIAS, textures, 0),
    baseLevel: integer(GL.TEXTURE_BASE_LEVEL, textures, 0, (level) =>
      isRectangle && level > 0 ? invalidOperation("A rectangle texture has one level.") : within(0)(level),
    ),
    maxLevel: integer(GL.TEXTURE_MAX_LEVEL, textures, 1000, within(0)),
    anisotropy: float(GL.TEXTURE_MAX_ANISOTROPY_EXT, textures, 1, (value) => clamp(within(1)(value), 1, 16)),
    depthMode: choice(GL.DEPTH_TEXTURE_MODE, textures, GL.LUMINANCE, GL.INTENSITY, GL.ALPHA),
    compareMode: choice(GL.TEXTURE_COMPARE_MODE, textures, GL.NONE, GL.COMPARE_R_TO_TEXTURE),
    compareFunc: choice(GL.TEXTURE_COMPARE_FUNC, textures, GL.LEQUAL, ...compares),
    generatesMipmaps: flag(GL.GENERATE_MIPMAP, 0),
    priority: fraction(GL.TEXTURE_PRIORITY, 0, 1),
    isResident: flag(GL.TEXTURE_RESIDENT, 0, true),
  });
});

export const isSameSize = (a: Size, b: Size): boolean =>
  a.width === b.width && a.height === b.height && a.depth === b.depth;

/** The size of the mipmap that is so many levels below an image. */
export function shrunk({ width, height, depth }: Size, levels: number): Size {
  return { width: width >> levels || 1, height: height >> levels || 1, depth: depth >> levels || 1 };
}

export class Texture extends PictureOwner implements Place {
  readonly kind: Kind;
  readonly table: (typeof parameterTables)[number];
  readonly record: Created<typeof this.table>;
  /** How it was last sampled, until its parameters or the shapes of its images change. Null if it is incomplete. */
  sampled: Sampled | null | undefined;

  constructor(name: number, kind: Kind) {
    super(name);
    this.kind = kind;
    this.table = parameterTables[Number(kind.name === "rectangle")];
    this.record = this.table.create();
    for (const face of facesOf(kind)) this.pictures[face] = [];
  }

  /** How many levels a full set of mipmaps has, from a base of this size. */
  mipmapCount(gl: Context, { width, height, depth }: Size): number {
    const { baseLevel, maxLevel } = this.record;
    return Math.min(
      32 - Math.clz32(width | height | depth),
      Math.min(maxLevel + 1, levelsOf(gl, this.kind)) - baseLevel,
    );
  }

  /** The images from the base level on, by level and then by face, if they are complete (section 3.8.10). */
  completeLevels(gl: Context, hasMipmaps: boolean): Picture[][] | undefined {
    const { baseLevel } = this.record;
    const base = this.pictures[0][baseLevel];
    const length = !base || isEmpty(base) ? 0 : hasMipmaps ? this.mipmapCount(gl, base) : 1;
    const levels = Array.from({ length }, (_, i) => this.pictures.map((face) => face[baseLevel + i]));
    const fit = (faces: (Picture | undefined)[], i: number): faces is Picture[] =>
      faces.every((picture) => picture?.format === base!.format && isSameSize(picture, shrunk(base!, i)));
    return length > 0 && levels.every(fit) ? levels : undefined;
  }
}

/** Puts complete levels in one of the device's textures, unless they are so already. */
export function gather(gl: Context, { name }: Kind, levels: readonly (readonly Picture[])[]): void {
  const [[base]] = levels;
  const dimension = name === "cube" || name === "3d" ? name : "2d";
  const { texture: home, level: first = 0 } = base.place ?? {};
  const isHome = (faces: readonly Picture[], i: number): boolean =>
    faces.every(({ place }) => place?.texture === home && place?.level === first + i);
  if (home?.dimension === dimension && levels.every(isHome)) return;

  const texture = gl.device.createTexture(base.describe(levels.length, dimension));
  const moves = levels.flatMap((faces, level) =>
    faces.map((picture, layer) => ({ picture, place: { texture, level, layer } })),
  );
  // Uploads come first, since one to a texture that recorded work uses would flush.
  const isUploaded = ({ picture }: (typeof moves)[number]): number => Number(!picture.place && !!picture.texels);
  for (const { picture, place } of moves.sort((a, b) => isUploaded(b) - isUploaded(a))) picture.moveTo(gl, place);
}

export class Textures {
  readonly names = new Names<Texture>();
  /** By kind: the textures named 0, the proxies, and what a shader samples in place of an incomplete texture. */
  readonly defaults = kinds.map((kind) => new Texture(0, kind));
  readonly proxies = kinds.map((kind) => new Texture(0, kind));
  readonly blacks: Texture[] = [];
  /** By unit, and then by kind. */
  readonly bound = Array.from({ length: MAX_IMAGE_UNITS }, () => [...this.defaults]);
}

export const boundTexture = (gl: Context, { index }: Kind): Texture =>
  gl.part(Textures).bound[gl.state.activeUnit][index];

export const textureOf = (gl: Context, { kind, isProxy }: ImageName): Texture =>
  isProxy ? gl.part(Textures).proxies[kind.index] : boundTexture(gl, kind);

export const pictureOf = (gl: Context, name: ImageName): Picture | undefined =>
  textureOf(gl, name).pictures[name.face][name.level];
