import type { KeptModule, Module, Writer } from "../../ir/module.ts";
import { legalizeForKhronos, type Legalized } from "../../legalize/index.ts";
import { EntryPrinter, varyingsOf } from "./entry.ts";
import { EvaluationOrder } from "./order.ts";
import { GlslPrinter } from "./printer.ts";
import { interfaceName } from "./words.ts";

const PRECISION = "precision highp float;\nprecision highp int;\n\n";

/** A module's text, which leaves the `reserved` names free for inputs and outputs. */
interface Kept {
  readonly reserved: ReadonlySet<string>;
  readonly printer: GlslPrinter;
  readonly text: string;
}

function print({ module }: Legalized, reserved: ReadonlySet<string>): Kept {
  const printer = new GlslPrinter(module);
  for (const name of reserved) printer.names.claim(name);
  return { reserved, printer, text: printer.keep(module) };
}

function keep(module: Module): KeptModule {
  const legalized = legalizeForKhronos(module, "glsl", [new EvaluationOrder()]);
  const ports = [...module.inputs, ...module.outputs].filter(({ builtin }) => !builtin);
  const usual = print(legalized, new Set(ports.map(({ name }) => interfaceName(name))));

  return {
    write(entry, features) {
      // A varying cannot give way, so in the rare case that the kept text has its name, that is printed again.
      const varyings = varyingsOf(module.stage, entry).map(({ name }) => interfaceName(name));
      const isTaken = (name: string): boolean => !usual.reserved.has(name) && !!usual.printer.names.isTaken(name);
      const kept = varyings.some(isTaken) ? print(legalized, new Set([...usual.reserved, ...varyings])) : usual;

      const printer = new GlslPrinter(module, kept.printer);
      const entryPrinter = new EntryPrinter(printer, features);
      const main = entryPrinter.print(module.stage, { ...entry, body: legalized.entry(entry) }, kept.reserved);
      const code = `#version 300 es\n${entryPrinter.directives}${PRECISION}${kept.text}${printer.declarations.text()}${main}`;
      return { code, entryPoint: "main", glNames: printer.resources.glNames };
    },
  };
}

export const glslWriter: Writer = { target: "glsl", keep };
