// Turns the page's keyboard and pointer events into GLUT's callbacks.
import type { Loop } from "./loop.ts";
import type { Menus } from "./menus.ts";
import type { GlutWindow } from "./window.ts";

const characters: Record<string, number | undefined> = { Backspace: 8, Tab: 9, Enter: 13, Escape: 27, Delete: 127 };

/** GLUT_KEY_LEFT and those after it. */
const movementKeys = "ArrowLeft ArrowUp ArrowRight ArrowDown PageUp PageDown Home End Insert".split(" ");

/** Which callback a key goes to, and its code there. */
function codeOf({ key, ctrlKey, altKey }: KeyboardEvent): ["Keyboard" | "Special", number] | undefined {
  if (movementKeys.includes(key)) return ["Special", 100 + movementKeys.indexOf(key)];
  if (/^F([1-9]|1[0-2])$/.test(key)) return ["Special", Number(key.slice(1))];
  if (ctrlKey && !altKey && /^[a-z]$/i.test(key)) return ["Keyboard", key.charCodeAt(0) & 0x1f];
  const code = characters[key] ?? (key.length === 1 ? key.charCodeAt(0) : Infinity);
  return code < 256 ? ["Keyboard", code] : undefined;
}

const [DOWN, UP] = [0, 1];

export class Input {
  /** GLUT_ACTIVE_SHIFT, _CTRL and _ALT, as of the last event. */
  modifiers = 0;
  repeatsKeys = true;
  readonly #loop: Loop;
  readonly #menus: Menus;
  /** The window that the pointer was last in, which gets the keys, and where in it. */
  #pointer: { window: GlutWindow; point: number[] } | undefined;

  constructor(loop: Loop, menus: Menus) {
    this.#loop = loop;
    this.#menus = menus;
  }

  listen(window: GlutWindow): void {
    const { canvas } = window;
    const options = { signal: window.lifetime.signal, passive: false };
    const held = new Set<number>();
    canvas.style.touchAction = "none";
    addEventListener("keydown", (event) => this.#onKey(window, event), options);
    addEventListener("keyup", (event) => this.#onKey(window, event), options);
    canvas.addEventListener("pointerenter", () => this.#loop.notify(window, "Entry", 1), options);
    canvas.addEventListener("pointerleave", () => this.#loop.notify(window, "Entry", 0), options);
    canvas.addEventListener("wheel", (event) => this.#onWheel(window, event), options);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);

    // A button that changes while another is down arrives as a move, so one listener takes them all.
    const onPointer = (event: PointerEvent): void => {
      const point = this.#note(window, event);
      const { button } = event;
      if (button < 0) return void this.#loop.notify(window, held.size > 0 ? "Motion" : "PassiveMotion", ...point);
      if (held.delete(button)) return void this.#loop.notify(window, "Mouse", button, UP, ...point);
      // The bits of `buttons` have right before middle.
      if (!(event.buttons & [1, 4, 2][button])) return;
      if (this.#menus.popUp(window, event)) return;
      held.add(button);
      if (event.isTrusted && !document.pointerLockElement) canvas.setPointerCapture(event.pointerId);
      this.#loop.notify(window, "Mouse", button, DOWN, ...point);
    };
    for (const type of ["pointerdown", "pointermove", "pointerup"] as const)
      canvas.addEventListener(type, onPointer, options);
    canvas.addEventListener("pointercancel", () => held.clear(), options);
  }

  #noteModifiers({ shiftKey, ctrlKey, altKey }: KeyboardEvent | MouseEvent): void {
    this.modifiers = +shiftKey | (+ctrlKey << 1) | (+altKey << 2);
  }

  #note(window: GlutWindow, event: MouseEvent): number[] {
    this.#noteModifiers(event);
    return (this.#pointer = { window, point: window.pointOf(event) }).point;
  }

  #onKey(window: GlutWindow, event: KeyboardEvent): void {
    const { windows } = this.#loop;
    const pointer = this.#pointer && windows.has(this.#pointer.window.id) ? this.#pointer : undefined;
    const isTyping = event.target instanceof HTMLElement && event.target.matches(":read-write, select");
    const found = codeOf(event);
    if (!found || isTyping || event.metaKey || window !== (pointer?.window ?? [...windows.values()][0])) return;
    this.#noteModifiers(event);
    const name = event.type === "keyup" ? (`${found[0]}Up` as const) : found[0];
    const isWanted = !event.repeat || (this.repeatsKeys && !window.ignoresKeyRepeat);
    if (isWanted) this.#loop.notify(window, name, found[1], ...(pointer?.point ?? [0, 0]));
    // The browser keeps its shortcuts, such as reloading and its tools.
    if (window.callbacks[name] && !event.ctrlKey && !/^F(5|11|12)$/.test(event.key)) event.preventDefault();
  }

  /** Without a wheel callback, a step of the wheel is a click of button 3 or 4, as it is under X. */
  #onWheel(window: GlutWindow, event: WheelEvent): void {
    if (event.deltaY === 0 || !(window.callbacks.MouseWheel || window.callbacks.Mouse)) return;
    event.preventDefault();
    const point = this.#note(window, event);
    if (this.#loop.notify(window, "MouseWheel", 0, -Math.sign(event.deltaY), ...point)) return;
    for (const state of [DOWN, UP]) this.#loop.notify(window, "Mouse", event.deltaY < 0 ? 3 : 4, state, ...point);
  }
}
