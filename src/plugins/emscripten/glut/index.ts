// GLUT, with the parts of freeglut that programs commonly call, but without shapes and fonts, which come from freeglut.
// Emscripten's own GLUT has no menus, visibility or second window, and throws for most of `glutGet`.
import * as GL from "../../../gl/api/enums.ts";
import type { Buffers, Contexts } from "../contexts.ts";
import type { CFunction, Host } from "../host.ts";
import { Input } from "./input.ts";
import { Loop } from "./loop.ts";
import { Menus } from "./menus.ts";
import { callbackNames, type GlutWindow } from "./window.ts";

/** The bits of a display mode, under the words that `glutInitDisplayString` has for them. */
const modes = { index: 1, double: 2, acc: 4, alpha: 8, depth: 16, stencil: 32, samples: 128, stereo: 256 };

/** By GLUT_CURSOR_*. Those that CSS lacks have the nearest that it has. */
// prettier-ignore
const cursors: Record<number, string | undefined> = {
  0: "default", 1: "default", 2: "pointer", 3: "not-allowed", 4: "help", 5: "progress", 6: "cell", 7: "wait", 8: "text",
  9: "crosshair", 10: "ns-resize", 11: "ew-resize", 12: "n-resize", 13: "s-resize", 14: "w-resize", 15: "e-resize",
  16: "nw-resize", 17: "ne-resize", 18: "se-resize", 19: "sw-resize", 101: "none", 102: "crosshair",
};

/** The answers of `glutGet` that are OpenGL's own, by GLUT_WINDOW_*. */
// prettier-ignore
const sizeQueries: Record<number, number | undefined> = {
  105: GL.STENCIL_BITS, 106: GL.DEPTH_BITS, 107: GL.RED_BITS, 108: GL.GREEN_BITS, 109: GL.BLUE_BITS, 110: GL.ALPHA_BITS,
  111: GL.ACCUM_RED_BITS, 112: GL.ACCUM_GREEN_BITS, 113: GL.ACCUM_BLUE_BITS, 114: GL.ACCUM_ALPHA_BITS,
  115: GL.DOUBLEBUFFER, 116: GL.RGBA_MODE, 120: GL.SAMPLES, 121: GL.STEREO,
};

export function glutFunctions(host: Host, contexts: Contexts): Record<string, CFunction> {
  const loop = new Loop(host, contexts);
  const menus = new Menus(host, loop);
  const input = new Input(loop, menus);
  const initial = { mode: modes.depth, size: [300, 300], position: [-1, -1], time: undefined as number | undefined };
  const game = { size: undefined as number[] | undefined, window: undefined as GlutWindow | undefined };

  const elapsed = (): number => performance.now() - (initial.time ??= performance.now());
  const isPossible = (): boolean => !(initial.mode & (modes.index | modes.stereo));

  function open(size: number[], parent?: GlutWindow): GlutWindow {
    if (!isPossible()) host.abort("GLUT_INDEX and GLUT_STEREO windows are not provided.");
    const has = (word: keyof typeof modes): boolean => (initial.mode & modes[word]) !== 0;
    const buffers: Buffers = {
      alpha: has("alpha"),
      depth: has("depth"),
      stencil: has("stencil"),
      antialias: has("samples"),
      doubleBuffer: has("double"),
    };
    const window = loop.open(buffers, size, parent);
    input.listen(window);
    return window;
  }

  /** A function of the current window, which does nothing when there is none. It may change what the next frame does. */
  function ofWindow(run: (window: GlutWindow, ...args: number[]) => unknown): CFunction {
    return (...args) => {
      if (loop.current) run(loop.current, ...args);
      loop.askForFrame();
    };
  }

  function get(name: number): number | boolean | undefined {
    const window = loop.current;
    const bits = new Int32Array(1);
    if (sizeQueries[name]) return (window?.surface.gl.getIntegerv(sizeQueries[name], bits), bits[0]);
    const millimetres = (pixels: number): number => (pixels * 25.4) / 96;
    // prettier-ignore
    switch (name) {
      case 100: case 101: return window?.position[name - 100] ?? 0; // GLUT_WINDOW_X, _Y
      case 102: return window?.canvas.width ?? 0;
      case 103: return window?.canvas.height ?? 0;
      case 104: return window?.surface.buffers.alpha ? 32 : 24; // GLUT_WINDOW_BUFFER_SIZE
      case 117: return window?.parent?.id ?? 0;
      case 118: return [...loop.windows.values()].filter(({ parent }) => parent && parent === window).length;
      case 119: case 123: case 506: case 507: return 0; // The colour map, the format's number and the borders
      case 122: return window?.cursor ?? 0;
      case 200: return screen.width;
      case 201: return screen.height;
      case 202: return millimetres(screen.width);
      case 203: return millimetres(screen.height);
      case 300: return menus.current?.items.length ?? 0;
      case 400: return isPossible();
      case 500: case 501: return initial.position[name - 500];
      case 502: case 503: return initial.size[name - 502];
      case 504: return initial.mode;
      case 511: return window !== undefined && document.fullscreenElement === window.canvas;
      case 700: return elapsed();
    }
  }

  /** A browser allows it only just after a click or a key, and otherwise the window stays as it is. */
  const enterFullScreen = ({ canvas }: GlutWindow): unknown => canvas.requestFullscreen().catch(() => {});
  const leaveFullScreen = ({ canvas }: GlutWindow): unknown =>
    document.fullscreenElement === canvas && document.exitFullscreen();
  const setTitle = (title: number): void => void (document.title = host.readText(title));
  const setVisibility = (value: string): CFunction => ofWindow(({ canvas }) => (canvas.style.visibility = value));
  const gameSize = (): number[] => game.size ?? [innerWidth, innerHeight];

  function destroy(window: GlutWindow | undefined): void {
    if (!window) return;
    loop.notify(window, "Close");
    loop.close(window);
  }

  /** A page's window manager refuses these, as any window manager may. */
  const refused = ["glutSetIconTitle", "glutIconifyWindow", "glutPushWindow", "glutPopWindow", "glutWarpPointer"];
  /** These choose among things of which a page has one kind or none. */
  const moot = [
    "glutSetOption",
    "glutInitContextProfile",
    "glutInitContextFlags",
    "glutForceJoystickFunc",
    "glutUseLayer",
  ];
  /** Only a window with a colour map or an overlay may call these, but many programs that can do without link them. */
  const impossible = ["glutSetColor", "glutGetColor", "glutCopyColormap", "glutEstablishOverlay", "glutRemoveOverlay"];
  const each = <Name extends string>(names: readonly Name[], make: (name: Name) => [string, CFunction]): object =>
    Object.fromEntries(names.map(make));

  return {
    ...menus.functions(),
    ...each(callbackNames, (name) => [`glut${name}Func`, ofWindow(({ callbacks }, to) => (callbacks[name] = to))]),
    ...each([...refused, ...moot], (name) => [name, () => {}]),
    ...each(impossible, (name) => [name, () => (host.warn(`${name} needs a colour map or an overlay.`), 0)]),

    glutInit: () => void elapsed(),
    glutInitDisplayMode: (mode) => void (initial.mode = mode),
    glutInitDisplayString(text) {
      const words = host.readText(text);
      const isAsked = (word: string): boolean => new RegExp(`\\b${word}(?!=0)`).test(words);
      initial.mode = Object.entries(modes).reduce((mode, [word, bit]) => mode | (isAsked(word) ? bit : 0), 0);
      if (isAsked("rgba")) initial.mode |= modes.alpha;
    },
    glutInitWindowSize: (width, height) => void (width > 0 && height > 0 && (initial.size = [width, height])),
    glutInitWindowPosition: (x, y) => void (initial.position = [x, y]),
    glutInitContextVersion: (major, minor) =>
      major > 2 && host.abort(`The program asks for OpenGL ${major}.${minor}, and this is OpenGL 2.1.`),

    glutCreateWindow(title) {
      if (loop.windows.size === 0) setTitle(title);
      return open(initial.size).id;
    },
    glutCreateSubWindow: (parent, x, y, width, height) =>
      Object.assign(open([width, height], loop.windows.get(parent)), { position: [x, y] }).id,
    glutDestroyWindow: (id) => destroy(loop.windows.get(id)),
    glutGetWindow: () => loop.current?.id ?? 0,
    glutSetWindow: (id) => loop.windows.has(id) && loop.select(loop.windows.get(id)!),
    glutSetWindowTitle: setTitle,
    glutReshapeWindow: ofWindow(
      (window, width, height) => (leaveFullScreen(window), loop.resize(window, width, height)),
    ),
    glutPositionWindow: ofWindow((window, x, y) =>
      window.parent ? (window.position = [x, y]) : leaveFullScreen(window),
    ),
    glutShowWindow: setVisibility(""),
    glutHideWindow: setVisibility("hidden"),
    glutFullScreen: ofWindow(enterFullScreen),
    glutLeaveFullScreen: ofWindow(leaveFullScreen),
    glutFullScreenToggle: ofWindow((window) => leaveFullScreen(window) || enterFullScreen(window)),
    glutSetCursor: ofWindow((window, cursor) => (window.canvas.style.cursor = cursors[(window.cursor = cursor)] ?? "")),
    glutSwapBuffers: () => loop.current?.surface.gl.swapBuffers(),
    glutPostRedisplay: ofWindow((window) => (window.needsDisplay = true)),
    glutPostWindowRedisplay: (id) =>
      loop.windows.has(id) && ((loop.windows.get(id)!.needsDisplay = true), loop.askForFrame()),

    glutGameModeString: (text) => void (game.size = /(\d+)x(\d+)/.exec(host.readText(text))?.slice(1).map(Number)),
    glutEnterGameMode: () => (destroy(game.window), (game.window = open(gameSize())).id),
    glutLeaveGameMode: () => (destroy(game.window), (game.window = undefined)),
    glutGameModeGet: (name) => [game.window !== undefined, 1, ...gameSize(), 32, 60, 0][name] ?? -1,

    glutMainLoop: () => loop.start(),
    glutLeaveMainLoop: () => loop.end(),
    glutIdleFunc: (pointer) => ((loop.idle = pointer), loop.askForFrame()),
    glutTimerFunc: (milliseconds, pointer, value) => void setTimeout(() => loop.call(pointer, [value]), milliseconds),
    glutIgnoreKeyRepeat: ofWindow((window, ignores) => (window.ignoresKeyRepeat = ignores !== 0)),
    glutSetKeyRepeat: (mode) => void (input.repeatsKeys = mode !== 0),

    glutGet: (name) => get(name) ?? (host.warn(`glutGet does not know ${name}.`), -1),
    glutGetModifiers: () => input.modifiers,
    // GLUT_HAS_KEYBOARD, _HAS_MOUSE, _NUM_MOUSE_BUTTONS, _DEVICE_IGNORE_KEY_REPEAT and _DEVICE_KEY_REPEAT.
    glutDeviceGet: (name) =>
      ({ 600: 1, 601: 1, 605: 3, 610: loop.current?.ignoresKeyRepeat, 611: input.repeatsKeys })[name] ?? 0,
    // GLUT_TRANSPARENT_INDEX and _OVERLAY_DAMAGED are -1 where there is no overlay.
    glutLayerGet: (name) => (name === 803 || name === 805 ? -1 : 0),
    glutExtensionSupported: (name) => contexts.current?.extensions.includes(host.readText(name)) ?? 0,
    glutGetProcAddress: (name) => contexts.addressOf(host.readText(name)),
    glutReportErrors() {
      const error = contexts.current?.gl.getError();
      if (error) host.warn(`OpenGL's error is 0x${error.toString(16)}.`);
    },
  };
}
