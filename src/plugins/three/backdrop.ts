import {
  ColorManagement,
  FloatType,
  FramebufferTexture,
  HalfFloatType,
  SRGBTransfer,
  Vector2,
  Vector4,
  type Material,
  type RenderTarget,
} from "three";

/** What both renderers say of where they draw. */
interface Renderer {
  getRenderTarget(): RenderTarget | null;
  getActiveMipmapLevel(): number;
  getDrawingBufferSize(size: Vector2): Vector2;
}

const backdrops = new WeakMap<Renderer | RenderTarget, FramebufferTexture>();

function release({ target }: { target: RenderTarget }): void {
  backdrops.get(target)?.dispose();
  backdrops.delete(target);
}

/** The texture that takes copies of the current target. All materials share it. */
export function backdropOf(renderer: Renderer): FramebufferTexture {
  const target = renderer.getRenderTarget();
  const size = target ? new Vector2(target.width, target.height) : renderer.getDrawingBufferSize(new Vector2());
  const [width, height] = size.toArray().map((length) => Math.max(1, length >> renderer.getActiveMipmapLevel()));
  const known = backdrops.get(target ?? renderer);
  if (known?.width === width && known.height === height) return known;

  known?.dispose();
  const backdrop = new FramebufferTexture(width, height);
  if (target) {
    const { type, format, internalFormat, colorSpace } = target.texture;
    Object.assign(backdrop, { type, format, internalFormat }, holdsOutput(target) ? {} : { colorSpace });
    target.addEventListener("dispose", release);
  }
  backdrops.set(target ?? renderer, backdrop);
  return backdrop;
}

/** A headset's target is like a canvas: the shader encodes for it, and the hardware does not. */
export const holdsOutput = (target: RenderTarget): boolean => Reflect.get(target, "isXRRenderTarget") === true;

export const isSrgb = (colorSpace: string): boolean => ColorManagement.getTransfer(colorSpace) === SRGBTransfer;

export const isFloat = (target: RenderTarget | null): boolean =>
  target?.texture.type === FloatType || target?.texture.type === HalfFloatType;

const LARGEST_FLOAT = 3e38;

/** The shader's `how`. With `encode`, the target is linear and the blend is of sRGB values. */
export const howToBlend = (material: Material, encode: boolean, unbounded: boolean): Vector4 =>
  new Vector4(
    Number(!material.premultipliedAlpha),
    Number(encode),
    unbounded ? -LARGEST_FLOAT : 0,
    unbounded ? LARGEST_FLOAT : 1,
  );
