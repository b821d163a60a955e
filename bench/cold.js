// Imports one translator and translates the GLSL on standard input, then prints the milliseconds and the peak memory.
import { readFileSync } from "node:fs";
import { read } from "./timing.js";
import { loadTranslator } from "./translators/index.js";

const code = readFileSync(0, "utf8");
const start = performance.now();
if (process.argv[2]) read((await loadTranslator(process.argv[2])).glsl(code));
const ms = performance.now() - start;
// `resourceUsage` would count the parent's memory too.
const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
console.log(JSON.stringify({ ms, megabytes: kilobytes / 1024 }));
process.exit();
