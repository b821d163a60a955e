import { extname } from "node:path";
import { FLAGS_FILE } from "../files/flags.ts";
import { stagesOf, stageSuffixes, writeAll } from "../files/outputs.ts";
import type { Variant } from "../index.ts";
import { failField } from "../internal.ts";

/** Prints a variant's code, or writes it to `out`. */
export function printLowered(variant: Variant, out: string | undefined): void {
  const stages = stagesOf(variant);
  const isPair = stages.length > 1;

  if (out !== undefined) {
    const stem = out.slice(0, out.length - extname(out).length);
    const paths = stages.map(([stage]) => (isPair ? `${stem}.${stageSuffixes[stage]}${extname(out)}` : out));
    writeAll(new Map(stages.map(([, code], i) => [paths[i], code])));
    if (isPair) console.error(`Wrote ${paths.join(" and ")}.`);
  } else if (typeof stages[0][1] === "string") {
    process.stdout.write(
      stages.map(([stage, code]) => `${isPair ? `// ${stage} shader\n` : ""}${code as string}`).join("\n"),
    );
  } else if (isPair || process.stdout.isTTY) {
    failField(FLAGS_FILE, "--out", "SPIR-V is binary: name a file, or send one stage to a pipe.");
  } else {
    const words = stages[0][1];
    process.stdout.write(new Uint8Array(words.buffer, words.byteOffset, words.byteLength));
  }

  const left = variant.decisions.filter(({ where }) => where === "hardware").map(({ field }) => field);
  if (left.length > 0)
    console.error(`note: left to hardware: ${left.join(", ")}. \`unfixed explain\` says how to set it.`);
}
