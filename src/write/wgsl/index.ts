import { fail } from "../../base/error.ts";
import type { EntryPoint, KeptModule, Module, Writer } from "../../ir/module.ts";
import type { Variable } from "../../ir/nodes.ts";
import { legalizeForWgsl } from "../../legalize/index.ts";
import { paragraph } from "../declarations.ts";
import { printEntryPoint } from "./entry.ts";
import { WgslPrinter } from "./printer.ts";
import { nameRules } from "./words.ts";

/** The WebGPU feature that an input or output needs. Its extension has the same name, with underscores. */
function featureOf({ io }: Variable): string | undefined {
  if (io!.blendSource === 1) return "dual-source-blending";
  return io!.builtin === "clip-distances" || io!.builtin === "primitive-index" ? io!.builtin : undefined;
}

function enableDirectives({ inputs, outputs }: EntryPoint, features: ReadonlySet<string>): string[] {
  const directives = [];
  for (const variable of inputs.concat(outputs)) {
    const feature = featureOf(variable);
    if (!feature) continue;
    if (!features.has(feature)) fail(variable.at, `"${variable.name}" needs "${feature}" in "features".`);
    directives.push(`enable ${feature.replaceAll("-", "_")};`);
  }
  return directives;
}

function keep(module: Module): KeptModule {
  const { describesItself } = module.conventions;
  const kept = new WgslPrinter();
  const wanted = describesItself ? module.name : "main";
  const entryPoint = nameRules.reserved.has(wanted) ? kept.names.global(wanted) : kept.names.claim(wanted);
  // A pipeline may name an override that the code does not use.
  for (const override of module.overrides ?? []) kept.variable(override);
  const legalized = legalizeForWgsl(module);
  const keptText = kept.keep(legalized.module);

  return {
    write(entry, features) {
      const printer = new WgslPrinter(kept);
      const directives = enableDirectives(entry, features);
      const main = printEntryPoint(printer, module.stage, entryPoint, {
        inputs: entry.inputs,
        outputs: entry.outputs,
        body: legalized.entry(entry),
      });
      if (printer.usesF16) {
        if (!describesItself && !kept.usesF16 && !features.has("shader-f16")) {
          fail(undefined, 'f16 needs "shader-f16" in "features".');
        }
        directives.push("enable f16;");
      }
      if (printer.usesDerivatives) directives.push("diagnostic(off, derivative_uniformity);");
      return { code: paragraph(directives) + keptText + printer.declarations.text() + main, entryPoint };
    },
  };
}

export const wgslWriter: Writer = { target: "wgsl", keep };
