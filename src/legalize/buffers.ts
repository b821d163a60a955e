import type { Conventions } from "../ir/conventions.ts";
import { binary, call, index, part, reference, swizzle } from "../ir/expressions.ts";
import type { TargetLanguage } from "../ir/module.ts";
import {
  Has,
  type Assign,
  type Block,
  type Expression,
  type FunctionDeclaration,
  type Statement,
  type Variable,
} from "../ir/nodes.ts";
import type { Rewriter, Rule } from "../ir/rewrite.ts";
import { assign, declare, evaluate, loop, returnValue, variable } from "../ir/statements.ts";
import { partCount, u32, voidType, type Type } from "../ir/types.ts";
import { mapOperands, operandsOf, rootOf } from "../ir/walk.ts";
import { clampIndex } from "./arithmetic.ts";
import { homesOf, type Home } from "./blocks.ts";
import { RawPlace } from "./cells.ts";
import { isStep, mapIndices, unsigned } from "./places.ts";

const isAggregate = ({ kind }: Type): boolean => kind === "array" || kind === "struct";

/** Assigns a composite part by part, with a loop for an array. Both sides are evaluated many times. */
function copyParts(target: Expression, source: Expression): Block {
  const count = partCount(target.type);
  if (target.type.kind !== "array") {
    return Array.from({ length: count }, (_, i) => assign(part(target, i), part(source, i)));
  }
  const counter = variable("i", u32, "function");
  const i = reference(counter);
  return [
    loop({
      start: [declare(counter, unsigned(0))],
      condition: binary("<", i, unsigned(count)),
      body: [assign(index(target, i), index(source, i))],
      continuing: [assign(i, unsigned(1), "+")],
    }),
  ];
}

/** Reads a place whole. Specialising it gives a function for each place, in which every index is a parameter. */
function loader(type: Type): FunctionDeclaration {
  const source = variable("source", type, "parameter", { reference: "uniform" });
  const result = variable("result", type, "function");
  const body = isAggregate(type)
    ? [declare(result), ...copyParts(reference(result), reference(source)), returnValue(reference(result))]
    : [returnValue(reference(source))];
  return { name: "load", parameters: [source], result: type, body };
}

/** Writes a place whole, in the same way. */
function storer(type: Type): FunctionDeclaration {
  const parameters = [
    variable("target", type, "parameter", { reference: "storage" }),
    variable("value", type, "parameter"),
  ];
  const [target, value] = parameters.map(reference);
  return { name: "store", parameters, result: voidType, body: copyParts(target, value) };
}

/**
 * Gives each buffer a type that the target lays out as `layoutOf` lays out the original, and rewrites accesses.
 * An earlier rule must specialise functions on their references to buffers.
 */
export class BufferLayouts implements Rule {
  readonly concerns = Has.buffer;
  readonly #target: TargetLanguage;
  readonly #clampsIndices: boolean;
  readonly #homes = new WeakMap<Variable, Home[] | undefined>();
  readonly #accessors = new Map<string, FunctionDeclaration>();
  /** A rule sees a statement only once each place in it has been rewritten as a load. This leads back. */
  readonly #loads = new WeakMap<Expression, [place: Expression, rewriter: Rewriter]>();
  /** What the rewriter enters next on its way down a place. It is not loaded whole. */
  #nextOperand: Expression | undefined;

  constructor({ definesEverything }: Conventions, target: TargetLanguage) {
    this.#target = target;
    this.#clampsIndices = definesEverything && target !== "wgsl";
  }

  enter(node: Expression, rewriter: Rewriter): Expression | undefined {
    const isLength = node.kind === "builtin" && node.name === "arrayLength";
    const place = isLength ? node.args[0] : node;
    const buffer = rootOf(place);
    if ((buffer?.space !== "uniform" && buffer?.space !== "storage") || !this.#homesOf(buffer)) return undefined;
    const home = this.#homeOf(place);
    // In SPIR-V an array or a struct has another type in a buffer than outside, so it crosses part by part.
    const changesType = this.#target === "spirv" && isAggregate(node.type) && node !== this.#nextOperand;
    if (home && home.offset === undefined && !changesType) {
      this.#nextOperand = operandsOf(node)[0];
      // Other rules see each step of the way down to the member.
      return this.#isMember(node) ? home.place : undefined;
    }
    if (isLength) return this.#raw(place, rewriter).length();
    const value = this.#load(node, rewriter);
    this.#loads.set(value, [node, rewriter]);
    return value;
  }

  statement(node: Statement): Block | undefined {
    if (node.kind !== "assign" && node.kind !== "evaluate") return undefined;
    const found = this.#loads.get(node.kind === "assign" ? node.target : node.value);
    if (!found) return undefined;
    if (node.kind === "assign") return this.#store(node, ...found);
    // Evaluating a whole buffer only marks it as used, which matters to WGSL alone.
    if (found[0].kind !== "variable") return undefined;
    return this.#target === "wgsl" ? [evaluate(reference(rootOf(this.#homesOf(found[0].variable)![0].place)!))] : [];
  }

  #homesOf(buffer: Variable): Home[] | undefined {
    if (!this.#homes.has(buffer)) {
      const homes = homesOf(buffer, this.#target);
      this.#homes.set(buffer, homes);
      if (homes) this.#homes.set(rootOf(homes[0].place)!, undefined);
    }
    return this.#homes.get(buffer);
  }

  /** Whether a place is just what one home holds. */
  #isMember(place: Expression): boolean {
    if (place.kind === "variable") return place.type.kind !== "struct";
    return place.kind === "member" && place.operand.kind === "variable";
  }

  /** Nothing for a whole struct. */
  #homeOf(place: Expression): Home | undefined {
    if (this.#isMember(place)) return this.#homesOf(rootOf(place)!)![place.kind === "member" ? place.member : 0];
    return isStep(place) ? this.#homeOf(place.operand) : undefined;
  }

  /** Without a rewriter, its indices stay as they are. */
  #raw(place: Expression, rewriter?: Rewriter): RawPlace {
    if (this.#isMember(place) || !isStep(place)) return new RawPlace(this.#homeOf(place)!);
    let position = place.kind === "index" ? (rewriter?.expression(place.index) ?? place.index) : undefined;
    if (position && this.#clampsIndices) position = clampIndex(place.operand, position);
    return this.#raw(place.operand, rewriter).step(place, position);
  }

  #accessor(make: (type: Type) => FunctionDeclaration, type: Type): FunctionDeclaration {
    const key = `${make === loader} ${type.id}`;
    return this.#accessors.get(key) ?? this.#accessors.set(key, make(type)).get(key)!;
  }

  #load(place: Expression, rewriter: Rewriter): Expression {
    if (place.kind === "swizzle" && place.lanes.length > 1) {
      return swizzle(rewriter.expression(place.operand), place.lanes);
    }
    if (place.kind === "index" && place.operand.kind === "swizzle") return mapOperands(place, rewriter.expression);
    if (!isAggregate(place.type) && (isFlat(place) || this.#raw(place).isOneRead)) {
      return this.#raw(place, rewriter).load();
    }
    return rewriter.expression(call(this.#accessor(loader, place.type), [place]));
  }

  #store({ operator, value }: Assign, original: Expression, rewriter: Rewriter): Block {
    const statements: Statement[] = [];
    const hold = (held: Expression): Expression => {
      const name = variable("held", held.type, "let");
      statements.push(declare(name, held));
      return reference(name);
    };
    const place = mapIndices(original, (position) =>
      position.value === undefined ? hold(rewriter.expression(position)) : position,
    );
    const stored = hold(operator ? binary(operator, rewriter.expression(place), value) : value);
    if (place.type.kind === "scalar") return [...statements, this.#raw(place, rewriter).store(stored)];
    const parts = isAggregate(place.type)
      ? [evaluate(call(this.#accessor(storer, place.type), [place, stored]))]
      : copyParts(place, stored);
    return [...statements, ...rewriter.block(parts)];
  }
}

/** Whether every index is a constant or a plain name, which may be repeated at no cost. */
const isFlat = (place: Expression): boolean =>
  !isStep(place) ||
  (isFlat(place.operand) &&
    (place.kind !== "index" || place.index.value !== undefined || place.index.kind === "variable"));
