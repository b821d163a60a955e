// What a caller can ask about shader and program objects (OpenGL 2.1, section 6.1.14, and ARB_shader_objects).
import { unlisted, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { below, invalidEnum, invalidOperation, notNegative, oneOf } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { MAX_IMAGE_UNITS } from "../limits.ts";
import type { Executable } from "./executable.ts";
import { MAX_VARYING_FLOATS, texturesPerStage, uniformComponents } from "./limits.ts";
import { GlslObjects, linkedProgram, ProgramObject, programNamed, ShaderObject, shaderNamed } from "./objects.ts";
import type { GlslObject } from "./objects.ts";

type Find<T = GlslObject> = (gl: Context, name: number) => T;
type Parameters<T> = Partial<Record<number, (object: T) => number | boolean>>;

interface Listed {
  readonly name: string;
  readonly type: number;
  readonly length: number;
  readonly isArray?: boolean;
}

const anyObject: Find = (gl, name) => gl.part(GlslObjects).find(name);

/** With its terminator, or 0 for no text. */
const lengthOf = (text: string | undefined): number => (text ? new TextEncoder().encode(text).length + 1 : 0);
const listedName = ({ name, isArray }: Listed): string => (isArray ? `${name}[0]` : name);
const longest = (list: readonly Listed[] = []): number =>
  list.reduce((most, one) => Math.max(most, lengthOf(listedName(one))), 0);

const common: Parameters<GlslObject> = {
  [GL.DELETE_STATUS]: ({ isDeleted }) => isDeleted,
  [GL.INFO_LOG_LENGTH]: ({ log }) => lengthOf(log),
};

const shaderParameters: Parameters<ShaderObject> = {
  ...common,
  [GL.SHADER_TYPE]: ({ stage }) => (stage === "vertex" ? GL.VERTEX_SHADER : GL.FRAGMENT_SHADER),
  [GL.COMPILE_STATUS]: ({ compiled }) => !!compiled,
  [GL.SHADER_SOURCE_LENGTH]: ({ source }) => (source === "" ? 1 : lengthOf(source)),
};

const programParameters: Parameters<ProgramObject> = {
  ...common,
  [GL.LINK_STATUS]: ({ executable }) => !!executable,
  [GL.VALIDATE_STATUS]: ({ isValid }) => isValid,
  [GL.ATTACHED_SHADERS]: ({ shaders }) => shaders.size,
  [GL.ACTIVE_ATTRIBUTES]: ({ executable }) => executable?.attributes.length ?? 0,
  [GL.ACTIVE_ATTRIBUTE_MAX_LENGTH]: ({ executable }) => longest(executable?.attributes),
  [GL.ACTIVE_UNIFORMS]: ({ executable }) => executable?.uniforms.length ?? 0,
  [GL.ACTIVE_UNIFORM_MAX_LENGTH]: ({ executable }) => longest(executable?.uniforms),
};

function parameterOf(object: GlslObject, pname: number): number {
  const answer =
    object instanceof ShaderObject
      ? shaderParameters[pname]?.(object)
      : programParameters[pname]?.(object as ProgramObject);
  return Number(answer ?? invalidEnum(pname, "a parameter of this object"));
}

const getParameter = (find: Find): Command =>
  unlisted((gl, name: number, pname: number, out: Pointer) => out.write([parameterOf(find(gl, name), pname)]));

const getObjectParameter = unlisted((gl, name: number, pname: number, out: Pointer) => {
  const object = anyObject(gl, name);
  const isShader = object instanceof ShaderObject;
  if (pname === GL.OBJECT_TYPE_ARB) return out.write([isShader ? GL.SHADER_OBJECT_ARB : GL.PROGRAM_OBJECT_ARB]);
  const [own, other] = isShader ? [shaderParameters, programParameters] : [programParameters, shaderParameters];
  if (!(pname in own) && pname in other) invalidOperation("That is a parameter of the other kind of object.");
  out.write([parameterOf(object, pname)]);
});

const getText = <T>(find: Find<T>, textOf: (object: T) => string): Command =>
  unlisted((gl, name: number, size: number, length: Pointer, out: Pointer) =>
    out.writeText(textOf(find(gl, name)), notNegative(size, "bufSize"), length),
  );

function writeUnlessNull(out: Pointer, value: number): void {
  if (!out.isNull) out.write([value]);
}

const getActive = (listOf: (executable: Executable) => readonly Listed[]): Command =>
  unlisted(
    (gl, name: number, index: number, room: number, length: Pointer, size: Pointer, type: Pointer, out: Pointer) => {
      const { executable } = programNamed(gl, name);
      const list = executable ? listOf(executable) : [];
      const one = list[below(index, list.length, "index")];
      if (notNegative(room, "bufSize") === 0 || !out.isNull) out.writeText(listedName(one), room, length);
      writeUnlessNull(size, one.length);
      writeUnlessNull(type, one.type);
    },
  );

const getAttachedShaders = unlisted((gl, name: number, room: number, count: Pointer, out: Pointer) => {
  const shaders = [...programNamed(gl, name).shaders].slice(0, notNegative(room, "maxCount"));
  if (!out.isNull) out.write(shaders.map((shader) => shader.name));
  writeUnlessNull(count, shaders.length);
});

const currentProgram = (gl: Context): number => gl.part(GlslObjects).current?.name ?? 0;

export const objectQueries: Feature = {
  queries: {
    [GL.MAX_VERTEX_UNIFORM_COMPONENTS]: (gl) => uniformComponents(gl.device.capabilities.limits),
    [GL.MAX_FRAGMENT_UNIFORM_COMPONENTS]: (gl) => uniformComponents(gl.device.capabilities.limits),
    [GL.MAX_VARYING_FLOATS]: () => MAX_VARYING_FLOATS,
    [GL.MAX_TEXTURE_IMAGE_UNITS]: (gl) => texturesPerStage(gl.device.capabilities.limits),
    [GL.MAX_VERTEX_TEXTURE_IMAGE_UNITS]: (gl) => texturesPerStage(gl.device.capabilities.limits),
    [GL.MAX_COMBINED_TEXTURE_IMAGE_UNITS]: () => MAX_IMAGE_UNITS,
    [GL.CURRENT_PROGRAM]: currentProgram,
  },
  commands: {
    isShader: unlisted((gl, name: number) => gl.part(GlslObjects).names.get(name) instanceof ShaderObject),
    isProgram: unlisted((gl, name: number) => gl.part(GlslObjects).names.get(name) instanceof ProgramObject),
    getHandleARB: unlisted((gl, pname: number) => {
      oneOf(pname, [GL.PROGRAM_OBJECT_ARB], "GL_PROGRAM_OBJECT_ARB");
      return currentProgram(gl);
    }),
    getShaderiv: getParameter(shaderNamed),
    getProgramiv: getParameter(programNamed),
    getObjectParameterivARB: getObjectParameter,
    getObjectParameterfvARB: getObjectParameter,
    getShaderSource: getText(shaderNamed, ({ source }) => source ?? ""),
    getShaderInfoLog: getText(shaderNamed, ({ log }) => log),
    getProgramInfoLog: getText(programNamed, ({ log }) => log),
    getInfoLogARB: getText(anyObject, ({ log }) => log),
    getAttachedShaders,
    getAttachedObjectsARB: getAttachedShaders,
    getActiveAttrib: getActive(({ attributes }) => attributes),
    getActiveUniform: getActive(({ uniforms }) => uniforms),
    getAttribLocation: unlisted((gl, name: number, attribute: Pointer) => {
      const [{ attributes }, text] = [linkedProgram(gl, name), attribute.text()];
      return attributes.find((one) => one.name === text)?.location ?? -1;
    }),
  },
};
