import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { createProgram, type State } from "../../src/index.ts";
import { pixelMismatches, sceneMismatches } from "./compare.ts";
import { pixelFiles, readImage, sceneFiles } from "./files.ts";
import { open } from "./webgpu.ts";

const [shaderOnly, planned] = [await open({ native: false }), await open({ native: true })];
const named = (files: string[]) => files.map((file) => [basename(file), file]);

const anyShader = createProgram({ fragment: "void main() { gl_FragColor = vec4(0.5); }" });

function hardwareBlends(state: State, { format }: { format: string }) {
  if (format.endsWith("int")) return false;
  const { targets } = anyShader.lower(state, { target: "wgsl", features: planned.gpu.features });
  return targets[0]?.blend !== undefined;
}

// The two modes take turns, so that the driver still has the pipelines that they share.
describe("on WebGPU, without and with hardware blending", () => {
  test.each(named(sceneFiles()))("%s matches", async (_, file) => {
    expect(await sceneMismatches(shaderOnly, file)).toEqual([]);
    expect(await sceneMismatches(planned, file)).toEqual([]);
  });

  test.each(named(pixelFiles()))("%s matches", { timeout: 600_000 }, async (_, file) => {
    expect(await pixelMismatches(shaderOnly, file)).toEqual([]);
    expect(await pixelMismatches(planned, file, hardwareBlends)).toEqual([]);
  });
});

test("the command writes each file's result, and goes on past one that fails", async () => {
  const out = mkdtempSync(join(tmpdir(), "replay-"));
  onTestFinished(() => rmSync(out, { recursive: true }));
  const scene = sceneFiles().find((file) => file.endsWith("alpha-test-two-targets.json"))!;
  const pixels = pixelFiles().find((file) => file.endsWith("mask.json.gz"))!;
  const args = [
    "run",
    "-s",
    "replay",
    "--",
    "--api",
    "webgpu",
    "--no-native",
    "--out",
    out,
    "absent.json",
    scene,
    pixels,
  ];

  await expect(promisify(execFile)("npm", args)).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining("absent.json"),
  });
  const written = [".png", ".1.png"].map((suffix) => readImage(join(out, `alpha-test-two-targets${suffix}`)).data);
  expect(await sceneMismatches({ ...shaderOnly, drawScene: async () => written }, scene)).toEqual([]);
  const groups = JSON.parse(readFileSync(join(out, "mask.json"), "utf8"));
  expect([groups.length, groups[0].length, groups[0][0].length]).toEqual([3, 16, 48]);
});
