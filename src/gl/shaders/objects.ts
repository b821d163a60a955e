// Shader and program objects, which share their names (OpenGL 2.1, sections 2.15.1 and 2.15.2).
import type { Module, Stage } from "../../ir/module.ts";
import { invalidOperation, invalidValue } from "../api/errors.ts";
import type { Context } from "../context.ts";
import { Names } from "../names.ts";
import type { Executable } from "./executable.ts";

export class GlslObject {
  readonly name: number;
  log = "";
  /** It then lives only while a program has it attached, or while it is in use. */
  isDeleted = false;

  constructor(name: number) {
    this.name = name;
  }
}

export class ShaderObject extends GlslObject {
  readonly stage: Stage;
  source: string | undefined;
  /** The text that last compiled, and the stage that it makes alone. */
  compiled: { readonly text: string; readonly alone: () => Module } | undefined;
  attachments = 0;

  constructor(name: number, stage: Stage) {
    super(name);
    this.stage = stage;
  }
}

export class ProgramObject extends GlslObject {
  readonly shaders = new Set<ShaderObject>();
  /** From `glBindAttribLocation`, for the next link. */
  readonly boundLocations = new Map<string, number>();
  /** Nothing unless the last link succeeded. */
  executable: Executable | undefined;
  isValid = false;
}

export class GlslObjects {
  readonly names = new Names<GlslObject>();
  current: ProgramObject | undefined;
  /** What draws. It outlives a failed link of the current program. */
  executable: Executable | undefined;

  add(create: (name: number) => GlslObject): number {
    return this.names.obtain(this.names.reserve(), create).name;
  }

  find(name: number): GlslObject {
    return this.names.get(name) ?? invalidValue(`${name} names no shader or program.`);
  }

  detach(program: ProgramObject, shader: ShaderObject): void {
    program.shaders.delete(shader);
    shader.attachments--;
    this.collect(shader);
  }

  /** Frees an object if it has been deleted and nothing holds it. */
  collect(object: GlslObject | undefined): void {
    if (!object?.isDeleted || object === this.current || (object instanceof ShaderObject && object.attachments)) return;
    this.names.delete(object.name);
    if (object instanceof ProgramObject) for (const shader of object.shaders) this.detach(object, shader);
  }
}

export function shaderNamed(gl: Context, name: number): ShaderObject {
  const object = gl.part(GlslObjects).find(name);
  return object instanceof ShaderObject ? object : invalidOperation(`${name} names a program, not a shader.`);
}

export function programNamed(gl: Context, name: number): ProgramObject {
  const object = gl.part(GlslObjects).find(name);
  return object instanceof ProgramObject ? object : invalidOperation(`${name} names a shader, not a program.`);
}

export const linkedProgram = (gl: Context, name: number): Executable =>
  programNamed(gl, name).executable ?? invalidOperation(`The program ${name} is not linked.`);
