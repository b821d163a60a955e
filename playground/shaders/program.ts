// Makes a program from the two editors, and supplies what a lone fragment shader lacks.
import { createProgram, type Program, type ProgramOptions, type Varying } from "unfixed";
import { fieldFor } from "./attributes.ts";

export interface SketchProgram {
  program: Program;
  /** The vertex shader that the page wrote, if the editor has none. */
  fittedVertex?: string;
  /** Built-in inputs of the fragment shader that the vertex shader does not write. */
  unwritten: string[];
}

const shadertoyUniforms = Object.entries({
  vec3: ["iResolution", "iChannelResolution[4]"],
  vec4: ["iMouse", "iDate"],
  float: ["iTime", "iTimeDelta", "iFrameRate", "iChannelTime[4]"],
  int: ["iFrame"],
  sampler2D: ["iChannel0", "iChannel1", "iChannel2", "iChannel3"],
}).flatMap(([type, names]) => names.map((declared) => ({ name: declared.split("[")[0], type, declared })));

const mentions = (code: string, pattern: string) =>
  new RegExp(`(?<!\\w)${pattern}\\b`).test(code.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, " "));

/** Shadertoy's style has `mainImage` and no `main`. Its text is included, so that faults keep their lines. */
function fragmentStage(code: string): ProgramOptions {
  const has = (pattern: string) => mentions(code, pattern);
  if (!has("void\\s+mainImage") || has("void\\s+main")) return { fragment: code };
  const undeclared = shadertoyUniforms.filter(
    ({ type, name }) => has(name) && !has(`uniform\\s[\\w\\s]*${type}\\s+${name}`),
  );
  const wrapper = `#version 300 es
precision highp float;
${undeclared.map(({ type, declared }) => `uniform ${type} ${declared};`).join("\n")}
#include "fragment"
out vec4 shadertoyColor;
void main() { mainImage(shadertoyColor, gl_FragCoord.xy); shadertoyColor.a = 1.0; }`;
  return {
    fragment: { code: wrapper, fileName: "the call of mainImage" },
    include: (path) => (path === "fragment" ? code : undefined),
  };
}

const builtInAttributes: Record<string, string> = {
  position: "gl_Vertex",
  normal: "vec4(gl_Normal, 0)",
  color: "gl_Color",
  uv: "gl_MultiTexCoord0",
};
const glslTypes: Record<string, [string, string]> = { i32: ["int", "ivec"], u32: ["uint", "uvec"] };

function glslType({ scalar, components }: Varying) {
  const [single, vector] = glslTypes[scalar] ?? ["float", "vec"];
  return components > 1 ? vector + components : single;
}

const isBuiltIn = ({ name }: Varying) => name.startsWith("gl_");

function assignmentTo(varying: Varying) {
  const { name, components } = varying;
  if (name === "gl_FrontColor") return "gl_FrontColor = gl_BackColor = gl_Color;";
  if (name === "gl_FrontSecondaryColor") return "gl_FrontSecondaryColor = gl_SecondaryColor;";
  if (name === "gl_FogFragCoord") return "gl_FogFragCoord = gl_FogCoord;";
  const source = builtInAttributes[fieldFor(name) ?? ""] ?? builtInAttributes[components > 2 ? "color" : "uv"];
  return `${name} = ${isBuiltIn(varying) ? source : `${glslType(varying)}(${source})`};`;
}

/** Outputs have both the name and the location of their input, so they link to GLSL and to WGSL. */
function vertexFitting(varyings: readonly Varying[]) {
  const own = varyings.filter(({ name }) => /^(?!gl_)\w+$/.test(name));
  const declarations = own.map((varying) => {
    const flat = varying.interpolation === "flat" ? "flat " : "";
    return `layout(location = ${varying.location}) ${flat}out ${glslType(varying)} ${varying.name};\n`;
  });
  const statements = ["gl_Position = ftransform();", ...[...varyings.filter(isBuiltIn), ...own].map(assignmentTo)];
  const version = own.length > 0 ? "410 compatibility" : "120";
  return `#version ${version}\n${declarations.join("")}void main() {\n  ${statements.join("\n  ")}\n}\n`;
}

export function readProgram(vertex: string, fragment: string): SketchProgram {
  const stage = fragmentStage(fragment);
  if (!vertex.trim() && mentions(fragment, "@vertex")) {
    // One module of WGSL may hold both stages.
    return { program: createProgram({ fragment, vertex: { code: fragment, fileName: "fragment" } }), unwritten: [] };
  }
  if (!vertex.trim()) {
    const fittedVertex = vertexFitting(createProgram(stage).varyings);
    const code = { code: fittedVertex, fileName: "the page's vertex shader" };
    return { program: createProgram({ ...stage, vertex: code }).complete(), fittedVertex, unwritten: [] };
  }
  const program = createProgram({ ...stage, vertex }).complete();
  const written = createProgram({ vertex }).varyings.map(({ name }) => name);
  const read = createProgram(stage).varyings.filter(isBuiltIn);
  return { program, unwritten: read.map(({ name }) => name).filter((name) => !written.includes(name)) };
}
