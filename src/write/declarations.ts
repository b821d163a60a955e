import type { Expression, FunctionDeclaration, Variable } from "../ir/nodes.ts";
import type { Type } from "../ir/types.ts";
import { operandsOf } from "../ir/walk.ts";

/** What can have a name in the output. A string is the key of something that a writer makes up. */
export type Named = Variable | FunctionDeclaration | Type | string;

/** What has been printed at module scope. A layer sees the one below, and leaves it as it was. */
export class Declarations {
  readonly types: string[] = [];
  readonly resources: string[] = [];
  readonly constants: string[] = [];
  readonly variables: string[] = [];
  readonly functions: string[] = [];
  readonly #names = new Map<Named, string>();
  readonly #below: Declarations | undefined;

  constructor(below?: Declarations) {
    this.#below = below;
  }

  nameOf(symbol: Named): string | undefined {
    return this.#names.get(symbol) ?? this.#below?.nameOf(symbol);
  }

  /** How many symbols this layer has named. */
  get size(): number {
    return this.#names.size;
  }

  setName(symbol: Named, name: string): string {
    this.#names.set(symbol, name);
    return name;
  }

  /** Calls `declare` on a global and on those that its initial value needs, those first. Chains may be very long. */
  inOrderOfNeed(global: Variable, declare: (variable: Variable) => void): void {
    const waiting = [global];
    const addNeeded = (node: Expression): void => {
      if (node.kind !== "variable") operandsOf(node).forEach(addNeeded);
      else if (this.nameOf(node.variable) === undefined) waiting.push(node.variable);
    };
    while (waiting.length > 0) {
      const count = waiting.length;
      const next = waiting[count - 1];
      const isNew = this.nameOf(next) === undefined;
      if (isNew && next.initial) addNeeded(next.initial);
      if (waiting.length > count) continue;
      waiting.pop();
      if (isNew) declare(next);
    }
  }

  sectionOf({ resource, space }: Variable): string[] {
    return resource ? this.resources : space === "private" ? this.variables : this.constants;
  }

  /** This layer's text. Joining makes it one flat string, which is then cheap to put in each variant. */
  text(): string {
    const { types, resources, constants, variables, functions } = this;
    const globals = paragraph(resources) + paragraph(constants) + paragraph(variables);
    return [paragraph(types, "\n\n"), globals, paragraph(functions, "\n\n")].join("");
  }
}

export function paragraph(lines: readonly string[], separator = "\n"): string {
  let text = "";
  for (let i = 0; i < lines.length; i++) text += lines[i] + (i + 1 < lines.length ? separator : "\n\n");
  return text;
}
