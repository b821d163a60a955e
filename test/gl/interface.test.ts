import { describe, expect, it, onTestFinished } from "vitest";
import { signatures } from "../../src/gl/api/signatures.ts";
import * as fixed from "../../src/gl/fixed.ts";
import { createContext, wasmImports } from "../../src/gl/index.ts";
import { createDevice, getDevice, idly } from "../support/webgpu.ts";
import { errorsOf, random } from "./support/kit.ts";
import { playOnBackends } from "./support/oracle.ts";
import { xml } from "./support/registry.ts";

const functionsIn = (pattern) =>
  [...(xml.match(pattern) ?? [])].flatMap((text) =>
    [...text.replace(/<require api="gles.*?<\/require>/gs, "").matchAll(/<command name="(\w+)"/g)].map(
      ([, name]) => name,
    ),
  );

async function open(options = {}, create = createContext) {
  const gl = await create({ device: await getDevice(), width: 4, height: 4, ...options });
  onTestFinished(() => gl.destroy());
  return gl;
}

function wasm(gl, memory = new WebAssembly.Memory({ initial: 1, maximum: 4 })) {
  let top = 32768;
  const freed = [];
  const malloc = (size) => (top += (size + 15) & ~15) - ((size + 15) & ~15);
  return { c: wasmImports(gl, { memory, malloc, free: (address) => freed.push(address) }), memory, freed };
}

async function firstPixel(gl) {
  const pixel = new Uint8Array(4);
  await idly(gl.readPixelsAsync(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel));
  return [...pixel];
}

it("has every function of OpenGL 1.0 to 2.1, and of each extension that it names", async () => {
  const gl = await open();
  const { c } = wasm(gl);
  const core = new Set(functionsIn(/<feature api="gl" name="GL_VERSION_[12]_\d".*?<\/feature>/gs));
  const extensions = gl.getString(gl.EXTENSIONS).split(" ");
  const added = extensions.flatMap((name) =>
    functionsIn(new RegExp(`<extension name="${name}"[^>]*[^/]>.*?</extension>`, "gs")),
  );
  expect(core.size).toBe(551);
  expect(added.length).toBeGreaterThan(300);
  const lacks = (name) =>
    typeof c[name] !== "function" || typeof gl[name[2].toLowerCase() + name.slice(3)] !== "function";
  expect([...core, ...added].filter(lacks)).toEqual([]);
});

it("without the readers, names no shader extension and says why a shader fails", async () => {
  const gl = await open({}, fixed.createContext);
  const shader = gl.createShader(gl.FRAGMENT_SHADER);
  const log = new Uint8Array(256);
  gl.shaderSource(shader, 1, ["void main() {}"], null);
  gl.compileShader(shader);
  gl.getShaderInfoLog(shader, 256, null, log);
  expect(gl.getString(gl.EXTENSIONS)).not.toMatch(/shader|_program/);
  expect(new TextDecoder().decode(log)).toContain("unfixed/gl");
  gl.color3f(0, 1, 0);
  gl.rectf(-1, -1, 1, 1);
  expect(await firstPixel(gl)).toEqual([0, 255, 0, 255]);
});

it("puts errors into words if asked", async () => {
  const messages = [];
  const gl = await open({ debug: (message) => messages.push(message) });
  gl.lineWidth(-2);
  gl.enable(0x1234);
  expect(messages).toEqual([
    "GL_INVALID_VALUE in glLineWidth(-2): -2 is not positive.",
    "GL_INVALID_ENUM in glEnable(4660): 0x1234 is not a capability.",
  ]);
  expect([gl.getError(), gl.getError()]).toEqual([gl.INVALID_VALUE, 0]);
});

describe("wasmImports", () => {
  it.each([false, true])(
    "reads client arrays when it draws, from a memory that has grown (shared: %s)",
    async (shared) => {
      const gl = await open();
      const { c, memory } = wasm(gl, new WebAssembly.Memory({ initial: 1, maximum: 4, shared }));
      c.glEnableClientState(gl.VERTEX_ARRAY);
      c.glColor3fv(16);
      c.glVertexPointer(2, gl.FLOAT, 0, 70_001);
      memory.grow(1);
      new Uint8Array(memory.buffer).set(new Uint8Array(Float32Array.of(-1, -1, 3, -1, -1, 3).buffer), 70_001);
      c.glColor4ui(-1, 0, 0, -1);
      c.glDrawArrays(gl.TRIANGLES, 0, 3);
      expect([await firstPixel(gl), c.glGetError()]).toEqual([[255, 0, 0, 255], 0]);
    },
  );

  it("gives strings and mapped buffers in the caller's memory", async () => {
    const gl = await open();
    const { c, memory, freed } = wasm(gl);
    const bytes = new Uint8Array(memory.buffer);
    const version = c.glGetString(gl.VERSION);
    expect(new TextDecoder().decode(bytes.subarray(version, bytes.indexOf(0, version)))).toBe("2.1 unfixed");
    expect(c.glGetString(gl.VERSION)).toBe(version);
    bytes.set([1, 2, 3], 8);
    c.glBindBufferARB(gl.ARRAY_BUFFER, 7);
    c.glBufferDataARB(gl.ARRAY_BUFFER, 3, 8, gl.STREAM_DRAW);
    const mapped = c.glMapBuffer(gl.ARRAY_BUFFER, gl.WRITE_ONLY);
    bytes[mapped + 1] = 9;
    c.glUnmapBuffer(gl.ARRAY_BUFFER);
    c.glGetBufferSubData(gl.ARRAY_BUFFER, 0, 3, 20);
    expect([[...bytes.subarray(20, 23)], freed]).toEqual([[1, 9, 3], [mapped]]);
  });

  it("refuses a pointer or an index outside the memory or a buffer", async () => {
    const gl = await open();
    const { c, memory } = wasm(gl);
    new Uint32Array(memory.buffer).set([0, 1, 2 ** 31], 4);
    c.glEnableClientState(gl.VERTEX_ARRAY);
    c.glVertexPointer(2, gl.FLOAT, 0, 65_536 - 16);
    const calls = [
      () => c.glLoadMatrixf(65_536 - 60),
      () => c.glColor3fv(-4),
      () => c.glGetIntegerv(gl.VIEWPORT, 0),
      () => c.glDrawArrays(gl.TRIANGLES, 0, 3),
      () => c.glDrawArrays(gl.TRIANGLES, 0, 3000),
      () => c.glDrawElements(gl.TRIANGLES, 3, gl.UNSIGNED_INT, 16),
      () => (
        c.glBindBuffer(gl.ARRAY_BUFFER, 1),
        c.glBufferData(gl.ARRAY_BUFFER, 16, 0, gl.STATIC_DRAW),
        c.glVertexPointer(2, gl.FLOAT, 0, 0),
        c.glDrawArrays(gl.TRIANGLES, 0, 3)
      ),
    ];
    expect(errorsOf(gl, calls)).toEqual(calls.map(() => gl.INVALID_OPERATION));
    expect(await firstPixel(gl)).toEqual([0, 0, 0, 0]);
  });
});

it("reports a lost device once, and then does nothing", async () => {
  const device = await createDevice();
  const reasons = [];
  const gl = await open({ device, onLost: (reason) => reasons.push(reason) });
  gl.rectf(-1, -1, 1, 1);
  device.destroy();
  await idly(device.lost);
  gl.rectf(-1, -1, 1, 1);
  gl.lineWidth(-1);
  gl.flush();
  gl.swapBuffers();
  expect([reasons.length, gl.isContextLost(), gl.getError(), gl.genLists(1)]).toEqual([1, true, 0, 0]);
});

it("holds no more on the device after 10,000 frames that create and delete than after 100", async () => {
  const device = await getDevice();
  const alive = new Set();
  const counted = (make) => (descriptor) => {
    const resource = make.call(device, descriptor);
    const { destroy } = resource;
    alive.add(Object.assign(resource, { destroy: () => (alive.delete(resource), destroy.call(resource)) }));
    return resource;
  };
  Object.assign(device, { createBuffer: counted(device.createBuffer), createTexture: counted(device.createTexture) });
  const gl = await open();
  const [names, corners] = [new Uint32Array(1), new Float32Array(400)];
  const frames = async (count) => {
    for (let frame = 0; frame < count; frame++) {
      gl.genTextures(1, names);
      gl.bindTexture(gl.TEXTURE_2D, names[0]);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, names);
      const list = gl.genLists(1);
      gl.newList(list, gl.COMPILE);
      gl.rectf(0, 0, 1, 1);
      gl.endList();
      gl.callList(list);
      gl.deleteLists(list, 1);
      gl.deleteTextures(1, names);
      gl.genBuffers(1, names);
      gl.bindBuffer(gl.ARRAY_BUFFER, names[0]);
      gl.bufferData(gl.ARRAY_BUFFER, 1600, corners, gl.STATIC_DRAW);
      gl.vertexPointer(2, gl.FLOAT, 0, 0);
      gl.drawArrays(gl.TRIANGLES, 0, 198);
      gl.deleteBuffers(1, names);
      if (frame % 100 === 99) await firstPixel(gl);
    }
    return alive.size;
  };
  gl.enable(gl.TEXTURE_2D);
  gl.enableClientState(gl.VERTEX_ARRAY);
  try {
    const early = await frames(100);
    expect(early).toBeGreaterThan(0);
    expect(await frames(10_000)).toBeLessThanOrEqual(early);
    expect(gl.getError()).toBe(0);
  } finally {
    delete device.createBuffer;
    delete device.createTexture;
  }
});

/** Calls with arguments that are often valid, so that they get past the first check. */
function fuzz(gl, seed, count) {
  const next = random(seed);
  const pick = (items) => items[Math.floor(next() * items.length)];
  const enums = Object.entries(gl).filter(([, value]) => typeof value === "number");
  const like = (pattern) => enums.filter(([name]) => pattern.test(name)).map(([, value]) => value);
  const groups = [
    /./,
    /^TEXTURE_([123]D|CUBE_MAP(_POSITIVE_X)?|RECTANGLE_ARB)$/,
    /^(RGBA?8?|ALPHA|LUMINANCE|BGRA|DEPTH_COMPONENT|STENCIL_INDEX)$/,
    /^(UNSIGNED_(BYTE|SHORT|INT)|FLOAT|SHORT)$/,
    /^(FRONT|BACK|FRONT_AND_BACK|LINE|POINT|FILL)$/,
    /_ARRAY$|BUFFER$/,
    /^(LIGHTING|LIGHT0|FOG|BLEND|\w+_TEST|\w+_SMOOTH|\w+_STIPPLE|COLOR_LOGIC_OP|CLIP_PLANE0|CULL_FACE)$/,
  ].map(like);
  const small = () => Math.floor(next() * 5);
  const argument = (code, usual) => {
    if (code === "*c" || code === "*t") return code === "*c" ? "name" : ["void main() { gl_Position = gl_Vertex; }"];
    if (code[0] === "*" || code[0] === "&")
      return next() < 0.1 ? pick([null, 3]) : Float32Array.from({ length: pick([1, 64, 4096]) }, small);
    if (next() < 0.03) return pick([-1, 2 ** 31 - 1, -(2 ** 31), NaN, Infinity, 1e30, 300]);
    if (code === "f" || code === "d") return next() * 4 - 1;
    return code === "u" && next() < 0.8 ? (usual ?? pick(pick(groups))) : small();
  };
  const names = Object.keys(signatures);
  const common = names.filter((name) =>
    /^(enable|draw|tex(Sub)?Image|copy|bind|polygonMode|lineWidth|clear$|bitmap|callList$|vertexPointer)/.test(name),
  );
  let accepted = 0;
  for (let i = 0; i < count; i++) {
    const name = pick(next() < 0.4 ? common : names);
    const codes = signatures[name].split(":")[0].match(/[*&]?\w/g) ?? [];
    // It tries again until the call is taken, as most are not at first.
    for (let attempt = 0; attempt < 12; attempt++) {
      gl[name](...codes.map((code) => argument(code)));
      if (name === "begin") gl.end();
      if (gl.getError() === 0 && ++accepted) break;
    }
    if (next() < 0.02) {
      gl.endList();
      gl.renderMode(gl.RENDER);
      gl.begin(Math.floor(next() * 10));
      for (let vertex = 0; vertex < 5; vertex++) gl.vertex2f(next(), next());
      gl.end();
    }
  }
  gl.endList();
  gl.bindFramebuffer(gl.FRAMEBUFFER, 0);
  gl.readBuffer(gl.FRONT);
  gl.getError();
  return accepted;
}

const seeds = process.env.GL_FUZZ_SEEDS?.split(",").map(Number) ?? [1, 2];

it.each(seeds)("survives random calls, from seed %i", async (seed) => {
  for (const { result } of await playOnBackends((gl) => fuzz(gl, seed, 2000), { inPage: true }))
    expect(result).toBeGreaterThan(2000 / 3);
});

it("asks the device for the same position from every program", async () => {
  const variants = [];
  const gl = await open({ onVariant: (variant) => variants.push(variant) });
  gl.rectf(-1, -1, 1, 1);
  gl.flush();
  expect(JSON.stringify(variants)).toContain("@builtin(position) @invariant");
});

it("takes pixels from shared memory", async () => {
  const gl = await open();
  gl.drawPixels(1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(new SharedArrayBuffer(4)).fill(99));
  expect([...(await firstPixel(gl))]).toEqual([99, 99, 99, 99]);
});
