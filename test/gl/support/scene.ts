// What a scene is, and how one is played on `unfixed/gl`, in Node or in a page.

/** A context: `unfixed/gl`'s, or llvmpipe under the same names. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- hundreds of functions, each with its C signature
export type Gl = Record<string, any>;

/** Draws, and may return numbers, strings, and arrays or objects of them. It must do the same each time it is called. */
export type Scene = (gl: Gl) => unknown;

export interface Window {
  width: number;
  height: number;
  /** llvmpipe's window has neither of these, so `matchesMesa` does not take them. */
  doubleBuffer?: boolean;
  antialias?: boolean;
}

export interface Outcome {
  result: unknown;
  /** What `glGetError` gave after the scene. */
  error: number;
  /** The window's read buffer in RGBA, bottom row first. */
  pixels: Uint8Array;
}

export const windowDefaults = { doubleBuffer: false, antialias: false, stencil: true };

export async function play(gl: Gl, scene: Scene, { width, height }: Window): Promise<Outcome> {
  const strict = new Proxy(gl, {
    get(_, name: string) {
      if (name in gl) return gl[name];
      throw new Error(`The context has no gl.${name}.`);
    },
  });
  const result = await scene(strict);
  const error = gl.getError();
  const pixels = new Uint8Array(width * height * 4);
  gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
  await gl.readPixelsAsync(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl.destroy();
  return { result, error, pixels };
}
