// Takes the job of `timeFirstRuns` as JSON on standard input. Prints its times, and the peak memory up to the first.
import { readFileSync } from "node:fs";
import { timeFirstRuns } from "./first-runs.js";

let megabytes;
const times = await timeFirstRuns(JSON.parse(readFileSync(0, "utf8")), () => {
  // `resourceUsage` would count the parent's memory too.
  megabytes = /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1] / 1024;
});
console.log(JSON.stringify({ ...times, megabytes }));
process.exit();
