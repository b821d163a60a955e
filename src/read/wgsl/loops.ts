import { constant, member, reference, zero } from "../../ir/expressions.ts";
import type { Block, Expression, Loop, Statement, Variable } from "../../ir/nodes.ts";
import { Rewriter } from "../../ir/rewrite.ts";
import { assign, declare, Exit, loop, statementExits, variable } from "../../ir/statements.ts";
import { bool } from "../../ir/types.ts";
import { mapOperands } from "../../ir/walk.ts";
import { isExchangeResult } from "./builtins.ts";
import { parseValueOf } from "./expressions.ts";
import { Unsupported, type Parser } from "./parser.ts";
import {
  closeBlock,
  openBlock,
  parseBlock,
  parseDeclarationOrUpdate,
  parseStatement,
  parseUpdate,
  type Surroundings,
} from "./statements.ts";

const inLoop = ({ result }: Surroundings): Surroundings => ({ result, canBreak: true, canContinue: true });

function checkEnds(p: Parser, node: Loop, at: number): Loop {
  return node.condition || statementExits(node) ? node : p.fail(at, "This loop never ends.");
}

export function parseWhile(p: Parser, around: Surroundings): Loop {
  return loop({ condition: parseValueOf(p, bool), body: parseBlock(p, inLoop(around)) });
}

export function parseFor(p: Parser, around: Surroundings): Loop {
  const at = p.position - 1;
  const start: Statement[] = [];
  const continuing: Statement[] = [];
  p.expect("(");
  p.scopes.open();
  if (p.tag !== ";") parseDeclarationOrUpdate(p, start);
  p.expect(";");
  const condition = p.tag === ";" ? undefined : parseValueOf(p, bool);
  p.expect(";");
  if (p.tag !== ")") parseUpdate(p, continuing);
  p.expect(")");
  const body = parseBlock(p, inLoop(around));
  p.scopes.close();
  return checkEnds(p, loop({ start, condition, body, continuing }), at);
}

export function parseLoop(p: Parser, around: Surroundings): Loop {
  const at = p.position - 1;
  const body: Statement[] = [];
  const inside = inLoop(around);
  p.scopes.open();
  openBlock(p);
  while (p.tag !== "}" && p.tag !== "continuing") parseStatement(p, body, inside);
  const continuingAt = p.position;
  const node = p.accept("continuing") ? hoist(p, loop({ body, ...parseContinuing(p) }), continuingAt) : loop({ body });
  closeBlock(p);
  p.scopes.close();
  return checkEnds(p, node, at);
}

function parseContinuing(p: Parser): Pick<Loop, "continuing" | "breakIf"> {
  const continuing: Statement[] = [];
  let breakIf: Expression | undefined;
  p.scopes.open();
  openBlock(p);
  while (p.tag !== "}" && !breakIf) {
    if (p.tag === "break" && p.nextTag === "if") {
      p.position += 2;
      breakIf = parseValueOf(p, bool);
      p.expect(";");
    } else parseStatement(p, continuing, {});
  }
  closeBlock(p);
  p.scopes.close();
  return { continuing, breakIf };
}

/** Each variable that `body` itself declares, and whether a `continue` can skip its declaration. */
function declarationsOf(body: Block): Map<Variable, boolean> {
  const declarations = new Map<Variable, boolean>();
  let hasContinued = false;
  for (const statement of body) {
    if (statement.kind === "declare") declarations.set(statement.variable, hasContinued);
    else hasContinued ||= (statementExits(statement) & Exit.continue) !== 0;
  }
  return declarations;
}

/** In the IR, `continuing` cannot see what the body declares. It reads a variable from before the loop instead. */
function hoist(p: Parser, node: Loop, at: number): Loop {
  const declarations = declarationsOf(node.body);
  const hoisted = new Map<Variable, Variable>();
  const standIn = (local: Variable): Expression => {
    if (declarations.get(local))
      p.fail(at, `A "continue" skips the declaration of "${local.name}", which is used here.`);
    if (local.space !== "let" && isExchangeResult(p, local.type)) {
      throw new Unsupported(at, `Declare "${local.name}" with "let" to use it here.`);
    }
    if (local.value !== undefined) return constant(local.type, local.value);
    if (!hoisted.has(local))
      hoisted.set(local, local.space === "let" ? variable(local.name, local.type, "function") : local);
    return reference(hoisted.get(local)!);
  };
  const rewriter = new Rewriter([
    {
      // Taking a call over keeps the rewriter out of the callee.
      enter: (inner, { expression }) => (inner.kind === "call" ? mapOperands(inner, expression) : undefined),
      expression: (inner) =>
        inner.kind === "variable" && declarations.has(inner.variable) ? standIn(inner.variable) : undefined,
    },
  ]);
  const continuing = rewriter.block(node.continuing);
  const breakIf = node.breakIf && rewriter.expression(node.breakIf);
  const body = node.body.flatMap((statement): Block => {
    const outer = statement.kind === "declare" && hoisted.get(statement.variable);
    if (!outer) return [statement];
    if (outer === statement.variable) return [assign(reference(outer), statement.value ?? zero(outer.type))];
    const [to, from] = [reference(outer), reference(statement.variable)];
    if (!isExchangeResult(p, outer.type)) return [statement, assign(to, from)];
    return [statement, ...[0, 1].map((i) => assign(member(to, i), member(from, i)))];
  });
  return loop({ start: [...hoisted.values()].map((outer) => declare(outer)), body, continuing, breakIf });
}
