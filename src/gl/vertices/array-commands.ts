// The commands that describe vertex arrays, and the queries of them.
import { unlisted, type Answer, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { below, invalidEnum, invalidOperation, invalidValue, notNegative, numbered, oneOf } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import { scalarByLetter, scalarByType } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { MAX_TEXTURE_UNITS, MAX_VERTEX_ATTRIBS } from "../limits.ts";
import { nameCommands } from "../names.ts";
import { writeAnswer } from "../state/table.ts";
import { VertexArrayObject, type VertexArray } from "./arrays.ts";
import { currentOf } from "./attributes.ts";
import { Slot } from "./slots.ts";

interface ArrayKind {
  readonly slot: number;
  readonly sizes: readonly number[];
  readonly types: readonly number[];
  readonly isNormalized: boolean;
}

const kind = (slot: number, sizes: number[], letters: string, isNormalized = false): ArrayKind => ({
  slot,
  sizes,
  types: [...letters].map((letter) => scalarByLetter[letter].type),
  isNormalized,
});

const ANY_TYPE = "bBsSiufd";

/** By the stem of their functions. Their enums have the same stem, as in `GL_VERTEX_ARRAY_SIZE`. */
const kinds = {
  vertex: kind(Slot.position, [2, 3, 4], "sifd"),
  normal: kind(Slot.normal, [3], "bsifd", true),
  color: kind(Slot.color, [3, 4], ANY_TYPE, true),
  secondaryColor: kind(Slot.secondaryColor, [3, 4], ANY_TYPE, true),
  fogCoord: kind(Slot.fogCoord, [1], "fd"),
  edgeFlag: kind(Slot.edgeFlag, [1], "B"),
  index: kind(Slot.index, [1], "Bsifd"),
  texCoord: kind(Slot.texCoord, [1, 2, 3, 4], "sifd"),
};
const generic = kind(Slot.generic, [1, 2, 3, 4], ANY_TYPE);

const arrayOf = ({ arrays }: Context, { slot }: ArrayKind): VertexArray =>
  arrays.bound.arrays[slot === Slot.texCoord ? slot + arrays.clientActiveUnit : slot];

const genericArray = (gl: Context, index: number): VertexArray =>
  gl.arrays.bound.arrays[Slot.generic + below(index, MAX_VERTEX_ATTRIBS, "index")];

function describe(
  gl: Context,
  array: VertexArray,
  { sizes, types, isNormalized, slot }: ArrayKind,
  size: number,
  type: number,
  stride: number,
  pointer: Pointer,
): void {
  notNegative(stride, "stride");
  oneOf(type, types, "a type that this array can have");
  if (!sizes.includes(size)) invalidValue(`This array cannot have ${size} components.`);
  const buffer = gl.buffers.array;
  if (!buffer && gl.arrays.bound.name && !pointer.isNull) invalidOperation("A vertex array object needs a buffer.");
  array.offset = buffer ? pointer.offset : 0;
  array.pointer = pointer.retain(array.pointer);
  array.buffer = buffer;
  array.size = size;
  array.scalar = scalarByType.get(type)!;
  array.stride = stride;
  array.isNormalized = isNormalized;
  if (slot === Slot.texCoord && size === 4) gl.renderer.allowProjection();
}

const commands: Record<string, Command> = {};
const queries: Record<number, (gl: Context) => Answer> = {};
const kindByCapability = new Map<number, ArrayKind>();
const kindByPointer = new Map<number, ArrayKind>();

const properties = {
  SIZE: (array: VertexArray) => array.size,
  TYPE: (array: VertexArray) => array.scalar.type,
  STRIDE: (array: VertexArray) => array.stride,
  BUFFER_BINDING: (array: VertexArray) => array.buffer?.name ?? 0,
  ENABLED: (array: VertexArray) => array.enabled,
  NORMALIZED: (array: VertexArray) => array.isNormalized,
  COUNT_EXT: () => 0,
};
const enums = GL as unknown as Record<string, number | undefined>;

for (const [stem, one] of Object.entries(kinds)) {
  const prefix = `${stem.replace(/[A-Z]/g, "_$&").replace("tex_", "texture_").toUpperCase()}_ARRAY`;
  kindByCapability.set(enums[prefix]!, one);
  kindByPointer.set(enums[`${prefix}_POINTER`]!, one);
  queries[enums[prefix]!] = (gl) => arrayOf(gl, one).enabled;
  for (const [property, read] of Object.entries(properties)) {
    const pname = enums[`${prefix}_${property}`];
    if (pname) queries[pname] = (gl) => read(arrayOf(gl, one));
  }

  // A function has no argument for a size or type that cannot vary. The EXT forms also take a count, which is a hint.
  const full = (gl: Context, size: number, type: number, stride: number, pointer: Pointer): void =>
    describe(gl, arrayOf(gl, one), one, size, type, stride, pointer);
  const [size] = one.sizes;
  const run =
    one.sizes.length > 1
      ? full
      : one.types.length > 1
        ? (gl: Context, type: number, stride: number, pointer: Pointer) => full(gl, size, type, stride, pointer)
        : (gl: Context, stride: number, pointer: Pointer) => full(gl, size, one.types[0], stride, pointer);
  commands[`${stem}Pointer`] = unlisted(run);
  commands[`${stem}PointerEXT`] = unlisted((gl, ...args: unknown[]) =>
    (run as (...args: unknown[]) => void)(gl, ...args.toSpliced(run.length - 2, 1)),
  );
}

/** Whether a client array is enabled, if that is what the enum names. */
export const clientArrayOf = (gl: Context, capability: number): VertexArray | undefined => {
  const one = kindByCapability.get(capability);
  return one && arrayOf(gl, one);
};

const switchArray = (isOn: boolean): Command =>
  unlisted(
    (gl, capability: number) =>
      void ((clientArrayOf(gl, capability) ?? invalidEnum(capability, "an array")).enabled = isOn),
  );

/** The formats of `glInterleavedArrays`, in the order of their enums. `B` is four unsigned bytes of colour. */
// prettier-ignore
const interleavings = ["V2", "V3", "B4V2", "B4V3", "C3V3", "N3V3", "C4N3V3", "T2V3", "T4V4", "T2B4V3", "T2C3V3", "T2N3V3", "T2C4N3V3", "T4C4N3V4"];
const interleaved: Record<string, ArrayKind> = {
  T: kinds.texCoord,
  C: kinds.color,
  B: kinds.color,
  N: kinds.normal,
  V: kinds.vertex,
};

function interleavedArrays(gl: Context, format: number, stride: number, pointer: Pointer): void {
  notNegative(stride, "stride");
  const parts = interleavings[numbered(format, GL.V2F, interleavings.length, "an interleaved format")].match(/../g)!;
  const bytesOf = ([letter, size]: string): number => (letter === "B" ? 4 : 4 * Number(size));
  const step = stride || parts.reduce((sum, part) => sum + bytesOf(part), 0);
  const used = new Set<ArrayKind>();
  let offset = 0;
  for (const part of parts) {
    const one = interleaved[part[0]];
    describe(
      gl,
      arrayOf(gl, one),
      one,
      Number(part[1]),
      part[0] === "B" ? GL.UNSIGNED_BYTE : GL.FLOAT,
      step,
      pointer.plus(offset),
    );
    used.add(one);
    offset += bytesOf(part);
  }
  for (const one of Object.values(kinds)) arrayOf(gl, one).enabled = used.has(one);
}

const genericProperties = new Map(
  Object.entries(properties).map(([property, read]) => [enums[`VERTEX_ATTRIB_ARRAY_${property}`], read]),
);

const getVertexAttrib = unlisted((gl, index: number, pname: number, out: Pointer) => {
  const array = genericArray(gl, index);
  if (pname !== GL.CURRENT_VERTEX_ATTRIB)
    return writeAnswer(out, (genericProperties.get(pname) ?? invalidEnum(pname, "a property of an attribute"))(array));
  if (index === 0) invalidOperation("Attribute 0 has no current value.");
  writeAnswer(out, currentOf(gl, Slot.generic + index));
});

export const arrayPointerOf = (gl: Context, pname: number): Pointer | undefined =>
  arrayOf(gl, kindByPointer.get(pname) ?? invalidEnum(pname, "the name of a pointer")).pointer;

function saveArrays(gl: Context): () => void {
  const { bound, clientActiveUnit, locked } = gl.arrays;
  const { elements } = bound;
  const arrayBuffer = gl.buffers.array;
  const copies = bound.arrays.map((array) => ({ ...array, pointer: array.pointer?.retain() }));
  return () => {
    if (bound.name && gl.arrays.names.get(bound.name) !== bound) return;
    const ifAlive = <T extends { name: number }>(buffer?: T): T | undefined =>
      buffer && gl.buffers.names.has(buffer.name) ? buffer : undefined;
    Object.assign(gl.arrays, { bound, clientActiveUnit, locked });
    bound.arrays.forEach((array, slot) => Object.assign(array, copies[slot]));
    bound.elements = ifAlive(elements);
    gl.buffers.array = ifAlive(arrayBuffer);
  };
}

export const arrayFeature: Feature = {
  queries: {
    ...queries,
    [GL.CLIENT_ACTIVE_TEXTURE]: (gl) => GL.TEXTURE0 + gl.arrays.clientActiveUnit,
    [GL.VERTEX_ARRAY_BINDING]: (gl) => gl.arrays.bound.name,
    [GL.ARRAY_ELEMENT_LOCK_FIRST_EXT]: (gl) => gl.arrays.locked[0],
    [GL.ARRAY_ELEMENT_LOCK_COUNT_EXT]: (gl) => gl.arrays.locked[1],
  },
  saved: [{ bit: GL.CLIENT_VERTEX_ARRAY_BIT, isClient: true, save: saveArrays }],
  commands: {
    ...commands,
    enableClientState: switchArray(true),
    disableClientState: switchArray(false),
    interleavedArrays: unlisted(interleavedArrays),
    clientActiveTexture: unlisted(
      (gl, unit: number) =>
        void (gl.arrays.clientActiveUnit = numbered(unit, GL.TEXTURE0, MAX_TEXTURE_UNITS, "a texture unit")),
    ),

    vertexAttribPointer: unlisted(
      (gl, index: number, size: number, type: number, isNormalized: boolean, stride: number, pointer: Pointer) => {
        const array = genericArray(gl, index);
        describe(gl, array, generic, size, type, stride, pointer);
        array.isNormalized = isNormalized;
      },
    ),
    enableVertexAttribArray: unlisted((gl, index: number) => void (genericArray(gl, index).enabled = true)),
    disableVertexAttribArray: unlisted((gl, index: number) => void (genericArray(gl, index).enabled = false)),
    getVertexAttribdv: getVertexAttrib,
    getVertexAttribfv: getVertexAttrib,
    getVertexAttribiv: getVertexAttrib,
    getVertexAttribPointerv: unlisted((gl, index: number, pname: number, out: Pointer) => {
      const { pointer } = genericArray(gl, index);
      oneOf(pname, [GL.VERTEX_ATTRIB_ARRAY_POINTER], "the name of an attribute's pointer");
      out.writePointer(pointer?.value);
    }),

    ...nameCommands(
      ["VertexArray", "VertexArrays"],
      (gl) => gl.arrays.names,
      ({ arrays }, object) => {
        if (arrays.bound === object) arrays.bound = arrays.initial;
      },
    ),
    bindVertexArray: unlisted(({ arrays }, name: number) => {
      if (name && !arrays.names.has(name)) invalidOperation(`${name} is not a name from glGenVertexArrays.`);
      arrays.bound = name ? arrays.names.obtain(name, () => new VertexArrayObject(name)) : arrays.initial;
    }),

    lockArraysEXT: unlisted(({ arrays }, first: number, count: number) => {
      if (first < 0 || count <= 0) invalidValue("The range is empty, or starts below 0.");
      if (arrays.locked[1]) invalidOperation("The arrays are locked already.");
      arrays.locked = [first, count];
    }),
    unlockArraysEXT: unlisted(({ arrays }) => {
      if (!arrays.locked[1]) invalidOperation("The arrays are not locked.");
      arrays.locked = [0, 0];
    }),
  },
};
