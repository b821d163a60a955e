// The first part of a vertex entry point: gives the user's shader its attributes, from the hardware or by pulling them.
import type { Value, ValueType } from "../builder/pass.ts";
import { toNode, toType, toValue } from "../builder/values.ts";
import { convert, reference, scalarOf, zero } from "../ir/expressions.ts";
import type { Expression } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import { u32 } from "../ir/types.ts";
import type { LinkedStage } from "../link/link.ts";
import { attributesOf, describeAttribute } from "../reflect/attributes.ts";
import type { Attribute } from "../reflect/reflection.ts";
import { drawNumbers } from "./draw-numbers.ts";
import type { Draft } from "./draft.ts";
import { EntryBuilder } from "./entry-builder.ts";
import { VertexPuller, type StoredVertex } from "./pull.ts";

export class VertexInputs<OutputName extends string> extends EntryBuilder<OutputName> {
  readonly attributes: Attribute[] = [];
  readonly puller: VertexPuller | undefined;
  protected readonly stage: LinkedStage;
  /** The vertex that the shader last ran for, unless the hardware chose it. */
  #stored: StoredVertex | undefined;
  #hasRun = false;

  constructor(draft: Draft, stage: LinkedStage) {
    super(draft);
    this.stage = stage;
    const { pointsAsQuads, raster } = draft.context;
    this.puller = pointsAsQuads || raster.expands ? new VertexPuller(this, draft) : undefined;
  }

  drawnVertex(): Value {
    return toValue(this.builtin("vertex-index", u32));
  }

  /** WebGL2 has no first instance, so its runtime moves the instanced attributes and gives the number here. */
  protected instance(): Value {
    const { purpose, settings, addedResources } = this.draft;
    const index = toValue(this.builtin("instance-index", u32));
    if (purpose === "caller" || settings.target !== "glsl") return index;
    return this.add(
      index,
      toValue(addedResources.uniform("firstInstance", "firstInstance", u32, drawNumbers.firstInstance)),
    );
  }

  /** Runs the user's shader. It may run several times, and each finds its private variables as they start. */
  protected runShader(stored: StoredVertex | undefined): void {
    const { module, usage, builtinInputs } = this.stage;
    const { statements } = this;
    this.#stored = stored;
    for (const one of this.#hasRun ? usage.variables : []) {
      if (one.space === "private") statements.assign(reference(one), one.initial ?? zero(one.type));
    }
    for (const [part, attribute] of attributesOf(this.stage)) statements.assign(part.place, this.#fetch(attribute));
    for (const [name, { place }] of builtinInputs) {
      const value = name === "instance-index" ? this.instance() : (stored?.number ?? this.drawnVertex());
      statements.assign(place, convert(toNode(value), scalarOf(place)));
    }
    statements.run(module.run, this.#hasRun);
    this.#hasRun = true;
  }

  #fetch(attribute: Attribute): Expression {
    const { name, scalar, components, location } = attribute;
    if (!this.attributes.some((other) => other.location === location)) {
      this.attributes.push(attribute);
      this.puller?.expect(attribute);
    }
    const pulled = this.#stored && this.puller!.fetch(attribute, this.#stored);
    if (pulled) return toNode(pulled);
    let input = this.inputs.find(({ io }) => io!.location === location);
    if (!input)
      this.inputs.push((input = variable(name, toType({ scalar, size: components }), "input", { io: { location } })));
    return reference(input);
  }

  attribute(name: string, type: ValueType): Value {
    const known = this.attributes.find((other) => other.added && other.name === name);
    let location = 0;
    while (this.attributes.some((other) => other.location === location)) location++;
    return toValue(this.#fetch(known ?? describeAttribute(name, toType(type), location, true)));
  }
}
