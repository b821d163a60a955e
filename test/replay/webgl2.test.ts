import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { pixelMismatches, sceneMismatches } from "./compare.ts";
import { pixelFiles, sceneFiles } from "./files.ts";
import { open } from "./webgl2.ts";

const named = (files: string[]) => files.map((file) => [basename(file), file]);

describe.each([true, false])("with native %s", async (native) => {
  const backend = await open({ native });

  test.each(named(sceneFiles()))("%s matches on WebGL2", async (_, file) => {
    expect(await sceneMismatches(backend, file)).toEqual([]);
  });

  test.each(named(pixelFiles()))("%s matches on WebGL2", async (_, file) => {
    expect(await pixelMismatches(backend, file, () => native)).toEqual([]);
  });
});
