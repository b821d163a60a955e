import { readFileSync } from "node:fs";
import Ajv from "ajv";
import fc from "fast-check";
import { expect, it } from "vitest";
import { schema, schemaPath } from "../../scripts/state-schema.ts";
import { checkState } from "../../src/state/check.ts";
import { modes } from "../../src/state/names.ts";
import type { PixelGroup, Scene } from "../replay/backend.ts";
import { pixelFiles, readRecording, sceneFiles } from "../replay/files.ts";
import { badStates, fullState, withBlend } from "./samples.ts";

const published = JSON.parse(readFileSync(schemaPath, "utf8"));
const validate = new Ajv().compile(published);

function isAccepted(state: unknown) {
  try {
    return Boolean(checkState(state, []));
  } catch {
    return false;
  }
}

it("is what scripts/state-schema.ts writes", () => {
  expect(published).toEqual(schema);
});

it("accepts every field, and every recorded state, as the checker does", () => {
  const states = [
    fullState,
    ...sceneFiles().flatMap((file) => readRecording<Scene>(file).draws.map(({ state }) => state)),
    ...pixelFiles()
      .flatMap((file) => readRecording<{ groups: PixelGroup[] }>(file).groups)
      .flatMap(({ cases }) => cases.map(({ state }) => state)),
  ];
  expect(states.length).toBeGreaterThan(1883);
  expect(states.filter((state) => !validate(state) || !isAccepted(state))).toEqual([]);
});

it("refuses the states that the checker refuses", () => {
  expect(badStates.filter(([state]) => validate(state))).toEqual([]);
});

it("agrees with the checker about spellings", () => {
  const spelling = fc
    .tuple(
      fc.constantFrom("", "GL_", "gl_", "GL", "x"),
      fc.mixedCase(fc.constantFrom(...modes, "source-over", "hsl-hue", "hsl", "normal")),
      fc.constantFrom("-", "_", "", " "),
      fc.constantFrom("", "_KHR", "_nv", "NV", "_AMD"),
    )
    .map(([prefix, name, separator, suffix]) => withBlend({ mode: prefix + name.replaceAll("-", separator) + suffix }));
  fc.assert(
    fc.property(spelling, (state) => validate(state) === isAccepted(state)),
    { seed: 1, numRuns: 400 },
  );
});
