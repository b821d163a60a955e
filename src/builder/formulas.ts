// Turns long arithmetic into a function that is built once and shared by all programs.
import { mapped } from "../base/lists.ts";
import { call, reference } from "../ir/expressions.ts";
import { Has, type Expression, type FunctionDeclaration } from "../ir/nodes.ts";
import { variable } from "../ir/statements.ts";
import type { Pass } from "./pass.ts";
import { StatementList } from "./statement-list.ts";

type Arguments = Readonly<Record<string, Expression | undefined>>;

/** Enough for every state that an application has. Past it, a pass's functions are built afresh. */
const CAPACITY = 1024;

const byPass = new WeakMap<Pass, Map<string, FunctionDeclaration>>();

/** Nothing if the formula uses more than its arguments. It has parameters only for those that it does use. */
function build(
  name: string,
  args: Arguments,
  formula: (args: Arguments) => Expression,
): FunctionDeclaration | undefined {
  const given = Object.keys(args).filter((key) => args[key]);
  const offered = given.map((key) => variable(key, args[key]!.type, "parameter"));
  const result = formula(Object.fromEntries(offered.map((parameter) => [parameter.name, reference(parameter)])));
  const body = new StatementList();
  body.return(result);
  const parameters = offered.filter((parameter) => body.reads.has(parameter));
  if (parameters.length < body.reads.size || result.has & Has.call) return undefined;
  return { name, parameters, result: result.type, body: body.finish(), isShared: true };
}

/** A call of a function that is built once for all programs, for each key and each list of the arguments' types. */
export function callFormula(
  pass: Pass,
  name: string,
  key: string,
  args: Arguments,
  formula: (args: Arguments) => Expression,
): Expression | undefined {
  let functions = byPass.get(pass);
  if (!functions || functions.size >= CAPACITY) byPass.set(pass, (functions = new Map<string, FunctionDeclaration>()));
  key += `\n${name}`;
  for (const parameter in args) key += ` ${parameter}:${args[parameter]?.type.id ?? ""}`;
  let callee = functions.get(key);
  if (!callee && (callee = build(name, args, formula))) functions.set(key, callee);
  if (!callee) return undefined;
  const values = mapped(callee.parameters, (parameter) => args[parameter.name]!);
  return call(callee, values);
}
