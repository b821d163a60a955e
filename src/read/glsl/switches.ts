import { binary, constant, reference } from "../../ir/expressions.ts";
import type { Block, Case, Expression } from "../../ir/nodes.ts";
import { assign, blockExits, declare, Exit, ifElse, switchOn } from "../../ir/statements.ts";
import { i32, u32, type PlainType } from "../../ir/types.ts";
import { fitScalar } from "../../ir/values.ts";
import type { Context } from "./context.ts";
import { converts } from "./conversions.ts";
import { readExpression, readInteger } from "./expressions.ts";
import { glslName } from "./keywords.ts";
import { reachable, readStatement } from "./statements.ts";

const seesLabel = (c: Context): boolean => c.sees("case") || c.sees("default");

/** Labels in a row, and the statements up to the next one. `seen` holds the switch's labels so far. */
function readSection(c: Context, type: PlainType, seen: Set<number | undefined>): Case {
  const values: number[] = [];
  let isDefault = false;
  if (!seesLabel(c)) c.unexpected('"case" or "default"');
  while (seesLabel(c)) {
    const label = c.advance().kind === "case" ? readInteger(c, "A case") : undefined;
    if (label && !converts(c, label.type, type) && !converts(c, type, label.type)) {
      c.fail(`A case must be ${glslName(type)}, as the selector is.`);
    }
    const value = label && fitScalar[type.scalar](label.value as number);
    if (seen.has(value)) c.fail("The switch has this label already.");
    seen.add(value);
    if (value === undefined) isDefault = true;
    else values.push(value);
    c.expect(":");
  }
  if (c.sees("}") && c.dialect.es) c.unexpected("a statement after the last label");
  const mark = c.out.mark;
  while (!seesLabel(c) && !c.sees("}")) readStatement(c);
  return { values, isDefault, body: c.out.take(mark) };
}

/** Later sections see what a section declares, so its declarations move ahead of the switch. */
function withoutDeclarations(c: Context, body: Block): Block {
  return body.flatMap((statement) => {
    if (statement.kind !== "declare") return statement;
    const { variable, value } = statement;
    if (variable.space === "let" && variable.value === undefined) return statement;
    c.out.add(variable.space === "let" ? statement : declare(variable));
    return value && variable.space !== "let" ? assign(reference(variable), value) : [];
  });
}

const withoutLastBreak = (body: Block): Block => (body.at(-1)?.kind === "break" ? body.slice(0, -1) : body);

function addSwitch(c: Context, selector: Expression, cases: Case[]): void {
  if (!cases.some(({ isDefault }) => isDefault)) cases.push({ values: [], isDefault: true, body: [] });
  c.out.add(
    switchOn(
      selector,
      cases.map((one) => ({ ...one, body: withoutLastBreak(one.body) })),
    ),
  );
}

/**
 * One switch finds the number of the section to enter. In a second, sections that fall into one another share a
 * case, in which each runs if the entry is at or before it. So no statement is repeated.
 */
function addFallingSwitch(
  c: Context,
  selector: Expression,
  sections: readonly Case[],
  falls: readonly boolean[],
): void {
  const entry = c.out.temporary("entry", i32, constant(i32, -1));
  const finders = sections.map((section, i) => ({ ...section, body: [assign(entry, constant(i32, i))] }));
  addSwitch(c, selector, finders);

  const cases: Case[] = [];
  const mark = c.out.mark;
  let values: number[] = [];
  sections.forEach(({ body }, i) => {
    values.push(i);
    if (falls[i]) return c.out.add(ifElse(binary("<=", entry, constant(i32, i)), body));
    c.out.addAll(body);
    cases.push({ values, isDefault: false, body: c.out.take(mark) });
    values = [];
  });
  addSwitch(c, entry, cases);
}

export function readSwitch(c: Context): void {
  c.advance();
  c.expect("(");
  const selector = readExpression(c);
  const { type } = selector;
  if (type !== i32 && type !== u32) c.fail(`A switch takes an integer, not ${glslName(type)}.`);
  c.expect(")");
  c.expect("{");
  c.scopes.open();
  c.switchDepth++;
  const seen = new Set<number | undefined>();
  const sections: Case[] = [];
  while (!c.accept("}")) {
    const section = readSection(c, type, seen);
    sections.push({ ...section, body: reachable(c.sees("}") ? section.body : withoutDeclarations(c, section.body)) });
  }
  c.switchDepth--;
  c.scopes.close();

  const falls = sections.map(({ body }, i) => i < sections.length - 1 && !!(blockExits(body) & Exit.next));
  if (falls.includes(true)) addFallingSwitch(c, selector, sections, falls);
  else addSwitch(c, selector, sections);
}
