// Builds a vertex entry point: runs the user's shader and the passes, expands the primitive, and emits the outputs.
import type { Value, ValueType } from "../builder/pass.ts";
import { f32, toNode, toType, toValue, vec4f } from "../builder/values.ts";
import { deviceConventions } from "../ir/conventions.ts";
import { construct, convert, part, zero } from "../ir/expressions.ts";
import type { Expression } from "../ir/nodes.ts";
import { arrayType, partCount } from "../ir/types.ts";
import { isLegacyColor, send, type Carried } from "../link/varyings.ts";
import { rasterVaryings } from "../state/raster.ts";
import { viewportSize, WEIGHTS_VARYING } from "./draft.ts";
import { remainder, spreadPoint, VERTICES_PER_QUAD, type Expander, type ShadedVertex } from "./expander.ts";
import { pixelOfVertex, POSITION_BITS } from "./positions.ts";
import { VertexInputs } from "./vertex-inputs.ts";

/** Bit n is set where corner n of a quad's two triangles is on the right, and at the top. */
const [RIGHT_CORNERS, TOP_CORNERS] = [0b110010, 0b101100];

const outputTypes = { position: vec4f, pointSize: f32, clipVertex: vec4f };
type OutputName = keyof typeof outputTypes;

/** These come from the drawn vertex, and not from the user's. */
const lateVaryings: readonly string[] = [WEIGHTS_VARYING, ...Object.values(rasterVaryings)];

export class VertexEntry extends VertexInputs<OutputName> implements Expander {
  clipDistances: Value[] = [];
  /** Those that go to the hardware. */
  hardwareClipDistances: Value[] = [];
  readonly #passVaryings = new Map<string, Expression>();

  get depthFromZero(): boolean {
    return this.stage.module.conventions.depthFromZero;
  }

  build(): void {
    const vertex = this.#drawn();
    if (this.draft.purpose === "positions") return this.#emitPositionToPixel(vertex);
    this.#emitBuiltins(vertex);
    this.#emitVaryings(vertex);
  }

  #drawn(): ShadedVertex {
    const { context, expand } = this.draft;
    if (expand) return expand(this);
    const vertex = this.shade();
    if (!context.pointsAsQuads) return vertex;
    const { position, varyings } = spreadPoint(this, vertex.position, vertex.pointSize ?? this.constant(f32, 1));
    return {
      ...vertex,
      position,
      pointSize: undefined,
      varyings: new Map([...vertex.varyings, ...Object.entries(varyings)]),
    };
  }

  shade(stored = this.puller?.vertexAt(this.divide(this.drawnVertex(), VERTICES_PER_QUAD))): ShadedVertex {
    this.runShader(stored);
    this.#takeOutputs();
    for (const active of this.draft.passes) {
      this.enter(active);
      active.pass.vertex?.(this, active.config, this.draft.context);
    }
    const varyings = new Map<string, Value>();
    for (const carried of this.draft.varyings.carried.values()) {
      if (lateVaryings.includes(carried.name)) continue;
      const value = this.varying(carried.name) ?? this.#unwritten(carried);
      varyings.set(carried.name, toValue(this.expectType(value, carried.type, carried.name)));
    }
    const [position, pointSize] = [this.output("position")!, this.output("pointSize")];
    return { position, pointSize, clipDistances: this.hardwareClipDistances, varyings };
  }

  #takeOutputs(): void {
    const { builtinOutputs, outputs } = this.stage;
    const { settings, context } = this.draft;
    const named = (name: string | undefined): Expression | undefined => outputs.find((one) => one.name === name)?.place;
    const found: Record<OutputName, Expression | undefined> = {
      position: builtinOutputs.get("position")?.place ?? zero(vec4f),
      pointSize: named(settings.pointSizeOutput) ?? builtinOutputs.get("point-size")?.place,
      clipVertex: named("gl_ClipVertex"),
    };
    this.values.clear();
    this.#passVaryings.clear();
    for (const [name, node] of Object.entries(found))
      if (node) this.values.set(name as OutputName, convert(node, "f32"));

    const distances = builtinOutputs.get("clip-distances")?.place;
    this.clipDistances = [];
    for (let i = 0; distances && i < partCount(distances.type); i++)
      this.clipDistances.push(toValue(part(distances, i)));
    this.hardwareClipDistances = context.hasClipDistances ? [...this.clipDistances] : [];
  }

  uniformOf(pass: string, name: string, type: ValueType): Value {
    this.enter(this.draft.passes.find((active) => active.pass.name === pass)!);
    this.changedBy.add(pass);
    return this.uniform(name, type);
  }

  #emitPositionToPixel({ position }: ShadedVertex): void {
    const pixel = pixelOfVertex(this, this.draft.addedResources, this.drawnVertex(), this.instance());
    this.emit("position", { builtin: "position" }, pixel);
    this.emit("position_bits", POSITION_BITS, toNode(this.bitcast(this.#targetPosition(position), "u32")));
  }

  /** OpenGL's depth runs from -w to w, and the others' from 0 to w. */
  #targetPosition(position: Value): Value {
    const { settings, orientation } = this.draft;
    const keepsDepth = this.depthFromZero === deviceConventions[settings.target].depthFromZero;
    if (keepsDepth && !orientation.negatesY) return position;

    const [x, y, z, w] = [..."xyzw"].map((lane) => this.swizzle(position, lane));
    const depth = keepsDepth
      ? z
      : this.depthFromZero
        ? this.subtract(this.multiply(z, 2), w)
        : this.multiply(this.add(z, w), 0.5);
    return this.vector(x, orientation.negatesY ? this.multiply(y, -1) : y, depth, w);
  }

  #emitBuiltins({ position, pointSize, clipDistances }: ShadedVertex): void {
    const invariant = this.stage.builtinOutputs.get("position")?.invariant;
    this.emit("position", { builtin: "position", invariant }, toNode(this.#targetPosition(position)));
    if (pointSize && this.draft.settings.target !== "wgsl")
      this.emit("point_size", { builtin: "point-size" }, toNode(pointSize));
    if (clipDistances.length > 0) {
      const all = construct(arrayType(f32, clipDistances.length), clipDistances.map(toNode));
      this.emit("clip_distances", { builtin: "clip-distances" }, all);
    }
  }

  #emitVaryings({ position, varyings: values }: ShadedVertex): void {
    const { varyings } = this.draft;
    const w = (): Value => this.swizzle(position, "w");
    for (const { output } of varyings.wires) this.outputs.push(output);
    for (const carried of varyings.carried.values()) {
      const value = carried.name === WEIGHTS_VARYING ? this.vector(w(), 1) : values.get(carried.name)!;
      const sent = varyings.emulatesLinear(carried)
        ? this.multiply(value, this.convert(w(), value.type.scalar))
        : value;
      for (const [place, piece] of send(carried, toNode(sent))) this.statements.assign(place, piece);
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

  /** OpenGL clamps the legacy colours at the vertex. */
  varying(name: string): Value | undefined {
    const fromPass = this.#passVaryings.get(name);
    if (fromPass) return toValue(fromPass);
    const place = this.stage.outputs.find((one) => one.name === name)?.place;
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
    const corner = remainder(this, this.drawnVertex(), VERTICES_PER_QUAD);
    const masks = this.constant({ scalar: "u32", size: 2 }, [RIGHT_CORNERS, TOP_CORNERS]);
    return this.subtract(this.multiply(this.convert(this.and(this.shiftRight(masks, corner), 1), "f32"), 2), 1);
  }

  viewportSize(): Value {
    return toValue(viewportSize(this.draft.addedResources));
  }
}
