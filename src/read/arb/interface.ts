// The inputs, outputs and uniforms of an assembly program. They have GLSL's names, so its stages link with any other.
import { construct, literal, reference, swizzle } from "../../ir/expressions.ts";
import { newPort, resourceAt, type Port } from "../../ir/module.ts";
import type { Expression, Resource, Variable } from "../../ir/nodes.ts";
import { variable } from "../../ir/statements.ts";
import { f32, vec3f, vec4f, type PlainType, type Type } from "../../ir/types.ts";
import type { Cursor } from "./cursor.ts";
import { assemblyLimits } from "./limits.ts";

const { units, attributes } = assemblyLimits;

/** Joins the parts, and takes the components that are left from (0, 0, 0, 1). */
export function vector(...parts: (Expression | number)[]): Expression {
  const nodes = parts.map((part) => (typeof part === "number" ? literal(f32, part) : part));
  const size = nodes.reduce((sum, { type }) => sum + (type as PlainType).size, 0);
  return construct(vec4f, [...nodes, ...[0, 0, 0, 1].slice(size).map((lane) => literal(f32, lane))]);
}

/** The name of the input that a generic attribute is. The first is the position. */
export const genericAttribute = (index: number): string => (index ? `gl_Attrib[${index}]` : "gl_Vertex");

/** A program must not read both a conventional attribute and the generic one of its number. */
const aliases = new Map([
  ["gl_Normal", 2],
  ["gl_Color", 3],
  ["gl_SecondaryColor", 4],
  ["gl_FogCoord", 5],
  ...Array.from({ length: units }, (_, unit) => [`gl_MultiTexCoord${unit}`, 8 + unit] as const),
]);

export class Interface {
  readonly inputs = new Map<string, Port>();
  readonly outputs = new Map<string, Port>();
  readonly resources = new Map<string, Variable>();
  readonly options = new Set<string>();
  readonly #c: Cursor;
  readonly #results = new Map<string, Expression>();

  constructor(c: Cursor) {
    this.#c = c;
  }

  uniform(name: string, type: Type = vec4f, resource?: Resource): Expression {
    if (!this.resources.has(name)) {
      const details = { resource: resource && resourceAt({}, resource) };
      this.resources.set(name, variable(name, type, resource ? "handle" : "loose", details));
    }
    return reference(this.resources.get(name)!);
  }

  input(name: string, type: Type = vec4f, io?: Partial<Port>): Expression {
    if (!this.inputs.has(name)) {
      this.inputs.set(name, newPort(name, reference(variable(name, type, "private")), undefined, io));
    }
    for (const [conventional, index] of aliases) {
      if (this.inputs.has(conventional) && this.inputs.has(genericAttribute(index))) {
        this.#c.fail(`A program cannot read both vertex.attrib[${index}] and the attribute that it may alias.`);
      }
    }
    return vector(this.inputs.get(name)!.place);
  }

  /** A result has four components, even where the output is only its component `lane`. */
  output(name: string, io?: Partial<Port>, lane?: number): Expression {
    let result = this.#results.get(name);
    if (!result) {
      this.#results.set(name, (result = reference(variable(name, vec4f, "private", { initial: vector() }))));
      this.outputs.set(name, newPort(name, lane === undefined ? result : swizzle(result, [lane]), undefined, io));
    }
    return result;
  }

  #color(): string {
    return this.#c.optionalMember(["primary", "secondary"]) === "secondary" ? "SecondaryColor" : "Color";
  }

  /** What follows `vertex` or `fragment`. */
  readAttribute(): Expression {
    const c = this.#c;
    const isVertex = c.stage === "vertex";
    const common = ["position", "color", "fogcoord", "texcoord"] as const;
    switch (c.member(isVertex ? [...common, "normal", "attrib"] : common)) {
      case "position":
        return isVertex ? this.input("gl_Vertex") : this.input("gl_FragCoord", vec4f, { builtin: "frag-coord" });
      case "color":
        return this.input(`gl_${this.#color()}`);
      case "fogcoord":
        return this.input(isVertex ? "gl_FogCoord" : "gl_FogFragCoord", f32);
      case "texcoord": {
        const unit = c.optionalIndex(units);
        return this.input(isVertex ? `gl_MultiTexCoord${unit}` : `gl_TexCoord[${unit}]`);
      }
      case "normal":
        return this.input("gl_Normal", vec3f);
      case "attrib":
        return this.input(genericAttribute(c.index(attributes)));
    }
  }

  /** What follows `result`. */
  readResult(): Expression {
    const c = this.#c;
    if (c.stage === "fragment") {
      if (c.member(["color", "depth"]) === "depth") return this.output("gl_FragDepth", { builtin: "frag-depth" }, 2);
      if (!this.options.has("ARB_draw_buffers")) return this.output("gl_FragColor", { location: 0, broadcast: true });
      const location = c.optionalIndex(units);
      return this.output(`gl_FragData[${location}]`, { location });
    }
    switch (c.member(["position", "color", "fogcoord", "pointsize", "texcoord"])) {
      case "position":
        if (this.options.has("ARB_position_invariant")) c.fail("A position-invariant program cannot set the position.");
        return this.output("gl_Position", { builtin: "position" });
      case "color":
        return this.output(`gl_${c.optionalMember(["front", "back"]) === "back" ? "Back" : "Front"}${this.#color()}`);
      case "fogcoord":
        return this.output("gl_FogFragCoord", {}, 0);
      case "pointsize":
        return this.output("gl_PointSize", { builtin: "point-size" }, 0);
      case "texcoord":
        return this.output(`gl_TexCoord[${c.optionalIndex(units)}]`);
    }
  }
}
