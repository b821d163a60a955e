// The half of the Emscripten library that runs at link time. It puts a function in Emscripten's table for each that the
// runtime has, and Emscripten copies the text of those that the program uses into its output.
// The build defines `unfixedNames` and `unfixedRuntimeName` above this. Emscripten 3.1.6 must be able to parse it.
(function () {
  const library = LibraryManager.library;
  const threads = typeof PTHREADS === "undefined" ? USE_PTHREADS : PTHREADS;

  const conflicts = {
    LEGACY_GL_EMULATION: [LEGACY_GL_EMULATION, "unfixed replaces that emulation"],
    FULL_ES2: [FULL_ES2 || FULL_ES3, "unfixed has client arrays and mapped buffers without it or -sFULL_ES3"],
    OFFSCREEN_FRAMEBUFFER: [OFFSCREEN_FRAMEBUFFER, "unfixed always draws off screen and swaps"],
    OFFSCREENCANVAS_SUPPORT: [OFFSCREENCANVAS_SUPPORT, "unfixed draws on the page's own thread"],
    PROXY_TO_PTHREAD: [PROXY_TO_PTHREAD, "unfixed draws on the page's own thread"],
    MINIMAL_RUNTIME: [MINIMAL_RUNTIME, "unfixed needs the full runtime to hold main until it has a device"],
    MEMORY64: [MEMORY64, "unfixed takes 32-bit pointers"],
  };
  for (const [flag, [isSet, reason]] of Object.entries(conflicts))
    if (isSet) error(`-s${flag} cannot be linked with unfixed's flags: ${reason}. Remove it.`);

  /** Removes entries with their dependencies, signatures and other annotations. */
  function remove(matches) {
    for (const key of Object.keys(library)) if (matches(key.replace(/(?<=.)(__[a-z0-9]+)+$/, ""))) delete library[key];
  }

  /** Those of the names that are in this version's library. Older versions always have the rest. */
  const inLibrary = (...names) => names.filter((name) => name in library);

  const entries = {
    $unfixedInstance: undefined,
    $unfixedInstance__deps: ["$unfixedAttach", "$unfixedCalls"],
    $unfixedInstance__postset: `${threads ? "if (!ENVIRONMENT_IS_PTHREAD) " : ""}unfixedInstance = unfixedAttach(${unfixedRuntimeName});`,
    $unfixedCalls: [],

    $unfixedAttach__deps: [
      ...["malloc", "free", "$stringToNewUTF8", "$dynCall", "$callUserCallback", "$runtimeKeepalivePush"],
      ...inLibrary("$UTF8ToString", "$addFunction", "$addRunDependency", "$removeRunDependency", "$wasmMemory"),
    ],
    // This is the `Host` of host.ts. Names that the runtime shares are quoted, so that Closure leaves them.
    // prettier-ignore
    $unfixedAttach: function (createRuntime) {
      const runtime = createRuntime({
        get "settings"() { return Module["unfixed"] || {}; },
        get "canvas"() { return Module["canvas"]; },
        get "memory"() { return wasmMemory; },
        "calls": unfixedCalls,
        "malloc": (size) => _malloc(size),
        "free": (address) => _free(address),
        "readText": (address) => UTF8ToString(address >>> 0),
        "newText": (text) => stringToNewUTF8(text),
        "addFunction": (run, signature) => addFunction(run, signature),
        "callBack": (pointer, args) => {
          let isRunning = false;
          callUserCallback(() => {
            dynCall("v" + "i".repeat(args.length), pointer, args);
            isRunning = true;
          });
          return isRunning;
        },
        "isAsleep": () => typeof Asyncify === "object" && Boolean(Asyncify.currData),
        "unwind": () => { runtimeKeepalivePush(); throw "unwind"; },
        "warn": (message) => err("unfixed: " + message),
        "abort": (message) => abort(message),
      });
      Module["destroyGl"] = runtime["destroy"];
      addRunDependency("unfixed");
      runtime["start"](typeof unfixedBackend === "string" ? unfixedBackend : undefined).then(
        () => removeRunDependency("unfixed"),
        (error) => abort("unfixed could not start OpenGL. " + error.message),
      );
      return runtime;
    },

    // What Emscripten's SDL 1, GLFW and HTML5 libraries use of its WebGL library.
    $GL__deps: ["$unfixedInstance", "$GLctx"],
    $GL: {
      contexts: [],
      createContext: function (canvas, attributes) {
        // SDL 1 does not pass on SDL_GL_DOUBLEBUFFER.
        attributes["doubleBuffer"] = typeof SDL !== "object" || SDL.glAttributes[5] !== 0;
        GL.contexts = unfixedInstance["bridge"]["contexts"];
        return unfixedInstance["bridge"]["createContext"](canvas, attributes);
      },
      getContext: function (handle) {
        return GL.contexts[handle];
      },
      makeContextCurrent: function (handle) {
        GL.currentContext = GL.contexts[handle];
        Module["ctx"] = GLctx = GL.currentContext && GL.currentContext["GLctx"];
        return unfixedInstance["bridge"]["makeContextCurrent"](handle);
      },
      deleteContext: function (handle) {
        if (GL.currentContext === GL.contexts[handle]) GL.makeContextCurrent(0);
        unfixedInstance["bridge"]["deleteContext"](handle);
      },
    },
    $GLctx: undefined,
    $webglGetExtensions__deps: ["$GL"],
    $webglGetExtensions: function () {
      return GLctx["getSupportedExtensions"]();
    },
  };

  // Emscripten refuses explicitSwapControl without an offscreen canvas. Here the first commit is what turns it on.
  const swapControl = C_STRUCTS.EmscriptenWebGLContextAttributes.explicitSwapControl;
  entries.emscripten_webgl_create_context__deps = ["emscripten_webgl_do_create_context"];
  entries.emscripten_webgl_create_context = new Function(
    "target, attributes",
    `const asked = HEAP8[attributes + ${swapControl}];
    HEAP8[attributes + ${swapControl}] = 0;
    const handle = _emscripten_webgl_do_create_context(target, attributes);
    HEAP8[attributes + ${swapControl}] = asked;
    return handle;`,
  );

  unfixedNames.gl.forEach(([name, signature], index) => {
    const args = [...signature.slice(1)].map((_, i) => `a${i}`).join();
    entries[name] = new Function(args, `return unfixedCalls[${index}](${args});`);
    entries[`${name}__deps`] = ["$unfixedInstance"];
    entries[`${name}__sig`] = signature;
  });
  for (const name of unfixedNames.windows) {
    entries[name] = new Function(`return unfixedInstance["functions"]["${name}"].apply(null, arguments);`);
    entries[`${name}__deps`] = ["$unfixedInstance"];
  }
  // The button that Emscripten's own page has for full screen needs this.
  entries.glutCreateWindow__deps.push("$Browser");

  // What is left of WebGL, such as OpenGL ES 3, would fail as it ran. Without it, the linker names what is missing.
  const ofWebGl = /^(gl[A-Z]|glut|emscripten_webgl_get_(program|shader|vertex|uniform|parameter))/;
  remove((name) => name in entries || ofWebGl.test(name));
  Object.assign(library, entries);
})();
