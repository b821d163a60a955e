// Takes the job of `timeFirstRuns` as JSON on standard input. Prints its times, and what it used up to the first.
import { readFileSync } from "node:fs";
import { timeFirstRuns } from "./first-runs.js";

/** How long this thread has run. Asking for the process's time makes Linux bring that up to date. */
function threadMs() {
  process.cpuUsage();
  return readFileSync("/proc/thread-self/schedstat", "utf8").split(" ")[0] / 1e6;
}

const job = JSON.parse(readFileSync(0, "utf8"));
const used = {};
const start = threadMs();
const times = await timeFirstRuns(job, () => {
  used.threadMs = threadMs() - start;
  // `resourceUsage` would count the parent's memory too.
  used.megabytes = /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1] / 1024;
});
console.log(JSON.stringify({ ...times, ...used }));
process.exit();
