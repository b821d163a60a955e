import { fail } from "../../base/error.ts";
import type { EntryPoint, Stage } from "../../ir/module.ts";
import type { BuiltinIo, Variable } from "../../ir/nodes.ts";
import { isIntegerScalar, type PlainType } from "../../ir/types.ts";
import { nameMembers } from "../names.ts";
import type { WgslPrinter } from "./printer.ts";
import { nameRules } from "./words.ts";

const builtinNames: Partial<Record<BuiltinIo, string>> = {
  position: "position",
  "clip-distances": "clip_distances",
  "vertex-index": "vertex_index",
  "instance-index": "instance_index",
  "frag-coord": "position",
  "front-facing": "front_facing",
  "primitive-index": "primitive_index",
  "sample-index": "sample_index",
  "sample-mask": "sample_mask",
  "frag-depth": "frag_depth",
};

function attributes({ io, type, at }: Variable, isVarying: boolean): string {
  const { builtin, location, blendSource, interpolation, sampling, invariant, fetched } = io!;
  if (fetched) fail(at, "WGSL has no framebuffer fetch.");
  if (builtin) {
    const name = builtinNames[builtin] ?? fail(at, `WGSL has no ${builtin.replace("-", " ")}.`);
    return `@builtin(${name})${invariant && name === "position" ? " @invariant" : ""}`;
  }
  const place = `@location(${location})`;
  if (!isVarying) return blendSource === undefined ? place : `${place} @blend_src(${blendSource})`;
  if (interpolation === "flat" || isIntegerScalar((type as PlainType).scalar))
    return `${place} @interpolate(flat${io!.anyVertex ? ", either" : ""})`;
  if (!interpolation && !sampling) return place;
  return `${place} @interpolate(${interpolation ?? "perspective"}${sampling ? `, ${sampling}` : ""})`;
}

/** Declares a struct of the variables, which then print as members of `holder`. Gives the struct's name. */
function declareInterface(
  printer: WgslPrinter,
  wanted: string,
  holder: string,
  variables: readonly Variable[],
  isVarying: boolean,
): string {
  const name = printer.names.global(wanted);
  let members = "";
  nameMembers(nameRules, variables).forEach((member, i) => {
    printer.declarations.setName(variables[i], `${holder}.${member}`);
    members += `  ${attributes(variables[i], isVarying)} ${member}: ${printer.type(variables[i].type)},\n`;
  });
  printer.declarations.types.push(`struct ${name} {\n${members}}`);
  return name;
}

export function printEntryPoint(printer: WgslPrinter, stage: Stage, name: string, entry: EntryPoint): string {
  const { names } = printer;
  const isVertex = stage === "vertex";
  const input = names.global("in");
  const output = names.global("out");
  const { inputs, outputs } = entry;
  const inputType =
    inputs.length > 0 && declareInterface(printer, isVertex ? "VertexIn" : "FragmentIn", input, inputs, !isVertex);
  const outputType =
    outputs.length > 0 && declareInterface(printer, isVertex ? "VertexOut" : "FragmentOut", output, outputs, isVertex);
  const head = `@${stage}\nfn ${name}(${inputType ? `${input}: ${inputType}` : ""})`;
  const body = printer.entryBody(entry.body);
  if (!outputType) return `${head} {\n${body}}\n`;
  return `${head} -> ${outputType} {\n  var ${output}: ${outputType};\n${body}  return ${output};\n}\n`;
}
