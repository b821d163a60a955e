import { basename } from "node:path";
import { afterAll, expect, test } from "vitest";
import { pixelMismatches } from "./compare.ts";
import { pixelFiles } from "./files.ts";
import { open } from "./vulkan.ts";

const backend = await open({ native: false });
afterAll(() => backend.close());

test.each(pixelFiles().map((file) => [basename(file), file]))(
  "%s matches through SPIR-V and an input attachment",
  async (_, file) => expect(await pixelMismatches(backend, file)).toEqual([]),
  180_000,
);
