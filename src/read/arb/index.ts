// Reads ARB_vertex_program and ARB_fragment_program into the IR, in one pass.
import { openGlConventions } from "../../ir/conventions.ts";
import { binary, builtin, call, convert, swizzle, zero } from "../../ir/expressions.ts";
import type { Module, Stage } from "../../ir/module.ts";
import type { Expression, Variable } from "../../ir/nodes.ts";
import { assign, discard, evaluate, ifElse } from "../../ir/statements.ts";
import { matrixType, vec4f, voidType } from "../../ir/types.ts";
import { rootOf, someNode } from "../../ir/walk.ts";
import { AssemblyError, Cursor } from "./cursor.ts";
import { instructions } from "./instructions.ts";
import { Interface } from "./interface.ts";
import type { Counts } from "./limits.ts";
import { readLookup } from "./lookups.ts";
import { Registers } from "./registers.ts";

export interface Assembly {
  readonly module: Module;
  readonly counts: Counts;
  /** The names after OPTION. Fog and user clip planes are left to the caller. */
  readonly options: ReadonlySet<string>;
}

const headers = { vertex: "!!ARBvp1.0", fragment: "!!ARBfp1.0" };

/** Of each group, a program may choose one. */
const optionGroups = {
  vertex: [["ARB_position_invariant"]],
  fragment: [
    ["ARB_fog_exp", "ARB_fog_exp2", "ARB_fog_linear"],
    ["ARB_precision_hint_fastest", "ARB_precision_hint_nicest"],
    ["ARB_draw_buffers"],
    ["ARB_fragment_program_shadow"],
  ],
};

const lookups = ["TEX", "TXP", "TXB"];
const common = ["ALIAS", "ATTRIB", "END", "OPTION", "OUTPUT", "PARAM", "TEMP", "program", "result", "state"];
const keywords = {
  vertex: [...common, "ADDRESS", "ARL", "vertex"],
  fragment: [...common, "KIL", "fragment", "texture"],
};

class Parser {
  readonly #c: Cursor;
  readonly #io: Interface;
  readonly #registers: Registers;
  /** The temporaries written since the last lookup that had to wait for one. */
  readonly #fresh = new Set<Variable | undefined>();

  constructor(stage: Stage, text: string) {
    this.#c = new Cursor(stage, text, headers[stage].length);
    this.#io = new Interface(this.#c);
    const isReserved = (word: string): boolean => keywords[stage].includes(word) || !!this.#opcodeOf(word);
    this.#registers = new Registers(this.#c, this.#io, isReserved);
  }

  /** Nothing unless the word names an instruction of this stage that has a result. */
  #opcodeOf(word: string): string | undefined {
    const { stage } = this.#c;
    const opcode = stage === "fragment" ? word.replace(/_SAT$/, "") : word;
    const only = lookups.includes(opcode) ? "fragment" : instructions.has(opcode) && instructions.get(opcode)![2];
    return (only ?? stage) === stage ? opcode : undefined;
  }

  #option(): void {
    const c = this.#c;
    const { options } = this.#io;
    const group = optionGroups[c.stage].find((names) => names.includes(c.text)) ?? c.expected("a known option");
    const other = group.find((name) => name !== c.text && options.has(name));
    if (other) c.fail(`A program cannot have both ${other} and ${c.text}.`);
    options.add(c.take());
    c.expect(";");
  }

  #countLookup(operand: Expression): void {
    const { counts } = this.#registers;
    counts.lookups++;
    if (!someNode(operand, (node) => node.kind === "variable" && this.#fresh.has(node.variable))) return;
    counts.indirections++;
    this.#fresh.clear();
  }

  #instruction(): void {
    const c = this.#c;
    const registers = this.#registers;
    const opcode = this.#opcodeOf(c.text) ?? c.expected("an instruction, a declaration or END");
    const saturates = c.take() !== opcode;
    const [register, lanes] = registers.destination();
    const [kinds, formula] = instructions.get(opcode) ?? ["v"];
    const operands = [...kinds].map((kind) => {
      c.expect(",");
      return registers.source(kind);
    });
    if (!formula) {
      c.expect(",");
      this.#countLookup(operands[0]);
    }
    const result = swizzle(formula?.(...operands) ?? readLookup(c, this.#io, opcode, operands[0]), lanes);
    registers.body.push(assign(swizzle(register, lanes), saturates ? builtin("saturate", [result]) : result));
    this.#fresh.add(rootOf(register));
  }

  #statement(): void {
    const c = this.#c;
    const registers = this.#registers;
    const isVertex = c.stage === "vertex";
    if (c.accept("TEMP")) return registers.declareVariables("temporary");
    if (isVertex && c.accept("ADDRESS")) return registers.declareVariables("address");
    if (c.accept("PARAM")) return registers.declareParameters();
    if (["ATTRIB", "OUTPUT", "ALIAS"].includes(c.text)) return registers.declareBinding(c.take());

    registers.count("instructions");
    if (isVertex && c.accept("ARL")) {
      const address = registers.address();
      c.expect(",");
      registers.body.push(assign(address, convert(builtin("floor", [registers.source("s")]), "i32")));
    } else if (!isVertex && c.accept("KIL")) {
      const operand = registers.source("v");
      this.#countLookup(operand);
      registers.body.push(ifElse(builtin("any", [binary("<", operand, zero(vec4f))]), [discard]));
    } else this.#instruction();
  }

  read(): Assembly {
    const c = this.#c;
    const io = this.#io;
    const { body, counts } = this.#registers;
    counts.indirections = Number(c.stage === "fragment");
    while (c.accept("OPTION")) this.#option();
    if (io.options.has("ARB_position_invariant")) {
      const transform = io.uniform("gl_ModelViewProjectionMatrix", matrixType("f32", 4, 4));
      body.push(
        assign(io.output("gl_Position", { builtin: "position" }), binary("*", transform, io.input("gl_Vertex"))),
      );
    }
    while (c.text !== "END") {
      this.#statement();
      c.expect(";");
    }
    this.#registers.count("attributes", io.inputs.size);

    const main = { name: "main", parameters: [], result: voidType, body };
    const module: Module = {
      conventions: openGlConventions,
      stage: c.stage,
      name: main.name,
      inputs: [...io.inputs.values()],
      outputs: [...io.outputs.values()],
      resources: [...io.resources.values()],
      functions: [main],
      run: [evaluate(call(main, []))],
    };
    return { module, counts, options: io.options };
  }
}

/** Gives the fault in place of a program that does not load. */
export function readAssembly(stage: Stage, text: string): Assembly | AssemblyError {
  if (!text.startsWith(headers[stage])) return new AssemblyError(0, `The program must start with ${headers[stage]}.`);
  try {
    return new Parser(stage, text).read();
  } catch (error) {
    if (error instanceof AssemblyError) return error;
    throw error;
  }
}
