// The commands that make, compile, link and use shader and program objects.
import { fail, UnfixedError } from "../../base/error.ts";
import { limits } from "../../base/limits.ts";
import type { Source } from "../../base/source.ts";
import type { Module, Stage } from "../../ir/module.ts";
import { listed, unlisted, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { below, invalidOperation, invalidValue, notNegative, oneOf } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { MAX_VERTEX_ATTRIBS } from "../limits.ts";
import { Dirty } from "../state/dirty.ts";
import { GlslObjects, linkedProgram, ProgramObject, programNamed, ShaderObject, shaderNamed } from "./objects.ts";
import type { GlslObject } from "./objects.ts";
import type { Readers } from "./readers.ts";
import { NO_READERS, samplerConflict } from "./user-stage.ts";

/** Gives what `attempt` makes, or else leaves the reason in the object's log. */
function logged<T>(gl: Context, object: GlslObject, attempt: (readers: Readers) => T): T | undefined {
  object.log = "";
  try {
    if (gl.setup.readers) return attempt(gl.setup.readers);
    object.log = `error: ${NO_READERS}\n`;
  } catch (error) {
    if (!(error instanceof UnfixedError)) throw error;
    for (const { file, line, column, message } of error.diagnostics) {
      object.log += `${file}:${line}:${column}: error: ${message}\n`;
    }
  }
  gl.setup.debug?.(object.log.trimEnd());
  return undefined;
}

const sourceOf = ({ stage, name }: ShaderObject, text: string): Source => ({ name: `${stage} shader ${name}`, text });

function compile(gl: Context, shader: ShaderObject): void {
  shader.compiled = logged(gl, shader, ({ compileObjects }) => {
    const source = sourceOf(shader, shader.source ?? fail(undefined, "The shader has been given no source."));
    if (source.text.length > limits.sourceLength) {
      fail({ source, offset: 0 }, `The shader is longer than the limit of ${limits.sourceLength} characters.`);
    }
    let finish: (() => Module) | undefined = compileObjects(shader.stage, [source]);
    let module: Module | undefined;
    // A stage is finished once. After a fault the text is read again, and gives the same fault.
    const alone = (): Module => {
      const once = finish;
      finish = undefined;
      return (module ??= (once ?? compileObjects(shader.stage, [source]))());
    };
    return { text: source.text, alone };
  });
}

function link(gl: Context, program: ProgramObject): void {
  program.executable = logged(gl, program, ({ compileObjects, linkExecutable }) => {
    const modules: Partial<Record<Stage, Module>> = {};
    for (const stage of ["vertex", "fragment"] as const) {
      const shaders = [...program.shaders].filter((shader) => shader.stage === stage);
      const sources = shaders.map((shader) =>
        sourceOf(
          shader,
          shader.compiled?.text ?? fail(undefined, `The ${stage} shader ${shader.name} is not compiled.`),
        ),
      );
      if (shaders.length === 1) modules[stage] = shaders[0].compiled!.alone();
      if (shaders.length > 1) modules[stage] = compileObjects(stage, sources)();
    }
    return linkExecutable(modules, program.boundLocations, gl.device.capabilities.limits);
  });
  program.isValid = false;
  if (program.executable && gl.part(GlslObjects).current === program) use(gl, program.name);
}

function use(gl: Context, name: number): void {
  const objects = gl.part(GlslObjects);
  const executable = name ? linkedProgram(gl, name) : undefined;
  if (executable === objects.executable) return;
  gl.change(Dirty.program | Dirty.pipeline);
  const previous = objects.current;
  objects.current = name ? programNamed(gl, name) : undefined;
  objects.executable = executable;
  objects.collect(previous);
}

const deleting = (find: (gl: Context, name: number) => GlslObject): Command =>
  unlisted((gl, name: number) => {
    if (name === 0) return;
    const object = find(gl, name);
    object.isDeleted = true;
    gl.part(GlslObjects).collect(object);
  });

export const objectFeature: Feature = {
  commands: {
    createShader: unlisted((gl, type: number) => {
      const isVertex = oneOf(type, [GL.VERTEX_SHADER, GL.FRAGMENT_SHADER], "a type of shader") === GL.VERTEX_SHADER;
      return gl.part(GlslObjects).add((name) => new ShaderObject(name, isVertex ? "vertex" : "fragment"));
    }),
    createProgram: unlisted((gl) => gl.part(GlslObjects).add((name) => new ProgramObject(name))),
    deleteShader: deleting(shaderNamed),
    deleteProgram: deleting(programNamed),
    deleteObjectARB: deleting((gl, name) => gl.part(GlslObjects).find(name)),

    shaderSource: unlisted((gl, name: number, count: number, strings: Pointer, lengths: Pointer) => {
      const shader = shaderNamed(gl, name);
      if (strings.isNull && strings.value !== "") invalidValue("The list of strings is null.");
      // Some programs count the terminator in a length. As in C, the text ends there.
      shader.source = strings.texts(notNegative(count, "count"), lengths).join("").split("\0", 1)[0];
    }),
    compileShader: unlisted((gl, name: number) => compile(gl, shaderNamed(gl, name))),

    attachShader: unlisted((gl, programName: number, shaderName: number) => {
      const [program, shader] = [programNamed(gl, programName), shaderNamed(gl, shaderName)];
      if (program.shaders.has(shader)) invalidOperation("The shader is already attached.");
      program.shaders.add(shader);
      shader.attachments++;
    }),
    detachShader: unlisted((gl, programName: number, shaderName: number) => {
      const [program, shader] = [programNamed(gl, programName), shaderNamed(gl, shaderName)];
      if (!program.shaders.has(shader)) invalidOperation("The shader is not attached.");
      gl.part(GlslObjects).detach(program, shader);
    }),
    bindAttribLocation: unlisted((gl, name: number, index: number, attribute: Pointer) => {
      const [program, text] = [programNamed(gl, name), attribute.text()];
      if (text.startsWith("gl_")) invalidOperation("A built-in attribute has no location.");
      program.boundLocations.set(text, below(index, MAX_VERTEX_ATTRIBS, "index"));
    }),
    linkProgram: unlisted((gl, name: number) => link(gl, programNamed(gl, name))),
    useProgram: listed(use),
    validateProgram: unlisted((gl, name: number) => {
      const program = programNamed(gl, name);
      const { executable } = program;
      const fault = executable ? samplerConflict(executable.vertex, executable.fragment) : "The program is not linked.";
      program.isValid = !fault;
      if (executable) program.log = fault ? `error: ${fault}\n` : "";
    }),
  },
};
