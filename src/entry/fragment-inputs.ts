// The first part of a fragment entry point: gives the user's shader its inputs, by its own conventions.
import { didYouMean } from "../base/nearest.ts";
import type { FragmentOutput, Value, ValueType } from "../builder/pass.ts";
import { toNode, toType, toValue, u32, vec2f, vec4f } from "../builder/values.ts";
import { convert, literal, scalarOf, zero } from "../ir/expressions.ts";
import type { Port } from "../ir/module.ts";
import type { BuiltinIo, Expression } from "../ir/nodes.ts";
import { bool } from "../ir/types.ts";
import { isUsed, type LinkedStage } from "../link/link.ts";
import { setsMember } from "../link/usage.ts";
import { receive, type Carried } from "../link/varyings.ts";
import { rasterVaryings } from "../state/raster.ts";
import { targetSize, WEIGHTS_VARYING, type Draft } from "./draft.ts";
import { EntryBuilder } from "./entry-builder.ts";
import { verticesPerPrimitive } from "./expander.ts";
import { PixelCentre } from "./pixel-centre.ts";

/** What the user's shader will read at `place`. */
interface Input {
  readonly names: readonly string[];
  readonly place: Expression;
  value: Value;
}

export class FragmentInputs extends EntryBuilder<FragmentOutput> {
  protected readonly stage: LinkedStage;
  readonly #pending: Input[] = [];
  readonly #centre: PixelCentre | undefined;
  #delivered = false;

  constructor(draft: Draft, stage: LinkedStage) {
    super(draft);
    this.stage = stage;
    const { perSample, settings, linked, varyings } = draft;
    this.#centre = perSample
      ? new PixelCentre(this, settings.target, this.devicePosition(), this.sampleIndex(), () => this.#weights())
      : undefined;

    for (const { input, from, used } of linked.connections) {
      if (used)
        this.#pending.push({
          names: [from, input.name],
          place: input.place,
          value: this.#receive(varyings.carried.get(from)!),
        });
    }
    for (const [builtin, port] of stage.builtinInputs) {
      if (builtin === "clip-distances") continue;
      const value = toValue(convert(toNode(this.#builtinValue(builtin, port)), scalarOf(port.place)));
      this.#pending.push({ names: [port.name], place: port.place, value });
    }
  }

  protected deliverInputs(): void {
    for (const { place, value } of this.#pending) this.statements.assign(place, toNode(value));
    this.#delivered = true;
  }

  /** In the target's memory, as the device gives it. */
  protected devicePosition(): Value {
    return toValue(this.builtin("frag-coord", vec4f));
  }

  protected sampleIndex(): Value {
    return toValue(this.builtin("sample-index", u32));
  }

  /** With no vertex stage to send them, the position's 1/w is taken to be the sample's, as Vulkan says it is. */
  #weights(): Value {
    const { linked, varyings } = this.draft;
    if (linked.vertex) return toValue(receive(varyings.add(WEIGHTS_VARYING, vec2f, {})));
    return this.vector(this.divide(1, this.swizzle(this.devicePosition(), "w")), 1);
  }

  #position(fromTop: boolean): Value {
    const position = this.#centre?.position() ?? this.devicePosition();
    if (fromTop === this.draft.orientation.firstRowIsTop) return position;
    const height = this.swizzle(toValue(targetSize(this.draft.addedResources)), "y");
    const y = this.subtract(height, this.swizzle(position, "y"));
    return this.vector(this.swizzle(position, "x"), y, this.swizzle(position, "zw"));
  }

  /** WebGPU has none of its own. */
  pointCoordinate(): Value {
    if (this.draft.context.pointsAsQuads) return this.varying(rasterVaryings.pointCoordinate, vec2f);
    if (this.draft.settings.target === "wgsl") return toValue(zero(vec2f));
    const coordinate = toValue(this.builtin("point-coord", vec2f));
    if (!this.draft.orientation.mirrored) return coordinate;
    return this.vector(this.swizzle(coordinate, "x"), this.subtract(1, this.swizzle(coordinate, "y")));
  }

  #builtinValue(builtin: BuiltinIo, port: Port): Value {
    if (builtin === "front-facing") return this.frontFacing();
    if (builtin === "point-coord") return this.pointCoordinate();
    if (builtin === "frag-coord") {
      const position = this.#position(this.stage.module.conventions.rowsFromTop || !!port.originUpperLeft);
      return port.pixelCenterInteger ? this.subtract(position, this.vector(0.5, 0.5, 0, 0)) : position;
    }
    const value = toValue(this.builtin(builtin, u32));
    if (builtin !== "primitive-index") return value;
    const { raster, primitive, pointsAsQuads } = this.draft.context;
    if (raster.expands) return this.divide(value, verticesPerPrimitive(raster, primitive) / 3);
    return pointsAsQuads ? this.shiftRight(value, 1) : value;
  }

  #receive(carried: Carried): Value {
    const value = toValue(receive(carried));
    const { interpolation, sampling } = carried.io;
    // The vertex stage multiplied it by w.
    if (this.draft.varyings.emulatesLinear(carried)) {
      return this.multiply(value, this.convert(this.swizzle(this.devicePosition(), "w"), value.type.scalar));
    }
    return this.#centre && interpolation !== "flat" && !sampling
      ? this.#centre.varying(value, interpolation === "linear")
      : value;
  }

  #find(name: string): Input | undefined {
    return this.#pending.find(({ names }) => names[0] === name) ?? this.#pending.find(({ names }) => names[1] === name);
  }

  input(name: string): Value | undefined {
    return this.#find(name)?.value;
  }

  setInput(name: string, value: Value): void {
    if (this.#delivered) this.refuse(`The shader has already read "${name}". Set it in the phase "inputs".`);
    const input = this.#find(name);
    if (input) input.value = toValue(this.accept(value, input.place.type, name));
  }

  varying(name: string, type: ValueType, like?: string): Value {
    const { varyings } = this.draft;
    const io = like === undefined ? undefined : varyings.carried.get(this.#find(like)?.names[0] ?? like)?.io;
    const value = this.#receive(varyings.add(name, toType(type), io ?? {}));
    return toValue(this.expectType(value, toType(type), name));
  }

  hasVarying(name: string, field?: string): boolean {
    const { vertex } = this.draft.linked;
    if (!vertex) return true;
    const output = vertex.outputs.find((part) => part.name === name);
    if (!output && field !== undefined) {
      const hint = didYouMean(
        name,
        vertex.outputs.map((part) => part.name),
      );
      this.draft.context.fail(field, `The vertex shader has no output "${name}".${hint}`);
    }
    if (!output || !isUsed(vertex, output)) return false;
    return (
      !vertex.module.conventions.returnsOutputs ||
      output.place.kind !== "member" ||
      setsMember(vertex.module, output.place)
    );
  }

  pixel(): Value {
    return this.add(this.math("floor", this.swizzle(this.#position(false), "xy")), 0.5);
  }

  frontFacing(): Value {
    const { primitive, raster } = this.draft.context;
    if (primitive !== "triangle") return toValue(literal(bool, 1));
    return raster.expands
      ? this.compare("equal", this.varying(rasterVaryings.facing, u32), 1)
      : toValue(this.builtin("front-facing", bool));
  }
}
