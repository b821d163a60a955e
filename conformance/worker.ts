// A process that runs the batches of cases that it is sent.
import { closeHosts } from "../test/support/lifetime.ts";
import type { Batch } from "./pool.ts";
import { suites } from "./suites/index.ts";

process.on("message", async ({ suite, cases }: Batch) => {
  process.send!(await suites.find(({ name }) => name === suite)!.run(cases));
});
process.on("SIGTERM", () => process.exit(1));
process.on("disconnect", () => closeHosts().finally(() => process.exit()));
