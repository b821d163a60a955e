// What a translator costs before the engine has optimised it. This runs once in each new process or page.
import { read } from "./timing.js";
import { loadTranslator } from "./translators/index.js";

/**
 * The milliseconds of the import, and the total of the translations so far after each of `counts`, which rise.
 * `afterFirst` runs outside the clock.
 */
export async function timeFirstRuns({ translator, language, code, counts }, afterFirst) {
  const start = performance.now();
  const translate = (await loadTranslator(translator))[language];
  const importMs = performance.now() - start;
  const totals = {};
  for (let done = 1, total = 0; done <= counts.at(-1); done++) {
    const before = performance.now();
    read(translate(code));
    total += performance.now() - before;
    if (counts.includes(done)) totals[done] = total;
    if (done === 1) afterFirst?.();
  }
  return { importMs, totals };
}
