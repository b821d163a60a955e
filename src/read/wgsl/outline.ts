import { orderCalls } from "../call-graph.ts";
import type { Span } from "../../base/source.ts";
import { parseDiagnosticControl, worded } from "./attributes.ts";
import { TEMPLATE_END, TEMPLATE_START, type Word } from "./words.ts";
import type { Parser } from "./parser.ts";
import { words } from "../../base/wgsl-words.ts";

// A module's declarations may come in any order. This finds them, and the order in which each follows what it names.

/** A declaration, by the positions of its tokens. `start` is before any attributes. */
export interface Outline {
  readonly keyword: string;
  /** "" for an assertion. */
  readonly name: string;
  readonly at: Span;
  readonly start: number;
  readonly nameAt: number;
  readonly end: number;
  readonly attributeNames: readonly string[];
  /** The names in its braces that come before "(". */
  readonly called: readonly Word[];
}

type ByName = ReadonlyMap<string, Outline>;

const extensions = words("f16 clip_distances dual_source_blending primitive_index subgroups subgroup_size_control");

const languageFeatures = words(`readonly_and_readwrite_storage_textures packed_4x8_integer_dot_product
unrestricted_pointer_parameters pointer_composite_access uniform_buffer_standard_layout texture_and_sampler_let
texture_formats_tier1 swizzle_assignment subgroup_id subgroup_uniformity linear_indexing immediate_address_space`);

const keywords = words("fn struct var const override alias const_assert");

export function parseDirectives(p: Parser): void {
  for (;;) {
    if (p.accept("diagnostic")) {
      parseDiagnosticControl(p);
      p.expect(";");
    } else if (p.tag === "enable" || p.tag === "requires") {
      const known = p.textAt(p.position++) === "enable" ? extensions : languageFeatures;
      if (p.list(";", () => p.extensions.add(p.oneOf(known, "a supported extension"))).length === 0) {
        p.fail(p.position - 1, "Expected the name of an extension.");
      }
    } else return;
  }
}

/** Goes past the `close` that matches the bracket here. Adds to `called` each name that comes before a "(". */
function skipBrackets(p: Parser, open: string, close: string, called?: Word[]): void {
  const tokens = p.words;
  let position = p.position + 1;
  for (let depth = 1; depth > 0; position++) {
    const { tag } = tokens[position];
    if (tag === open) depth++;
    else if (tag === close) depth--;
    else if (tag === "(" && tokens[position - 1].tag === "name" && tokens[position - 2].tag !== "@")
      called?.push(tokens[position - 1]);
    else if (tag === "end") p.fail(p.position, "This bracket is never closed.");
  }
  p.position = position;
}

function outlineDeclaration(p: Parser): Outline {
  const start = p.position;
  const attributeNames: string[] = [];
  while (p.accept("@")) {
    attributeNames.push(p.accept("diagnostic") ? "diagnostic" : p.name());
    if (p.tag === "(") skipBrackets(p, "(", ")");
  }
  const keyword = p.tag;
  if (!keywords.includes(keyword)) p.expected("a declaration");
  p.position++;
  if (keyword === "var" && p.tag === TEMPLATE_START) skipBrackets(p, TEMPLATE_START, TEMPLATE_END);
  const nameAt = p.position;
  const name = keyword === "const_assert" ? "" : p.name();
  const last = keyword === "fn" || keyword === "struct" ? "{" : ";";
  for (; p.tag !== "{" && p.tag !== ";" && p.tag !== "end"; p.position++) {
    if (last === ";" && (p.tag === "@" || keywords.includes(p.tag))) break;
  }
  // Whatever is wrong with a declaration that ends too soon is reported when it is parsed.
  const called: Word[] = [];
  if (p.tag === "{") skipBrackets(p, "{", "}", called);
  else if (last === ";") p.accept(";");
  return { keyword, name, at: p.span(nameAt), start, nameAt, end: p.position, attributeNames, called };
}

export function outlineModule(p: Parser): Outline[] {
  const outlines: Outline[] = [];
  while (p.tag !== "end") if (!p.accept(";")) outlines.push(outlineDeclaration(p));
  return outlines;
}

/** The declarations that one outside any function names. It has no locals that could hide them. */
function namedBy(p: Parser, { start, nameAt, end }: Outline, byName: ByName): Outline[] {
  const tokens = p.words;
  const named: Outline[] = [];
  for (let i = start; i < end; i++) {
    const before = i > start ? tokens[i - 1].tag : "";
    if (before === "@") {
      if (worded.includes(tokens[i].text)) while (i < end && tokens[i].tag !== ")") i++;
    } else if (tokens[i].tag === "name" && before !== "." && tokens[i + 1].tag !== ":") {
      const outline = byName.get(tokens[i].text);
      if (outline?.keyword === "fn") p.fail(i, `The function "${outline.name}" cannot be used at module scope.`);
      if (outline && (i !== nameAt || before === "const_assert")) named.push(outline);
    }
  }
  return named;
}

/** A chain may be of any length, so this keeps a stack of its own. */
function orderValuesAndTypes(p: Parser, outlines: readonly Outline[], byName: ByName): Set<Outline> {
  const done = new Set<Outline>();
  const waitingFor = new Map<Outline, Outline[]>();
  const stack = outlines.toReversed();
  while (stack.length > 0) {
    const outline = stack[stack.length - 1];
    let needed = waitingFor.get(outline);
    if (!needed) waitingFor.set(outline, (needed = namedBy(p, outline, byName)));
    const next = needed.pop();
    if (!next) done.add(stack.pop()!);
    else if (!waitingFor.has(next)) stack.push(next);
    else if (!done.has(next)) p.fail(next.nameAt, `"${next.name}" is defined in terms of itself.`);
  }
  return done;
}

/** A local cannot be called, so each function's name that comes before "(" is a call of it. */
function orderFunctions(outlines: readonly Outline[], byName: ByName): Outline[] {
  return orderCalls(outlines, ({ called }) => {
    const callees: Outline[] = [];
    for (const { text } of called) {
      const callee = byName.get(text);
      if (callee?.keyword === "fn") callees.push(callee);
    }
    return callees;
  });
}

/** Only functions can name functions, so they come last. */
export function inOrderOfUse(p: Parser, outlines: readonly Outline[]): Outline[] {
  const byName = new Map<string, Outline>();
  for (const outline of outlines) {
    if (byName.has(outline.name)) p.fail(outline.nameAt, `"${outline.name}" is already declared.`);
    if (outline.name) byName.set(outline.name, outline);
  }
  const functions = outlines.filter(({ keyword }) => keyword === "fn");
  const others = outlines.filter(({ keyword }) => keyword !== "fn");
  return [...orderValuesAndTypes(p, others, byName), ...orderFunctions(functions, byName)];
}
