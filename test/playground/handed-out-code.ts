// What Copy and Save give goes to other compilers untouched.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { presets } from "../../playground/shaders/presets.ts";
import { validateGlsl, validateSpirv, validateWgsl } from "../support/validators.ts";
import { clipboard, open, page, press } from "./page.ts";

async function take(stage: string) {
  await press(`Copy ${stage} stage`);
  await page.getByText(`${stage} stage copied`).waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), press(`Save ${stage} stage`)]);
  return { copied: await clipboard(), name: download.suggestedFilename(), file: readFileSync(await download.path()) };
}

async function takeStages(output: string, api: string) {
  await open({ ...presets["Blend mode"], output, api });
  return [await take("vertex"), await take("fragment")];
}

export function handedOutCode() {
  it("compiles as WGSL", async () => {
    const stages = await takeStages("wgsl", "WebGL2");
    expect(stages.map(({ name }) => name)).toEqual(["vertex.wgsl", "fragment.wgsl"]);
    expect(stages.map(({ copied }) => copied.match(/@(vertex|fragment)/g))).toEqual([["@vertex"], ["@fragment"]]);
    for (const { copied, file } of stages) expect([await validateWgsl(copied), String(file)]).toEqual(["", copied]);
  });

  it("compiles and links as GLSL ES", async () => {
    const stages = await takeStages("glsl", "WebGPU");
    const [vertex, fragment] = stages.map(({ copied }) => copied);
    expect(stages.map(({ name, file }) => [name, String(file)])).toEqual([
      ["shader.vert", vertex],
      ["shader.frag", fragment],
    ]);
    const shaders = [
      { stage: "vertex", code: vertex },
      { stage: "fragment", code: fragment },
    ] as const;
    expect(await validateGlsl(shaders)).toEqual(["", ""]);
    const isLinked = await page.evaluate((shaders) => {
      const gl = new OffscreenCanvas(1, 1).getContext("webgl2")!;
      const program = gl.createProgram();
      for (const { stage, code } of shaders) {
        const shader = gl.createShader(stage === "vertex" ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER)!;
        gl.shaderSource(shader, code);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.linkProgram(program);
      return gl.getProgramParameter(program, gl.LINK_STATUS);
    }, shaders);
    expect(isLinked).toBe(true);
  });

  it("is valid SPIR-V, as a file and as a list of words", async () => {
    const stages = await takeStages("spirv", "WebGL2");
    expect(stages.map(({ name }) => name)).toEqual(["shader.vert.spv", "shader.frag.spv"]);
    const modules = stages.map(({ file }) => new Uint32Array(Uint8Array.from(file).buffer));
    expect(await validateSpirv(modules)).toEqual(["", ""]);
    expect(stages.map(({ copied }) => Uint32Array.from(copied.split(",").slice(0, -1), Number))).toEqual(modules);
  });
}
