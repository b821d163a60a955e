// Reads the keys of the fixed stages from OpenGL's state. Each leaves out what changes no code.
import { put } from "../../fixed/bits.ts";
import { ArgumentBits, argumentCounts, argumentFields, BITS_PER_LIGHT, CombinerBits } from "../../fixed/keys.ts";
import { CoordinateBits, LightBits, LightKind, Source, UNITS, VertexBits } from "../../fixed/keys.ts";
import * as GL from "../api/enums.ts";
import type { Context } from "../context.ts";
import { isIdentity } from "../state/matrix.ts";
import type { TextureUnit } from "../state/state.ts";
import { MaterialPart, materialSlot, PARTS_PER_FACE } from "../vertices/slots.ts";

/** Bits in the order of `materialColors`. */
const trackedColors = new Map<number, number>([
  [GL.EMISSION, 1],
  [GL.AMBIENT, 2],
  [GL.DIFFUSE, 4],
  [GL.SPECULAR, 8],
  [GL.AMBIENT_AND_DIFFUSE, 6],
]);

export function lightingBits({ state: { lighting, lightModel } }: Context): number {
  const bits =
    VertexBits.lighting |
    put(VertexBits.twoSided, lightModel.twoSide) |
    put(VertexBits.localViewer, lightModel.localViewer) |
    put(VertexBits.separateSpecular, lightModel.colorControl === GL.SEPARATE_SPECULAR_COLOR);
  if (!lighting.colorMaterial) return bits;
  return (
    bits |
    put(VertexBits.tracksFront, lighting.colorMaterialFace !== GL.BACK) |
    put(VertexBits.tracksBack, lighting.colorMaterialFace !== GL.FRONT && lightModel.twoSide) |
    put(VertexBits.tracked, trackedColors.get(lighting.colorMaterialMode)!)
  );
}

const isBlack = (color: Float32Array, at = 0): boolean => !(color[at] || color[at + 1] || color[at + 2]);
const isShining = (light: Context["state"]["lights"][number]): boolean => light.enabled && !isBlack(light.specular);
const SPECULAR_MATERIALS = (1 | (1 << PARTS_PER_FACE)) << MaterialPart.specular;

/** Whether a specular term can be other than black. `materials` are those that change from vertex to vertex. */
export function hasHighlights({ state, current }: Context, materials: number): boolean {
  const isMatte =
    isBlack(current, 4 * materialSlot(0, MaterialPart.specular)) &&
    isBlack(current, 4 * materialSlot(1, MaterialPart.specular)) &&
    !(materials & SPECULAR_MATERIALS) &&
    !(state.lighting.colorMaterial && state.lighting.colorMaterialMode === GL.SPECULAR);
  return !isMatte && state.lights.some(isShining);
}

export function lightsKey({ state }: Context): number {
  let key = 0;
  for (let i = 0; i < UNITS; i++) {
    const light = state.lights[i];
    if (!light.enabled) continue;
    const isSteady = light.constantAttenuation === 1 && !light.linearAttenuation && !light.quadraticAttenuation;
    const kind = !light.position[3] ? LightKind.directional : isSteady ? LightKind.positional : LightKind.attenuated;
    key |= (kind | put(LightBits.spot, light.spotCutoff !== 180)) << (i * BITS_PER_LIGHT);
  }
  return key;
}

/** In the order of `generators`. */
const generatorModes = [0, GL.OBJECT_LINEAR, GL.EYE_LINEAR, GL.SPHERE_MAP, GL.REFLECTION_MAP, GL.NORMAL_MAP];
const coordinateFields = [CoordinateBits.s, CoordinateBits.t, CoordinateBits.r, CoordinateBits.q];

export function coordinatesKey({ state, matrices }: Context, unit: number): number {
  const { generators } = state.units[unit];
  let key = put(CoordinateBits.matrix, !isIdentity(matrices.texture[unit].top));
  for (let i = 0; i < 4; i++) {
    if (generators[i].enabled) key |= put(coordinateFields[i], generatorModes.indexOf(generators[i].mode));
  }
  return key;
}

/** Whether generation or the matrix may turn a q of 1 into something else. */
export function changesQ({ state, matrices }: Context, unit: number): boolean {
  const m = matrices.texture[unit].top;
  return state.units[unit].generators[3].enabled || m[3] !== 0 || m[7] !== 0 || m[11] !== 0 || m[15] !== 1;
}

/** In the order of `combineFunctions`. */
const functions = [
  GL.REPLACE,
  GL.MODULATE,
  GL.ADD,
  GL.ADD_SIGNED,
  GL.INTERPOLATE,
  GL.SUBTRACT,
  GL.DOT3_RGB,
  GL.DOT3_RGBA,
];

const sources = new Map<number, number>([
  [GL.PREVIOUS, Source.previous],
  [GL.PRIMARY_COLOR, Source.primary],
  [GL.CONSTANT, Source.constant],
]);

/** The dot products of EXT_texture_env_dot3 are the core ones, unscaled. */
const unscaled = new Map<number, number>([
  [GL.DOT3_RGB_EXT, GL.DOT3_RGB],
  [GL.DOT3_RGBA_EXT, GL.DOT3_RGBA],
]);

const places = [0, 1, 2] as const;
const rgbFields = places.map((i) => ({ source: `source${i}Rgb`, operand: `operand${i}Rgb` }) as const);
const alphaFields = places.map((i) => ({ source: `source${i}Alpha`, operand: `operand${i}Alpha` }) as const);

export function combinerKey(environment: TextureUnit["environment"], unit: number, isAlpha: boolean): number {
  const mode = isAlpha ? environment.combineAlpha : environment.combineRgb;
  const scale = unscaled.has(mode) ? 1 : isAlpha ? environment.alphaScale : environment.rgbScale;
  const which = functions.indexOf(unscaled.get(mode) ?? mode);
  let key = put(CombinerBits.function, which) | put(CombinerBits.scale, scale >> 1);
  for (let i = 0; i < argumentCounts[which]; i++) {
    const fields = (isAlpha ? alphaFields : rgbFields)[i];
    const source = environment[fields.source];
    const operand = environment[fields.operand];
    const argument =
      put(ArgumentBits.source, sources.get(source) ?? (source === GL.TEXTURE ? unit : source - GL.TEXTURE0)) |
      put(ArgumentBits.complement, operand === GL.ONE_MINUS_SRC_COLOR || operand === GL.ONE_MINUS_SRC_ALPHA) |
      put(ArgumentBits.alpha, operand === GL.SRC_ALPHA || operand === GL.ONE_MINUS_SRC_ALPHA);
    key |= put(argumentFields[i], argument);
  }
  return key;
}
