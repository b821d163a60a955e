// What both runtimes must do alike. The topics share one file so that each browser starts once.
import { describe } from "vitest";
import { backends } from "./backends.ts";
import { bitmaps } from "./bitmaps.ts";
import { blending } from "./blending.ts";
import { fragments } from "./fragments.ts";
import { geometry } from "./geometry.ts";
import { inputs } from "./inputs.ts";
import { lean } from "./lean.ts";
import { mixedDraws } from "./mixed-draws.ts";
import { overlap, work } from "./overlap.ts";
import { raster } from "./raster.ts";
import { refusals } from "./refusals.ts";
import { reports } from "./reports.ts";

const topics = {
  geometry,
  raster,
  fragments,
  blending,
  inputs,
  bitmaps,
  overlap,
  mixedDraws,
  work,
  lean,
  refusals,
  reports,
};

for (const [name, backend] of Object.entries(backends)) {
  describe(`on ${name}`, () => {
    for (const [topic, defineTests] of Object.entries(topics)) describe(topic, () => defineTests(backend));
  });
}
