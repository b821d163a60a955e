// C's number types, by OpenGL's enum and by their letter in a signature.
import * as GL from "./enums.ts";

export interface Scalar {
  readonly type: number;
  readonly bytes: number;
  /** What stands for 1 in a normalised value, or 0 for a float. */
  readonly largest: number;
  readonly isSigned: boolean;
}

const scalar = (type: number, bytes: number, largest: number, isSigned: boolean): Scalar => ({
  type,
  bytes,
  largest,
  isSigned,
});

export const scalarByLetter: Readonly<Record<string, Scalar>> = {
  b: scalar(GL.BYTE, 1, 0x7f, true),
  B: scalar(GL.UNSIGNED_BYTE, 1, 0xff, false),
  s: scalar(GL.SHORT, 2, 0x7fff, true),
  S: scalar(GL.UNSIGNED_SHORT, 2, 0xffff, false),
  i: scalar(GL.INT, 4, 0x7fffffff, true),
  u: scalar(GL.UNSIGNED_INT, 4, 0xffffffff, false),
  f: scalar(GL.FLOAT, 4, 0, true),
  d: scalar(GL.DOUBLE, 8, 0, true),
};

export const scalarByType: ReadonlyMap<number, Scalar> = new Map(
  Object.values(scalarByLetter).map((one) => [one.type, one]),
);

/** An integer as a fraction (OpenGL 2.1, table 2.9). A float stays as it is. */
export function normalized(value: number, { largest, isSigned }: Scalar): number {
  if (largest === 0) return value;
  return isSigned ? (2 * value + 1) / (2 * largest + 1) : value / largest;
}

export const clamp = (value: number, low = 0, high = 1): number => (value > low ? (value < high ? value : high) : low);

export function readScalar(view: DataView, at: number, type: number): number {
  // prettier-ignore
  switch (type) {
    case GL.FLOAT: return view.getFloat32(at, true);
    case GL.UNSIGNED_BYTE: return view.getUint8(at);
    case GL.DOUBLE: return view.getFloat64(at, true);
    case GL.INT: return view.getInt32(at, true);
    case GL.UNSIGNED_INT: return view.getUint32(at, true);
    case GL.SHORT: return view.getInt16(at, true);
    case GL.UNSIGNED_SHORT: return view.getUint16(at, true);
    default: return view.getInt8(at);
  }
}

export function writeScalar(view: DataView, at: number, { type, bytes }: Scalar, value: number): void {
  if (type === GL.FLOAT) view.setFloat32(at, value, true);
  else if (type === GL.DOUBLE) view.setFloat64(at, value, true);
  else if (bytes === 4) view.setInt32(at, value, true);
  else if (bytes === 2) view.setInt16(at, value, true);
  else view.setInt8(at, value);
}
