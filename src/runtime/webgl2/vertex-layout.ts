import type { Attribute } from "../../index.ts";
import { failField } from "../../internal.ts";
import type { VertexAttribute, VertexBufferLayout } from "./api.ts";
import { checkFields, lookUp } from "./arguments.ts";

export interface VertexFormat {
  readonly size: number;
  readonly type: GLenum;
  /** The bytes in a component. Offsets and strides must be multiples of it. */
  readonly alignment: number;
  readonly kind: "float" | "normalized" | "i32" | "u32";
}

/** An attribute that a buffer feeds. */
export interface Feed extends VertexFormat {
  readonly name: string | undefined;
  readonly location: number | undefined;
  readonly slot: number;
  readonly stride: number;
  readonly offset: number;
  readonly perInstance: boolean;
}

// prettier-ignore
const components: Readonly<Record<string, readonly [GLenum, number, VertexFormat["kind"]]>> = {
  sint8:  [0x1400, 1, "i32"], snorm8:  [0x1400, 1, "normalized"],
  uint8:  [0x1401, 1, "u32"], unorm8:  [0x1401, 1, "normalized"],
  sint16: [0x1402, 2, "i32"], snorm16: [0x1402, 2, "normalized"],
  uint16: [0x1403, 2, "u32"], unorm16: [0x1403, 2, "normalized"],
  sint32: [0x1404, 4, "i32"], float16: [0x140b, 2, "float"],
  uint32: [0x1405, 4, "u32"], float32: [0x1406, 4, "float"],
};

const vertexFormats: Record<string, VertexFormat> = {
  "unorm10-10-10-2": { size: 4, type: 0x8368, alignment: 4, kind: "normalized" },
};
for (const [name, [type, alignment, kind]] of Object.entries(components)) {
  for (const size of [1, 2, 3, 4]) vertexFormats[size > 1 ? `${name}x${size}` : name] = { size, type, alignment, kind };
}

const MAX_STRIDE = 255;

function readAttribute(layout: VertexBufferLayout, slot: number, attribute: VertexAttribute, path: string): Feed {
  checkFields(attribute, ["name", "shaderLocation", "format", "offset"], "pipeline", `${path}.`);
  const { name, shaderLocation: location, offset = 0 } = attribute;
  const { arrayStride: stride, stepMode = "vertex" } = layout;
  const format = lookUp(vertexFormats, attribute.format, "pipeline", `${path}.format`);
  const perInstance = lookUp(
    { vertex: false, instance: true },
    stepMode,
    "pipeline",
    `vertex.buffers[${slot}].stepMode`,
  );
  if (name === undefined && location === undefined) failField("pipeline", path, "It needs a name or a shaderLocation.");
  if (!(stride >= 0 && stride <= MAX_STRIDE)) {
    failField("pipeline", `vertex.buffers[${slot}].arrayStride`, `WebGL2 takes 0 to ${MAX_STRIDE}, not ${stride}.`);
  }
  if (offset % format.alignment !== 0 || stride % format.alignment !== 0) {
    failField("pipeline", path, `Its offset and stride must be multiples of ${format.alignment}.`);
  }
  return { ...format, name, location, slot, stride, offset, perInstance };
}

export function readVertexLayout(buffers: readonly (VertexBufferLayout | null | undefined)[]): Feed[] {
  return buffers.flatMap((layout, slot) => {
    if (!layout) return [];
    checkFields(layout, ["arrayStride", "stepMode", "attributes"], "pipeline", `vertex.buffers[${slot}].`);
    return layout.attributes.map((attribute, i) =>
      readAttribute(layout, slot, attribute, `vertex.buffers[${slot}].attributes[${i}]`),
    );
  });
}

/** What feeds an attribute, or nothing if it is constant. As in OpenGL, integers may feed a float. */
export function feedOf({ name, location, scalar, type }: Attribute, feeds: readonly Feed[]): Feed | undefined {
  const feed = feeds.find((feed) => (feed.name === undefined ? feed.location === location : feed.name === name));
  if (feed && (scalar === "i32" || scalar === "u32") && feed.kind !== scalar) {
    const needed = scalar === "i32" ? "sint" : "uint";
    failField("pipeline", `vertex.buffers[${feed.slot}]`, `"${name}" is a ${type}, so it needs a ${needed} format.`);
  }
  return feed;
}
