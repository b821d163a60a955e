// One OpenGL context: its state, its parts, and the few rules that every command follows.
import { UnfixedError } from "../base/error.ts";
import type { Device } from "../device/device.ts";
import type { Drawer, DrawPipeline, Recorder } from "../draw/api.ts";
import type { Writer } from "../ir/module.ts";
import { cName } from "./api/entry-points.ts";
import * as GL from "./api/enums.ts";
import { GlError } from "./api/errors.ts";
import { Renderer } from "./draw/renderer.ts";
import { Lists } from "./lists/lists.ts";
import { Mode } from "./mode.ts";
import type { Readers } from "./shaders/readers.ts";
import { Dirty } from "./state/dirty.ts";
import { followColor } from "./state/lighting.ts";
import { Matrices } from "./state/matrices.ts";
import { StateRecords } from "./state/state.ts";
import { VertexArrays } from "./vertices/arrays.ts";
import { Buffers } from "./vertices/buffers.ts";
import { Immediate, type Sink } from "./vertices/immediate.ts";
import { initialValues } from "./vertices/slots.ts";

/** The buffers of the window. */
export interface WindowOptions {
  /** Where the picture is shown. The window follows its size. */
  readonly canvas?: HTMLCanvasElement | OffscreenCanvas;
  /** The size of a window with no canvas. */
  readonly width?: number;
  readonly height?: number;
  /** Four samples for each pixel. The default is `false`. */
  readonly antialias?: boolean;
  /** The window has each of these four unless it is `false`. */
  readonly alpha?: boolean;
  readonly depth?: boolean;
  readonly stencil?: boolean;
  readonly doubleBuffer?: boolean;
}

export interface ContextSetup {
  readonly drawer: Drawer;
  readonly writer: Writer;
  /** `unfixed/gl/fixed` has none. */
  readonly readers: Readers | undefined;
  readonly window: WindowOptions;
  /** Takes each of OpenGL's errors, in words. */
  readonly debug: ((message: string) => void) | undefined;
  readonly onVariant?: (variant: DrawPipeline["variant"]) => void;
}

/** Drawing that has been gathered and not yet recorded, in the hope of joining more to it. */
export interface Pending {
  flush(): void;
}

const errorNames = [
  "INVALID_ENUM",
  "INVALID_VALUE",
  "INVALID_OPERATION",
  "STACK_OVERFLOW",
  "STACK_UNDERFLOW",
  "OUT_OF_MEMORY",
  "INVALID_FRAMEBUFFER_OPERATION",
];

const shown = (arg: unknown): string =>
  typeof arg === "number" || typeof arg === "boolean" || arg == null ? String(arg) : "…";

export class Context {
  /** Bits of `Mode`. */
  mode = 0;
  /** Bits of `Dirty`: what the next draw must bring up to date. */
  dirty: number = Dirty.all;
  /** What `glGetError` gives next. */
  error: number = GL.NO_ERROR;
  pending: Pending | undefined;

  readonly setup: ContextSetup;
  readonly device: Device;
  readonly state = new StateRecords();
  /** Four floats for each `Slot`. */
  readonly current = initialValues();
  readonly matrices = new Matrices(this);
  readonly buffers = new Buffers();
  readonly arrays = new VertexArrays();
  readonly immediate = new Immediate(this);
  readonly lists = new Lists(this);
  readonly renderer: Renderer;
  /** The renderer, except in selection and feedback. */
  sink: Sink;

  readonly #recorder: Recorder;
  readonly #parts = new Map<unknown, unknown>();
  readonly #warnings = new Set<string>();

  constructor(setup: ContextSetup) {
    this.setup = setup;
    this.device = setup.drawer.device;
    this.#recorder = setup.drawer.createRecorder();
    this.sink = this.renderer = new Renderer(this, this.#recorder);
  }

  /** The context's one instance of a class, made on first use. A feature keeps its state in one. */
  part<T>(Part: new (gl: Context) => T): T {
    let part = this.#parts.get(Part) as T | undefined;
    if (!part) this.#parts.set(Part, (part = new Part(this)));
    return part;
  }

  /** Call this before changing anything that a draw depends on. It records what is pending, under the old state. */
  change(bits: number): void {
    const { pending } = this;
    if (pending) {
      this.pending = undefined;
      pending.flush();
    }
    if (bits & Dirty.material) followColor(this);
    this.dirty |= bits;
  }

  /** For writes, copies and reads, which come after all the drawing so far. */
  get recorder(): Recorder {
    this.change(0);
    return this.#recorder;
  }

  /** For a draw that is not OpenGL's own, such as a blit. The next of OpenGL's sets the recorder up again. */
  borrowRecorder(): Recorder {
    this.change(Dirty.recorder);
    return this.#recorder;
  }

  /** Keeps the first error for `glGetError`. What the device or the memory cannot do is also said aloud. */
  report(error: unknown, name: string, args: readonly unknown[]): void {
    const isLimit = error instanceof UnfixedError || error instanceof RangeError;
    if (!(error instanceof GlError) && !isLimit) throw error;
    const code =
      error instanceof GlError ? error.code : error instanceof RangeError ? GL.OUT_OF_MEMORY : GL.INVALID_OPERATION;
    this.error ||= code;
    const { debug } = this.setup;
    const { message } = error;
    if (debug)
      debug(`GL_${errorNames[code - GL.INVALID_ENUM]} in ${cName(name)}(${args.map(shown).join(", ")}): ${message}`);
    else if (isLimit) this.warn(`${cName(name)}: ${message}`);
  }

  /** Says something once, whether or not the caller asked for `debug`. */
  warn(message: string): void {
    if (this.#warnings.has(message)) return;
    this.#warnings.add(message);
    (this.setup.debug ?? console.warn)(`unfixed: ${message}`);
  }

  /** From now on, calls do nothing. */
  stop(): void {
    this.mode = Mode.lost;
    this.pending = undefined;
  }
}
