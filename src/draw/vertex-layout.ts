// Matches a caller's vertex buffers to a shader's attributes.

import { failField } from "../base/error.ts";
import type { VertexBuffers } from "../device/device.ts";
import type { Attribute } from "../reflect/reflection.ts";
import type { VertexLayout } from "./api.ts";

export const CONSTANT_BYTES = 16;

export interface VertexInputs {
  readonly buffers: readonly (GPUVertexBufferLayout | null)[];
  /** The attributes that no buffer of the caller's feeds, and the slot of the buffer that holds their values. */
  readonly constants: readonly Attribute[];
  readonly constantSlot: number;
}

const constantFormats: Partial<Record<Attribute["scalar"], GPUVertexFormat>> = { i32: "sint32x4", u32: "uint32x4" };

/** Finds attributes by name, and gives those that are left a buffer with a stride of 0. */
export function vertexInputs(
  layouts: readonly (VertexLayout | null | undefined)[],
  attributes: readonly Attribute[],
  maxBuffers: number,
): VertexInputs {
  const unfed = new Set(attributes);
  const buffers = layouts.map((layout): GPUVertexBufferLayout | null => {
    const located = (layout?.attributes ?? []).flatMap(({ name, shaderLocation, format, offset = 0 }) => {
      // An attribute that lowering added comes last, and wins over one of the shader's with its name.
      const fed = attributes.findLast((each) =>
        name === undefined ? each.location === shaderLocation : each.name === name,
      );
      return fed && unfed.delete(fed) ? [{ format, offset, shaderLocation: fed.location }] : [];
    });
    return layout && located.length > 0
      ? { arrayStride: layout.arrayStride, stepMode: layout.stepMode, attributes: located }
      : null;
  });
  const constants = [...unfed];
  const constantSlot = buffers.includes(null) ? buffers.indexOf(null) : buffers.length;
  if (constants.length === 0) return { buffers, constants, constantSlot };
  if (constantSlot >= maxBuffers) {
    const message = `No buffer feeds "${constants[0].name}", and a constant attribute needs a free slot.`;
    failField("pipeline", "vertex.buffers", message);
  }
  buffers[constantSlot] = {
    arrayStride: 0,
    attributes: constants.map(({ scalar, location }, i) => ({
      format: constantFormats[scalar] ?? "float32x4",
      offset: i * CONSTANT_BYTES,
      shaderLocation: location,
    })),
  };
  return { buffers, constants, constantSlot };
}

function formatBytes(format: GPUVertexFormat): number {
  const [, bits = 32, count = 1] = /^[a-z]+(8|16|32)(?:x(\d))?/.exec(format) ?? [];
  return (Number(bits) * Number(count)) / 8;
}

/** Whether each buffer that steps with the vertex has room for this many. */
export function holdsVertices(inputs: VertexInputs, { buffers, offsets }: VertexBuffers, count: number): boolean {
  return inputs.buffers.every((layout, slot) => {
    if (!layout || layout.stepMode === "instance") return true;
    const lastStart = offsets[slot] + (count - 1) * layout.arrayStride;
    return [...layout.attributes].every(
      ({ offset, format }) => lastStart + offset + formatBytes(format) <= (buffers[slot]?.size ?? 0),
    );
  });
}
