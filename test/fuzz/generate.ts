import type { Language, Stage } from "../../src/ir/module.ts";
import type { Random } from "./random.ts";

// Expands a grammar's templates into a well-typed shader.
//
// A type is a code: f, i, u or b and a size (`f3`); `m23` for two columns of three; `A` for an array; `R` for a struct.
// In a template, T is the type at hand, S its scalar, and F, I, U and B its shape with another scalar. V and W are a
// matrix's column and row, and N its transpose.
//
//   $T          an expression            $type(T)   the type's name        $code(T)  its code, for a name like `g_f3`
//   $place(T)   a variable to assign     $const(T)  a constant             $lanes(T) a swizzle of a four-vector
//   $var(T)     a new variable's name    $let(T)    a new value's name     $last     the latest such name
//   $block      statements               $loop      the same, in a loop    $serial   a number that comes once

/** Templates for the types whose codes match. */
export type Rules = readonly (readonly [RegExp, ...string[]])[];

export interface Grammar {
  language: Language;
  typeNames: Record<string, string>;
  literals: Rules;
  /** Expressions that are constant if their operands are. */
  operations: Rules;
  /** Those that read a variable or call a function. */
  reads: Rules;
  fragmentReads: Rules;
  statements: Rules;
  fragmentStatements: Rules;
  loopStatements: Rules;
  /** Added once the shader names them. `g_f3` is made from the entry for `g`, with T as `f3`. */
  declarations: Record<string, string>;
  headers: readonly string[];
  entryPoints: Record<Stage, readonly string[]>;
}

export const calls = (names: string, args: string) => names.split(" ").map((name) => `${name}(${args})`);
export const operators = (list: string, left: string, right: string) =>
  list.split(" ").map((operator) => `(${left} ${operator} ${right})`);

function resolve(code: string, type: string) {
  const [scalar, size, rows] = type;
  if (code === "T") return type;
  if (code === "S") return scalar === "m" ? "f1" : `${scalar}1`;
  if ("FIUB".includes(code)) return code.toLowerCase() + size;
  return { V: `f${rows}`, W: `f${size}`, N: `m${rows}${size}` }[code] ?? code;
}

const placeholder = /\$(?:([a-z]{3,})(?:\((\w+)\))?|([A-Z]|[fiub]\d|m\d\d))/g;

const matching = new WeakMap<Rules, Map<string, string[]>>();

function templatesFor(rules: Rules, type: string) {
  if (!matching.has(rules)) matching.set(rules, new Map());
  const known = matching.get(rules)!;
  if (!known.has(type))
    known.set(
      type,
      rules.flatMap(([pattern, ...all]) => (pattern.test(type) ? all : [])),
    );
  return known.get(type)!;
}

interface Local {
  name: string;
  type: string;
  mutable: boolean;
}

interface Context {
  /** How many more levels of expressions, and of blocks, there may be. */
  depth: number;
  blocks: number;
  locals: Local[];
  isConstant?: boolean;
  inLoop?: boolean;
  /** The key of the declaration that is being expanded. */
  declaring?: string;
}

export function generate(grammar: Grammar, stage: Stage, random: Random): string {
  const types = Object.keys(grammar.typeNames);
  let serial = 0;

  function choose(tables: (Rules | false | undefined)[], type: string, { declaring }: Context) {
    const templates = tables.flatMap((rules) => (rules ? templatesFor(rules, type) : []));
    const couldRecurse = (template: string) => template.includes(`${declaring}_`) || template.includes("call_");
    return random.pick(declaring ? templates.filter((template) => !couldRecurse(template)) : templates);
  }

  function expression(type: string, context: Context) {
    const { depth, isConstant } = context;
    const locals = isConstant ? [] : context.locals.filter((local) => local.type === type);
    if (locals.length > 0 && random.chance(0.4)) return random.pick(locals).name;
    const isLeaf = depth <= 0 || random.chance(0.25);
    const reads = !isConstant && random.chance(isLeaf ? 0.5 : 0.2) && depth > -2;
    const tables = reads
      ? [grammar.reads, stage === "fragment" && grammar.fragmentReads]
      : [isLeaf ? grammar.literals : grammar.operations];
    return expand(choose(tables, type, context), type, { ...context, depth: depth - 1 });
  }

  function block(outer: Context) {
    const context = { ...outer, blocks: outer.blocks - 1, locals: [...outer.locals] };
    const tables = [
      grammar.statements,
      stage === "fragment" && grammar.fragmentStatements,
      context.inLoop && grammar.loopStatements,
    ];
    const count = context.blocks < 0 ? 0 : 1 + random.below(context.blocks + 1);
    const statements = Array.from({ length: count }, () => {
      const type =
        context.locals.length > 0 && random.chance(0.5) ? random.pick(context.locals).type : random.pick(types);
      return `\n${expand(choose(tables, type, context), type, context)}`;
    });
    return `${statements.join("")}\n`;
  }

  /** A name that the template declares is visible from its next block on, and after the template. */
  function expand(template: string, current: string, context: Context): string {
    const declared: Local[] = [];
    let last = "";
    const text = template.replace(placeholder, (_, command = "", argument = "T", operand?: string) => {
      const type = resolve(operand ?? argument, current);
      switch (command) {
        case "type":
          return grammar.typeNames[type];
        case "code":
          return type;
        case "const":
          return expression(type, { ...context, isConstant: true });
        case "place": {
          const places = context.locals.filter((local) => local.mutable && local.type === type);
          return places.length > 0 ? random.pick(places).name : `g_${type}`;
        }
        case "lanes": {
          const lanes = [...random.pick(["xyzw", "rgba"])];
          return Array.from({ length: Number(type[1]) }, () => lanes.splice(random.below(lanes.length), 1)).join("");
        }
        case "var":
        case "let":
          last = `v${serial++}`;
          declared.push({ name: last, type, mutable: command === "var" });
          return last;
        case "last":
          return last;
        case "block":
        case "loop":
          return block({
            ...context,
            inLoop: context.inLoop || command === "loop",
            locals: [...context.locals, ...declared],
          });
        case "serial":
          return String(serial++);
        default:
          return expression(type, context);
      }
    });
    if (!template.includes("{")) context.locals.push(...declared);
    return text;
  }

  /** The text, after the declarations that it needs. */
  const named = new Set<string>();
  function withDeclarations(text: string): string {
    let before = "";
    for (const [name, kind, type = "f1"] of text.matchAll(/(?<![.\w])([A-Za-z]+)(?:_(\w+))?\b/g)) {
      if (!Object.hasOwn(grammar.declarations, kind) || named.has(name)) continue;
      named.add(name);
      before += withDeclarations(
        expand(grammar.declarations[kind], type, { depth: 1, blocks: 1, locals: [], declaring: kind }),
      );
    }
    return `${before}${text}\n`;
  }

  const context = { depth: 1 + random.below(2), blocks: 2, locals: [] };
  const entryPoint = expand(random.pick(grammar.entryPoints[stage]), random.pick(["f1", "f2", "f3", "f4"]), context);
  return `${random.pick(grammar.headers)}\n${withDeclarations(entryPoint)}`;
}
