// The instructions TEX, TXP and TXB, in the shapes that the GLSL reader gives its lookups.
import { binary, construct, convert, literal, swizzle, texture } from "../../ir/expressions.ts";
import type { Expression } from "../../ir/nodes.ts";
import { comparisonSampler, f32, sampler, textureType, vec2f } from "../../ir/types.ts";
import type { Cursor } from "./cursor.ts";
import { vector, type Interface } from "./interface.ts";
import { assemblyLimits } from "./limits.ts";

/** Each target's sampler type in GLSL, its dimension on a device, and how many coordinates it takes. */
const targets = {
  "1D": ["sampler1D", "2d", 1],
  "2D": ["sampler2D", "2d", 2],
  "3D": ["sampler3D", "3d", 3],
  CUBE: ["samplerCube", "cube", 3],
  RECT: ["sampler2DRect", "2d", 2],
} as const;

const shadowTargets = ["SHADOW1D", "SHADOW2D", "SHADOWRECT"];

/** Reads the texture and its target. The texture of image unit 3 is called `gl_Unit3`. */
export function readLookup(c: Cursor, io: Interface, opcode: string, operand: Expression): Expression {
  c.expect("texture");
  const name = `gl_Unit${c.optionalIndex(assemblyLimits.textureImages)}`;
  c.expect(",");
  const { position } = c;
  const word = c.oneOf([
    ...Object.keys(targets),
    ...(io.options.has("ARB_fragment_program_shadow") ? shadowTargets : []),
  ]);
  const compares = word.startsWith("SHADOW");
  const target = word.replace("SHADOW", "") as keyof typeof targets;
  const [glslType, dimension, axes] = targets[target];

  const declaredAs = glslType + (compares ? "Shadow" : "");
  const image = io.uniform(name, textureType({ dimension, sampled: compares ? "depth" : "f32" }), { declaredAs });
  if (io.resources.get(name)!.resource!.declaredAs !== declaredAs) {
    c.fail("A program can use only one target of each texture unit.", position);
  }

  const last = swizzle(operand, [3]);
  const projected = (lanes: number[]): Expression =>
    opcode === "TXP" && target !== "CUBE" ? binary("/", swizzle(operand, lanes), last) : swizzle(operand, lanes);
  let coordinates = projected([0, 1, 2].slice(0, axes));
  if (target === "1D") coordinates = construct(vec2f, [coordinates, literal(f32, 0.5)]);
  if (target === "RECT") coordinates = binary("/", coordinates, convert(texture("size", { texture: image }), "f32"));
  const texel = texture("sample", {
    texture: image,
    sampler: io.uniform(`${name}_sampler`, compares ? comparisonSampler : sampler, { samplerOf: name }),
    coordinates,
    compare: compares ? projected([2]) : undefined,
    bias: opcode === "TXB" ? last : undefined,
  });
  return compares ? vector(swizzle(texel, [0, 0, 0]), 1) : texel;
}
