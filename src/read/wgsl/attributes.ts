import { fits } from "./conversion.ts";
import { integerConstant, parseValue } from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { words } from "../../base/wgsl-words.ts";

/** `at` is its name. It has a number, words, or neither. */
export interface Attribute {
  readonly at: number;
  readonly value: number;
  readonly words: readonly string[];
}

export type Attributes = ReadonlyMap<string, Attribute>;

const io = "builtin location interpolate invariant";

/** The attributes that each kind of thing can have. */
export const allowed: Readonly<Record<string, readonly string[] | undefined>> = {
  fn: words("vertex fragment must_use diagnostic"),
  parameter: words(io),
  member: words(`${io} blend_src align size`),
  var: words("group binding"),
  override: ["id"],
  statement: ["diagnostic"],
};

const numbered = words("location blend_src align size group binding id");

/** The attributes whose arguments are words with a fixed meaning, whatever the module declares. */
export const worded = words("builtin interpolate diagnostic");

export const noAttributes: Attributes = new Map();

/** Reads `(severity, rule)`. It changes nothing, since uniformity is never analysed. */
export function parseDiagnosticControl(p: Parser): void {
  p.expect("(");
  p.oneOf(["error", "warning", "info", "off"], "a severity");
  p.expect(",");
  p.name();
  if (p.accept(".")) p.name();
  p.accept(",");
  p.expect(")");
}

function parseAttribute(p: Parser, name: string, at: number): Attribute {
  let value = 0;
  let words: string[] = [];
  if (name === "diagnostic") parseDiagnosticControl(p);
  else if (numbered.includes(name)) {
    p.expect("(");
    value = integerConstant(p, parseValue(p), 0, at + 2);
    if (!fits(value, "i32")) p.fail(at + 2, `${value} is too large for "@${name}".`);
    p.accept(",");
    p.expect(")");
  } else if (worded.includes(name)) {
    p.expect("(");
    words = p.list(")", () => p.name());
    if (words.length === 0 || words.length > (name === "builtin" ? 1 : 2)) {
      p.fail(at, `"@${name}" has the wrong number of arguments.`);
    }
  }
  return { at, value, words };
}

export function parseAttributes(p: Parser, names: readonly string[] = []): Attributes {
  if (p.tag !== "@") return noAttributes;
  const attributes = new Map<string, Attribute>();
  while (p.accept("@")) {
    const at = p.position;
    const isDiagnostic = names.includes("diagnostic") && p.accept("diagnostic");
    const name = isDiagnostic ? "diagnostic" : p.oneOf(names, "an attribute that can be used here");
    if (attributes.has(name) && !isDiagnostic) p.fail(at, `"@${name}" is given twice.`);
    attributes.set(name, parseAttribute(p, name, at));
  }
  return attributes;
}
