import { describe, test } from "vitest";
import { reports } from "../reports.ts";
import { drawSketch, openGpu } from "./kit.ts";

describe.each([true, false])("faults from the field, with native %s", (native) => {
  for (const report of reports) {
    test(report.name, async () => report.check(await drawSketch(await openGpu({ native }), report)));
  }
});
