#!/usr/bin/env node
import { createRequire } from "node:module";
import { parseArgs } from "node:util";
import { flags, FLAGS_FILE, requestOf } from "../files/flags.ts";
import { lowerRequest } from "../files/job.ts";
import { Files } from "../files/text.ts";
import { UnfixedError } from "../index.ts";
import { didYouMean, failField } from "../internal.ts";
import { build } from "./build.ts";
import { emccFlags, printEmccFlags } from "./emcc-flags.ts";
import { explain } from "./explain.ts";
import { help } from "./help.ts";
import { lower } from "./lower.ts";
import { report, warn } from "./report.ts";

type Given = [string, string | undefined][];

const commands = new Map<string, (given: Given, paths: string[]) => void>([
  ["lower", (given, paths) => lower(requestOf(given), paths)],
  [
    "explain",
    (given, paths) => process.stdout.write(explain(lowerRequest(new Files(), requestOf(given), paths, warn))),
  ],
  ["build", build],
  ["emcc-flags", printEmccFlags],
]);

function main(args: string[]): void {
  const options = Object.fromEntries(
    [...flags, ...Object.entries(emccFlags)].map(([name, { value }]) => [
      name,
      { type: value ? "string" : "boolean" } as const,
    ]),
  );
  const short = {
    help: { type: "boolean", short: "h" },
    define: { type: "string", short: "D" },
    out: { type: "string", short: "o" },
  } as const;
  const { tokens, positionals, values } = parseArgs({
    args,
    options: { ...options, ...short },
    strict: false,
    tokens: true,
  });
  const [name, ...paths] = positionals;

  if (values.version) {
    const { version } = createRequire(import.meta.url)("unfixed/package.json") as { version: string };
    return console.log(version);
  }
  if (values.help || name === "help") return console.log(help());
  if (name === undefined) failField(FLAGS_FILE, "", `Name a command.\n\n${help()}`);

  const command =
    commands.get(name) ??
    failField(FLAGS_FILE, "", `There is no command "${name}".${didYouMean(name, commands.keys())}`);
  command(
    tokens.flatMap((token): Given => (token.kind === "option" ? [[token.name, token.value]] : [])),
    paths,
  );
}

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

try {
  main(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof UnfixedError)) throw error;
  console.error(error.diagnostics.map(report).join("\n"));
  process.exitCode = 1;
}
