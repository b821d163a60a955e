// In WebGPU's compatibility mode a recording matches, or is refused by an error that names what the mode lacks.

import { basename } from "node:path";
import { expect, test } from "vitest";
import { UnfixedError } from "../../src/index.ts";
import type { Scene } from "./backend.ts";
import { pixelMismatches, sceneMismatches } from "./compare.ts";
import { pixelFiles, readRecording, sceneFiles } from "./files.ts";
import { open } from "./webgpu-compatibility.ts";

const backend = await open({ native: false });
const named = (files: string[]) => files.map((file) => [basename(file), file]);

/** The mode has no storage in the vertex stage, and takes flat values from either end of a primitive. */
const mayBeRefused = ({ draws }: Scene) =>
  draws.some(
    ({ topology, state, fragment }) => topology === "point-list" || state.flatShading || /\bflat\b/.test(fragment),
  );

test.each(named(sceneFiles()))("%s", async (_, file) => {
  try {
    expect(await sceneMismatches(backend, file)).toEqual([]);
  } catch (error) {
    if (!(error instanceof UnfixedError && mayBeRefused(readRecording<Scene>(file)))) throw error;
    expect(error.message).toMatch(/compatibility mode cannot|maxStorageBuffersInVertexStage/);
  }
});

// The other pixel files take minutes. They run with ALL_RECORDINGS=1.
const quickFiles = pixelFiles().filter((file) => process.env.ALL_RECORDINGS || file.includes("mask"));

test.each(named(quickFiles))("%s", { timeout: 1_800_000 }, async (_, file) => {
  expect(await pixelMismatches(backend, file)).toEqual([]);
});
