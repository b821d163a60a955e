// `unfixed lower`.
import { extname } from "node:path";
import { FLAGS_FILE, type Request } from "../files/flags.ts";
import { lowerRequest } from "../files/job.ts";
import { stagesOf, stageSuffixes, writeAll } from "../files/outputs.ts";
import { Files } from "../files/text.ts";
import { failField } from "../internal.ts";
import { warn } from "./report.ts";

const targetsBySuffix = new Map([
  [".wgsl", "wgsl"],
  [".glsl", "glsl"],
  [".essl", "glsl"],
  [".spv", "spirv"],
  [".spirv", "spirv"],
]);

/** A suffix that names a language chooses it, and `--to` may not name another. */
function takeTargetFromSuffix({ options, paths }: Request): void {
  const suffix = extname(paths.out ?? "");
  const implied = targetsBySuffix.get(suffix.toLowerCase());
  if (!implied) return;
  options.target ??= implied;
  const given = targetsBySuffix.get(`.${(options.target as string).toLowerCase().replace(/[^a-z]/g, "")}`);
  if (given && given !== implied) {
    failField(FLAGS_FILE, "--out", `A file that ends in ${suffix} holds ${implied}, but --to asks for ${given}.`);
  }
}

/** Prints the lowered code, or writes it where `--out` says. */
export function lower(request: Request, shaderPaths: readonly string[]): void {
  takeTargetFromSuffix(request);
  const { out } = request.paths;
  const files = new Files();
  const variant = lowerRequest(files, request, shaderPaths, warn);
  const stages = stagesOf(variant);
  const isPair = stages.length > 1;

  if (out !== undefined) {
    const stem = out.slice(0, out.length - extname(out).length);
    const paths = stages.map(([stage]) => (isPair ? `${stem}.${stageSuffixes[stage]}${extname(out)}` : out));
    writeAll(new Map(stages.map(([, code], i) => [paths[i], code])), files);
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
