// Matches a caller's vertex buffers to a shader's attributes.

import { failField } from "../base/error.ts";
import type { Attribute } from "../index.ts";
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
      const fed = attributes.find((each) => (name === undefined ? each.location === shaderLocation : each.name === name));
      return fed && unfed.delete(fed) ? [{ format, offset, shaderLocation: fed.location }] : [];
    });
    return layout && located.length > 0 ? { arrayStride: layout.arrayStride, stepMode: layout.stepMode, attributes: located } : null;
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
