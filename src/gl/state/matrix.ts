// Arithmetic on 4 × 4 matrices, stored by columns. Nothing here allocates.
import type { Numbers } from "../api/pointer.ts";

export type Matrix = Float32Array;

export const identity = (): Matrix => new Float32Array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);

/** Writes `a × b` from element `at`. `out` may be `a`. */
export function multiply(out: Numbers, a: ArrayLike<number>, b: ArrayLike<number>, at = 0): void {
  for (let row = 0; row < 4; row++) {
    const x = a[row];
    const y = a[row + 4];
    const z = a[row + 8];
    const w = a[row + 12];
    for (let i = 0; i < 16; i += 4) out[at + i + row] = x * b[i] + y * b[i + 1] + z * b[i + 2] + w * b[i + 3];
  }
}

export function transpose(m: Numbers): void {
  for (let column = 1; column < 4; column++) {
    for (let row = 0; row < column; row++) {
      const kept = m[4 * column + row];
      m[4 * column + row] = m[4 * row + column];
      m[4 * row + column] = kept;
    }
  }
}

export const IDENTITY = identity();

export function isIdentity(m: Matrix): boolean {
  for (let i = 0; i < 16; i++) if (m[i] !== IDENTITY[i]) return false;
  return true;
}

const others = [1, 2, 3, 0, 2, 3, 0, 1, 3, 0, 1, 2];
const cofactors = new Float64Array(16);

/** A matrix with no inverse gets the identity, as in Mesa. */
export function invert(out: Matrix, m: Matrix): void {
  for (let column = 0; column < 4; column++) {
    const a = 4 * others[3 * column];
    const b = 4 * others[3 * column + 1];
    const c = 4 * others[3 * column + 2];
    for (let row = 0; row < 4; row++) {
      const x = others[3 * row];
      const y = others[3 * row + 1];
      const z = others[3 * row + 2];
      const minor =
        m[a + x] * (m[b + y] * m[c + z] - m[c + y] * m[b + z]) -
        m[b + x] * (m[a + y] * m[c + z] - m[c + y] * m[a + z]) +
        m[c + x] * (m[a + y] * m[b + z] - m[b + y] * m[a + z]);
      cofactors[4 * row + column] = (row + column) & 1 ? -minor : minor;
    }
  }
  const determinant = m[0] * cofactors[0] + m[1] * cofactors[4] + m[2] * cofactors[8] + m[3] * cofactors[12];
  for (let i = 0; i < 16; i++) out[i] = determinant === 0 ? IDENTITY[i] : cofactors[i] / determinant;
}

/** `m × v`, in place, for the vector that starts at element `at`. */
export function transformPoint(m: ArrayLike<number>, v: Numbers, at = 0): void {
  const x = v[at];
  const y = v[at + 1];
  const z = v[at + 2];
  const w = v[at + 3];
  for (let row = 0; row < 4; row++) v[at + row] = m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12] * w;
}

export function transformDirection(m: Matrix, v: Numbers): void {
  v[3] = 0;
  transformPoint(m, v);
}

/** `plane × inverse`, in place. */
export function transformPlane(inverse: Matrix, plane: Numbers): void {
  const x = plane[0];
  const y = plane[1];
  const z = plane[2];
  const w = plane[3];
  for (let i = 0; i < 4; i++) {
    plane[i] = x * inverse[4 * i] + y * inverse[4 * i + 1] + z * inverse[4 * i + 2] + w * inverse[4 * i + 3];
  }
}
