// llvmpipe as OpenGL 2.1, through OSMesa, with the names and argument types of `unfixed/gl`'s context.
import koffi from "koffi";
import { commands, enums } from "./registry.ts";
import type { Gl, Outcome, Scene, Window } from "./scene.ts";

const scalars: [RegExp, string][] = [
  [/^const GL(char|charARB) \*$|^const GLubyte \*return$/, "str"],
  [/^const GL(char|charARB) \*(const)?\*$/, "const char **"],
  [/\*/, "void *"],
  [/^void/, "void"],
  [/^GL(float|clampf)/, "float"],
  [/^GL(double|clampd)/, "double"],
  [/^GL(intptr|sizeiptr|u?int64)/, "int64_t"],
  [/^GL(boolean|ubyte)/, "uint8_t"],
  [/^GLbyte/, "int8_t"],
  [/^GLushort/, "uint16_t"],
  [/^GLshort/, "int16_t"],
  [/^GL(int|sizei)/, "int"],
  [/^/, "uint32_t"],
];
const nativeType = (type: string) => scalars.find(([pattern]) => pattern.test(type))![1];

function load() {
  const setenv = koffi.load("libc.so.6").func("int setenv(str, str, int)");
  setenv("MESA_GL_VERSION_OVERRIDE", "2.1", 1);
  setenv("MESA_GLSL_VERSION_OVERRIDE", "120", 1);
  const library = koffi.load("libOSMesa.so.8");
  return {
    create: library.func("void *OSMesaCreateContextExt(uint32_t, int, int, int, void *)"),
    makeCurrent: library.func("uint8_t OSMesaMakeCurrent(void *, void *, uint32_t, int, int)"),
    destroy: library.func("void OSMesaDestroyContext(void *)"),
    address: library.func("void *OSMesaGetProcAddress(str)"),
  };
}

let osMesa: ReturnType<typeof load>;

/** Every array that llvmpipe has a pointer to, which must outlive the scene. */
const held: unknown[] = [];
const called = new Set<string>();

function pointer(value: unknown) {
  if (typeof value === "number") return BigInt(value);
  const bytes = typeof value === "string" ? Buffer.from(`${value}\0`) : value;
  held.push(bytes);
  return bytes ?? null;
}

function bind(name: string) {
  const command = commands.get(`gl${name[0].toUpperCase()}${name.slice(1)}`);
  if (!command) return undefined;
  const types = command.parameters.map(({ type }) => nativeType(type));
  const address = osMesa.address(`gl${name[0].toUpperCase()}${name.slice(1)}`);
  const native = koffi.decode(address, koffi.proto(nativeType(`${command.result}return`), types));
  const convert = (value: unknown, i: number) => {
    if (types[i] !== "void *") return typeof value === "boolean" ? Number(value) : value;
    const isFloats = Array.isArray(value) && command.parameters[i].type.includes("GLfloat");
    return pointer(isFloats ? Float32Array.from(value) : value);
  };
  return (...values: unknown[]) => {
    if (values.length !== types.length) throw new Error(`gl.${name} takes ${types.length} arguments.`);
    called.add(name);
    const result = native(...values.map(convert));
    return name.startsWith("mapBuffer") && result ? mappedBytes(result, values[0]) : result;
  };
}

function mappedBytes(address: bigint, target: unknown) {
  const size = new Int32Array(1);
  gl.getBufferParameteriv(target, gl.BUFFER_SIZE, size);
  return new Uint8Array(koffi.view(address, size[0]));
}

const gl: Gl = new Proxy<Gl>(
  { ...enums },
  {
    get(known, name: string) {
      known[name] ??= bind(name);
      if (known[name] === undefined) throw new Error(`gl.xml has no gl.${name}.`);
      return known[name];
    },
  },
);

/** Plays a scene in a new context. The outcome also names the functions that it called. */
export async function playOnMesa(scene: Scene, { width, height }: Window): Promise<Outcome & { called: string[] }> {
  osMesa ??= load();
  const pixels = new Uint8Array(width * height * 4);
  const context = osMesa.create(gl.RGBA, 24, 8, 16, null);
  if (!osMesa.makeCurrent(context, pixels, gl.UNSIGNED_BYTE, width, height)) throw new Error("OSMesa did not start.");
  try {
    // OSMesa hands one window's storage on to the next of its size.
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT | gl.ACCUM_BUFFER_BIT);
    called.clear();
    const result = await scene(gl);
    const error = gl.getError();
    gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
    gl.finish();
    return { result, error, pixels, called: [...called] };
  } finally {
    osMesa.makeCurrent(null, null, 0, 0, 0);
    osMesa.destroy(context);
    held.length = 0;
  }
}
