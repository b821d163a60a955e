// Setting and reading a program's uniforms (OpenGL 2.1, section 2.15.3).
import { listed, unlisted, type Command, type Feature } from "../api/commands.ts";
import { below, invalidOperation, notNegative } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { MAX_IMAGE_UNITS } from "../limits.ts";
import type { Executable } from "./executable.ts";
import { GlslObjects, linkedProgram } from "./objects.ts";

type Location = Executable["locations"][number];

/** The numbers of the call that is being made. */
let given = new Float64Array(64);

const locationIn = ({ locations }: Executable, location: number): Location =>
  locations[location] ?? invalidOperation(`${location} is not the location of a uniform in this program.`);

/** What a call sets, having checked that it has the call's type and shape. Nothing for the location -1. */
function destination(
  gl: Context,
  location: number,
  isFloat: boolean,
  columns: number,
  rows: number,
): Location | undefined {
  const executable = gl.part(GlslObjects).executable ?? invalidOperation("No program is in use.");
  if (location === -1) return undefined;
  const found = locationIn(executable, location);
  const { uniform } = found;
  const takesIt = uniform.scalar === "bool" || isFloat === (uniform.scalar === "f32");
  if (!takesIt || uniform.columns !== columns || uniform.rows !== rows) {
    invalidOperation(`The function does not suit the type of "${uniform.name}".`);
  }
  return found;
}

/** Stores the first `count` of the given numbers. Those that change nothing cost a comparison. */
function store(gl: Context, { uniform, element }: Location, count: number): void {
  const { scalar } = uniform;
  const first = element * uniform.columns * uniform.rows;
  const target = scalar === "f32" ? uniform.values : uniform.integers;
  let differs = false;
  for (let i = 0; i < count; i++) {
    if (scalar === "f32") given[i] = Math.fround(given[i]);
    else if (scalar === "bool") given[i] = Number(given[i] !== 0);
    else if (scalar === "sampler") below(given[i], MAX_IMAGE_UNITS, "The texture unit");
    differs ||= given[i] !== target[first + i];
  }
  if (!differs) return;
  gl.change(uniform.dirty);
  for (let i = 0; i < count; i++) target[first + i] = given[i];
}

/** Reads as many of `count` values as the uniform has room for, and says how many numbers that is. */
function read({ uniform, element }: Location, count: number, values: Pointer): number {
  if (count > 1 && !uniform.isArray) invalidOperation(`"${uniform.name}" is not an array.`);
  const numbers = Math.min(count, uniform.length - element) * uniform.columns * uniform.rows;
  if (given.length < 2 * numbers) given = new Float64Array(2 * numbers);
  values.readInto(given, numbers);
  return numbers;
}

/** Turns matrices that were given by rows into columns, by way of the second half of `given`. */
function transposeGiven(numbers: number, columns: number, rows: number): void {
  given.copyWithin(numbers, 0, numbers);
  for (let i = 0; i < numbers; i++) {
    const within = i % (columns * rows);
    given[i] = given[numbers + i - within + (within % rows) * columns + Math.floor(within / rows)];
  }
}

const commands: Record<string, Command> = {};

for (const rows of [1, 2, 3, 4]) {
  for (const letter of "fi") {
    const isFloat = letter === "f";
    commands[`uniform${rows}${letter}`] = listed((gl, location: number, x: number, y = 0, z = 0, w = 0) => {
      const found = destination(gl, location, isFloat, 1, rows);
      given[0] = x;
      given[1] = y;
      given[2] = z;
      given[3] = w;
      if (found) store(gl, found, rows);
    });
    commands[`uniform${rows}${letter}v`] = listed(
      (gl, location: number, count: number, values: Pointer) => {
        notNegative(count, "count");
        const found = destination(gl, location, isFloat, 1, rows);
        if (found) store(gl, found, read(found, count, values));
      },
      { copies: (_: number, count: number) => count * rows },
    );
  }
  for (const columns of rows > 1 ? [2, 3, 4] : []) {
    commands[`uniformMatrix${columns}${columns === rows ? "" : `x${rows}`}fv`] = listed(
      (gl, location: number, count: number, isByRows: boolean, values: Pointer) => {
        notNegative(count, "count");
        const found = destination(gl, location, true, columns, rows);
        if (!found) return;
        const numbers = read(found, count, values);
        if (isByRows) transposeGiven(numbers, columns, rows);
        store(gl, found, numbers);
      },
      { copies: (_: number, count: number) => count * columns * rows },
    );
  }
}

const getUniform = (convert: (value: number) => number): Command =>
  unlisted((gl, name: number, location: number, out: Pointer) => {
    const { uniform, element } = locationIn(linkedProgram(gl, name), location);
    const size = uniform.columns * uniform.rows;
    const all = uniform.scalar === "f32" ? uniform.values : uniform.integers;
    out.write(Array.from(all.subarray(element * size, (element + 1) * size), convert));
  });

export const uniformFeature: Feature = {
  commands: {
    ...commands,
    getUniformfv: getUniform(Number),
    getUniformiv: getUniform(Math.round),
    getUniformLocation: unlisted((gl, name: number, uniform: Pointer) =>
      linkedProgram(gl, name).locationOf(uniform.text()),
    ),
  },
};
