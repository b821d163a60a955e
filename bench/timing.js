const ROUNDS = 15;
const BATCH_MS = 20;
/** On a busy core, V8 takes about this long to optimise the compiler. */
const WARM_UP_MS = 3000;

/** Reading a character makes the engine join a string that it has only linked so far. */
export const read = (code) => code.charCodeAt(code.length >> 1);

export function summary(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (fraction) => sorted[Math.round(fraction * (sorted.length - 1))];
  return { median: at(0.5), spread: (at(0.75) - at(0.25)) / at(0.5) };
}

/** Milliseconds for each of `count` runs. A job sets up outside the clock, and gives the function to time. */
function timeBatch(job, count) {
  const run = job(count);
  const start = performance.now();
  for (let i = 0; i < count; i++) read(run(i));
  return (performance.now() - start) / count;
}

/** Warms a job up, and finds how many of its runs fill a batch. */
function calibrate(job) {
  let count = 1;
  for (const start = performance.now(); performance.now() - start < WARM_UP_MS;) {
    count = Math.max(1, Math.min(4 * count, Math.round(BATCH_MS / timeBatch(job, count))));
  }
  return count;
}

/** Times jobs in turns, so that whatever else the machine does falls on all alike. */
export function interleave(jobs) {
  const entries = Object.entries(jobs).map(([name, job]) => ({ name, job, count: calibrate(job), samples: [] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { job, count, samples } of entries) samples.push(timeBatch(job, count));
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, summary(samples)]));
}
