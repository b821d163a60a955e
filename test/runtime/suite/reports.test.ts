import { describe, expect, test } from "vitest";
import { onEveryBackend } from "./backends.ts";
import { reports } from "./reports.ts";

onEveryBackend(({ draw, refusal, readsSamples }) => {
  describe.each([true, false])("faults from the field, with native %s", (native) => {
    for (const { name, check, ...sketch } of reports) {
      test(name, async () => {
        const trial = { ...sketch, options: { native } };
        if (!sketch.sampleCount || readsSamples) check((await draw(trial)).picture);
        else expect(await refusal(trial)).toContain("WebGL2 cannot read single samples");
      });
    }
  });
});
