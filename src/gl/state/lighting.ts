// Lights and materials (OpenGL 2.1, section 2.14). Materials are current values, since a vertex can have its own.
import { unlisted, vertexCall, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, numbered, oneOf } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import { normalized, scalarByLetter } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { MAX_LIGHTS } from "../limits.ts";
import { Mode } from "../mode.ts";
import { MaterialPart, PARTS_PER_FACE, Slot } from "../vertices/slots.ts";
import { Dirty } from "./dirty.ts";
import { parameterCommands, within, writeAnswer } from "./table.ts";
import * as tables from "./tables.ts";

const partsOf = new Map<number, number>([
  [GL.EMISSION, 1 << MaterialPart.emission],
  [GL.AMBIENT, 1 << MaterialPart.ambient],
  [GL.DIFFUSE, 1 << MaterialPart.diffuse],
  [GL.AMBIENT_AND_DIFFUSE, (1 << MaterialPart.ambient) | (1 << MaterialPart.diffuse)],
  [GL.SPECULAR, 1 << MaterialPart.specular],
  [GL.SHININESS, 1 << MaterialPart.shininess],
]);

function maskOf(face: number, pname: number): number {
  const parts = partsOf.get(pname) ?? invalidEnum(pname, "a part of a material");
  oneOf(face, tables.faces, "a face");
  return (face === GL.BACK ? 0 : parts) | (face === GL.FRONT ? 0 : parts << PARTS_PER_FACE);
}

const trackedMaterials = ({ state: { lighting } }: Context): number =>
  lighting.colorMaterial ? maskOf(lighting.colorMaterialFace, lighting.colorMaterialMode) : 0;

const lowestSlot = (mask: number): number => Slot.material + 31 - Math.clz32(mask & -mask);

/** The materials of a mask that do not have this value. */
function differing({ current }: Context, mask: number, r: number, g: number, b: number, a: number): number {
  for (let rest = mask; rest; rest &= rest - 1) {
    const at = 4 * lowestSlot(rest);
    if (current[at] === r && current[at + 1] === g && current[at + 2] === b && current[at + 3] === a)
      mask &= ~(rest & -rest);
  }
  return mask;
}

function write(gl: Context, mask: number, r: number, g: number, b: number, a: number): void {
  const { current } = gl;
  for (let rest = mask; rest; rest &= rest - 1) {
    const at = 4 * lowestSlot(rest);
    current[at] = r;
    current[at + 1] = g;
    current[at + 2] = b;
    current[at + 3] = a;
  }
  if (mask) gl.dirty |= Dirty.material;
}

/** Gives the current colour to the materials that track it. `glColor` leaves that until something depends on it. */
export function followColor(gl: Context): void {
  if (!gl.state.lighting.colorMaterial) return;
  const { current } = gl;
  const at = 4 * Slot.color;
  const stale = differing(gl, trackedMaterials(gl), current[at], current[at + 1], current[at + 2], current[at + 3]);
  write(gl, stale, current[at], current[at + 1], current[at + 2], current[at + 3]);
}

function postpone(gl: Context, ...material: [mask: number, r: number, g: number, b: number, a: number]): void {
  gl.immediate.postponed.push(() => setMaterial(gl, ...material));
}

export function setMaterial(gl: Context, mask: number, r: number, g: number, b: number, a: number): void {
  if (gl.mode & Mode.compiling) {
    for (let rest = mask; rest; rest &= rest - 1) gl.lists.addVertexCall(lowestSlot(rest), r, g, b, a);
    return;
  }
  const { immediate } = gl;
  const isInBlock = (gl.mode & Mode.inPrimitive) !== 0;
  // To a shader, materials are uniforms. As in Mesa, a block keeps those that it began with.
  if (isInBlock && !gl.renderer.hasFixedVertexStage) return postpone(gl, mask, r, g, b, a);
  const changed = differing(gl, mask & ~trackedMaterials(gl), r, g, b, a);
  if (!changed) return;
  // Once a block has a vertex with the old value, the material must become an attribute.
  if (immediate.hasVertices && changed & ~immediate.materials) immediate.reopen(immediate.materials | changed);
  if (isInBlock && !(changed & ~immediate.materials)) return write(gl, changed, r, g, b, a);
  gl.change(Dirty.material);
  write(gl, changed, r, g, b, a);
  if (isInBlock) immediate.reopen();
}

const given = new Float32Array(4);
const shininess = within(0, 128);

const material = (letter: string): Command =>
  vertexCall((gl, face: number, pname: number, source: number | Pointer) => {
    // Colour indices light nothing in an RGBA window.
    if (pname === GL.COLOR_INDEXES) return void oneOf(face, tables.faces, "a face");
    const mask = maskOf(face, pname);
    if (typeof source !== "number") source.readInto(given, pname === GL.SHININESS ? 1 : 4);
    // Mesa takes one number for a colour too, and programs count on it.
    else given.fill(0)[0] = source;
    if (pname === GL.SHININESS) return setMaterial(gl, mask, shininess(given[0]), 0, 0, 1);
    if (letter === "i") for (let i = 0; i < 4; i++) given[i] = normalized(given[i], scalarByLetter.i);
    setMaterial(gl, mask, given[0], given[1], given[2], given[3]);
  });

const getMaterial = unlisted((gl, face: number, pname: number, out: Pointer) => {
  oneOf(face, [GL.FRONT, GL.BACK], "one face");
  if (pname === GL.COLOR_INDEXES) return writeAnswer(out, [0, 1, 1]);
  if (pname === GL.AMBIENT_AND_DIFFUSE) invalidEnum(pname, "one part of a material");
  const at = 4 * lowestSlot(maskOf(face, pname));
  gl.change(Dirty.material);
  writeAnswer(out, pname === GL.SHININESS ? gl.current[at] : { fractions: gl.current.subarray(at, at + 4) });
});

export const lightingFeature: Feature = {
  commands: {
    ...parameterCommands({
      name: "light",
      hasTarget: true,
      tables: [tables.light],
      find: ({ state }, light) => ({
        table: tables.light,
        record: state.lights[numbered(light, GL.LIGHT0, MAX_LIGHTS, "a light")],
      }),
    }),
    materialf: material("f"),
    materialfv: material("f"),
    materiali: material("i"),
    materialiv: material("i"),
    getMaterialfv: getMaterial,
    getMaterialiv: getMaterial,
  },
  saved: [
    {
      bit: GL.LIGHTING_BIT,
      save(gl) {
        gl.change(Dirty.material);
        const values = gl.current.slice(4 * Slot.material);
        return () => {
          gl.change(Dirty.material);
          gl.current.set(values, 4 * Slot.material);
        };
      },
    },
  ],
};
