// Decides which part of a shape's vertices feeds each attribute.
import type { Attribute, Program } from "unfixed";
import type { Sketch } from "../sketch.ts";
import { FIELD_BYTES, vertexFields } from "./geometry.ts";

/** The first that fits wins, so that `aVertexColor` is a colour. */
const namePatterns = Object.entries({
  normal: /norm|nrm/i,
  color: /colou?r|tint|col$/i,
  uv: /uv|tex(?<!vertex)|(^|_)st$/i,
  size: /size/i,
  position: /pos|vert|corner/i,
});

export const fieldFor = (name: string) => namePatterns.find(([, pattern]) => pattern.test(name))?.[0];

export const attributeKey = ({ name }: Attribute) => `attribute ${name}`;

/** Vertices hold floats, so an integer attribute can only be constant. */
export const attributeChoices = ({ scalar }: Attribute) =>
  scalar[0] === "f" ? [...vertexFields, "constant"] : ["constant"];

/** If no name suggests the position, the first vector of unknown meaning is taken for it. */
export function feedOf(attribute: Attribute, { attributes }: Program, inputs: Sketch["inputs"]): string {
  const canBePosition = ({ name, components }: Attribute) =>
    !fieldFor(name) && components > 1 && /^(?!gl_)\w+$/.test(name);
  const position = attributes.find(({ name }) => fieldFor(name) === "position") ?? attributes.find(canBePosition);
  const guess = attribute.name === position?.name ? "position" : fieldFor(attribute.name);
  const choices = attributeChoices(attribute);
  return [inputs[attributeKey(attribute)], guess].find((feed) => choices.includes(feed!)) ?? "constant";
}

/** The columns of a matrix, such as `model[2]`, make the identity. */
export function constantOf({ name, initial }: Attribute): number[] {
  const column = name.match(/\[([0-3])\]$/)?.[1];
  return column ? initial.map((_, row) => Number(row === Number(column))) : [...initial];
}

export const vertexLayoutOf = (program: Program, inputs: Sketch["inputs"] = {}) => ({
  arrayStride: FIELD_BYTES * vertexFields.length,
  attributes: program.attributes.flatMap((attribute) => {
    const field = vertexFields.indexOf(feedOf(attribute, program, inputs));
    return field < 0 ? [] : [{ name: attribute.name, offset: FIELD_BYTES * field, format: "float32x4" as const }];
  }),
});
