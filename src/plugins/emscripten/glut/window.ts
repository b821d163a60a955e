// A GLUT window: a canvas, its context, the program's callbacks for it, and its size in the page and in pixels.
import type { Surface } from "../contexts.ts";

/** Each is set by `glut<Name>Func`. Those of devices that a page does not have are kept and never called. */
// prettier-ignore
export const callbackNames = [
  "Display", "Reshape", "Visibility", "WindowStatus", "Close", "Keyboard", "KeyboardUp", "Special", "SpecialUp",
  "Mouse", "MouseWheel", "Motion", "PassiveMotion", "Entry", "Joystick", "SpaceballMotion", "SpaceballRotate",
  "SpaceballButton", "ButtonBox", "Dials", "TabletMotion", "TabletButton",
] as const;

export type CallbackName = (typeof callbackNames)[number];

export class GlutWindow {
  readonly id: number;
  readonly parent: GlutWindow | undefined;
  readonly surface: Surface;
  readonly canvas: HTMLCanvasElement;
  /** C function pointers. */
  readonly callbacks: Partial<Record<CallbackName, number>> = {};
  /** The menu of each mouse button. */
  readonly menus = new Map<number, number>();
  /** Removes the window's listeners when it is destroyed. */
  readonly lifetime = new AbortController();
  position = [0, 0];
  needsDisplay = true;
  ignoresKeyRepeat = false;
  cursor = 100;
  /** What the program was last told. */
  told = { width: 0, height: 0, isVisible: undefined as boolean | undefined };

  constructor(id: number, surface: Surface, parent: GlutWindow | undefined) {
    this.id = id;
    this.surface = surface;
    this.canvas = surface.canvas;
    this.parent = parent;
  }

  get isVisible(): boolean {
    return !document.hidden && this.canvas.style.visibility !== "hidden";
  }

  /** Gives the canvas as many pixels as its box in the page covers, or leaves it if it is not laid out. */
  fit(pixelRatio: number): void {
    const { canvas } = this;
    if (canvas.clientWidth === 0 || canvas.clientHeight === 0) return;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * pixelRatio));
    // Setting either clears the canvas, even to the value that it has.
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }

  /** A subwindow lies over its parent, at a position in the parent's pixels. */
  place(): void {
    if (!this.parent) return;
    const { offsetLeft, offsetTop, clientLeft, clientTop, clientWidth, width } = this.parent.canvas;
    const [x, y] = this.position.map((each) => (each * clientWidth) / width);
    const [left, top] = [offsetLeft + clientLeft + x, offsetTop + clientTop + y].map((each) => `${each}px`);
    Object.assign(this.canvas.style, { position: "absolute", left, top });
  }

  /** Where an event happened, in the window's pixels from its top left corner. */
  pointOf({ clientX, clientY }: MouseEvent): number[] {
    const { canvas } = this;
    const box = canvas.getBoundingClientRect();
    return [
      Math.floor(((clientX - box.left - canvas.clientLeft) * canvas.width) / canvas.clientWidth),
      Math.floor(((clientY - box.top - canvas.clientTop) * canvas.height) / canvas.clientHeight),
    ];
  }
}

/** Sets the size that a canvas takes in the page, unless the page's own style gives it another. */
export function setNaturalSize({ style }: HTMLCanvasElement, width: number, height: number): void {
  // Containment stops the number of pixels, which follows the box, from changing the box in turn.
  style.contain = "size";
  style.containIntrinsicSize = `${width}px ${height}px`;
  style.aspectRatio = `${width} / ${height}`;
}
