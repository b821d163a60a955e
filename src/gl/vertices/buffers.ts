// Buffer objects (OpenGL 2.1, section 2.9). A buffer's bytes live on the CPU, so reading and mapping never wait. A
// draw that takes them from the GPU first sends what has changed.
import type { Buffer } from "../../device/device.ts";
import type { Loan } from "../api/caller.ts";
import { unlisted, type Feature } from "../api/commands.ts";
import * as GL from "../api/enums.ts";
import { invalidEnum, invalidOperation, invalidValue, notNegative, oneOf, raise } from "../api/errors.ts";
import type { Pointer } from "../api/pointer.ts";
import type { Context } from "../context.ts";
import { nameCommands, Names } from "../names.ts";
import type { Elements } from "./elements.ts";

/** WebGPU's default limit. */
export const MAX_BUFFER_SIZE = 1 << 28;

export class BufferObject {
  readonly name: number;
  bytes = new Uint8Array(0);
  view = new DataView(this.bytes.buffer);
  usage: number = GL.STATIC_DRAW;
  access: number = GL.READ_WRITE;
  loan: Loan | undefined;
  /** By offset. They are out of date after a write. */
  readonly #ranges = new Map<number, Elements>();
  #areRangesStale = false;
  #copy: Buffer | undefined;
  #staleFrom = 0;
  #staleTo = 0;

  constructor(name: number) {
    this.name = name;
  }

  /** Checks that a range may be used. */
  check(offset: number, length: number, fail = invalidOperation): void {
    if (this.loan) invalidOperation(`Buffer ${this.name} is mapped.`);
    if (offset + length > this.bytes.length)
      fail(`Buffer ${this.name} has ${this.bytes.length} bytes, and the call needs ${offset + length}.`);
  }

  /** Some of its bytes, to be read or written at once. */
  range(offset: number, length: number, isWritten: boolean, fail = invalidOperation): Uint8Array {
    this.check(offset, length, fail);
    if (isWritten) this.#markWritten(offset, offset + length);
    return this.bytes.subarray(offset, offset + length);
  }

  #markWritten(from: number, to: number): void {
    this.#staleFrom = this.#staleTo > 0 ? Math.min(this.#staleFrom, from) : from;
    this.#staleTo = Math.max(this.#staleTo, to);
    this.#areRangesStale = true;
  }

  /** The ranges that have been drawn as indices since it was last written. */
  elementRanges(gl: Context): Map<number, Elements> {
    if (this.#areRangesStale) {
      for (const { kept } of this.#ranges.values()) kept?.free(gl);
      this.#ranges.clear();
    }
    this.#areRangesStale = false;
    return this.#ranges;
  }

  allocate(gl: Context, size: number): void {
    this.unmap();
    if (size !== this.bytes.length) {
      this.free(gl);
      // The GPU's copy is written in whole words.
      this.bytes = new Uint8Array(new ArrayBuffer((size + 3) & ~3), 0, size);
      this.view = new DataView(this.bytes.buffer);
    }
    this.#markWritten(0, size);
  }

  /** Its copy on the GPU, brought up to date. This may flush. */
  onDevice(gl: Context): Buffer {
    const all = this.bytes.buffer;
    if (!this.#copy) {
      this.#copy = gl.device.createBuffer({ size: all.byteLength, usage: "vertex" });
      [this.#staleFrom, this.#staleTo] = [0, all.byteLength];
    }
    const from = this.#staleFrom & ~3;
    const to = Math.min((this.#staleTo + 3) & ~3, all.byteLength);
    if (to > from) gl.recorder.writeBuffer(this.#copy, from, new Uint8Array(all, from, to - from));
    this.#staleFrom = this.#staleTo = 0;
    return this.#copy;
  }

  unmap(): void {
    const isWritten = this.access !== GL.READ_ONLY;
    this.loan?.end(isWritten);
    if (this.loan && isWritten) this.#markWritten(0, this.bytes.length);
    this.loan = undefined;
  }

  /** Frees what it has on the GPU. */
  free(gl: Context): void {
    if (this.#copy) gl.recorder.destroy(this.#copy);
    this.#copy = undefined;
    this.#areRangesStale = true;
    this.elementRanges(gl);
  }
}

export class Buffers {
  readonly names = new Names<BufferObject>();
  array: BufferObject | undefined;
  pack: BufferObject | undefined;
  unpack: BufferObject | undefined;
}

/** Each target, the name of its binding, and what holds that. The element buffer belongs to the vertex array object. */
const targets = [
  [GL.ARRAY_BUFFER, GL.ARRAY_BUFFER_BINDING, "array"],
  [GL.ELEMENT_ARRAY_BUFFER, GL.ELEMENT_ARRAY_BUFFER_BINDING, "elements"],
  [GL.PIXEL_PACK_BUFFER, GL.PIXEL_PACK_BUFFER_BINDING, "pack"],
  [GL.PIXEL_UNPACK_BUFFER, GL.PIXEL_UNPACK_BUFFER_BINDING, "unpack"],
] as const;

type Field = (typeof targets)[number][2];
const fields = new Map<number, Field>(targets.map(([target, , field]) => [target, field]));
const fieldOf = (target: number): Field => fields.get(target) ?? invalidEnum(target, "a buffer target");

const holder = (gl: Context, field: Field): Partial<Record<Field, BufferObject>> =>
  field === "elements" ? gl.arrays.bound : gl.buffers;

function bound(gl: Context, target: number): BufferObject {
  const field = fieldOf(target);
  return holder(gl, field)[field] ?? invalidOperation("No buffer is bound.");
}

/** The bytes of an image: in the buffer that is bound for packing or unpacking, or else in the caller's memory. */
export function pixelBytes(gl: Context, use: "pack" | "unpack", pointer: Pointer, length: number): Uint8Array {
  return gl.buffers[use]?.range(pointer.offset, length, use === "pack") ?? pointer.bytes(length);
}

const subRange = (buffer: BufferObject, offset: number, size: number, isWritten: boolean): Uint8Array =>
  buffer.range(notNegative(offset, "offset"), notNegative(size, "size"), isWritten, invalidValue);

const usages = [GL.STREAM_DRAW, GL.STATIC_DRAW, GL.DYNAMIC_DRAW].flatMap((draw) => [draw, draw + 1, draw + 2]);

const createBuffer = (name: number): BufferObject => new BufferObject(name);

function release(gl: Context, buffer: BufferObject): void {
  for (const [, , field] of targets) if (holder(gl, field)[field] === buffer) holder(gl, field)[field] = undefined;
  gl.arrays.bound.detach(buffer);
  buffer.unmap();
  buffer.free(gl);
}

export const bufferFeature: Feature = {
  queries: Object.fromEntries(
    targets.map(([, pname, field]) => [pname, (gl: Context) => holder(gl, field)[field]?.name ?? 0]),
  ),
  commands: {
    ...nameCommands(["Buffer", "Buffers"], (gl) => gl.buffers.names, release),
    bindBuffer: unlisted((gl, target: number, name: number) => {
      const field = fieldOf(target);
      holder(gl, field)[field] = name ? gl.buffers.names.obtain(name, createBuffer) : undefined;
    }),
    bufferData: unlisted((gl, target: number, size: number, data: Pointer, usage: number) => {
      const buffer = bound(gl, target);
      notNegative(size, "size");
      oneOf(usage, usages, "a buffer's usage");
      if (size > MAX_BUFFER_SIZE) raise(GL.OUT_OF_MEMORY, `A buffer has at most ${MAX_BUFFER_SIZE} bytes.`);
      const bytes = data.isNull ? undefined : data.bytes(size);
      buffer.allocate(gl, size);
      if (bytes) buffer.bytes.set(bytes);
      buffer.usage = usage;
      buffer.access = GL.READ_WRITE;
    }),
    bufferSubData: unlisted((gl, target: number, offset: number, size: number, data: Pointer) => {
      const range = subRange(bound(gl, target), offset, size, true);
      if (!data.isNull) range.set(data.bytes(size));
    }),
    getBufferSubData: unlisted((gl, target: number, offset: number, size: number, data: Pointer) => {
      const range = subRange(bound(gl, target), offset, size, false);
      data.bytes(size).set(range);
    }),
    mapBuffer: (_, caller) =>
      unlisted((gl, target: number, access: number) => {
        oneOf(access, [GL.READ_ONLY, GL.WRITE_ONLY, GL.READ_WRITE], "a kind of access");
        const buffer = bound(gl, target);
        buffer.check(0, 0);
        buffer.loan = caller.lend(buffer.bytes);
        buffer.access = access;
        return buffer.loan.value;
      }),
    unmapBuffer: unlisted((gl, target: number) => {
      const buffer = bound(gl, target);
      if (!buffer.loan) invalidOperation("The buffer is not mapped.");
      buffer.unmap();
      return true;
    }),
    getBufferParameteriv: unlisted((gl, target: number, pname: number, out: Pointer) => {
      const { bytes, usage, access, loan } = bound(gl, target);
      const answers: Record<number, number> = {
        [GL.BUFFER_SIZE]: bytes.length,
        [GL.BUFFER_USAGE]: usage,
        [GL.BUFFER_ACCESS]: access,
        [GL.BUFFER_MAPPED]: Number(!!loan),
      };
      out.write([answers[pname] ?? invalidEnum(pname, "a buffer's parameter")]);
    }),
    getBufferPointerv: unlisted((gl, target: number, pname: number, out: Pointer) => {
      oneOf(pname, [GL.BUFFER_MAP_POINTER], "a buffer's pointer");
      out.writePointer(bound(gl, target).loan?.value);
    }),
  },
};
