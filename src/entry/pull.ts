// Vertex pulling: the shader reads indices and attributes itself, where one drawn vertex is not one stored.
import { failField } from "../base/error.ts";
import type { Arithmetic, Operand, Value } from "../builder/pass.ts";
import { toNode, toValue } from "../builder/values.ts";
import { index, literal, texture } from "../ir/expressions.ts";
import { arrayType, i32, textureType, u32 } from "../ir/types.ts";
import type { Attribute, BindingRole } from "../reflect/reflection.ts";
import { indexMarks, PULLED_ROW_WORDS } from "../state/raster.ts";
import { drawNumbers, FIRST_WORD, firstWordOf } from "./draw-numbers.ts";
import type { Draft } from "./draft.ts";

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

const plus = (b: Arithmetic, value: Value, offset: number): Value => (offset ? b.add(value, offset) : value);

const words = arrayType(u32, 0);
const wordTexture = textureType({ dimension: "2d", sampled: "u32" });

/** One of the vertices in the caller's buffers. */
export interface StoredVertex {
  readonly number: Value;
  /** Its index with the bits of `indexMarks`, where those are used. */
  readonly marks: Value | undefined;
  /** By slot, the word at which it starts. */
  readonly starts: Value[];
}

export class VertexPuller {
  readonly #b: Arithmetic;
  readonly #draft: Draft;
  readonly #layouts: (GPUVertexBufferLayout | null | undefined)[];

  constructor(b: Arithmetic, draft: Draft) {
    this.#b = b;
    this.#draft = draft;
    this.#layouts = [...(draft.settings.buffers ?? [])];
  }

  /** The layouts that are left for the pipeline. */
  get remaining(): (GPUVertexBufferLayout | null)[] {
    return this.#layouts.map((layout) => (layout && !stepsWithVertex(layout) ? layout : null));
  }

  /** WebGL2 has no storage buffers, so there the words lie along the rows of a texture. */
  #read(name: string, role: BindingRole, slot: number | undefined, at: Value): Value {
    const [b, { addedResources, settings }] = [this.#b, this.#draft];
    if (settings.target !== "glsl") return toValue(index(addedResources.resource(name, words, role, slot), toNode(at)));
    const place = b.vector(b.and(at, PULLED_ROW_WORDS - 1), b.shiftRight(at, Math.log2(PULLED_ROW_WORDS)));
    const image = addedResources.resource(name, wordTexture, role, slot);
    const coordinates = toNode(b.convert(place, "i32"));
    return b.swizzle(toValue(texture("load", { texture: image, coordinates, level: literal(i32, 0) })), "x");
  }

  /** `element` counts the vertices, or the indices, of the draw that the user asked for. */
  vertexAt(element: Value): StoredVertex {
    const [b, { addedResources, settings, context }] = [this.#b, this.#draft];
    if (!settings.indexFormat) return { number: element, marks: undefined, starts: [] };

    const word = (at: Value): Value => this.#read("indices", "index-buffer", undefined, at);
    const stored =
      settings.indexFormat === "uint32"
        ? word(element)
        : b.math("extractBits", word(b.shiftRight(element, 1)), b.multiply(b.and(element, 1), 16), 16);
    const hasMarks = context.raster.expands && settings.indexFormat === "uint32";
    const base = b.bitcast(
      toValue(addedResources.uniform("baseVertex", "baseVertex", i32, drawNumbers.baseVertex)),
      "u32",
    );
    const number = b.add(hasMarks ? b.and(stored, indexMarks.runsOn - 1) : stored, base);
    return { number, marks: hasMarks ? stored : undefined, starts: [] };
  }

  #word(slot: number, offset: number, { number, starts }: StoredVertex): Value {
    const b = this.#b;
    const first = this.#draft.addedResources.uniform("bufferOffsets", FIRST_WORD + slot, u32, firstWordOf(slot));
    starts[slot] ??= b.add(toValue(first), b.multiply(number, this.#layouts[slot]!.arrayStride / 4));
    return this.#read(`vertices${slot}`, "vertex-buffer", slot, plus(b, starts[slot], offset));
  }

  /** Comes once for each attribute, before it is fetched. */
  expect(attribute: Attribute): void {
    if (!this.#draft.settings.buffers) this.#layouts.push(packedBuffer(attribute));
  }

  /** Nothing if hardware feeds the attribute. */
  fetch(attribute: Attribute, vertex: StoredVertex): Value | undefined {
    for (const [slot, layout] of this.#layouts.entries()) {
      const entry = [...(layout?.attributes ?? [])].find(({ shaderLocation }) => shaderLocation === attribute.location);
      if (entry) return stepsWithVertex(layout!) ? this.#load(slot, entry, attribute, vertex) : undefined;
    }
    return failField(
      "options",
      "buffers",
      `No buffer has the attribute "${attribute.name}", at location ${attribute.location}.`,
    );
  }

  #load(slot: number, { format, offset }: GPUVertexAttribute, attribute: Attribute, vertex: StoredVertex): Value {
    const [b, { name, scalar, components }] = [this.#b, attribute];
    const field = `buffers[${slot}]`;
    const { kind, fields } = vertexFormat(format, field);
    if (this.#layouts[slot]!.arrayStride % 4 !== 0) failField("options", field, "The stride is not a multiple of 4.");

    const words: Value[] = [];
    const stored = fields.slice(0, components).map(([first, width]) => {
      const bit = 8 * offset + first;
      return decode(b, kind, (words[bit >> 5] ??= this.#word(slot, bit >> 5, vertex)), bit & 31, width);
    });
    // In OpenGL, integers may feed a float.
    const widens = scalar === "f32" && this.#draft.settings.target === "glsl";
    if (!widens && stored[0].type.scalar !== (scalar === "f16" ? "f32" : scalar)) {
      failField("options", field, `The format "${format}" cannot feed the ${scalar} attribute "${name}".`);
    }
    const parts: Operand[] = [0, 0, 0, 1].slice(0, components).map((absent, i) => stored[i] ?? absent);
    return b.convert(b.vector(...parts), scalar);
  }
}
