import type { State } from "../../index.ts";
import { failField } from "../../internal.ts";
import type { Rect } from "../../draw/overlap/hints.ts";
import type { RenderPassDescriptor } from "./api.ts";
import { checkFields } from "./arguments.ts";
import type { Device } from "./device.ts";
import { askFormat, bytesPerPixel, canStandFor, createTexture } from "./formats.ts";
import type { FramebufferState } from "./gl-state.ts";
import { perKey } from "./memo.ts";

function sizeOf(gl: WebGL2RenderingContext, { framebuffer, size }: RenderPassDescriptor): readonly [number, number] {
  if (!framebuffer) return [gl.drawingBufferWidth, gl.drawingBufferHeight];
  if (size?.length === 2 && size.every((side) => Number.isInteger(side) && side > 0)) return [size[0], size[1]];
  return failField("pass", "size", "A framebuffer needs its size, as [width, height], because WebGL cannot tell it.");
}

/** The canvas or framebuffer that a pass draws to, and the copies of it that shaders read. */
export class Target {
  readonly size: readonly [number, number];
  readonly sampleCount: number;
  readonly #device: Device;
  readonly #framebuffer: WebGLFramebuffer | null;
  readonly #ownState: FramebufferState;
  readonly #attachments: unknown[] = [];
  /** The real format of each attachment that a pipeline has named. */
  readonly #formats: string[] = [];

  constructor(device: Device, descriptor: RenderPassDescriptor) {
    checkFields(descriptor, ["framebuffer", "size"], "pass");
    const { gl, state } = device;
    this.#device = device;
    this.#framebuffer = descriptor.framebuffer ?? null;
    this.#ownState = state.framebuffer(this.#framebuffer);
    this.size = sizeOf(gl, descriptor);
    this.sampleCount = this.#ask(() => {
      if (this.#framebuffer && gl.checkFramebufferStatus(gl.DRAW_FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) {
        this.#fail("pass", "framebuffer", "It is incomplete, or has a format that this context cannot draw to.");
      }
      return Math.max(gl.getParameter(gl.SAMPLES) as number, 1);
    });
  }

  #ask<Answer>(question: () => Answer): Answer {
    return this.#device.state.borrow(() => {
      this.#device.state.drawFramebuffer(this.#framebuffer);
      return question();
    });
  }

  /** A lost context gives empty answers, which are no fault of the caller's. */
  #fail(file: string, field: string, message: string): void {
    if (!this.#device.gl.isContextLost()) failField(file, field, message);
  }

  #attachmentPoint(index: number): GLenum {
    const { gl } = this.#device;
    return this.#framebuffer ? gl.COLOR_ATTACHMENT0 + index : gl.BACK;
  }

  #attached(point: GLenum): object | null {
    const { gl } = this.#device;
    const what = gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME;
    return gl.getFramebufferAttachmentParameter(gl.DRAW_FRAMEBUFFER, point, what) as object | null;
  }

  /** Makes sure that the attachments are what the state says, since WebGL would draw on regardless. */
  checkFormats(targets: State["targets"]): void {
    targets.forEach((target, index) => {
      const declared = target?.storedAs ?? target?.format;
      if (!declared || canStandFor(this.#formats[index], declared)) return;
      const actual = this.#ask(() => this.#formatOf(index, declared));
      if (actual && canStandFor(actual, declared)) return void (this.#formats[index] = actual);
      const where = this.#framebuffer ? "framebuffer" : "canvas";
      const found = actual ? `is ${actual}. To draw one format into another, give storedAs` : "does not exist";
      this.#fail("state", `targets[${index}]`, `It is ${declared}, but attachment ${index} of the ${where} ${found}.`);
    });
  }

  /** Asking takes six slow queries, so the last answer stands for as long as it fits the state. */
  #formatOf(index: number, declared: string): string | undefined {
    const { gl, knownFormats } = this.#device;
    const point = this.#attachmentPoint(index);
    const attachment = this.#framebuffer ? this.#attached(point) : index === 0 && gl;
    if (!attachment) return undefined;
    this.#attachments[index] = attachment;
    if (!canStandFor(knownFormats.get(attachment) ?? "", declared)) knownFormats.set(attachment, askFormat(gl, point));
    return knownFormats.get(attachment);
  }

  /** WebGL skips a draw that samples what it draws to. Drawing to one mipmap level from another is allowed. */
  checkNotAttached(texture: WebGLTexture, name: string): void {
    const { gl } = this.#device;
    const index = this.#attachments.indexOf(texture);
    if (index < 0) return;
    const level = gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL;
    const point = this.#attachmentPoint(index);
    if (this.#ask(() => gl.getFramebufferAttachmentParameter(gl.DRAW_FRAMEBUFFER, point, level) !== 0)) return;
    this.#fail("draw", "", `The texture "${name}" is also attachment ${index}. Use a custom blend to read the target.`);
  }

  readonly #has = perKey((aspect: "depth" | "stencil"): boolean => {
    const { gl } = this.#device;
    if (!this.#framebuffer) return gl.getContextAttributes()?.[aspect] === true;
    return this.#ask(() => this.#attached(aspect === "depth" ? gl.DEPTH_ATTACHMENT : gl.STENCIL_ATTACHMENT) !== null);
  });

  checkHas(aspect: "depth" | "stencil"): void {
    if (this.#has(aspect)) return;
    const cure = this.#framebuffer ? "Attach one to the framebuffer" : `Make the context with ${aspect}: true`;
    this.#fail("pipeline", "depthStencil", `It needs a ${aspect} buffer, and there is none. ${cure}.`);
  }

  /** Draws to the attachments that are `written`, and to no others. */
  bind(written: readonly boolean[]): void {
    const { gl, state } = this.#device;
    state.drawFramebuffer(this.#framebuffer);
    this.#ownState.drawBuffers(...written.map((is, index) => (is ? this.#attachmentPoint(index) : gl.NONE)));
  }

  /** The texture that shaders read in place of an attachment. It is right only where it has been `copy`-ed. */
  readonly copyOf = perKey((index: number): WebGLTexture => {
    const { gl, state, scratch } = this.#device;
    const format = this.#formats[index];
    const bytes = this.size[0] * this.size[1] * bytesPerPixel(format);
    return scratch.get([index, format, ...this.size].join(), () => createTexture(gl, state, format, this.size), bytes);
  });

  copy(index: number, [x, y, width, height]: Rect): void {
    const { gl, state, counters, resolveFramebuffer } = this.#device;
    const texture = this.copyOf(index);
    state.readFramebuffer(this.#framebuffer);
    this.#ownState.readBuffer(this.#attachmentPoint(index));
    counters.copies++;
    counters.pixelsCopied += width * height;

    // The browser resolves a multisampled canvas by itself, but a framebuffer only by a blit.
    if (this.sampleCount === 1 || !this.#framebuffer) {
      state.editTexture(texture);
      return gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, x, y, x, y, width, height);
    }
    const edges = [x, y, x + width, y + height] as const;
    state.drawFramebuffer(resolveFramebuffer);
    state.enable(gl.SCISSOR_TEST)(false);
    gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.blitFramebuffer(...edges, ...edges, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, null, 0);
  }
}
