// The caller's canvas or framebuffer, as one pass finds it. Nothing is remembered from pass to pass, since the caller may
// specify an attachment again at any time.

import { failField } from "../../base/error.ts";
import type { State } from "../../core.ts";
import { formats } from "../../device/webgl2/formats.ts";
import { GlTarget } from "../../device/webgl2/target.ts";
import type { RenderPassDescriptor } from "./api.ts";
import { checkFields } from "./arguments.ts";
import type { Session } from "./session.ts";

/** How names begin where they are not just the channels and one width, by the bits in each channel. */
const irregularNames: Readonly<Record<string, string>> = {
  "8,8,8": "rgbx8",
  "5,6,5": "rgb565",
  "5,5,5,1": "rgb5a1",
  "10,10,10,2": "rgb10a2",
  "11,11,10": "rg11b10u",
};

const askAbout = (gl: WebGL2RenderingContext, point: GLenum, what: GLenum): unknown =>
  gl.getFramebufferAttachmentParameter(gl.DRAW_FRAMEBUFFER, point, what);

/** WebGPU's name for the format of an attachment of the bound draw framebuffer. */
function askFormat(gl: WebGL2RenderingContext, point: GLenum): string {
  const ask = (what: GLenum): number => askAbout(gl, point, what) as number;
  const kinds: Record<GLenum, string> = {
    [gl.UNSIGNED_NORMALIZED]: "unorm",
    [gl.SIGNED_NORMALIZED]: "snorm",
    [gl.UNSIGNED_INT]: "uint",
    [gl.INT]: "sint",
    [gl.FLOAT]: "float",
  };
  const bits = (["RED", "GREEN", "BLUE", "ALPHA"] as const)
    .map((channel) => ask(gl[`FRAMEBUFFER_ATTACHMENT_${channel}_SIZE`]))
    .filter((width) => width > 0);
  const channels = irregularNames[bits.join()] ?? `${"rgba".slice(0, bits.length)}${bits[0]}`;
  const encoding = ask(gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) === gl.SRGB ? "-srgb" : "";
  return channels + kinds[ask(gl.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)] + encoding;
}

/** After `drawingBufferStorage`, only this tells the truth. A browser without it has 8 bits in each channel. */
function canvasFormat(gl: WebGL2RenderingContext & { drawingBufferFormat?: GLenum }): string | undefined {
  const internal = gl.drawingBufferFormat ?? (gl.getContextAttributes()?.alpha ? gl.RGBA8 : gl.RGB8);
  return Object.keys(formats).find((name) => formats[name][0] === internal);
}

/** WebGL hides the order of channels in memory, and an attachment with no alpha reads it as 1. */
function canStandFor(actual: string | undefined, declared: string): boolean {
  const inRgbaOrder = declared.replace("bgra", "rgba");
  return actual === inRgbaOrder || (actual === "rgbx8unorm" && inRgbaOrder === "rgba8unorm");
}

function sizeOf(gl: WebGL2RenderingContext, { framebuffer, size }: RenderPassDescriptor): readonly [number, number] {
  if (!framebuffer) return [gl.drawingBufferWidth, gl.drawingBufferHeight];
  if (size?.length === 2 && size.every((side) => Number.isInteger(side) && side > 0)) return size;
  return failField("pass", "size", "A framebuffer needs its size, as [width, height], because WebGL cannot tell it.");
}

interface Attachment {
  readonly name: string;
  readonly point: GLenum;
  readonly object: unknown;
}

export class Framebuffer {
  readonly target: GlTarget;
  readonly #session: Session;
  readonly #handle: WebGLFramebuffer | null;
  readonly #attachments: readonly Attachment[];
  /** Asking for one takes six slow queries, so only those that a pipeline names are here. */
  readonly #formats: (string | undefined)[] = [];

  constructor(session: Session, descriptor: RenderPassDescriptor) {
    checkFields(descriptor, ["framebuffer", "size"], "pass");
    const { gl, device } = session;
    const [width, height] = sizeOf(gl, descriptor);
    this.#session = session;
    this.#handle = descriptor.framebuffer ?? null;
    const { sampleCount, attachments } = this.#ask(() => {
      if (this.#handle && gl.checkFramebufferStatus(gl.DRAW_FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) {
        this.#fail("pass", "framebuffer", "It is incomplete, or has a format that this context cannot draw to.");
      }
      return { sampleCount: Math.max(gl.getParameter(gl.SAMPLES) as number, 1), attachments: this.#listAttachments() };
    });
    this.#attachments = attachments;
    const shape = { width, height, sampleCount, formats: this.#formats, textures: [] };
    this.target = new GlTarget(device.state, this.#handle, shape);
  }

  #listAttachments(): Attachment[] {
    const { gl } = this.#session;
    if (!this.#handle) return [];
    const length = gl.getParameter(gl.MAX_COLOR_ATTACHMENTS) as number;
    return [
      ...Array.from({ length }, (_, i) => ({ name: `attachment ${i}`, point: gl.COLOR_ATTACHMENT0 + i })),
      { name: "the depth attachment", point: gl.DEPTH_ATTACHMENT },
      { name: "the stencil attachment", point: gl.STENCIL_ATTACHMENT },
    ]
      .map((each) => ({ ...each, object: askAbout(gl, each.point, gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) }))
      .filter(({ object }) => object);
  }

  #ask<Answer>(question: () => Answer): Answer {
    return this.#session.borrow(() => {
      this.#session.device.state.drawFramebuffer.set(this.#handle);
      return question();
    });
  }

  /** A lost context gives empty answers, which are no fault of the caller's. */
  #fail(file: string, field: string, message: string): void {
    if (!this.#session.gl.isContextLost()) failField(file, field, message);
  }

  #has(point: GLenum): boolean {
    return this.#attachments.some((each) => each.point === point);
  }

  #formatOf(index: number): string | undefined {
    const { gl } = this.#session;
    if (!this.#handle) return index === 0 ? canvasFormat(gl) : undefined;
    const point = this.target.attachment(index);
    return this.#has(point) ? this.#ask(() => askFormat(gl, point)) : undefined;
  }

  /** Makes sure that the attachments are what the state says, since WebGL would draw on regardless. */
  checkFormats(targets: State["targets"]): void {
    targets.forEach((target, index) => {
      const declared = target?.storedAs ?? target?.format;
      if (!declared) return;
      const actual = (this.#formats[index] ??= this.#formatOf(index));
      if (canStandFor(actual, declared)) return;
      const where = this.#handle ? "framebuffer" : "canvas";
      const found = actual ? `is ${actual}. To draw one format into another, give storedAs` : "does not exist";
      this.#fail("state", `targets[${index}]`, `It is ${declared}, but attachment ${index} of the ${where} ${found}.`);
    });
  }

  checkHas(aspect: "depth" | "stencil"): void {
    const { gl } = this.#session;
    const point = aspect === "depth" ? gl.DEPTH_ATTACHMENT : gl.STENCIL_ATTACHMENT;
    if (this.#handle ? this.#has(point) : gl.getContextAttributes()?.[aspect]) return;
    const cure = this.#handle ? "Attach one to the framebuffer" : `Make the context with ${aspect}: true`;
    this.#fail("pipeline", "depthStencil", `It needs a ${aspect} buffer, and there is none. ${cure}.`);
  }

  holds(texture: WebGLTexture): boolean {
    return this.#attachments.some(({ object }) => object === texture);
  }

  /** WebGL drops a draw that could sample a level that is attached, whether or not the draw writes to it. */
  checkNoFeedback(name: string, target: GLenum, texture: WebGLTexture, sampler: WebGLSampler | undefined): void {
    const { gl, device } = this.#session;
    const looped = this.#ask(() => {
      device.state.editTexture(target, texture);
      const ask = (parameter: GLenum): number => gl.getTexParameter(target, parameter) as number;
      // ANGLE counts every level if either filter takes mipmaps, though a sampler's replaces the texture's.
      const filters = [ask(gl.TEXTURE_MIN_FILTER), sampler && gl.getSamplerParameter(sampler, gl.TEXTURE_MIN_FILTER)];
      const takesMipmaps = filters.some((filter) => filter >= gl.NEAREST_MIPMAP_NEAREST);
      const last = (ask(gl.TEXTURE_IMMUTABLE_LEVELS) || Infinity) - 1;
      const lowest = Math.min(ask(gl.TEXTURE_BASE_LEVEL), last);
      const highest = takesMipmaps ? Math.max(ask(gl.TEXTURE_MAX_LEVEL), lowest) : lowest;
      return this.#attachments.find(({ object, point }) => {
        const level = object === texture && (askAbout(gl, point, gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL) as number);
        return level !== false && level >= lowest && level <= highest;
      });
    });
    if (!looped) return;
    const cures = "Detach it, leave that level out of its range of levels, or use a custom blend to read the target.";
    this.#fail("draw", "", `The texture "${name}" is also ${looped.name}. ${cures}`);
  }
}
