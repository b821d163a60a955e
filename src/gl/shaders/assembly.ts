// The objects and commands of ARB_vertex_program and ARB_fragment_program.
import { locate } from "../../base/source.ts";
import type { Stage } from "../../ir/module.ts";
import { assemblyLimits, type Counts } from "../../read/arb/limits.ts";
import { listed, staged, unlisted, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { below, invalidEnum, invalidOperation, notNegative, oneOf } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { nameCommands, Names } from "../names.ts";
import { Dirty } from "../state/dirty.ts";
import { NO_READERS, type UserStage } from "./user-stage.ts";

const newBank = (): Float32Array => new Float32Array(4 * assemblyLimits.bankSize);

class AssemblyProgram {
  readonly name: number;
  readonly target: Stage;
  readonly local = newBank();
  bytes: Uint8Array = new Uint8Array(0);
  counts: Counts | undefined;
  /** Nothing until a text has loaded. */
  stage: UserStage | undefined;

  constructor(name: number, target: Stage) {
    this.name = name;
    this.target = target;
  }
}

class AssemblyTarget {
  readonly env = newBank();
  /** The program that the name 0 stands for. */
  readonly initial: AssemblyProgram;
  bound: AssemblyProgram;

  constructor(stage: Stage) {
    this.bound = this.initial = new AssemblyProgram(0, stage);
  }
}

export class AssemblyPrograms {
  readonly names = new Names<AssemblyProgram>();
  readonly vertex = new AssemblyTarget("vertex");
  readonly fragment = new AssemblyTarget("fragment");
  /** Of the last text that was given. */
  errorPosition = -1;
  errorString = "";
}

function targetOf(gl: Context, target: number): AssemblyTarget {
  if (target === GL.VERTEX_PROGRAM_ARB) return gl.part(AssemblyPrograms).vertex;
  return target === GL.FRAGMENT_PROGRAM_ARB
    ? gl.part(AssemblyPrograms).fragment
    : invalidEnum(target, "a program target");
}

function bind(gl: Context, target: AssemblyTarget, program: AssemblyProgram): void {
  if (target.bound === program) return;
  gl.change(Dirty.program | Dirty.pipeline);
  target.bound = program;
}

/** A program that does not load leaves the object as it was. */
function load(gl: Context, { bound, env }: AssemblyTarget, bytes: Uint8Array): void {
  const programs = gl.part(AssemblyPrograms);
  const refuse = (position: number, message: string): never => {
    programs.errorPosition = position;
    return invalidOperation((programs.errorString = message));
  };
  const { readAssembly, assemblyStage } = gl.setup.readers ?? refuse(0, NO_READERS);
  // A character for each byte, so that a position counts bytes.
  const text = new TextDecoder("latin1").decode(bytes);
  const assembly = readAssembly(bound.target, text);
  if (assembly instanceof Error) {
    const { line, column } = locate({ source: { name: "", text }, offset: assembly.position });
    return refuse(assembly.position, `line ${line}, column ${column}: ${assembly.message}`);
  }
  gl.change(Dirty.program | Dirty.pipeline);
  bound.bytes = bytes;
  bound.counts = assembly.counts;
  bound.stage = assemblyStage(assembly, { env, local: bound.local });
  programs.errorPosition = -1;
  programs.errorString = "";
}

const given = new Float32Array(4);

function parameterCommands(bank: string, bankOf: (target: AssemblyTarget) => Float32Array): Record<string, Command> {
  const startOf = (index: number): number => 4 * below(index, assemblyLimits.bankSize, "index");
  const store = (gl: Context, target: number, index: number): void => {
    const values = bankOf(targetOf(gl, target));
    const at = startOf(index);
    let same = 0;
    while (same < 4 && values[at + same] === given[same]) same++;
    if (same === 4) return;
    gl.change(Dirty.uniforms);
    values.set(given, at);
  };
  const set = listed((gl, target: number, index: number, x: number, y: number, z: number, w: number) => {
    given[0] = x;
    given[1] = y;
    given[2] = z;
    given[3] = w;
    store(gl, target, index);
  });
  const setVector = listed(
    (gl, target: number, index: number, values: Pointer) => {
      values.readInto(given, 4);
      store(gl, target, index);
    },
    { copies: () => 4 },
  );
  const get = unlisted((gl, target: number, index: number, out: Pointer) =>
    out.write(bankOf(targetOf(gl, target)).subarray(startOf(index), startOf(index) + 4)),
  );
  return Object.fromEntries(
    [..."fd"].flatMap((letter) => [
      [`program${bank}Parameter4${letter}ARB`, set],
      [`program${bank}Parameter4${letter}vARB`, setVector],
      [`getProgram${bank}Parameter${letter}vARB`, get],
    ]),
  );
}

const answers = new Map<number, (program: AssemblyProgram) => number>([
  [GL.PROGRAM_LENGTH_ARB, ({ bytes }) => bytes.length],
  [GL.PROGRAM_FORMAT_ARB, () => GL.PROGRAM_FORMAT_ASCII_ARB],
  [GL.PROGRAM_BINDING_ARB, ({ name }) => name],
  [GL.PROGRAM_UNDER_NATIVE_LIMITS_ARB, ({ stage }) => Number(!!stage)],
  [GL.MAX_PROGRAM_ENV_PARAMETERS_ARB, () => assemblyLimits.bankSize],
  [GL.MAX_PROGRAM_LOCAL_PARAMETERS_ARB, () => assemblyLimits.bankSize],
]);

// Each of these has four enums in a row: its count, its limit, and the same again as "native".
for (const [first, what] of [
  [GL.PROGRAM_INSTRUCTIONS_ARB, "instructions"],
  [GL.PROGRAM_TEMPORARIES_ARB, "temporaries"],
  [GL.PROGRAM_PARAMETERS_ARB, "parameters"],
  [GL.PROGRAM_ATTRIBS_ARB, "attributes"],
  [GL.PROGRAM_ADDRESS_REGISTERS_ARB, "addressRegisters"],
] as const) {
  for (const at of [first, first + 2]) {
    answers.set(at, ({ counts }) => counts?.[what] ?? 0);
    answers.set(at + 1, ({ target }) =>
      what === "addressRegisters" && target === "fragment" ? 0 : assemblyLimits[what],
    );
  }
}

// A fragment program has twelve more: these three counts, then the same as "native", then the limits of all six.
const fragmentCounts = [
  ({ instructions, lookups }: Counts) => instructions - lookups,
  ({ lookups }: Counts) => lookups,
  ({ indirections }: Counts) => indirections,
];

function answer(program: AssemblyProgram, pname: number): number {
  const which = pname - GL.PROGRAM_ALU_INSTRUCTIONS_ARB;
  if (program.target === "vertex" || which < 0 || which >= 12) {
    return answers.get(pname)?.(program) ?? invalidEnum(pname, "a parameter of this program");
  }
  return which >= 6 ? assemblyLimits.instructions : program.counts ? fragmentCounts[which % 3](program.counts) : 0;
}

const names = nameCommands(
  ["ProgramARB", "ProgramsARB"],
  (gl) => gl.part(AssemblyPrograms).names,
  (gl, program) => {
    const target = gl.part(AssemblyPrograms)[program.target];
    if (target.bound === program) bind(gl, target, target.initial);
  },
);

export const assemblyFeature: Feature = {
  queries: { [GL.PROGRAM_ERROR_POSITION_ARB]: (gl) => gl.part(AssemblyPrograms).errorPosition },
  strings: { [GL.PROGRAM_ERROR_STRING_ARB]: (gl) => gl.part(AssemblyPrograms).errorString },
  commands: {
    ...names,
    ...parameterCommands("Env", ({ env }) => env),
    ...parameterCommands("Local", ({ bound }) => bound.local),
    bindProgramARB: listed((gl, which: number, name: number) => {
      const target = targetOf(gl, which);
      const stage = target.initial.target;
      const { names } = gl.part(AssemblyPrograms);
      const program = name ? names.obtain(name, () => new AssemblyProgram(name, stage)) : target.initial;
      if (program.target !== stage) invalidOperation(`${name} is a ${program.target} program.`);
      bind(gl, target, program);
    }),
    programStringARB: staged((gl, which: number, format: number, length: number, text: Pointer) => {
      const target = targetOf(gl, which);
      oneOf(format, [GL.PROGRAM_FORMAT_ASCII_ARB], "a program format");
      notNegative(length, "len");
      const bytes =
        typeof text.value === "string" ? new TextEncoder().encode(text.text(length)) : text.bytes(length).slice();
      return () => load(gl, target, bytes);
    }),
    getProgramivARB: unlisted((gl, target: number, pname: number, out: Pointer) =>
      out.write([answer(targetOf(gl, target).bound, pname)]),
    ),
    getProgramStringARB: unlisted((gl, target: number, pname: number, out: Pointer) => {
      const { bytes } = targetOf(gl, target).bound;
      oneOf(pname, [GL.PROGRAM_STRING_ARB], "GL_PROGRAM_STRING_ARB");
      out.bytes(bytes.length).set(bytes);
    }),
  },
};
