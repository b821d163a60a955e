import type { BlendCode } from "../../src/blend/index.ts";
import { webGl2Hosts } from "../support/draw.ts";
import { arrayTypes, type Job } from "../support/job.ts";
import { runOnWebGpu } from "../support/job-webgpu.ts";
import { getDevice } from "../support/webgpu.ts";
import { inFours, type wideOf } from "./texels.ts";

export type Language = "wgsl" | "glsl";

/** A function, with a row of colours for each of its parameters. */
export interface Call {
  code: BlendCode;
  inputs: Partial<Record<BlendCode["parameters"][number], readonly (readonly number[])[]>>;
}

const parameters = ["src", "dst", "src1", "constant"] as const;

const letters = { rgba32float: "f", rgba32uint: "u", rgba32sint: "i" };
const sampleTypes = { f: "unfilterable-float", u: "uint", i: "sint" };

const cases = (calls: Call[]) =>
  calls
    .map(({ code }, row) => `case ${row}: { result = ${code.name}(${code.parameters.join(", ")}); break; }`)
    .join("\n");

/** Row y of the target calls function y. Its inputs are four rows of the texture. */
const shaders = {
  wgsl: (calls: Call[], letter: string) => ({
    vertex: `@vertex fn main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
      return vec4f(f32(i % 2) * 4 - 1, f32(i / 2) * 4 - 1, 0, 1);
    }`,
    fragment: `@group(0) @binding(0) var inputs: texture_2d<${letter}32>;
      ${calls.map(({ code }) => code.code).join("")}
      @fragment fn main(@builtin(position) position: vec4f) -> @location(0) vec4${letter} {
        let at = vec2i(position.xy);
        ${parameters.map((name, i) => `let ${name} = textureLoad(inputs, vec2i(at.x, 4 * at.y + ${i}), 0);`).join("\n")}
        var result: vec4${letter};
        switch at.y { ${cases(calls)} default: {} }
        return result;
      }`,
  }),
  glsl: (calls: Call[], letter: string, prefix = letter.replace("f", "")) => ({
    vertex: `#version 300 es
      void main() { gl_Position = vec4((gl_VertexID % 2) * 4 - 1, (gl_VertexID / 2) * 4 - 1, 0, 1); }`,
    fragment: `#version 300 es
      precision mediump float;
      uniform highp ${prefix}sampler2D inputs;
      out highp ${prefix}vec4 result;
      ${calls.map(({ code }) => code.code).join("")}
      void main() {
        ivec2 at = ivec2(gl_FragCoord.xy);
        ${parameters.map((name, i) => `highp ${prefix}vec4 ${name} = texelFetch(inputs, ivec2(at.x, 4 * at.y + ${i}), 0);`).join("\n")}
        switch (at.y) { ${cases(calls)} }
      }`,
  }),
};

async function runBatch(language: Language, format: ReturnType<typeof wideOf>, calls: Call[]) {
  const width = calls[0].inputs.src!.length;
  const height = calls.length;
  const letter = letters[format] as keyof typeof sampleTypes;
  const { vertex, fragment } = shaders[language](calls, letter);
  const zeros = Array(width).fill([0, 0, 0, 0]);
  const data = new arrayTypes[format](
    calls.flatMap(({ inputs }) => parameters.flatMap((name) => (inputs[name] ?? zeros).flat())),
  );
  const slot = { name: "inputs", group: 0, binding: 0 };
  const layout = { binding: 0, visibility: 2, texture: { sampleType: sampleTypes[letter] } };
  const job = {
    vertex: { code: vertex, entryPoint: "main" },
    fragment: { code: fragment, entryPoint: "main", glNames: [slot] },
    width,
    height,
    targets: [{ state: { format }, format, data: new arrayTypes[format](4 * width * height) }],
    blendConstant: [0, 0, 0, 0],
    draw: { topology: "triangle-list", verticesPerVertex: 1 },
    vertexCount: 3,
    instanceCount: 1,
    attributes: [],
    resources: [{ ...slot, layout, texture: { format, width, height: 4 * height, data } }],
  } as unknown as Job;
  const [result] = await (language === "wgsl"
    ? runOnWebGpu(await getDevice(), job)
    : (await webGl2Hosts.webgl2()).run(job));
  const colors = inFours(result!);
  return calls.map((_, row) => colors.slice(row * width, (row + 1) * width));
}

/** Software drivers take more than linear time over a long shader. */
const BATCH = 24;

/** Runs functions on WebGPU or WebGL2, just as they were written, and gives a row of results for each. */
export async function runFunctions(language: Language, format: ReturnType<typeof wideOf>, calls: Call[]) {
  const rows = [];
  for (let i = 0; i < calls.length; i += BATCH)
    rows.push(...(await runBatch(language, format, calls.slice(i, i + BATCH))));
  return rows;
}
