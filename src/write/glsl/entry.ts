import { fail } from "../../base/error.ts";
import type { EntryPoint, Stage } from "../../ir/module.ts";
import type { Block, BuiltinIo, Variable } from "../../ir/nodes.ts";
import { discard } from "../../ir/statements.ts";
import { isIntegerScalar, type PlainType } from "../../ir/types.ts";
import { paragraph } from "../declarations.ts";
import type { GlslPrinter } from "./printer.ts";
import { interfaceName } from "./words.ts";

/** How an input reads, or what an output is assigned to. */
const builtinNames: Partial<Record<BuiltinIo, string>> = {
  position: "gl_Position",
  "point-size": "gl_PointSize",
  "clip-distances": "gl_ClipDistance",
  "vertex-index": "uint(gl_VertexID)",
  "instance-index": "uint(gl_InstanceID)",
  "frag-coord": "gl_FragCoord",
  "front-facing": "gl_FrontFacing",
  "point-coord": "gl_PointCoord",
  "sample-index": "uint(gl_SampleID)",
  "sample-mask": "uint(gl_SampleMaskIn[0])",
  "frag-depth": "gl_FragDepth",
};

/** The WebGL extensions whose names in GLSL differ. */
const glslExtensions: Record<string, string | undefined> = {
  WEBGL_blend_func_extended: "EXT_blend_func_extended",
  WEBGL_clip_cull_distance: "ANGLE_clip_cull_distance",
};

/** The inputs or outputs that link to the other stage by name. */
export const varyingsOf = (stage: Stage, { inputs, outputs }: EntryPoint): Variable[] =>
  (stage === "vertex" ? outputs : inputs).filter(({ io }) => !io!.builtin);

/** WebGL drops what follows a sure `discard`, and then refuses to draw with outputs that nothing writes. */
function withDiscardLast(body: Block): Block {
  const rest = body.filter(({ kind }) => kind !== "discard");
  return rest.length < body.length ? [...rest, discard] : body;
}

/** Declares an entry point's inputs and outputs, and prints `main`. */
export class EntryPrinter {
  readonly #extensions = new Set<string>();
  readonly #printer: GlslPrinter;
  readonly #features: ReadonlySet<string>;
  readonly #lines: string[] = [];
  #epilogue = "";

  constructor(printer: GlslPrinter, features: ReadonlySet<string>) {
    this.#printer = printer;
    this.#features = features;
  }

  get directives(): string {
    return [...this.#extensions].map((name) => `#extension GL_${name} : require\n`).join("");
  }

  /** `reserved` has the names that the kept text leaves free. */
  print(stage: Stage, entry: EntryPoint, reserved: ReadonlySet<string>): string {
    const { names, declarations } = this.#printer;
    const varyings = new Set(varyingsOf(stage, entry));
    const used = new Set<string>();
    // Varyings choose first, since the others link by location.
    for (const variable of new Set([...varyings, ...entry.inputs, ...entry.outputs])) {
      if (variable.io!.builtin) continue;
      const name = interfaceName(variable.name);
      const isFree = !used.has(name) && reserved.has(name);
      used.add(declarations.setName(variable, isFree ? name : names.global(name)));
    }
    for (const variable of [...entry.inputs, ...entry.outputs]) {
      if (variable.io!.builtin) this.#builtin(variable);
      else this.#declare(variable, varyings.has(variable) ? this.#varying(variable) : this.#located(variable));
    }
    const body = this.#printer.entryBody(withDiscardLast(entry.body));
    return `${paragraph(this.#lines)}void main() {\n${body}${this.#epilogue}}\n`;
  }

  #require(feature: string, { name, at }: Variable): void {
    if (!this.#features.has(feature)) fail(at, `"${name}" needs the extension "${feature}" in "features".`);
    this.#extensions.add(glslExtensions[feature] ?? feature);
  }

  #declare(variable: Variable, qualifiers: string): void {
    const direction = variable.io!.fetched ? "inout" : variable.space === "input" ? "in" : "out";
    const declarator = this.#printer.declarator(variable.type, this.#printer.variable(variable));
    this.#lines.push(`${qualifiers}${direction} ${declarator};`);
  }

  #builtin(variable: Variable): void {
    const { names, declarations } = this.#printer;
    const { builtin, invariant } = variable.io!;
    const name = builtinNames[builtin!] ?? fail(variable.at, "GLSL ES 3.00 has no primitive index.");
    declarations.setName(variable, name);
    if (builtin === "position" && invariant) this.#lines.push(`invariant ${name};`);
    if (builtin === "clip-distances") {
      this.#require("WEBGL_clip_cull_distance", variable);
      this.#declare(variable, "");
    }
    if (builtin === "sample-index" || builtin === "sample-mask") this.#require("OES_sample_variables", variable);
    if (builtin === "sample-mask" && variable.space === "output") {
      const mask = declarations.setName(variable, names.global("sampleMask"));
      this.#lines.push(`uint ${mask} = 0u;`);
      this.#epilogue = `  gl_SampleMask[0] = int(${mask});\n`;
    }
  }

  /** Only an output can be invariant, and its input need not match. */
  #varying(variable: Variable): string {
    const { interpolation, sampling, invariant } = variable.io!;
    const first = invariant && variable.space === "output" ? "invariant " : "";
    if (interpolation === "flat" || isIntegerScalar((variable.type as PlainType).scalar)) return `${first}flat `;
    if (interpolation) this.#require("NV_shader_noperspective_interpolation", variable);
    if (sampling === "sample") this.#require("OES_shader_multisample_interpolation", variable);
    return `${first}${interpolation ? "noperspective " : ""}${sampling ? `${sampling} ` : ""}`;
  }

  /** Asking for framebuffer fetch as the destination says that the device has it. */
  #located(variable: Variable): string {
    const { location, blendSource, fetched } = variable.io!;
    if (fetched) this.#extensions.add("EXT_shader_framebuffer_fetch");
    if (blendSource) this.#require("WEBGL_blend_func_extended", variable);
    return `layout(location = ${location}${blendSource ? ", index = 1" : ""}) `;
  }
}
