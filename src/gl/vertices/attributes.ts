// The functions that give a vertex or one of its attributes, in every size and type (OpenGL 2.1, sections 2.6 to 2.10).
import { listed, vertexCall, type Answer, type Command, type DirectCommand, type Feature } from "../api/commands.ts";
import { convert, refuseInPrimitive } from "../api/entry-points.ts";
import * as GL from "../api/enums.ts";
import { below, invalidOperation } from "../api/errors.ts";
import { forms, type Form } from "../api/forms.ts";
import { byte, type Pointer } from "../api/pointer.ts";
import { normalized, scalarByLetter } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { MAX_TEXTURE_UNITS, MAX_VERTEX_ATTRIBS } from "../limits.ts";
import { Mode } from "../mode.ts";
import { setMaterial } from "../state/lighting.ts";
import { Dirty } from "../state/dirty.ts";
import { Call } from "./immediate.ts";
import { checkMode } from "./primitives.ts";
import { genericSlot, materialBit, Slot } from "./slots.ts";

/** Makes a call that was kept as numbers: a `Call`, or a slot and its value. */
export function makeCall(gl: Context, call: number, x: number, y: number, z: number, w: number): void {
  if (call === Slot.position) gl.immediate.vertex(x, y, z, w);
  else if (call === Call.begin) gl.immediate.begin(x);
  else if (call === Call.end) gl.immediate.end();
  else if (call >= Slot.material) setMaterial(gl, materialBit(call), x, y, z, w);
  else {
    if (w !== 1 && call >= Slot.texCoord && call < Slot.generic) gl.renderer.allowProjection();
    gl.immediate.attribute(call, x, y, z, w);
  }
}

const lanes = new Float64Array(4);

/** The numbers of a call, with the missing ones as 0, 0, 0, 1. They last until the next call. */
export function valuesOf(
  { size, letter }: Form,
  isNormalized: boolean,
  x: number | Pointer,
  y = 0,
  z = 0,
  w = 1,
): Float64Array {
  lanes[1] = y;
  lanes[2] = z;
  lanes[3] = w;
  if (typeof x === "object") x.readInto(lanes, size);
  else lanes[0] = x;
  if (isNormalized) for (let i = 0; i < size; i++) lanes[i] = normalized(lanes[i], scalarByLetter[letter]);
  return lanes;
}

type Setter = (x: number, y: number, z: number, w: number) => void;

/** Takes the first `size` of four floats. */
function floatSetter(gl: Context, slot: number, size: number): Setter {
  const { immediate } = gl;
  if (slot === Slot.position) return (x, y, z, w) => immediate.vertex(x, y, size > 2 ? z : 0, size > 3 ? w : 1);
  if (slot === Slot.texCoord && size === 4) return (x, y, z, w) => makeCall(gl, slot, x, y, z, w);
  return (x, y, z, w) => immediate.attribute(slot, x, size > 1 ? y : 0, size > 2 ? z : 0, size > 3 ? w : 1);
}

/** Programs make these calls by the hundred thousand, so each is its own entry point, with only the steps that it needs. */
const ofSlot =
  (slot: number, isNormalized: boolean) =>
  ({ size, letter, isVector }: Form): DirectCommand =>
  (gl, caller, name) => {
    const scalar = scalarByLetter[letter] ?? byte;
    const setFloats = floatSetter(gl, slot, size);
    const toFloat = (value: number): number => {
      const integer = Number(convert(letter, value));
      return isNormalized ? normalized(integer, scalar) : integer;
    };
    const set: Setter =
      scalar.largest === 0 ? setFloats : (x, y, z, w) => setFloats(toFloat(x), toFloat(y), toFloat(z), toFloat(w));
    if (!isVector) return set;

    const pointer = caller.pointer(scalar);
    return (given: unknown) => {
      try {
        pointer.aim(given).readInto(lanes, size);
        set(lanes[0], lanes[1], lanes[2], lanes[3]);
      } catch (error) {
        gl.report(error, name, [given]);
      }
    };
  };

/** A function whose first argument says which slot. */
const indexed =
  (slotOf: (index: number) => number, isNormalized: boolean) =>
  (form: Form): Command =>
    vertexCall((gl, index: number, x: number | Pointer, y?: number, z?: number, w?: number) => {
      const slot = slotOf(index);
      const values = valuesOf(form, isNormalized, x, y, z, w);
      makeCall(gl, slot, values[0], values[1], values[2], values[3]);
    });

/** As in Mesa, only the low bits count, so a program may give 1 for `GL_TEXTURE1`. */
const unitSlot = (unit: number): number => Slot.texCoord + (unit % MAX_TEXTURE_UNITS);
const attribSlot = (index: number): number => genericSlot(below(index, MAX_VERTEX_ATTRIBS, "index"));

/** A command of one to four numbers that a display list holds. */
export const ofNumbers =
  (run: (gl: Context, values: Float64Array) => void, inPrimitive = false) =>
  (form: Form): Command =>
    listed(
      (gl, x: number | Pointer, y?: number, z?: number, w?: number) => run(gl, valuesOf(form, false, x, y, z, w)),
      {
        copies: () => form.size,
        inPrimitive,
      },
    );

/** For a command that makes a whole block. A display list takes the block, and meets the error when it runs. */
export function checkOutsideBlock(gl: Context): void {
  if (gl.mode === Mode.inPrimitive) refuseInPrimitive();
}

function rectangle(gl: Context, left: number, bottom: number, right: number, top: number): void {
  const { immediate } = gl;
  immediate.begin(GL.QUADS);
  immediate.vertex(left, bottom, 0, 1);
  immediate.vertex(right, bottom, 0, 1);
  immediate.vertex(right, top, 0, 1);
  immediate.vertex(left, top, 0, 1);
  immediate.end();
}

const rect = ({ isVector }: Form): Command =>
  isVector
    ? vertexCall((gl, a: Pointer, b: Pointer) =>
        rectangle(gl, ...([...a.read(2), ...b.read(2)] as [number, number, number, number])),
      )
    : vertexCall(rectangle);

export const currentOf = (gl: Context, slot: number, size = 4): Float32Array =>
  gl.current.subarray(4 * slot, 4 * slot + size);

/** The active unit, where it must have texture coordinates. */
export const coordinateUnit = (gl: Context): number =>
  gl.state.activeUnit < MAX_TEXTURE_UNITS
    ? gl.state.activeUnit
    : invalidOperation("The active texture unit has no coordinates.");

const queries: Record<number, (gl: Context) => Answer> = {
  [GL.CURRENT_NORMAL]: (gl) => ({ fractions: currentOf(gl, Slot.normal, 3) }),
  [GL.CURRENT_COLOR]: (gl) => ({ fractions: currentOf(gl, Slot.color) }),
  [GL.CURRENT_SECONDARY_COLOR]: (gl) => ({ fractions: currentOf(gl, Slot.secondaryColor) }),
  [GL.CURRENT_FOG_COORD]: (gl) => currentOf(gl, Slot.fogCoord, 1),
  [GL.EDGE_FLAG]: (gl) => currentOf(gl, Slot.edgeFlag, 1),
  [GL.CURRENT_INDEX]: (gl) => currentOf(gl, Slot.index, 1),
  [GL.CURRENT_TEXTURE_COORDS]: (gl) => currentOf(gl, Slot.texCoord + coordinateUnit(gl)),
};

const edgeFlag = ofSlot(Slot.edgeFlag, false);

export const attributeFeature: Feature = {
  queries,
  commands: {
    begin: vertexCall((gl, mode: number) => gl.immediate.begin(checkMode(mode))),
    end: vertexCall((gl) => gl.immediate.end()),
    ...forms("vertex#", ofSlot(Slot.position, false)),
    ...forms("normal#", ofSlot(Slot.normal, true)),
    ...forms("color#", ofSlot(Slot.color, true)),
    ...forms("secondaryColor#", ofSlot(Slot.secondaryColor, true)),
    ...forms("fogCoord", ofSlot(Slot.fogCoord, false)),
    ...forms("index", ofSlot(Slot.index, false)),
    ...forms("texCoord#", ofSlot(Slot.texCoord, false)),
    ...forms("multiTexCoord#", indexed(unitSlot, false)),
    ...forms("vertexAttrib#", indexed(attribSlot, false)),
    ...forms("vertexAttrib#N", indexed(attribSlot, true)),
    ...forms("rect", rect),
    edgeFlag: edgeFlag({ size: 1, letter: "z", isVector: false }),
    edgeFlagv: edgeFlag({ size: 1, letter: "z", isVector: true }),
  },
  saved: [
    {
      bit: GL.CURRENT_BIT,
      save(gl) {
        const values = gl.current.slice(0, 4 * Slot.material);
        return () => {
          gl.change(Dirty.material);
          gl.current.set(values);
        };
      },
    },
  ],
};
