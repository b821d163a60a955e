import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { figure, printTable } from "./table.ts";
import { interleave } from "./timing.js";
import { loadTranslator, US } from "./translators/index.js";

/** In units of about ten lines. */
const SHORTER = [20, 150];
const times = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");

/** Each gives a shader of about ten lines for each unit. */
const shaders = {
  "GLSL, many functions": (count: number) => `uniform vec4 tint; varying vec2 uv;
    ${times(count, (i) => `vec4 step${i}(vec4 color) {\nfloat sum = 0.0;\nfor (int k = 0; k < 4; k++) {\nsum += sin(color.x * float(k) + ${i}.0);\n}\nif (sum > uv.x) color.yz = uv * sum;\nreturn mix(color, tint, 0.25);\n}`)}
    void main() { vec4 color = tint; ${times(count, (i) => `color = step${i}(color);`)} gl_FragColor = color; }`,
  "GLSL, one function": (count: number) => `uniform vec4 tint;
    void main() { vec4 color = tint; ${times(10 * count, (i) => `{ float t = color.x * ${i}.0; color += tint * t; }`)} gl_FragColor = color; }`,
  "WGSL, many functions": (count: number) => `@group(0) @binding(0) var<uniform> tint: vec4f;
    ${times(count, (i) => `fn step${i}(color: vec4f) -> vec4f {\nvar sum = 0.0;\nfor (var k = 0; k < 4; k++) {\nsum += sin(color.x * f32(k) + ${i}.0);\n}\nif sum > tint.x { return color * sum; }\nreturn mix(color, tint, 0.25);\n}`)}
    @fragment fn main() -> @location(0) vec4f { var color = tint; ${times(count, (i) => `color = step${i}(color);`)} return color; }`,
};

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

/** The bytes that a program and its first variant keep alive. */
function retained(createProgram, fragment: string, copies: number) {
  const used = () => (collectGarbage(), getHeapStatistics().used_heap_size);
  const before = used();
  const programs = Array.from({ length: copies }, () => createProgram({ fragment }));
  for (const program of programs) program.lower({ targets: [{ format: "rgba8unorm" }] }, { target: "wgsl" });
  return (used() - before) / programs.length;
}

export async function scaling() {
  const { glsl: translate, createProgram } = await loadTranslator(US);
  const rows = SHORTER.flatMap((units) =>
    Object.entries(shaders).map(([name, shaderOf]) => {
      const [short, long] = [shaderOf(units), shaderOf(10 * units)];
      const result = interleave({ short: () => () => translate(short), long: () => () => translate(long) });
      const memory = retained(createProgram, long, 3) / retained(createProgram, short, 30);
      const ratios = [long.length / short.length, result.long.median / result.short.median, memory];
      return [name, `${10 * units} to ${100 * units}`, ...ratios.map((ratio) => `${figure(ratio)}×`)];
    }),
  );
  printTable("A shader ten times as long", ["Shader", "Lines", "Length", "Time", "Memory kept"], rows);
}
