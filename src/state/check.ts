// Checks a whole state, and gives a copy of it in our own spelling.
import { checkStorage, targetFields } from "./check-target.ts";
import {
  boolean,
  expected,
  integer,
  list,
  number,
  oneOf,
  record,
  string,
  untouched,
  type Check,
  type Fields,
} from "./fields.ts";
import { maxAlphaBits, maxClipPlanes, maxColorPairs, maxStippleFactor, maxTargets, stippleRows } from "./names.ts";
import { vocabularies } from "./spelling.ts";
import type {
  AlphaTest,
  Bitmap,
  ColorPair,
  Fog,
  LineStipple,
  PointSize,
  PointStyle,
  PolygonMode,
  PolygonOffset,
  State,
  Target,
  Vector4,
} from "./state.ts";

const givenTarget = record(targetFields, ["format"]);

const target: Check<Target | null> = (value, path) => {
  if (value == null) return null;
  const checked = givenTarget(value, path);
  checkStorage(checked, `${path}.storedAs`);
  return checked;
};

const vector4 = list(number, 4, true) as Check<unknown> as Check<Vector4>;

const colorPairs = list(record<ColorPair>({ front: string, back: string }, ["front", "back"]), maxColorPairs);

const twoSidedColor: Check<State["twoSidedColor"]> = (value, path) => {
  if (typeof value === "boolean") return value;
  return Array.isArray(value) ? colorPairs(value, path) : expected("true, false or a list of pairs", value, path);
};

/** JavaScript's bit operators give signed words, so those pass too. */
const word = integer(-(2 ** 31), 2 ** 32 - 1);

const faceMode = oneOf(vocabularies.polygonMode);

const fogColor: Check<number[]> = (value, path) => {
  const color = list(number, 4)(value, path);
  return color.length < 3 ? expected("a list of 3 or 4", value, path) : color;
};

const firstFields = {
  targets: list(target, maxTargets),
  blendConstant: vector4,
  logicOp: oneOf(vocabularies.logicOp),
  alphaTest: record<AlphaTest>(
    { compare: oneOf(vocabularies.compare), reference: number, bits: integer(1, maxAlphaBits) },
    ["compare", "reference"],
  ),
  alphaToCoverage: boolean,
  alphaToOne: boolean,
  twoSidedColor,
  pointSize: record<PointSize>({ min: number, max: number }),
  bitmap: record<Bitmap>({ channel: oneOf(vocabularies.channel) }, ["channel"]),
  flatShading: boolean,
  clipPlanes: list(vector4, maxClipPlanes),
  polygonStipple: list((value, path) => word(value, path) >>> 0, stippleRows, true),
};

/** Callers may have had passes of these names before the state had such fields, so theirs take the place of ours. */
const laterFields = {
  lineWidth: number,
  lineStipple: record<LineStipple>({ factor: integer(1, maxStippleFactor), pattern: integer(0, 0xffff) }, [
    "factor",
    "pattern",
  ]),
  lineSmooth: boolean,
  polygonMode: record<PolygonMode>({ front: faceMode, back: faceMode }),
  polygonOffset: record<PolygonOffset>({ factor: number, units: number, line: boolean, point: boolean }, [
    "factor",
    "units",
  ]),
  polygonSmooth: boolean,
  edgeFlags: boolean,
  point: record<PointStyle>({ shape: oneOf(vocabularies.pointShape), origin: oneOf(vocabularies.pointOrigin) }, [
    "shape",
  ]),
  fog: record<Fog>(
    {
      mode: oneOf(vocabularies.fogMode),
      color: fogColor,
      density: number,
      start: number,
      end: number,
      coordinate: string,
    },
    ["mode"],
  ),
};

const stateFields: Fields<State> = { ...firstFields, ...laterFields };

export const isReplaceable = (key: string): boolean => Object.hasOwn(laterFields, key);

/** By the keys of the passes. A program gives the same list each time. */
const checkers = new WeakMap<readonly string[], Check<State>>();

/** Gives a copy of the state in our own spelling, or throws. The values of `passKeys` go through as they are. */
export function checkState(state: unknown, passKeys: readonly string[]): State {
  let check = checkers.get(passKeys);
  if (!check) {
    const passFields = Object.fromEntries(passKeys.map((key) => [key, untouched]));
    const fields = { ...stateFields, ...passFields, ...firstFields, $schema: string };
    check = record<State>(fields, ["targets"]);
    checkers.set(passKeys, check);
  }
  return check(state, "");
}
