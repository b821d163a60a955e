import { describe, expect, test } from "vitest";
import { loadInPage } from "./browser.ts";
import { validateGlsl, validateSpirv, validateVulkanGlsl, validateWgsl } from "./validators.ts";
import { getDevice, readTexture, throwUncapturedErrors, uploadTexture } from "./webgpu.ts";

describe("the validators tell good shaders from bad", () => {
  test("WGSL", async () => {
    expect(await validateWgsl("enable f16; fn f() -> f16 { return 1; }")).toBe("");
    expect(await validateWgsl("fn f() -> f32 { loop { return 1; } }")).toMatch(/^naga: /);
    expect(await validateWgsl("fn f() -> f32 { return missing; }")).toContain("missing");
  });

  test.each([
    ["300 es", validateGlsl],
    ["450", validateVulkanGlsl],
  ])("GLSL %s", async (version, validate) => {
    const shaders = ["1.0", "missing", "2.0"].map((value) => ({
      stage: "vertex" as const,
      code: `#version ${version}\nvoid main() { gl_Position = vec4(${value}); }\n`,
    }));
    expect(await validate(shaders)).toEqual(["", expect.stringContaining("missing"), ""]);
  });

  test("SPIR-V", async () => {
    expect(await validateSpirv([Uint32Array.of(0x07230203, 0x10300, 0, 1, 0)])).toEqual([
      expect.stringContaining("OpMemoryModel"),
    ]);
  });
});

test("a texture reads back as it was uploaded", async () => {
  const device = await getDevice();
  const data = Float32Array.of(1, 2, 3, 4, 5, 6);
  const texture = uploadTexture(device, { format: "r32float", width: 3, height: 2, data });
  expect(new Float32Array(await readTexture(device, texture))).toEqual(data);
});

test("an uncaptured WebGPU error is thrown", async () => {
  const device = await getDevice();
  device.createBuffer({ size: 4, usage: 0 });
  await device.queue.onSubmittedWorkDone();
  expect(throwUncapturedErrors).toThrow(/usage/i);
});

test.each([
  ["swiftshader", "OES_draw_buffers_indexed"],
  ["llvmpipe", "WEBGL_blend_func_extended"],
] as const)("a page on %s has %s", async (renderer, extension) => {
  const file = new URL("job-webgl2.ts", import.meta.url);
  const host = await loadInPage<typeof import("./job-webgl2.ts")>(file, { renderer });
  expect(await host.features()).toContain(extension);
});
