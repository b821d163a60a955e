// The second part of a fragment entry point: runs the user's shader and the passes, and emits the outputs.
import { fail, failField } from "../base/error.ts";
import type { FragmentBuilder, FragmentOutput, Phase, Value } from "../builder/pass.ts";
import { toNode, toValue } from "../builder/values.ts";
import { call, convert, literal, texture, zero } from "../ir/expressions.ts";
import type { Language } from "../ir/module.ts";
import type { Expression, FunctionDeclaration } from "../ir/nodes.ts";
import { f32, i32, isPlain, plainType, textureType, typeName, u32, vec4f, type Type } from "../ir/types.ts";
import type { PortPart } from "../link/port-parts.ts";
import { classScalars, colorName, type ColorOutputs } from "../reflect/color-outputs.ts";
import { FragmentInputs } from "./fragment-inputs.ts";
import { orientedModule } from "./orientation.ts";

const otherOutputTypes = new Map<string, Type>([
  ["secondColor", vec4f],
  ["depth", f32],
  ["sampleMask", u32],
]);

export class FragmentEntry extends FragmentInputs implements FragmentBuilder {
  readonly #colorOutputs: Expression[] = [];
  #merging = false;

  build(colors: ColorOutputs): void {
    const { varyings } = this.draft;
    this.#runPasses("coverage", "inputs");
    this.deliverInputs();
    this.statements.run(orientedModule(this.stage, this.draft.orientation).run);
    this.#takeOutputs(colors);
    this.#runPasses("color", "alpha-to-coverage", "alpha-to-one", "alpha-test");
    for (let i = 1; colors.broadcast && i < this.draft.context.targets.length; i++)
      this.values.set(colorName(i), this.values.get("color0")!);

    this.#merging = true;
    this.#runPasses("blend");
    this.#emitColors();
    const depth = this.values.get("depth");
    const mask = this.values.get("sampleMask");
    if (depth && this.draft.settings.hasDepth !== false) this.emit("frag_depth", { builtin: "frag-depth" }, depth);
    if (mask) this.emit("coverage", { builtin: "sample-mask" }, mask);
    for (const { input } of varyings.wires) this.inputs.push(input);
  }

  #runPasses(...phases: Phase[]): void {
    for (const active of this.draft.passes) {
      if (!phases.includes(active.pass.phase)) continue;
      this.enter(active);
      active.pass.fragment?.(this, active.config, this.draft.context);
    }
  }

  /** Components that an output lacks are 0, and alpha 1. */
  #widen({ place, type }: PortPart): Expression {
    const color = toValue(type.scalar === "f16" ? convert(place, "f32") : place);
    return toNode(type.size === 4 ? color : this.vector(color, ...[0, 0, 0, 1].slice(type.size)));
  }

  #takeOutputs({ first, second }: ColorOutputs): void {
    first.forEach((part, i) => part && this.values.set(colorName(i), this.#widen(part)));
    if (second) this.values.set("secondColor", this.#widen(second));
    const depth = this.stage.builtinOutputs.get("frag-depth");
    const mask = this.stage.builtinOutputs.get("sample-mask");
    if (depth) this.values.set("depth", depth.place);
    if (mask) this.values.set("sampleMask", convert(mask.place, "u32"));
  }

  #colorOutput(target: number, type: Type, fetched?: boolean): Expression {
    const blendSource = target === 0 && this.draft.context.plan.keepsSecondSource ? 0 : undefined;
    return (this.#colorOutputs[target] ??= this.declareOutput(colorName(target), type, {
      location: target,
      blendSource,
      fetched,
    }));
  }

  #emitColors(): void {
    const { plan } = this.draft.context;
    plan.targets.forEach((target, i) => {
      // Hardware takes coverage from output 0 even where it writes nothing of it.
      const color =
        target?.written || (i === 0 && plan.alphaToCoverage === "hardware") ? this.values.get(colorName(i)) : undefined;
      if (color) this.statements.assign(this.#colorOutput(i, color.type), color);
    });
    if (plan.keepsSecondSource) {
      this.emit("second_color", { location: 0, blendSource: 1 }, this.values.get("secondColor") ?? zero(vec4f));
    }
  }

  #call(callee: FunctionDeclaration, args: readonly Value[]): Expression {
    const nodes = args.map(toNode);
    const { parameters, name, at } = callee;
    if (
      parameters.length !== nodes.length ||
      parameters.some(({ type, reference }, i) => reference || type !== nodes[i].type)
    ) {
      fail(at, `The function "${name}" must take (${nodes.map(({ type }) => typeName(type)).join(", ")}), by value.`);
    }
    this.callsFunctions = true;
    return call(callee, nodes);
  }

  callText(text: Partial<Record<Language, string>>, field: string, name: string, ...args: Value[]): Value {
    const callee = this.draft.readText(text, field, name);
    const result = this.#call(callee, args);
    const expected = toNode(args[0] ?? toValue(result)).type;
    if (result.type !== expected || !isPlain(expected))
      fail(callee.at, `The function "${name}" must return ${typeName(expected)}.`);
    return toValue(result);
  }

  setOutput(name: FragmentOutput, value: Value): void {
    const target = this.draft.context.plan.targets.find((_, i) => name === colorName(i));
    const type =
      otherOutputTypes.get(name) ??
      this.values.get(name)?.type ??
      (target?.written && plainType(classScalars[target.numericClass], 4));
    if (!type) this.refuse(`The shader has no output "${name}".`);
    this.values.set(name, this.accept(value, type, name));
  }

  discardIf(condition: Value): void {
    this.statements.discardIf(this.accept(condition, plainType("bool"), "condition"));
  }

  destination(target: number): Value {
    const { settings, context, addedResources } = this.draft;
    const plan = context.plan.targets[target];
    if (!plan?.readsDestination || !this.#merging) this.refuse(`Target ${target} has no destination to read here.`);
    const sampled = classScalars[plan.numericClass];
    if (settings.destination === "framebuffer-fetch")
      return toValue(this.#colorOutput(target, plainType(sampled, 4), true));

    const multisampled = settings.sampleCount > 1 && settings.multisample === "exact";
    if (multisampled && settings.target === "glsl") {
      failField(
        "state",
        `targets[${target}]`,
        "This reads the destination, and WebGL2 cannot read single samples. Make the context with `antialias: false`, " +
          'or accept inexact edge pixels with the option `multisample: "resolved"`.',
      );
    }
    if (settings.destination === "input-attachment" && settings.sampleCount > 1 && !multisampled) {
      failField(
        "options",
        "multisample",
        'An input attachment is the target itself, so it cannot be "resolved". Use "exact", or the destination "texture".',
      );
    }
    const dimension = settings.destination === "texture" ? "2d" : "attachment";
    const image = addedResources.resource(
      `destination${target}`,
      textureType({ dimension, sampled, multisampled }),
      "destination",
      target,
    );
    return toValue(
      texture("load", {
        texture: image,
        coordinates: dimension === "2d" ? convert(toNode(this.swizzle(this.devicePosition(), "xy")), "i32") : undefined,
        level: dimension === "2d" && !multisampled ? literal(i32, 0) : undefined,
        sample: multisampled ? toNode(this.sampleIndex()) : undefined,
      }),
    );
  }
}
