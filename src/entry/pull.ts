import { failField } from "../base/error.ts";
import { index } from "../ir/expressions.ts";
import { arrayType, i32, u32 } from "../ir/types.ts";
import { toNode, toValue } from "../builder/values.ts";
import type { Draft } from "./draft.ts";
import type { Arithmetic, Operand, Value } from "../builder/pass.ts";
import type { Attribute } from "../reflect/reflection.ts";

// Vertex pulling: the shader reads indices and attributes from storage, where one drawn vertex is not one stored.

interface VertexFormat {
  readonly kind: string;
  /** The first bit and the width of each component. */
  readonly fields: readonly (readonly [number, number])[];
}

const specialFormats: Record<string, VertexFormat> = {
  "unorm10-10-10-2": { kind: "unorm", fields: [0, 10, 20, 30].map((bit) => [bit, Math.min(10, 32 - bit)]) },
  "unorm8x4-bgra": { kind: "unorm", fields: [16, 8, 0, 24].map((bit) => [bit, 8]) },
};

function vertexFormat(name: string, field: string): VertexFormat {
  if (Object.hasOwn(specialFormats, name)) return specialFormats[name];
  const [, kind, width, count = 1] =
    /^([us]int|[us]norm|float)(8|16|32)(?:x([234]))?$/.exec(name) ??
    failField("options", field, `There is no vertex format "${name}".`);
  return { kind, fields: Array.from({ length: Number(count) }, (_, i) => [i * Number(width), Number(width)]) };
}

function decode(b: Arithmetic, kind: string, word: Value, bit: number, width: number): Value {
  if (kind === "float")
    return width === 32 ? b.bitcast(word, "f32") : b.swizzle(b.math("unpack2x16float", word), bit ? "y" : "x");
  const signed = kind.startsWith("s");
  const whole = signed ? b.bitcast(word, "i32") : word;
  const code = width === 32 ? whole : b.math("extractBits", whole, bit, width);
  if (kind.endsWith("int")) return code;
  const scaled = b.divide(b.convert(code, "f32"), 2 ** (width - Number(signed)) - 1);
  return signed ? b.math("max", scaled, -1) : scaled;
}

const formatNames = { f32: "float32", f16: "float32", i32: "sint32", u32: "uint32", bool: "uint32" };

/** The layout that is assumed when the caller gives none. */
const packedBuffer = ({ scalar, components, location }: Attribute): GPUVertexBufferLayout => ({
  arrayStride: 4 * components,
  attributes: [
    {
      shaderLocation: location,
      offset: 0,
      format: `${formatNames[scalar]}${components > 1 ? `x${components}` : ""}` as GPUVertexFormat,
    },
  ],
});

/** Hardware can still feed a buffer that does not step with the vertex. */
const stepsWithVertex = (layout: GPUVertexBufferLayout): boolean =>
  layout.stepMode !== "instance" && layout.arrayStride > 0;

const words = arrayType(u32, 0);
const plus = (b: Arithmetic, value: Value, offset: number): Value => (offset ? b.add(value, offset) : value);

export class VertexPuller {
  /** The number of the stored vertex. */
  readonly vertex: Value;
  readonly #b: Arithmetic;
  readonly #draft: Draft;
  readonly #layouts: (GPUVertexBufferLayout | null | undefined)[];
  readonly #starts: Value[] = [];

  /** `element` counts the vertices, or the indices, of the draw that the user asked for. */
  constructor(b: Arithmetic, draft: Draft, element: Value) {
    this.#b = b;
    this.#draft = draft;
    this.#layouts = [...(draft.settings.buffers ?? [])];
    this.vertex = draft.settings.indexFormat ? this.#index(element) : element;
  }

  /** The layouts that are left for the pipeline. */
  get remaining(): (GPUVertexBufferLayout | null)[] {
    return this.#layouts.map((layout) => (layout && !stepsWithVertex(layout) ? layout : null));
  }

  #index(element: Value): Value {
    const [b, { added, settings }] = [this.#b, this.#draft];
    const word = (at: Value): Value => toValue(index(added.resource("indices", words, "index-buffer"), toNode(at)));
    const stored =
      settings.indexFormat === "uint32"
        ? word(element)
        : b.math("extractBits", word(b.shiftRight(element, 1)), b.multiply(b.and(element, 1), 16), 16);
    const base = added.uniform("baseVertex", "baseVertex", i32, (_, draw) => draw.baseVertex ?? 0);
    return b.add(stored, b.bitcast(toValue(base), "u32"));
  }

  #word(slot: number, offset: number): Value {
    const [b, { added }] = [this.#b, this.#draft];
    const first = added.uniform(
      "bufferOffsets",
      `firstWord${slot}`,
      u32,
      (_, draw) => (draw.bufferOffsets?.[slot] ?? 0) / 4,
    );
    this.#starts[slot] ??= b.add(toValue(first), b.multiply(this.vertex, this.#layouts[slot]!.arrayStride / 4));
    const buffer = added.resource(`vertices${slot}`, words, "vertex-buffer", slot);
    return toValue(index(buffer, toNode(plus(b, this.#starts[slot], offset))));
  }

  /** Nothing if hardware feeds the attribute. */
  fetch(attribute: Attribute): Value | undefined {
    if (!this.#draft.settings.buffers) this.#layouts.push(packedBuffer(attribute));
    for (const [slot, layout] of this.#layouts.entries()) {
      const entry = [...(layout?.attributes ?? [])].find(({ shaderLocation }) => shaderLocation === attribute.location);
      if (entry) return stepsWithVertex(layout!) ? this.#load(slot, entry, attribute) : undefined;
    }
    return failField(
      "options",
      "buffers",
      `No buffer has the attribute "${attribute.name}", at location ${attribute.location}.`,
    );
  }

  #load(slot: number, { format, offset }: GPUVertexAttribute, { name, scalar, components }: Attribute): Value {
    const b = this.#b;
    const field = `buffers[${slot}]`;
    const { kind, fields } = vertexFormat(format, field);
    if (this.#layouts[slot]!.arrayStride % 4 !== 0) failField("options", field, "The stride is not a multiple of 4.");

    const stored = fields.slice(0, components).map(([first, width]) => {
      const bit = 8 * offset + first;
      return decode(b, kind, this.#word(slot, bit >> 5), bit & 31, width);
    });
    if (stored[0].type.scalar !== (scalar === "f16" ? "f32" : scalar)) {
      failField("options", field, `The format "${format}" cannot feed the ${scalar} attribute "${name}".`);
    }
    const parts: Operand[] = [0, 0, 0, 1].slice(0, components).map((absent, i) => stored[i] ?? absent);
    return b.convert(b.vector(...parts), scalar);
  }
}
