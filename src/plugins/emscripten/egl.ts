// EGL 1.4 with one display, whose window is `Module.canvas`. SDL2 gets its context this way too.
// Emscripten's own EGL refuses desktop OpenGL, and has a single configuration that changes as it is asked about.
import type { Buffers, Contexts, Surface } from "./contexts.ts";
import { textsOf, wordsAt, type CFunction, type Host } from "./host.ts";

// prettier-ignore
const EGL = {
  SUCCESS: 0x3000, BAD_ALLOC: 0x3003, BAD_ATTRIBUTE: 0x3004, BAD_CONFIG: 0x3005, BAD_CONTEXT: 0x3006,
  BAD_DISPLAY: 0x3008, BAD_MATCH: 0x3009, BAD_PARAMETER: 0x300c, BAD_SURFACE: 0x300d, CONTEXT_LOST: 0x300e,
  BUFFER_SIZE: 0x3020, ALPHA_SIZE: 0x3021, BLUE_SIZE: 0x3022, GREEN_SIZE: 0x3023, RED_SIZE: 0x3024, DEPTH_SIZE: 0x3025,
  STENCIL_SIZE: 0x3026, CONFIG_CAVEAT: 0x3027, CONFIG_ID: 0x3028, NATIVE_VISUAL_TYPE: 0x302f, SAMPLES: 0x3031,
  SAMPLE_BUFFERS: 0x3032, SURFACE_TYPE: 0x3033, TRANSPARENT_TYPE: 0x3034, NONE: 0x3038, MAX_SWAP_INTERVAL: 0x303c,
  COLOR_BUFFER_TYPE: 0x303f, RENDERABLE_TYPE: 0x3040, CONFORMANT: 0x3042, VENDOR: 0x3053, VERSION: 0x3054,
  EXTENSIONS: 0x3055, HEIGHT: 0x3056, WIDTH: 0x3057, BACK_BUFFER: 0x3084, RENDER_BUFFER: 0x3086, CLIENT_APIS: 0x308d,
  RGB_BUFFER: 0x308e, SWAP_BEHAVIOR: 0x3093, BUFFER_PRESERVED: 0x3094, CONTEXT_CLIENT_TYPE: 0x3097,
  CONTEXT_MAJOR_VERSION: 0x3098, OPENGL_ES_API: 0x30a0, OPENGL_API: 0x30a2,
  WINDOW_BIT: 4, OPENGL_ES2_BIT: 4, OPENGL_BIT: 8, DONT_CARE: -1,
};

/** Emscripten's `eglSwapInterval` stays, and it knows the display by this number. */
const DISPLAY = 62000;
const [WINDOW, CONTEXT] = [DISPLAY + 1, DISPLAY + 2];

/** A configuration is 1 plus a bit for each optional buffer, so they are in EGL's order, with the fewest first. */
const configs = Array.from({ length: 16 }, (_, bits) => bits + 1);

function buffersOf(config: number): Buffers {
  const [stencil, depth, antialias, alpha] = [1, 2, 4, 8].map((bit) => ((config - 1) & bit) !== 0);
  return { alpha, antialias, depth, stencil, doubleBuffer: true };
}

function attributeOf(config: number, attribute: number): number | undefined {
  const { alpha, antialias, depth, stencil } = buffersOf(config);
  const known: Record<number, number | undefined> = {
    [EGL.BUFFER_SIZE]: alpha ? 32 : 24,
    [EGL.RED_SIZE]: 8,
    [EGL.GREEN_SIZE]: 8,
    [EGL.BLUE_SIZE]: 8,
    [EGL.ALPHA_SIZE]: alpha ? 8 : 0,
    [EGL.DEPTH_SIZE]: depth ? 24 : 0,
    [EGL.STENCIL_SIZE]: stencil ? 8 : 0,
    [EGL.SAMPLES]: antialias ? 4 : 0,
    [EGL.SAMPLE_BUFFERS]: antialias ? 1 : 0,
    [EGL.CONFIG_ID]: config,
    [EGL.CONFIG_CAVEAT]: EGL.NONE,
    [EGL.NATIVE_VISUAL_TYPE]: EGL.NONE,
    [EGL.TRANSPARENT_TYPE]: EGL.NONE,
    [EGL.SURFACE_TYPE]: EGL.WINDOW_BIT,
    [EGL.COLOR_BUFFER_TYPE]: EGL.RGB_BUFFER,
    [EGL.MAX_SWAP_INTERVAL]: 1,
    // SDL2 for Emscripten asks for OpenGL ES 2 unless it is told otherwise, whatever the program then draws with.
    [EGL.RENDERABLE_TYPE]: EGL.OPENGL_BIT | EGL.OPENGL_ES2_BIT,
    [EGL.CONFORMANT]: 0,
  };
  return known[attribute] ?? (attribute >= EGL.BUFFER_SIZE && attribute <= EGL.CONFORMANT ? 0 : undefined);
}

function satisfies(config: number, [attribute, wanted]: [number, number]): boolean {
  const value = attributeOf(config, attribute);
  if (wanted === EGL.DONT_CARE || value === undefined) return true;
  if (attribute === EGL.SURFACE_TYPE || attribute === EGL.RENDERABLE_TYPE) return (value & wanted) === wanted;
  if (attribute === EGL.CONFIG_ID) return value === wanted;
  // More depth bits or samples than there are get all that there are, which serves a game better than no window.
  if (attribute === EGL.DEPTH_SIZE || attribute === EGL.SAMPLES) return value > 0 || wanted === 0;
  return attribute === EGL.CONFORMANT || value >= wanted;
}

const strings: Record<number, string | undefined> = {
  [EGL.VENDOR]: "unfixed",
  [EGL.VERSION]: "1.4",
  [EGL.EXTENSIONS]: "EGL_KHR_create_context EGL_KHR_get_all_proc_addresses",
  [EGL.CLIENT_APIS]: "OpenGL",
};

export function eglFunctions(host: Host, contexts: Contexts): Record<string, CFunction> {
  const textOf = textsOf(host);
  let [error, api] = [EGL.SUCCESS, EGL.OPENGL_ES_API];
  let context: { surface: Surface; config: number } | undefined;
  const isCurrent = (): boolean => context !== undefined && context.surface === contexts.current;

  const fail = (code: number): number => ((error = code), 0);

  function readAttributes(address: number): Map<number, number> {
    const attributes = new Map<number, number>();
    const words = address ? wordsAt(host, address) : [];
    for (let i = 0; i < words.length && words[i] !== EGL.NONE; i += 2) attributes.set(words[i], words[i + 1]);
    return attributes;
  }

  function answer(address: number, value: number | undefined): number {
    if (value === undefined) return fail(EGL.BAD_ATTRIBUTE);
    if (!address) return fail(EGL.BAD_PARAMETER);
    wordsAt(host, address)[0] = value;
    return 1;
  }

  function chooseConfig(attributes: number, list: number, room: number, count: number): number {
    const wanted = [...readAttributes(attributes)];
    const found = configs.filter((config) => wanted.every((each) => satisfies(config, each)));
    const given = list ? found.slice(0, Math.max(room, 0)) : found;
    if (list) wordsAt(host, list).set(given);
    // Emscripten lets the count be null.
    return count || !list ? answer(count, given.length) : 1;
  }

  /** The functions whose first argument is the display, which is checked and dropped. */
  const ofDisplay: Record<string, CFunction> = {
    eglInitialize(major, minor) {
      if (major) answer(major, 1);
      if (minor) answer(minor, 4);
      return 1;
    },
    eglTerminate() {
      if (context) contexts.close(context.surface);
      context = undefined;
      return 1;
    },
    eglChooseConfig: chooseConfig,
    eglGetConfigs: (list, room, count) => chooseConfig(0, list, room, count),
    eglGetConfigAttrib: (config, attribute, value) =>
      configs.includes(config) ? answer(value, attributeOf(config, attribute)) : fail(EGL.BAD_CONFIG),
    eglCreateWindowSurface: (config) => (configs.includes(config) ? WINDOW : fail(EGL.BAD_CONFIG)),
    eglDestroySurface: (surface) => surface === WINDOW || fail(EGL.BAD_SURFACE),
    eglQuerySurface(surface, attribute, value) {
      const known = {
        [EGL.WIDTH]: host.canvas?.width,
        [EGL.HEIGHT]: host.canvas?.height,
        [EGL.CONFIG_ID]: context?.config,
        [EGL.RENDER_BUFFER]: EGL.BACK_BUFFER,
        [EGL.SWAP_BEHAVIOR]: EGL.BUFFER_PRESERVED,
      };
      return surface === WINDOW ? answer(value, known[attribute]) : fail(EGL.BAD_SURFACE);
    },
    eglCreateContext(config, _shared, attributes) {
      if (!configs.includes(config)) return fail(EGL.BAD_CONFIG);
      if ((readAttributes(attributes).get(EGL.CONTEXT_MAJOR_VERSION) ?? 1) > 2) return fail(EGL.BAD_MATCH);
      const surface = contexts.open(host.canvas, buffersOf(config));
      if (!surface) return fail(EGL.BAD_ALLOC);
      context = { surface, config };
      return CONTEXT;
    },
    eglDestroyContext: (handle) => (handle === CONTEXT && context ? ofDisplay.eglTerminate() : fail(EGL.BAD_CONTEXT)),
    eglQueryContext(handle, attribute, value) {
      const known = {
        [EGL.CONFIG_ID]: context?.config,
        [EGL.CONTEXT_CLIENT_TYPE]: EGL.OPENGL_API,
        [EGL.CONTEXT_MAJOR_VERSION]: 2,
        [EGL.RENDER_BUFFER]: EGL.BACK_BUFFER,
      };
      return handle === CONTEXT && context ? answer(value, known[attribute]) : fail(EGL.BAD_CONTEXT);
    },
    eglMakeCurrent(draw, read, handle) {
      if (handle && (handle !== CONTEXT || !context)) return fail(EGL.BAD_CONTEXT);
      if (handle && (draw !== WINDOW || read !== WINDOW)) return fail(EGL.BAD_SURFACE);
      contexts.makeCurrent(handle ? context?.surface : undefined);
      return 1;
    },
    eglSwapBuffers(surface) {
      if (surface !== WINDOW || !context) return fail(EGL.BAD_SURFACE);
      context.surface.gl.swapBuffers();
      return !context.surface.gl.isContextLost() || fail(EGL.CONTEXT_LOST);
    },
    eglQueryString: (name) => (strings[name] ? textOf(strings[name]) : fail(EGL.BAD_PARAMETER)),
  };

  const checked = Object.entries(ofDisplay).map(([name, run]): [string, CFunction] => [
    name,
    (display, ...args) => {
      error = EGL.SUCCESS;
      return display === DISPLAY ? run(...args) : fail(EGL.BAD_DISPLAY);
    },
  ]);

  const finish = (): number => (contexts.current?.gl.finish(), 1);
  return {
    ...Object.fromEntries(checked),
    eglGetDisplay: () => DISPLAY,
    eglGetError() {
      const last = error;
      error = EGL.SUCCESS;
      return last;
    },
    eglBindAPI: (wanted) =>
      [EGL.OPENGL_API, EGL.OPENGL_ES_API].includes(wanted) ? ((api = wanted), 1) : fail(EGL.BAD_PARAMETER),
    eglQueryAPI: () => api,
    eglGetCurrentDisplay: () => (isCurrent() ? DISPLAY : 0),
    eglGetCurrentSurface: () => (isCurrent() ? WINDOW : 0),
    eglGetCurrentContext: () => (isCurrent() ? CONTEXT : 0),
    eglReleaseThread: () => (contexts.makeCurrent(undefined), 1),
    eglWaitClient: finish,
    eglWaitGL: finish,
    eglWaitNative: () => 1,
  };
}
