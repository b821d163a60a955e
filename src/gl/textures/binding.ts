// The commands that make, bind and delete textures and set their parameters, and what `glPushAttrib` saves of them.
import { listed, staged, unlisted, type Feature, type Saved } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidOperation, invalidValue, notNegative } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import { clamp } from "../api/scalars.ts";
import type { Context } from "../context.ts";
import { deleteOwner } from "../framebuffers/objects.ts";
import { nameCommands } from "../names.ts";
import { largestSide } from "../pictures/limits.ts";
import { Dirty } from "../state/dirty.ts";
import { parameterCommands, saveRows, setParameter, type AnyRecord } from "../state/table.ts";
import { MAX_LOD_BIAS } from "./sampling.ts";
import { kindOf, kinds } from "./targets.ts";
import { boundTexture, parameterTables, Texture, Textures } from "./texture.ts";

function bind(gl: Context, unit: Texture[], texture: Texture): void {
  if (unit[texture.kind.index] === texture) return;
  gl.change(Dirty.textures);
  unit[texture.kind.index] = texture;
}

function bindTexture(gl: Context, target: number, name: number): void {
  const kind = kindOf(target);
  const { names, defaults, bound } = gl.part(Textures);
  const texture =
    name === 0 ? defaults[kind.index] : (names.get(name) ?? names.obtain(name, () => new Texture(name, kind)));
  if (texture.kind !== kind) invalidOperation(`Texture ${name} was first bound to another target.`);
  bind(gl, bound[gl.state.activeUnit], texture);
}

function deleteTexture(gl: Context, texture: Texture): void {
  const { bound, defaults } = gl.part(Textures);
  for (const unit of bound) if (unit.includes(texture)) bind(gl, unit, defaults[texture.kind.index]);
  deleteOwner(gl, texture);
}

const setTextureParameter: typeof setParameter = (gl, place, pname, source, letter) => {
  if (pname === GL.TEXTURE_RESIDENT) invalidEnum(pname, "a parameter that can be set");
  const { field, size } = place.table.parameter(pname);
  if (size > 1 && typeof source === "number") invalidEnum(pname, "a parameter with one value");
  const record = place.record as AnyRecord;
  const old = record[field];
  setParameter(gl, place, pname, source, letter);
  if (size > 1 || record[field] !== old) (place as Texture).sampled = undefined;
};

/** The bindings of every unit, and the parameters of the textures that are bound. */
const saved: Saved = {
  bit: GL.TEXTURE_BIT,
  save(gl) {
    const { bound, names, defaults } = gl.part(Textures);
    const units = bound.map((unit) => [...unit]);
    const restorers = [...new Set(units.flat())].map(
      (texture) => [texture, saveRows(gl, texture.record, texture.table.entries)] as const,
    );
    const isDeleted = (texture: Texture): boolean => texture.name !== 0 && names.get(texture.name) !== texture;
    return () => {
      units.forEach((unit, i) =>
        unit.forEach((texture, kind) => bind(gl, bound[i], isDeleted(texture) ? defaults[kind] : texture)),
      );
      for (const [texture, restore] of restorers) {
        const before = String(Object.values(texture.record));
        restore();
        if (String(Object.values(texture.record)) !== before) texture.sampled = undefined;
      }
    };
  },
};

export const textureFeature: Feature = {
  saved: [saved],
  queries: {
    ...Object.fromEntries(kinds.map((kind) => [kind.binding, (gl: Context) => boundTexture(gl, kind).name])),
    [GL.MAX_TEXTURE_SIZE]: (gl) => largestSide(gl),
    [GL.MAX_CUBE_MAP_TEXTURE_SIZE]: (gl) => largestSide(gl),
    [GL.MAX_RECTANGLE_TEXTURE_SIZE_ARB]: (gl) => largestSide(gl),
    [GL.MAX_3D_TEXTURE_SIZE]: (gl) => largestSide(gl, true),
    [GL.MAX_TEXTURE_LOD_BIAS]: () => MAX_LOD_BIAS,
    [GL.MAX_TEXTURE_MAX_ANISOTROPY_EXT]: (gl) => Math.max(gl.device.capabilities.maxAnisotropy, 2),
  },
  commands: {
    ...nameCommands(["Texture", "Textures"], (gl) => gl.part(Textures).names, deleteTexture),
    ...parameterCommands({
      name: "texParameter",
      hasTarget: true,
      tables: parameterTables,
      find: (gl, target) => boundTexture(gl, kindOf(target)),
      set: setTextureParameter,
    }),
    bindTexture: listed(bindTexture),
    prioritizeTextures: staged((gl, count: number, names: Pointer, priorities: Pointer) => {
      const [named, values] = [names, priorities].map((pointer) => pointer.read(notNegative(count, "n")));
      return () =>
        named.forEach((name, i) => {
          const texture = gl.part(Textures).names.get(name);
          if (texture) texture.record.priority = clamp(values[i]);
        });
    }),
    // Every texture is resident, and then the last argument is left alone.
    areTexturesResident: unlisted((gl, count: number, names: Pointer) =>
      names
        .read(notNegative(count, "n"))
        .every((name) => gl.part(Textures).names.get(name) ?? invalidValue(`There is no texture ${name}.`)),
    ),
  },
};
