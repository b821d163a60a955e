// The five kinds of texture, and the enums that name them and their images.
import type { Target } from "../../fixed/sampling-key.ts";
import * as GL from "../api/enums.ts";
import { below, invalidEnum } from "../api/errors.ts";
import type { Context } from "../context.ts";
import { largestSide } from "../pictures/limits.ts";

export interface Kind {
  readonly name: Target;
  /** Its place in `kinds`. */
  readonly index: number;
  readonly target: number;
  readonly proxy: number;
  readonly binding: number;
  /** How many sides an image has. */
  readonly axes: number;
  /** The field of a unit's state that enables it. */
  readonly enabledBy: `texture${"1D" | "2D" | "3D" | "Cube" | "Rectangle"}`;
}

/** Where a unit has several enabled, the first applies. */
export const kinds: readonly Kind[] = (
  [
    ["cube", GL.TEXTURE_CUBE_MAP, GL.PROXY_TEXTURE_CUBE_MAP, GL.TEXTURE_BINDING_CUBE_MAP, 2, "textureCube"],
    ["3d", GL.TEXTURE_3D, GL.PROXY_TEXTURE_3D, GL.TEXTURE_BINDING_3D, 3, "texture3D"],
    [
      "rectangle",
      GL.TEXTURE_RECTANGLE_ARB,
      GL.PROXY_TEXTURE_RECTANGLE_ARB,
      GL.TEXTURE_BINDING_RECTANGLE_ARB,
      2,
      "textureRectangle",
    ],
    ["2d", GL.TEXTURE_2D, GL.PROXY_TEXTURE_2D, GL.TEXTURE_BINDING_2D, 2, "texture2D"],
    ["1d", GL.TEXTURE_1D, GL.PROXY_TEXTURE_1D, GL.TEXTURE_BINDING_1D, 1, "texture1D"],
  ] as const
).map(([name, target, proxy, binding, axes, enabledBy], index) => ({
  name,
  index,
  target,
  proxy,
  binding,
  axes,
  enabledBy,
}));

export const kindsByName = Object.fromEntries(kinds.map((kind) => [kind.name, kind])) as Record<Target, Kind>;

const kindsByTarget = new Map(kinds.map((kind) => [kind.target, kind]));

export const kindOf = (target: number): Kind => kindsByTarget.get(target) ?? invalidEnum(target, "a texture target");

export const facesOf = ({ name }: Kind): number[] => (name === "cube" ? [0, 1, 2, 3, 4, 5] : [0]);

export interface ImageTarget {
  readonly kind: Kind;
  readonly face: number;
  readonly isProxy: boolean;
}

export const imageTargets = new Map<number, ImageTarget>();
for (const kind of kinds) {
  const first = kind.name === "cube" ? GL.TEXTURE_CUBE_MAP_POSITIVE_X : kind.target;
  for (const face of facesOf(kind)) imageTargets.set(first + face, { kind, face, isProxy: false });
  imageTargets.set(kind.proxy, { kind, face: 0, isProxy: true });
}

export const largestOf = (gl: Context, { axes }: Kind): number => largestSide(gl, axes === 3);

export const levelsOf = (gl: Context, kind: Kind): number =>
  kind.name === "rectangle" ? 1 : 32 - Math.clz32(largestOf(gl, kind));

export const checkLevel = (gl: Context, kind: Kind, level: number): number =>
  below(level, levelsOf(gl, kind), "The level");

export interface ImageName extends ImageTarget {
  readonly level: number;
}

/** Checks the target and level of a function for images with so many axes, or with any number if that is 0. */
export function imageName(gl: Context, axes: number, target: number, level: number, mayBeProxy = false): ImageName {
  const found = imageTargets.get(target);
  if (!found || (axes && found.kind.axes !== axes) || (found.isProxy && !mayBeProxy))
    invalidEnum(target, "a target of this function");
  return { ...found, level: checkLevel(gl, found.kind, level) };
}
