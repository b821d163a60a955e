// The matrix stacks, and the commands that change them (OpenGL 2.1, section 2.11.2).
import { listed, type Answer, type Command, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidOperation, invalidValue, numbered, raise } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { MAX_MATRIX_STACK_DEPTH, MAX_PROGRAM_MATRICES, MAX_TEXTURE_UNITS } from "../limits.ts";
import { Dirty } from "./dirty.ts";
import { IDENTITY, identity, invert, multiply, transpose, type Matrix } from "./matrix.ts";

export class MatrixStack {
  /** Always the same array. */
  readonly top = identity();
  depth = 1;
  readonly #gl: Context;
  readonly #dirty: number;
  readonly #saved: Matrix[] = [];
  readonly #inverse = identity();
  #hasInverse = true;

  constructor(gl: Context, dirty: number) {
    this.#gl = gl;
    this.#dirty = dirty;
  }

  get inverse(): Matrix {
    if (!this.#hasInverse) invert(this.#inverse, this.top);
    this.#hasInverse = true;
    return this.#inverse;
  }

  /** The top, to be changed in place. */
  edit(): Matrix {
    const gl = this.#gl;
    if (this.#dirty === Dirty.modelView && gl.immediate.moveToEyeSpace()) gl.dirty |= Dirty.modelView;
    else gl.change(this.#dirty);
    this.#hasInverse = false;
    return this.top;
  }

  load(matrix: Matrix): void {
    let i = 0;
    while (i < 16 && this.top[i] === matrix[i]) i++;
    if (i === 16) return;
    for (const top = this.edit(); i < 16; i++) top[i] = matrix[i];
  }

  push(): void {
    if (this.depth === MAX_MATRIX_STACK_DEPTH) raise(GL.STACK_OVERFLOW, "The matrix stack is full.");
    const saved = (this.#saved[this.depth++ - 1] ??= identity());
    for (let i = 0; i < 16; i++) saved[i] = this.top[i];
  }

  pop(): void {
    if (this.depth === 1) raise(GL.STACK_UNDERFLOW, "The matrix stack has only one matrix.");
    this.load(this.#saved[--this.depth - 1]);
  }
}

export class Matrices {
  readonly modelView: MatrixStack;
  readonly projection: MatrixStack;
  readonly texture: readonly MatrixStack[];
  /** Those of `ARB_vertex_program`. */
  readonly program: readonly MatrixStack[];

  constructor(gl: Context) {
    const stacks = (length: number, dirty: number): MatrixStack[] =>
      Array.from({ length }, () => new MatrixStack(gl, dirty));
    this.modelView = new MatrixStack(gl, Dirty.modelView);
    this.projection = new MatrixStack(gl, Dirty.projection);
    // A texture matrix that is the identity needs no code.
    this.texture = stacks(MAX_TEXTURE_UNITS, Dirty.otherMatrices | Dirty.vertexCode | Dirty.fragmentCode);
    this.program = stacks(MAX_PROGRAM_MATRICES, Dirty.otherMatrices);
  }
}

function stackFor({ matrices, state }: Context, mode: number): MatrixStack {
  if (mode === GL.MODELVIEW) return matrices.modelView;
  if (mode === GL.PROJECTION) return matrices.projection;
  if (mode !== GL.TEXTURE)
    return matrices.program[numbered(mode, GL.MATRIX0_ARB, MAX_PROGRAM_MATRICES, "a matrix mode")];
  return matrices.texture[state.activeUnit] ?? invalidOperation("The active texture unit has no matrix.");
}

const current = (gl: Context): MatrixStack => stackFor(gl, gl.state.transform.matrixMode);

const operand = identity();

function multiplyByOperand(gl: Context): void {
  const top = current(gl).edit();
  multiply(top, top, operand);
}

function translate(gl: Context, x: number, y: number, z: number): void {
  const m = current(gl).edit();
  for (let row = 0; row < 4; row++) m[12 + row] += m[row] * x + m[4 + row] * y + m[8 + row] * z;
}

function scale(gl: Context, x: number, y: number, z: number): void {
  const m = current(gl).edit();
  for (let row = 0; row < 4; row++) {
    m[row] *= x;
    m[4 + row] *= y;
    m[8 + row] *= z;
  }
}

/** Mesa takes a shorter axis than this to be none. */
const SHORTEST_AXIS = 1e-4;

function rotate(gl: Context, degrees: number, x: number, y: number, z: number): void {
  const stack = current(gl);
  const length = Math.sqrt(x * x + y * y + z * z);
  if (degrees === 0 || (length <= SHORTEST_AXIS && length !== Math.abs(x + y + z)) || length === 0) return;
  x /= length;
  y /= length;
  z /= length;
  const sin = Math.sin((degrees * Math.PI) / 180);
  const cos = Math.cos((degrees * Math.PI) / 180);
  const m = stack.edit();
  // Each row turns about the axis, the other way.
  for (let row = 0; row < 4; row++) {
    const a = m[row];
    const b = m[4 + row];
    const c = m[8 + row];
    const along = (a * x + b * y + c * z) * (1 - cos);
    m[row] = a * cos + (b * z - c * y) * sin + x * along;
    m[4 + row] = b * cos + (c * x - a * z) * sin + y * along;
    m[8 + row] = c * cos + (a * y - b * x) * sin + z * along;
  }
}

/** `glFrustum` or `glOrtho`. */
const projection = (isPerspective: boolean): Command =>
  listed((gl, left: number, right: number, bottom: number, top: number, near: number, far: number) => {
    const [width, height, depth] = [right - left, top - bottom, far - near];
    if (width === 0 || height === 0 || depth === 0) invalidValue("The volume has no width, height or depth.");
    if (isPerspective && (near <= 0 || far <= 0)) invalidValue("The near and far distances must be positive.");
    const [x, y, z] = [(right + left) / width, (top + bottom) / height, (far + near) / depth];
    // prettier-ignore
    operand.set(isPerspective
      ? [2 * near / width, 0, 0, 0,  0, 2 * near / height, 0, 0,  x, y, -z, -1,  0, 0, -2 * far * near / depth, 0]
      : [2 / width, 0, 0, 0,  0, 2 / height, 0, 0,  0, 0, -2 / depth, 0,  -x, -y, -z, 1]);
    multiplyByOperand(gl);
  });

const withMatrix = (isTransposed: boolean, use: (gl: Context) => void): Command =>
  listed(
    (gl, matrix: Pointer) => {
      matrix.readInto(operand, 16);
      if (isTransposed) transpose(operand);
      use(gl);
    },
    { copies: () => 16 },
  );

const loadOperand = (gl: Context): void => current(gl).load(operand);

const forFloatsAndDoubles = Object.entries({
  translate: listed(translate),
  scale: listed(scale),
  rotate: listed(rotate),
  loadMatrix: withMatrix(false, loadOperand),
  loadTransposeMatrix: withMatrix(true, loadOperand),
  multMatrix: withMatrix(false, multiplyByOperand),
  multTransposeMatrix: withMatrix(true, multiplyByOperand),
}).flatMap(([name, command]) => [..."fd"].map((letter) => [name + letter, command] as const));

/** A mode, or none for the present one, and the names of its matrix, its transpose and its depth. */
const queried = [
  [GL.MODELVIEW, GL.MODELVIEW_MATRIX, GL.TRANSPOSE_MODELVIEW_MATRIX, GL.MODELVIEW_STACK_DEPTH],
  [GL.PROJECTION, GL.PROJECTION_MATRIX, GL.TRANSPOSE_PROJECTION_MATRIX, GL.PROJECTION_STACK_DEPTH],
  [GL.TEXTURE, GL.TEXTURE_MATRIX, GL.TRANSPOSE_TEXTURE_MATRIX, GL.TEXTURE_STACK_DEPTH],
  [0, GL.CURRENT_MATRIX_ARB, GL.TRANSPOSE_CURRENT_MATRIX_ARB, GL.CURRENT_MATRIX_STACK_DEPTH_ARB],
];

const queries: Record<number, (gl: Context) => Answer> = {};
for (const [mode, matrix, transposed, depth] of queried) {
  const stack = (gl: Context): MatrixStack => (mode ? stackFor(gl, mode) : current(gl));
  queries[matrix] = (gl) => stack(gl).top;
  queries[transposed] = (gl) => stack(gl).top.map((_, i, m) => m[4 * (i % 4) + (i >> 2)]);
  queries[depth] = (gl) => stack(gl).depth;
}

export const matrixFeature: Feature = {
  queries,
  commands: {
    ...Object.fromEntries(forFloatsAndDoubles),
    frustum: projection(true),
    ortho: projection(false),
    loadIdentity: listed((gl) => current(gl).load(IDENTITY)),
    pushMatrix: listed((gl) => current(gl).push()),
    popMatrix: listed((gl) => current(gl).pop()),
    matrixMode: listed((gl, mode: number) => {
      if (mode !== GL.TEXTURE) stackFor(gl, mode);
      gl.state.transform.matrixMode = mode;
    }),
  },
};
