// Makes the two stages of a choice as IR: each is fixed, or is the caller's with what OpenGL does around it.
import { fixedFragmentStage } from "../../fixed/fragment.ts";
import { UNITS, VertexBits } from "../../fixed/keys.ts";
import { withPrologue } from "../../fixed/prologue.ts";
import { withoutFormat } from "../../fixed/sampling-key.ts";
import { mat4 } from "../../fixed/vertex-values.ts";
import { fixedVertexStage } from "../../fixed/vertex.ts";
import type { Module } from "../../ir/module.ts";
import { vec4f } from "../../ir/types.ts";
import type { Context } from "../context.ts";
import type { Choice } from "./choice.ts";
import type { UserStage } from "./user-stage.ts";

function sampling(gl: Context, choice: Choice, { module }: UserStage): Module {
  const keys = new Map(choice.userTextures.map(({ name }, i) => [name, withoutFormat(choice.sampled[UNITS + i]!.key)]));
  return gl.setup.readers!.withSampling(module, (name) => keys.get(name));
}

export function fragmentModule(gl: Context, choice: Choice): Module {
  const module = choice.fragment ? sampling(gl, choice, choice.fragment) : fixedFragmentStage(choice.fragmentKey);
  if (!choice.sprites) return module;
  return withPrologue(module, (b) => {
    for (let unit = 0; unit < UNITS; unit++) {
      if (choice.sprites & (1 << unit)) b.output(`gl_TexCoord[${unit}]`, b.vector(b.builtin("point-coord"), 0, 1));
    }
  });
}

/** User clip planes cut only an assembly program that is position-invariant. The origin lies on every plane. */
export function withClipVertex(module: Module, { options }: UserStage): Module {
  if (!options) return module;
  return withPrologue(module, (b) => {
    const eye = b.multiply(b.uniform("gl_ModelViewMatrix", mat4), b.input("gl_Vertex", vec4f));
    b.output("gl_ClipVertex", options.has("ARB_position_invariant") ? eye : b.vector(0, 0, 0, 0));
  });
}

/** Programs draw a surface again in another state, and count on the same depths (OpenGL 2.1, appendix A). */
export const withInvariantPosition = (module: Module): Module => ({
  ...module,
  outputs: module.outputs.map((port) => (port.builtin === "position" ? { ...port, invariant: true } : port)),
});

/** `fragment` is the stage that it feeds. */
export function vertexModule(gl: Context, choice: Choice, fragment: Module): Module {
  const { vertex, vertexKey } = choice;
  if (!vertex) {
    return fixedVertexStage(
      vertexKey,
      new Map(fragment.inputs.map(({ name, place }) => [name, place.type.scalarCount])),
    );
  }
  let module = sampling(gl, choice, vertex);
  if (vertexKey.bits & VertexBits.clipVertex) module = withClipVertex(module, vertex);
  // As in Mesa, where the vertex stage gives none, the fixed fragment stage takes the current colour, and fog a distance of 0.
  const lacks = (output: string): boolean => !module.outputs.some(({ name }) => name === output);
  return withPrologue(module, (b) => {
    if (!choice.fragment && lacks("gl_FrontColor")) b.output("gl_FrontColor", b.input("gl_Color", vec4f));
    if ((choice.fragment?.readsFog ?? true) && lacks("gl_FogFragCoord")) b.output("gl_FogFragCoord", 0);
  });
}
