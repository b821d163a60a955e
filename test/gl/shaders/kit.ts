// What the scenes of the shaders' tests share.
import { ask, generate, noise, random } from "../support/kit.ts";
import type { Gl } from "../support/oracle.ts";

/** The seeds of a random test. SEEDS=50 tries more. */
export const seeds = (count: number) => Array.from({ length: Number(process.env.SEEDS ?? count) }, (_, i) => i + 1);

export function dice(seed: number) {
  const next = random(seed);
  const between = (low: number, high: number) => low + (high - low) * next();
  return {
    between,
    chance: (share = 0.5) => next() < share,
    pick: (list) => list[Math.floor(next() * list.length)],
    numbers: (count: number, low = 0, high = 1) => Float32Array.from({ length: count }, () => between(low, high)),
  };
}

/** Gives each case its own square of the window as the viewport, and undoes whatever state it sets. */
export function inCells(gl: Gl, cases: (() => void)[], size = 8, perRow = 4) {
  cases.forEach((draw, i) => {
    gl.pushAttrib(gl.ALL_ATTRIB_BITS);
    gl.viewport((i % perRow) * size, Math.floor(i / perRow) * size, size, size);
    draw();
    gl.popAttrib();
    // Mesa does not restore this one.
    gl.disable(gl.COLOR_SUM);
  });
}

/** Two triangles that fill the viewport. `corner` gives a vertex its attributes, from its x and y of 0 or 1. */
export function fill(gl: Gl, corner = (x: number, y: number) => gl.texCoord2f(x, y), z = 0) {
  gl.begin(gl.TRIANGLE_STRIP);
  for (let i = 0; i < 4; i++) {
    corner(i & 1, i >> 1);
    gl.vertex3f(2 * (i & 1) - 1, 2 * (i >> 1) - 1, z);
  }
  gl.end();
}

/** Binds a new texture of noise, with every level down from `size`. */
export function noisyTexture(
  gl: Gl,
  target: number,
  { format = gl.RGBA8, size = 4, seed = 1, filter = gl.LINEAR } = {},
) {
  gl.bindTexture(target, generate(gl, "genTextures"));
  const isDepth = format === gl.DEPTH_COMPONENT24;
  const faces =
    target === gl.TEXTURE_CUBE_MAP ? [0, 1, 2, 3, 4, 5].map((i) => gl.TEXTURE_CUBE_MAP_POSITIVE_X + i) : [target];
  for (let level = 0; size >> level && (level === 0 || target !== gl.TEXTURE_RECTANGLE_ARB); level++) {
    const n = size >> level;
    for (const face of faces) {
      const rest = [
        0,
        isDepth ? gl.DEPTH_COMPONENT : gl.RGBA,
        gl.UNSIGNED_BYTE,
        noise(4 * n ** 3, seed + level + face),
      ];
      if (target === gl.TEXTURE_1D) gl.texImage1D(face, level, format, n, ...rest);
      else if (target === gl.TEXTURE_3D) gl.texImage3D(face, level, format, n, n, n, ...rest);
      else gl.texImage2D(face, level, format, n, n, ...rest);
    }
  }
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, filter);
}

export function compile(gl: Gl, type: number, text: string) {
  const shader = gl.createShader(type);
  gl.shaderSource(shader, 1, [text], null);
  gl.compileShader(shader);
  return shader;
}

export function readText(gl: Gl, name: string, ...parameters: unknown[]) {
  const [bytes, length] = [new Uint8Array(4096), new Int32Array(1)];
  gl[name](...parameters, bytes.length, length, bytes);
  return String.fromCharCode(...bytes.subarray(0, length[0]));
}

/** Links a program, whether or not that succeeds. A stage is a text, a list of texts, or absent. */
export function link(gl: Gl, vertex?: string | string[], fragment?: string | string[], locations = {}) {
  const program = gl.createProgram();
  for (const text of [vertex ?? []].flat()) gl.attachShader(program, compile(gl, gl.VERTEX_SHADER, text));
  for (const text of [fragment ?? []].flat()) gl.attachShader(program, compile(gl, gl.FRAGMENT_SHADER, text));
  for (const [name, index] of Object.entries(locations)) gl.bindAttribLocation(program, index, name);
  gl.linkProgram(program);
  return program;
}

export function use(gl: Gl, vertex?: string | string[], fragment?: string | string[], locations = {}) {
  const program = link(gl, vertex, fragment, locations);
  if (!ask(gl, "getProgramiv", [program, gl.LINK_STATUS])[0])
    throw new Error(readText(gl, "getProgramInfoLog", program));
  gl.useProgram(program);
  return program;
}

/** Loads an assembly program into a new object, and gives the position of its error, or -1. */
export function load(
  gl: Gl,
  text: string,
  target = text.includes("ARBvp") ? gl.VERTEX_PROGRAM_ARB : gl.FRAGMENT_PROGRAM_ARB,
) {
  gl.bindProgramARB(target, generate(gl, "genProgramsARB"));
  const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
  gl.programStringARB(target, gl.PROGRAM_FORMAT_ASCII_ARB, bytes.length, bytes);
  return ask(gl, "getIntegerv", [gl.PROGRAM_ERROR_POSITION_ARB])[0];
}

/** Gives lights, materials, planes, fog, points and matrices values that differ from one another. */
export function variedState(gl: Gl, seed: number) {
  const { numbers, between } = dice(seed);
  gl.matrixMode(gl.MODELVIEW);
  gl.loadMatrixf(numbers(16, -0.2, 0.2).map((value, i) => (i % 4 === 3 ? 0 : value) + Number(i % 5 === 0)));
  for (const light of [gl.LIGHT0, gl.LIGHT3]) {
    for (const name of [gl.AMBIENT, gl.DIFFUSE, gl.SPECULAR, gl.POSITION, gl.SPOT_DIRECTION])
      gl.lightfv(light, name, numbers(4));
    for (const name of [gl.SPOT_EXPONENT, gl.CONSTANT_ATTENUATION, gl.LINEAR_ATTENUATION, gl.QUADRATIC_ATTENUATION]) {
      gl.lightf(light, name, between(0, 1));
    }
    gl.lightf(light, gl.SPOT_CUTOFF, between(10, 80));
  }
  for (const face of [gl.FRONT, gl.BACK]) {
    for (const name of [gl.AMBIENT, gl.DIFFUSE, gl.SPECULAR, gl.EMISSION, gl.SHININESS])
      gl.materialfv(face, name, numbers(4));
  }
  gl.lightModelfv(gl.LIGHT_MODEL_AMBIENT, numbers(4));
  gl.clipPlane(gl.CLIP_PLANE2, Float64Array.from(numbers(4)));
  for (const name of [gl.FOG_COLOR, gl.FOG_DENSITY, gl.FOG_START]) gl.fogfv(name, numbers(4));
  gl.fogf(gl.FOG_END, 3);
  gl.pointSize(0.75);
  gl.pointParameterfv(gl.POINT_DISTANCE_ATTENUATION, numbers(3));
  gl.pointParameterf(gl.POINT_SIZE_MIN, 0.25);
  gl.pointParameterf(gl.POINT_SIZE_MAX, 0.5);
  gl.depthRange(0.25, 0.875);
  gl.activeTexture(gl.TEXTURE1);
  gl.texEnvfv(gl.TEXTURE_ENV, gl.TEXTURE_ENV_COLOR, numbers(4));
  for (const name of [gl.EYE_PLANE, gl.OBJECT_PLANE]) gl.texGenfv(gl.R, name, numbers(4));
  for (const mode of [gl.TEXTURE, gl.PROJECTION, gl.MATRIX0_ARB + 2]) {
    gl.matrixMode(mode);
    gl.loadMatrixf(numbers(16, -0.2, 0.2).map((value, i) => value + Number(i % 5 === 0)));
  }
  gl.activeTexture(gl.TEXTURE0);
  gl.matrixMode(gl.MODELVIEW);
}
