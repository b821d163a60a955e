// GLUT's windows and its main loop. Every call into the program goes through here.
import type { Buffers, Contexts } from "../contexts.ts";
import type { Host } from "../host.ts";
import { GlutWindow, setNaturalSize, type CallbackName } from "./window.ts";

export class Loop {
  readonly windows = new Map<number, GlutWindow>();
  current: GlutWindow | undefined;
  idle = 0;
  readonly #host: Host;
  readonly #contexts: Contexts;
  #lastId = 0;
  #state: "unstarted" | "running" | "ended" = "unstarted";
  #hasAskedForFrame = false;
  /** Calls that must wait for the loop to start, or for Asyncify to wake the program. */
  readonly #waiting: (() => void)[] = [];

  constructor(host: Host, contexts: Contexts) {
    this.#host = host;
    this.#contexts = contexts;
  }

  /** The first window is `Module.canvas`, and any other gets a new canvas beside it. */
  open(buffers: Buffers, [width, height]: number[], parent?: GlutWindow): GlutWindow {
    const first = this.#host.canvas;
    const isTaken = [...this.windows.values()].some(({ canvas }) => canvas === first);
    const canvas = isTaken ? first?.parentElement?.appendChild(document.createElement("canvas")) : first;
    if (canvas) Object.assign(canvas, { width, height });
    const surface = this.#contexts.open(canvas, buffers) ?? this.#host.abort("GLUT could not open a window.");
    const window = new GlutWindow(++this.#lastId, surface, parent);
    this.windows.set(window.id, window);
    this.resize(window, width, height);
    this.select(window);

    const observer = new ResizeObserver(() => this.askForFrame());
    observer.observe(window.canvas);
    const { signal } = window.lifetime;
    signal.addEventListener("abort", () => observer.disconnect());
    // Zooming changes the pixel ratio and not the box. A hidden page gets no frames, so it is told at once.
    addEventListener("resize", () => this.askForFrame(), { signal });
    document.addEventListener("visibilitychange", () => this.#tellVisibility(window), { signal });
    return window;
  }

  close(window: GlutWindow): void {
    for (const child of this.windows.values()) if (child.parent === window) this.close(child);
    this.windows.delete(window.id);
    window.lifetime.abort();
    this.#contexts.close(window.surface);
    if (window.canvas !== this.#host.canvas) window.canvas.remove();
    if (window === this.current) this.current = undefined;
  }

  select(window: GlutWindow): void {
    this.current = window;
    this.#contexts.makeCurrent(window.surface);
  }

  /** A top-level window's size is asked for in CSS pixels, and a subwindow's in its parent's pixels. */
  resize(window: GlutWindow, width: number, height: number): void {
    const ratio = window.parent ? this.#pixelRatio(window) : 1;
    setNaturalSize(window.canvas, width / ratio, height / ratio);
    this.askForFrame();
  }

  /** A program with a reshape callback copes with any size, so it gets all of the screen's pixels. */
  #pixelRatio(window: GlutWindow): number {
    if (window.parent) return this.#pixelRatio(window.parent);
    return this.#host.settings.pixelRatio ?? (window.callbacks.Reshape ? devicePixelRatio : 1);
  }

  start(): never {
    this.#state = "running";
    this.askForFrame();
    return this.#host.unwind();
  }

  end(): void {
    this.#state = "ended";
  }

  /** Calls the program now if it can be called, and otherwise in a later frame. `before` runs just ahead of the call. */
  call(pointer: number | undefined, args: number[], before?: () => boolean | void): void {
    if (!pointer || this.#state === "ended") return;
    if (this.#state === "unstarted" || this.#host.isAsleep()) {
      this.#waiting.push(() => this.call(pointer, args, before));
      return this.askForFrame();
    }
    if (before?.() !== false && !this.#host.callBack(pointer, args)) this.end();
  }

  /** Calls one of a window's callbacks with that window current, and tells whether it has one. */
  notify(window: GlutWindow, name: CallbackName, ...args: number[]): boolean {
    this.call(window.callbacks[name], args, () => this.windows.has(window.id) && this.select(window));
    return Boolean(window.callbacks[name]);
  }

  askForFrame(): void {
    if (this.#hasAskedForFrame || this.#state !== "running") return;
    this.#hasAskedForFrame = true;
    requestAnimationFrame(() => this.#frame());
  }

  #frame(): void {
    this.#hasAskedForFrame = false;
    if (this.#host.isAsleep()) return this.askForFrame();
    for (const call of this.#waiting.splice(0)) call();
    for (const window of this.windows.values()) {
      this.#tellSize(window);
      this.#tellVisibility(window);
    }
    // As in GLUT, a window is drawn before the program first idles.
    for (const window of this.windows.values()) {
      if (!window.needsDisplay || !window.isVisible) continue;
      window.needsDisplay = false;
      this.notify(window, "Display");
    }
    this.call(this.idle, []);
    if (this.idle) this.askForFrame();
  }

  #tellSize(window: GlutWindow): void {
    window.place();
    window.fit(this.#pixelRatio(window));
    const { width, height } = window.canvas;
    if (width === window.told.width && height === window.told.height) return;
    Object.assign(window.told, { width, height });
    window.needsDisplay = true;
    if (!this.notify(window, "Reshape", width, height)) window.surface.gl.viewport(0, 0, width, height);
  }

  #tellVisibility(window: GlutWindow): void {
    const { isVisible } = window;
    if (isVisible === window.told.isVisible) return;
    window.told.isVisible = isVisible;
    // GLUT_VISIBLE and GLUT_FULLY_RETAINED are both 1, and their opposites 0.
    if (!this.notify(window, "WindowStatus", +isVisible)) this.notify(window, "Visibility", +isVisible);
    this.askForFrame();
  }
}
