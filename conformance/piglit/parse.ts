/** A column of `[vertex data]`, such as `vertex/float/3`. */
export interface Column {
  name: string;
  type: "float" | "int" | "uint";
  components: number;
}

export interface VertexData {
  columns: Column[];
  /** Every vertex's columns in turn. */
  values: number[];
}

/** One of piglit's `shader_test` files. */
export interface ShaderTest {
  size: [number, number];
  vertex: string[];
  fragment: string[];
  /** Whether it also has a geometry, tessellation or compute stage. */
  hasOtherStages: boolean;
  vertexData?: VertexData;
  /** The lines of `[test]`, without comments, brackets or commas. */
  commands: string[];
}

const passthrough = `#if __VERSION__ < 130
#define in attribute
#endif
in vec4 piglit_vertex;
void main() { gl_Position = piglit_vertex; }
`;

export function parseShaderTest(text: string): ShaderTest {
  const parts = text.split(/^\[([a-z ]+)\].*\n/m);
  const sections = (name: string) => parts.filter((_, index) => index % 2 === 0 && parts[index - 1] === name);
  const [requirements] = sections("require");
  const [, width = 250, height = 250] = /^SIZE (\d+) (\d+)/m.exec(requirements) ?? [];
  const versioned = (code: string) => (code.includes("#version ") ? code : `${versionLine(requirements)}\n${code}`);
  return {
    size: [Number(width), Number(height)],
    vertex: [...sections("vertex shader"), ...sections("vertex shader passthrough").map(() => passthrough)].map(
      versioned,
    ),
    fragment: sections("fragment shader").map(versioned),
    hasOtherStages: /^\[(geometry|tessellation|compute) /m.test(text),
    vertexData: sections("vertex data").map(parseVertexData)[0],
    commands: sections("test").flatMap(cleanLines),
  };
}

/** A shader without a version has the one that its test requires. */
function versionLine(requirements: string) {
  const [, es, major, minor] = /^GLSL( ES)?\s*>=\s*(\d)\.(\d\d)/m.exec(requirements) ?? [];
  if (!major) throw new Error("The test requires no version of GLSL.");
  return `#version ${major}${minor}${es && major !== "1" ? " es" : ""}`;
}

function cleanLines(text: string) {
  const lines = text.split("\n").map((line) =>
    line
      .replace(/#.*/, "")
      .replace(/[\s(),;]+/g, " ")
      .trim(),
  );
  return lines.filter((line) => line !== "");
}

function parseVertexData(text: string): VertexData {
  const [header, ...rows] = cleanLines(text).map((line) => line.split(" "));
  const columns = header.map((column): Column => {
    const [name, type, components] = column.split("/");
    return { name, type: type as Column["type"], components: Number(components) };
  });
  const types = columns.flatMap(({ type, components }) => Array<string>(components).fill(type));
  return { columns, values: rows.flatMap((row) => row.map((word, index) => parseValue(word, types[index]))) };
}

/** A float in hexadecimal gives its bits. Numbers may end in `u` or `f`, as in a shader. */
export function parseValue(word: string, type: string) {
  if (!word.includes("0x")) return parseFloat(word.replace(/inf/i, "Infinity"));
  const bits = Uint32Array.of(parseInt(word, 16));
  if (/^u/.test(type)) return bits[0];
  return /^i/.test(type) ? bits[0] | 0 : new Float32Array(bits.buffer)[0];
}
