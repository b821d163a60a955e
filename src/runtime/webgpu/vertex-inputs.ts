import type { Attribute } from "../../index.ts";
import { didYouMean, failField } from "../../internal.ts";
import type { VertexBufferLayout } from "./api.ts";
import { bytesOf } from "./snapshot.ts";

const CONSTANT_BYTES = 16;

/** A name this close to that of an attribute which nothing feeds is taken for a slip. */
const SLIP_EDITS = 2;

export interface VertexInputs {
  readonly buffers: readonly (GPUVertexBufferLayout | null)[];
  /** The attributes that no buffer of the caller's feeds, and the slot of the buffer that holds their values. */
  readonly constants: readonly Attribute[];
  readonly constantSlot: number;
}

function constantFormat({ scalar }: Attribute): GPUVertexFormat {
  if (scalar === "i32") return "sint32x4";
  return scalar === "u32" ? "uint32x4" : "float32x4";
}

/** Finds attributes by name, and gives those that are left a buffer with a stride of 0. */
export function vertexInputs(
  layouts: readonly (VertexBufferLayout | null | undefined)[],
  attributes: readonly Attribute[],
  maxBuffers: number,
): VertexInputs {
  const unknownNames: string[] = [];
  const fed = new Set<number>();
  const buffers: (GPUVertexBufferLayout | null)[] = layouts.map((layout) => {
    if (!layout) return null;
    const located = [...layout.attributes].flatMap(({ format, offset, ...which }) => {
      const shaderLocation =
        "name" in which ? attributes.find(({ name }) => name === which.name)?.location : which.shaderLocation;
      if (shaderLocation !== undefined) fed.add(shaderLocation);
      else if ("name" in which) unknownNames.push(which.name);
      return shaderLocation === undefined ? [] : [{ format, offset, shaderLocation }];
    });
    return located.length > 0 ? { ...layout, attributes: located } : null;
  });

  const constants = attributes.filter(({ location }) => !fed.has(location));
  checkSpelling(unknownNames, constants);
  const constantSlot = buffers.includes(null) ? buffers.indexOf(null) : buffers.length;
  if (constants.length === 0) return { buffers, constants, constantSlot };
  if (constantSlot >= maxBuffers) {
    const message = `No buffer feeds "${constants[0].name}", and a constant attribute needs a free slot.`;
    failField("pipeline", "vertex.buffers", message);
  }
  buffers[constantSlot] = {
    arrayStride: 0,
    attributes: constants.map((attribute, i) => ({
      format: constantFormat(attribute),
      offset: i * CONSTANT_BYTES,
      shaderLocation: attribute.location,
    })),
  };
  return { buffers, constants, constantSlot };
}

/** A name that the shader lacks is passed over, as one layout may serve many shaders. So is uv1 beside uv2. */
function checkSpelling(unknownNames: readonly string[], unfed: readonly Attribute[]): void {
  const withoutDigits = (name: string): string => name.replace(/\d/g, "");
  for (const name of unknownNames) {
    const others = unfed.map((other) => other.name).filter((other) => withoutDigits(other) !== withoutDigits(name));
    const suggestion = didYouMean(name, others, Math.min(SLIP_EDITS, name.length >> 2));
    if (suggestion) failField("pipeline", "vertex.buffers", `The shader has no attribute "${name}".${suggestion}`);
  }
}

/** The contents of the buffer of constant attributes. */
export function packConstants(
  constants: readonly Attribute[],
  values: ReadonlyMap<string, readonly number[]>,
): Uint8Array {
  const view = new DataView(new ArrayBuffer(constants.length * CONSTANT_BYTES));
  constants.forEach(({ name, scalar, initial }, i) => {
    const value = values.get(name) ?? initial;
    for (let component = 0; component < 4; component++) {
      const offset = i * CONSTANT_BYTES + 4 * component;
      const number = value[component] ?? (component === 3 ? 1 : 0);
      if (scalar === "i32" || scalar === "u32") view.setInt32(offset, number, true);
      else view.setFloat32(offset, number, true);
    }
  });
  return bytesOf(view);
}
