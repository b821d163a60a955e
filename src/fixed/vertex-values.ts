// What lighting, fog and coordinate generation all start from. A value that none of them uses costs no code.
import type { ShaderBuilder } from "../builder/shader-builder.ts";
import { matrixType, vec3f, vec4f } from "../ir/types.ts";
import type { Value } from "../pass.ts";
import { VertexBits } from "./keys.ts";

export const mat4 = matrixType("f32", 4, 4);
const mat3 = matrixType("f32", 3, 3);

export class Vertex {
  readonly b: ShaderBuilder;
  /** The position in object and in eye coordinates. */
  readonly object: Value;
  readonly eye: Value;
  /** In eye coordinates: the normal, and the unit vector from the eye to the vertex. */
  readonly normal: Value;
  readonly sight: Value;

  constructor(b: ShaderBuilder, bits: number) {
    this.b = b;
    this.object = b.input("gl_Vertex", vec4f);
    this.eye = b.multiply(b.uniform("gl_ModelViewMatrix", mat4), this.object);
    // GL_RESCALE_NORMAL scales the matrix, and so changes no code.
    const normal = b.multiply(b.uniform("gl_RescaledNormalMatrix", mat3), b.input("gl_Normal", vec3f));
    this.normal = bits & VertexBits.normalize ? this.unit(normal) : normal;
    this.sight = this.unit(b.swizzle(this.eye, "xyz"));
  }

  /** Unlike `normalize`, this leaves a zero vector as it is. */
  unit(vector: Value): Value {
    const { b } = this;
    return b.multiply(vector, b.math("inverseSqrt", b.math("max", b.dot(vector, vector), 1e-37)));
  }
}
