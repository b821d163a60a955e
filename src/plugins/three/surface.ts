// What a draw needs to know of the target, in terms that both renderers share.
import {
  ColorManagement,
  FloatType,
  HalfFloatType,
  SRGBTransfer,
  Vector4,
  type BufferGeometry,
  type Camera,
  type GeometryGroup,
  type Material,
  type Object3D,
  type RenderTarget,
} from "three";
import type { Rect } from "../../draw/overlap/levels.ts";
import type { Format } from "../../state/state.ts";
import type { Blend } from "./blend.ts";

export interface Draw {
  readonly object: Object3D;
  readonly geometry: BufferGeometry;
  readonly material: Material;
  readonly group: GeometryGroup | null;
}

export interface Surface {
  readonly camera: Camera;
  /** All of its pixels. */
  readonly area: Rect;
  /** Where clip space lands. The height is negative where rows count from the top. */
  readonly viewport: Rect;
  /** What WebGLRenderer scales a point's size by. On the other renderer, points are one pixel. */
  readonly points?: { readonly pixelRatio: number; readonly height: number };
  /** A sprite may be drawn about another's `center`. */
  readonly misplacesSprites?: boolean;
  /** The nearest that the planner knows. Nothing for a target on which the hardware must not blend. */
  readonly format: Format | undefined;
  /** How its values relate to those that are shown or stored: as linear to sRGB ones, or as the same. */
  readonly holds: "linear for sRGB" | "linear" | "sRGB";
  /** Colours go to sRGB as they are, premultiplied. */
  readonly convertsPremultiplied: boolean;
  readonly unbounded: boolean;
}

/** A headset's target is like a canvas: the shader encodes for it, and the hardware does not. */
export const holdsOutput = (target: RenderTarget): boolean => Reflect.get(target, "isXRRenderTarget") === true;

export const isSrgb = (colorSpace: string): boolean => ColorManagement.getTransfer(colorSpace) === SRGBTransfer;

/** Before r162, a target with several textures has a list here. */
const typeOf = (target: RenderTarget | null): number | undefined => [target?.texture].flat()[0]?.type;

export const isFloat = (target: RenderTarget | null): boolean =>
  typeOf(target) === FloatType || typeOf(target) === HalfFloatType;

export function formatOf(target: RenderTarget | null): Format | undefined {
  // The hardware would blend every one of several textures.
  if (target && (target.textures?.length > 1 || Array.isArray(target.texture))) return undefined;
  if (!isFloat(target)) return "rgba8unorm";
  return target!.texture.type === FloatType ? "rgba32float" : "rgba16float";
}

/** Whether the shader must take colours to sRGB for the blend, and back. */
export const needsEncoding = ({ holds }: Surface, { srgb }: Blend): boolean =>
  holds === "linear for sRGB" || (holds === "linear" && !!srgb);

const LARGEST_FLOAT = 3e38;

/** The shader's `how` and `route`. */
export function howToBlend(material: Material, blend: Blend, surface: Surface, inHardware: boolean): Vector4[] {
  const [low, high] = surface.unbounded ? [-LARGEST_FLOAT, LARGEST_FLOAT] : [0, 1];
  return [
    new Vector4(Number(!material.premultipliedAlpha), Number(needsEncoding(surface, blend)), low, high),
    new Vector4(Number(inHardware), Number(surface.convertsPremultiplied), 0, 0),
  ];
}
