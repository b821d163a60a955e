import { deviceConventions } from "../ir/conventions.ts";
import { construct, convert, part, reference, scalarOf, zero } from "../ir/expressions.ts";
import type { Expression } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import { arrayType, f32, partCount, u32, vec4f } from "../ir/types.ts";
import { toNode, toType, toValue } from "../builder/values.ts";
import { attributesOf, describeAttribute } from "../reflect/attributes.ts";
import type { LinkedStage } from "../link/link.ts";
import { ORDER_VARYING, viewportSize, WEIGHTS_VARYING, type Draft } from "./draft.ts";
import type { Value, ValueType, VertexBuilder } from "../builder/pass.ts";
import type { UniformSource } from "./added-uniforms.ts";
import { pixelOfVertex, POSITION_BITS } from "./positions.ts";
import { VertexPuller } from "./pull.ts";
import type { Attribute } from "../reflect/reflection.ts";
import { EntryBuilder } from "./entry-builder.ts";
import { isLegacyColor, send, type Carried } from "../link/varyings.ts";

export const VERTICES_PER_QUAD = 6;

/** Bit n is set where corner n of a quad's two triangles is on the right, and at the top. */
const [RIGHT_CORNERS, TOP_CORNERS] = [0b110010, 0b101100];

const firstInstanceOf: UniformSource = (_, draw) => draw.firstInstance ?? 0;

const outputTypes = { position: vec4f, pointSize: f32, clipVertex: vec4f };
type OutputName = keyof typeof outputTypes;

/** Builds a vertex entry point: fetches the inputs, runs the user's shader and the passes, and emits the outputs. */
export class VertexEntry extends EntryBuilder<OutputName> implements VertexBuilder {
  readonly attributes: Attribute[] = [];
  readonly clipDistances: Value[] = [];
  readonly puller: VertexPuller | undefined;
  /** Those that go to the hardware. */
  readonly hardwareClipDistances: Value[] = [];
  readonly #stage: LinkedStage;
  readonly #passVaryings = new Map<string, Expression>();

  constructor(draft: Draft, stage: LinkedStage) {
    super(draft);
    this.#stage = stage;
    const pulls = draft.context.pointsAsQuads || (draft.capture && draft.settings.indexFormat);
    this.puller = pulls ? new VertexPuller(this, draft, this.#element()) : undefined;
  }

  build(): void {
    this.#fetchInputs();
    this.statements.run(this.#stage.module.run);
    this.#takeOutputs();
    for (const active of this.draft.passes) {
      this.enter(active);
      active.pass.vertex?.(this, active.config, this.draft.context);
    }
    if (this.draft.purpose === "positions") return this.#emitPositionToPixel();
    if (this.draft.capture === "positions") return this.#emitPositionAsData();
    this.#emitBuiltins();
    this.#emitVaryings();
  }

  #emitPositionAsData(): void {
    const bits = this.bitcast(this.#targetPosition(this.output("position")!), "u32");
    this.emit("position", { builtin: "position" }, toNode(this.vector(0, 0, 0, 1)));
    this.emit("position_bits", { location: 0, interpolation: "flat" }, toNode(bits));
    this.emit("order", { location: 1, interpolation: "flat" }, this.#passVaryings.get(ORDER_VARYING)!);
  }

  #emitPositionToPixel(): void {
    const bits = this.bitcast(this.#targetPosition(this.output("position")!), "u32");
    const pixel = pixelOfVertex(this, this.draft.added, this.#drawnVertex(), this.#instance());
    this.emit("position", { builtin: "position" }, pixel);
    this.emit("position_bits", POSITION_BITS, toNode(bits));
  }

  /** WebGL2 has no first instance, so its runtime moves the instanced attributes and gives the number here. */
  #instance(): Value {
    const { purpose, settings, added } = this.draft;
    const index = toValue(this.builtin("instance-index", u32));
    if (purpose === "caller" || settings.target !== "glsl") return index;
    return this.add(index, toValue(added.uniform("firstInstance", "firstInstance", u32, firstInstanceOf)));
  }

  #drawnVertex(): Value {
    return toValue(this.builtin("vertex-index", u32));
  }

  #element(): Value {
    return this.draft.context.pointsAsQuads ? this.divide(this.#drawnVertex(), VERTICES_PER_QUAD) : this.#drawnVertex();
  }

  #fetch(attribute: Attribute): Expression {
    const { name, scalar, components, location } = attribute;
    this.attributes.push(attribute);
    const pulled = this.puller?.fetch(attribute);
    if (pulled) return toNode(pulled);
    const input = variable(name, toType({ scalar, size: components }), "input", { io: { location } });
    this.inputs.push(input);
    return reference(input);
  }

  #fetchInputs(): void {
    for (const [part, attribute] of attributesOf(this.#stage))
      this.statements.assign(part.place, this.#fetch(attribute));
    for (const [name, { place }] of this.#stage.builtinInputs) {
      const value = name === "instance-index" ? this.#instance() : (this.puller?.vertex ?? this.#drawnVertex());
      this.statements.assign(place, convert(toNode(value), scalarOf(place)));
    }
  }

  #takeOutputs(): void {
    const { builtinOutputs, outputs } = this.#stage;
    const { settings, context, capture } = this.draft;
    const named = (name: string | undefined): Expression | undefined =>
      outputs.find((part) => part.name === name)?.place;
    const found: Record<OutputName, Expression | undefined> = {
      position: builtinOutputs.get("position")?.place ?? zero(vec4f),
      pointSize: named(settings.pointSizeOutput) ?? builtinOutputs.get("point-size")?.place,
      clipVertex: named("gl_ClipVertex"),
    };
    for (const [name, node] of Object.entries(found))
      if (node) this.values.set(name as OutputName, convert(node, "f32"));

    const distances = builtinOutputs.get("clip-distances")?.place;
    for (let i = 0; distances && i < partCount(distances.type); i++)
      this.clipDistances.push(toValue(part(distances, i)));
    if (context.hasClipDistances) this.hardwareClipDistances.push(...this.clipDistances);
    if (capture)
      this.setVarying(ORDER_VARYING, this.vector(toValue(this.builtin("instance-index", u32)), this.#drawnVertex()));
  }

  /** OpenGL's depth runs from -w to w, and the others' from 0 to w. */
  #targetPosition(position: Value): Value {
    const { settings, orientation } = this.draft;
    const { depthFromZero } = this.#stage.module.conventions;
    const keepsDepth = depthFromZero === deviceConventions[settings.target].depthFromZero;
    if (keepsDepth && !orientation.negatesY) return position;

    const [x, y, z, w] = [..."xyzw"].map((lane) => this.swizzle(position, lane));
    const depth = keepsDepth
      ? z
      : depthFromZero
        ? this.subtract(this.multiply(z, 2), w)
        : this.multiply(this.add(z, w), 0.5);
    return this.vector(x, orientation.negatesY ? this.multiply(y, -1) : y, depth, w);
  }

  #emitBuiltins(): void {
    // A capturing stage runs in several pipelines, which must cover the same pixels.
    const invariant = !!this.draft.capture || this.#stage.builtinOutputs.get("position")?.invariant;
    this.emit("position", { builtin: "position", invariant }, toNode(this.#targetPosition(this.output("position")!)));

    const size = this.values.get("pointSize");
    if (size && this.draft.settings.target !== "wgsl") this.emit("point_size", { builtin: "point-size" }, size);
    const distances = this.hardwareClipDistances.map(toNode);
    if (distances.length > 0) {
      this.emit(
        "clip_distances",
        { builtin: "clip-distances" },
        construct(arrayType(f32, distances.length), distances),
      );
    }
  }

  #emitVaryings(): void {
    const { varyings } = this.draft;
    if (varyings.carried.has(WEIGHTS_VARYING)) {
      this.#passVaryings.set(WEIGHTS_VARYING, toNode(this.vector(this.swizzle(this.output("position")!, "w"), 1)));
    }
    for (const { output } of varyings.wires) this.outputs.push(output);
    for (const carried of varyings.carried.values()) {
      const value = this.varying(carried.name) ?? this.#unwritten(carried);
      this.expectType(value, carried.type, carried.name);
      const sent = varyings.emulatesLinear(carried)
        ? this.multiply(value, this.convert(this.swizzle(this.output("position")!, "w"), value.type.scalar))
        : value;
      for (const [place, part] of send(carried, toNode(sent))) this.statements.assign(place, part);
    }
  }

  #unwritten({ name, type, added }: Carried): Value {
    if (added) this.refuse(`A pass reads the varying "${name}", which neither the vertex shader nor a pass sets.`);
    return name.startsWith("gl_") && type === vec4f ? this.vector(0, 0, 0, 1) : toValue(zero(type));
  }

  setOutput(name: OutputName, value: Value): void {
    this.values.set(
      name,
      this.accept(value, outputTypes[name] ?? this.refuse(`There is no vertex output "${name}".`), name),
    );
  }

  attribute(name: string, type: ValueType): Value {
    let location = 0;
    while (this.attributes.some((other) => other.location === location)) location++;
    return toValue(this.#fetch(describeAttribute(name, toType(type), location, true)));
  }

  /** OpenGL clamps the legacy colours at the vertex. */
  varying(name: string): Value | undefined {
    const fromPass = this.#passVaryings.get(name);
    if (fromPass) return toValue(fromPass);
    const place = this.#stage.outputs.find((part) => part.name === name)?.place;
    return place && (isLegacyColor(name) ? this.math("clamp", toValue(place), 0, 1) : toValue(place));
  }

  setVarying(name: string, value: Value, like = name): void {
    const { varyings, linked } = this.draft;
    if (!linked.fragment) varyings.add(name, toType(value.type), varyings.carried.get(like)?.io ?? {});
    this.#passVaryings.set(name, this.accept(value, toType(value.type), name));
  }

  addClipDistance(distance: Value): void {
    if (!this.draft.context.hasClipDistances) this.refuse("The device has no clip distances.");
    this.hardwareClipDistances.push(toValue(this.accept(distance, f32, "distance")));
  }

  pointCorner(): Value {
    const corner = this.subtract(this.#drawnVertex(), this.multiply(this.#element(), VERTICES_PER_QUAD));
    const masks = this.constant({ scalar: "u32", size: 2 }, [RIGHT_CORNERS, TOP_CORNERS]);
    return this.subtract(this.multiply(this.convert(this.and(this.shiftRight(masks, corner), 1), "f32"), 2), 1);
  }

  viewportSize(): Value {
    return toValue(viewportSize(this.draft.added));
  }
}
