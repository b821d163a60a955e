// The present vertex stage on the CPU, for the raster position, selection and feedback.
import { put } from "../../fixed/bits.ts";
import { UNITS, VertexBits, type VertexKey } from "../../fixed/keys.ts";
import { fixedVertexStage } from "../../fixed/vertex.ts";
import { Interpreter } from "../../ir/interpret.ts";
import type { Module } from "../../ir/module.ts";
import type { Value } from "../../ir/nodes.ts";
import { partCount, partType, type Type } from "../../ir/types.ts";
import { partsOf, zeroValue } from "../../ir/values.ts";
import * as GL from "../api/enums.ts";
import type { Context } from "../context.ts";
import { Shaded } from "../draw/stages.ts";
import { Trie } from "../trie.ts";
import { PARTS_PER_FACE } from "../vertices/slots.ts";
import { slotOf } from "./attributes.ts";
import { stageInUse } from "./choice.ts";
import { coordinatesKey, lightingBits, lightsKey } from "./fixed-keys.ts";
import { withClipVertex } from "./modules.ts";
import { stateUniform, type Source } from "./state-uniforms.ts";
import type { UserStage } from "./user-stage.ts";

const units = Array.from({ length: UNITS }, (_, unit) => unit);

/** Where each output goes. If the stage lacks it, the next name stands in for it, and after the last (0, 0, 0, 1). */
const outputs: [at: number, ...names: string[]][] = [
  [Shaded.position, "gl_Position"],
  [Shaded.clipVertex, "gl_ClipVertex", "gl_Position"],
  [Shaded.color, "gl_FrontColor"],
  [Shaded.secondaryColor, "gl_FrontSecondaryColor"],
  [Shaded.backColor, "gl_BackColor", "gl_FrontColor"],
  [Shaded.fogCoord, "gl_FogFragCoord"],
  ...units.map((unit): [number, string] => [Shaded.texCoord + 4 * unit, `gl_TexCoord[${unit}]`]),
];

const everything = new Map(
  ["gl_Color", "gl_SecondaryColor", ...units.map((unit) => `gl_TexCoord[${unit}]`)].map((name) => [name, 4]),
);

/** The value that starts at `at`. */
function valueAt(numbers: ArrayLike<number>, at: number, type: Type): Value {
  if (type.kind === "scalar") return numbers[at];
  const part = partType(type);
  const parts: Value[] = [];
  for (let i = 0; i < partCount(type); i++) parts.push(valueAt(numbers, at + i * part.scalarCount, part));
  return parts;
}

/** Gives the function that reads a uniform. Structs, and arrays of them, have a source for each of their parts. */
function uniformReader(name: string, type: Type, sourceOf: (name: string) => Source): () => Value {
  if (type.scalar || (type.kind === "array" && type.element.scalar)) {
    const { values, refresh } = sourceOf(name);
    const isFloat = (type.scalar ?? partType(type).scalar) === "f32";
    const numbers = isFloat ? values : new Int32Array(values.buffer, values.byteOffset, values.length);
    return () => (refresh?.(values), valueAt(numbers, 0, type));
  }
  const parts = Array.from({ length: partCount(type) }, (_, i) =>
    uniformReader(
      type.kind === "struct" ? `${name}.${type.members[i].name}` : `${name}[${i}]`,
      partType(type, i),
      sourceOf,
    ),
  );
  return () => parts.map((read) => read());
}

function inputReader(name: string, type: Type, stage: UserStage | undefined): (attributes: Float32Array) => Value {
  if (type.kind === "matrix") {
    const columns = Array.from({ length: type.columns }, (_, i) => inputReader(`${name}[${i}]`, partType(type), stage));
    return (attributes) => columns.map((read) => read(attributes));
  }
  const slot = slotOf(name, stage);
  return slot === undefined ? () => zeroValue(type) : (attributes) => valueAt(attributes, 4 * slot, type);
}

type Runner = (attributes: Float32Array, shaded: Float32Array) => void;

/** Gives the function that reads the uniforms as they then are, and gives the runner. */
function prepare(gl: Context, module: Module, stage?: UserStage): () => Runner {
  const interpreter = new Interpreter(module);
  if (interpreter.readsTextures) {
    gl.warn("A vertex shader's textures read as zeros for the raster position, selection and feedback.");
  }
  const sourceOf = (name: string): Source => stage?.uniform(name) ?? stateUniform(gl, name)!;
  const loose = module.resources.filter(({ space }) => space === "loose");
  const uniforms = loose.map(({ name, type }) => uniformReader(name, type, sourceOf));
  const inputs = module.inputs.map(({ name, place }) => inputReader(name, place.type, stage));
  const has = (name: string): boolean => module.outputs.some((output) => output.name === name);
  const sent = outputs.map(([at, ...names]) => ({
    at,
    name: names.find(has) ?? "",
    isColor: names[0].endsWith("Color"),
  }));

  const run: Runner = (attributes, shaded) => {
    interpreter.run(inputs.map((read) => read(attributes)));
    for (const { at, name, isColor } of sent) {
      const parts = partsOf(interpreter.output(name) ?? 0) as number[];
      for (let i = 0; i < 4; i++) {
        const value = parts[i] ?? Number(i === 3);
        shaded[at + i] = isColor ? Math.min(Math.max(value, 0), 1) : value;
      }
    }
  };
  return () => {
    loose.forEach((uniform, i) => interpreter.setUniform(uniform, uniforms[i]()));
    return run;
  };
}

function fixedKey(gl: Context): VertexKey & { coordinates: number[] } {
  const { lighting, transform, fog } = gl.state;
  const bits =
    VertexBits.clipVertex |
    put(VertexBits.normalize, transform.normalize) |
    (fog.source === GL.FOG_COORD ? VertexBits.fogFromCoordinate : VertexBits.fogFromDepth) |
    (lighting.enabled ? lightingBits(gl) | VertexBits.specular : 0);
  const lights = lighting.enabled ? lightsKey(gl) : 0;
  return {
    bits,
    lights,
    materials: 2 ** (2 * PARTS_PER_FACE) - 1,
    coordinates: units.map((unit) => coordinatesKey(gl, unit)),
  };
}

export class CpuStages {
  readonly #gl: Context;
  readonly #fixed = new Trie<() => Runner>();
  readonly #users = new WeakMap<UserStage, () => Runner>();

  constructor(gl: Context) {
    this.#gl = gl;
  }

  runner(): Runner {
    const gl = this.#gl;
    const stage = stageInUse(gl, "vertex");
    if (stage) {
      if (!this.#users.has(stage)) this.#users.set(stage, prepare(gl, withClipVertex(stage.module, stage), stage));
      return this.#users.get(stage)!();
    }
    const key = fixedKey(gl);
    const node = key.coordinates.reduce((from, word) => from.at(word), this.#fixed.at(key.bits).at(key.lights));
    return (node.value ??= prepare(gl, fixedVertexStage(key, everything)))();
  }
}
