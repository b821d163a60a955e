// Imports one translator and translates the GLSL on standard input. Prints the milliseconds and the peak memory of that,
// and the milliseconds that each of the next translations takes, while the engine has yet to optimise.
import { readFileSync } from "node:fs";
import { read } from "./timing.js";
import { loadTranslator } from "./translators/index.js";

const NEXT_TRANSLATIONS = 20;

const code = readFileSync(0, "utf8");
const start = performance.now();
const translate = process.argv[2] ? (await loadTranslator(process.argv[2])).glsl : String;
read(translate(code));
const ms = performance.now() - start;
// `resourceUsage` would count the parent's memory too.
const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
const nextStart = performance.now();
for (let i = 0; i < NEXT_TRANSLATIONS; i++) read(translate(code));
const nextMs = (performance.now() - nextStart) / NEXT_TRANSLATIONS;
console.log(JSON.stringify({ ms, megabytes: kilobytes / 1024, nextMs }));
process.exit();
