// Small stages that stand in for one that a program lacks, and the vertex stage that places bitmaps.
import { openGlConventions } from "../ir/conventions.ts";
import { binary, constant, reference, zero } from "../ir/expressions.ts";
import type { Module, Modules, Port, Stage } from "../ir/module.ts";
import type { Block, Expression, Io, Variable } from "../ir/nodes.ts";
import { assign, variable } from "../ir/statements.ts";
import { f32, matrixType, vec4f, type Type } from "../ir/types.ts";
import { connect, legacyColors, linkStage, type Linked } from "./link.ts";
import { partsOfPorts } from "./port-parts.ts";

const port = (name: string, type: Type, io?: Io): Port => ({
  ...io,
  name,
  place: reference(variable(name, type, "private")),
});

/** A GLSL stage that gives each output its value. */
function stageOf(stage: Stage, inputs: Port[], values: [Port, Expression][], resources: Variable[] = []): Module {
  const run: Block = values.map(([output, value]) => assign(output.place, value));
  const outputs = values.map(([output]) => output);
  return { conventions: openGlConventions, stage, name: "main", inputs, outputs, resources, functions: [], run };
}

/** The attribute that fixed-function vertex processing passes on to a legacy fragment input. */
function legacyAttribute(input: string): Port | undefined {
  if (legacyColors.has(input)) return port(input, vec4f);
  if (input === "gl_FogFragCoord") return port("gl_FogCoord", f32);
  return input.startsWith("gl_TexCoord[") ? port(`gl_MultiTexCoord${input.at(-2)}`, vec4f) : undefined;
}

function fixedVertexStage(fragment: Module): Module {
  const type = matrixType("f32", 4, 4);
  const identity = [0, 1, 2, 3].map((column) => [0, 1, 2, 3].map((row) => Number(row === column)));
  const transform = variable("gl_ModelViewProjectionMatrix", type, "loose", { initial: constant(type, identity) });
  const inputs = [port("gl_Vertex", vec4f)];
  const position = binary("*", reference(transform), inputs[0].place);
  const values: [Port, Expression][] = [[port("gl_Position", vec4f, { builtin: "position" }), position]];

  for (const { name, type } of partsOfPorts(fragment.inputs)) {
    const attribute = legacyAttribute(name);
    if (!attribute) continue;
    inputs.push(attribute);
    values.push([port(legacyColors.get(name) ?? name, type), attribute.place]);
  }
  return stageOf("vertex", inputs, values, [transform]);
}

function fixedFragmentStage(): Module {
  const color = port("gl_Color", vec4f);
  return stageOf(
    "fragment",
    [color],
    [[{ ...port("gl_FragColor", vec4f, { location: 0 }), broadcast: true }, color.place]],
  );
}

/** The stage that stands in for the absent one, as fixed-function processing would in OpenGL. */
export const absentStage = ({ fragment }: Modules): Modules =>
  fragment ? { vertex: fixedVertexStage(fragment) } : { fragment: fixedFragmentStage() };

/** The same fragment stage and resources, behind a vertex stage that passes an attribute to each input. */
export function linkForBitmaps(linked: Linked): Linked {
  const inputs = [port("gl_Vertex", vec4f)];
  const values: [Port, Expression][] = [
    [port("gl_Position", vec4f, { builtin: "position" }), inputs[0].place],
    // The origin lies on every plane, so no plane clips a bitmap.
    [port("gl_ClipVertex", vec4f), zero(vec4f)],
  ];
  const used = linked.connections.flatMap(({ input, used }) => (used ? [input] : []));
  // The fog pass reads this even where the fragment shader does not.
  const fog = used.some(({ name }) => name === "gl_FogFragCoord") ? [] : [{ name: "gl_FogFragCoord", type: f32 }];
  for (const input of [...used, ...fog]) {
    const attribute = port(input.name, input.type);
    inputs.push(attribute);
    values.push([port(legacyColors.get(input.name) ?? input.name, input.type), attribute.place]);
  }
  const vertex = linkStage(stageOf("vertex", inputs, values), linked.resources);
  return { ...linked, vertex, connections: connect(vertex, linked.fragment, false), drawsBitmaps: true };
}
