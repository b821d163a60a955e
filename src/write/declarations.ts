import type { Expression, FunctionDeclaration, Variable } from "../ir/nodes.ts";
import type { Type } from "../ir/types.ts";
import { operandsOf } from "../ir/walk.ts";

/** What can have a name in the output. A string is the key of something that a writer makes up. */
export type Named = Variable | FunctionDeclaration | Type | string;

/** What has been printed at module scope. A layer sees the one below, and leaves it as it was. */
export class Declarations {
  readonly types: string[] = [];
  readonly globals: string[] = [];
  readonly functions: string[] = [];
  readonly #names = new Map<Named, string>();
  readonly #below: Declarations | undefined;

  constructor(below?: Declarations) {
    this.#below = below;
  }

  nameOf(symbol: Named): string | undefined {
    return this.#names.get(symbol) ?? this.#below?.nameOf(symbol);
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

  /** This layer's text. Each paragraph ends with a blank line. */
  text(): string {
    return [...this.types, this.globals.join("\n"), ...this.functions, ""].filter(keepsParagraph).join("\n\n");
  }
}

const keepsParagraph = (text: string, i: number, all: readonly string[]): boolean => !!text || i === all.length - 1;

export const paragraph = (lines: readonly string[]): string => (lines.length > 0 ? `${lines.join("\n")}\n\n` : "");
