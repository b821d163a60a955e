import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { vulkanDriver } from "../support/chromium.ts";
import type { Numbers } from "../support/job.ts";
import { encodeRequest, formatNumber, setsOf, type VulkanJob } from "./vulkan-request.ts";

const sources = fileURLToPath(new URL("vulkan-host", import.meta.url));
const cache = fileURLToPath(new URL("../../.cache", import.meta.url));

/** Compiles the host, unless the cache has it from the same sources. */
function hostProgram() {
  const hash = createHash("sha256");
  for (const name of readdirSync(sources)) hash.update(readFileSync(join(sources, name)));
  const program = join(cache, `vulkan-host-${hash.digest("hex").slice(0, 12)}`);
  if (existsSync(program)) return program;
  mkdirSync(cache, { recursive: true });
  // Test files that run side by side must not see half a program.
  const unfinished = `${program}.${process.pid}`;
  try {
    execFileSync("gcc", [join(sources, "main.c"), "-o", unfinished, "-lvulkan"]);
  } catch (cause) {
    throw new Error("The Vulkan host needs gcc and libvulkan-dev. Run scripts/setup.sh.", { cause });
  }
  renameSync(unfinished, program);
  return program;
}

/** The host's process, whose replies come in the order of its requests. */
function startHost() {
  const host = spawn(hostProgram(), { env: { ...process.env, VK_ICD_FILENAMES: vulkanDriver() } });
  const waiting: ((reply: Uint8Array) => void)[] = [];
  let unread = Buffer.alloc(0);
  let log = "";
  host.stderr.on("data", (text) => (log += text));
  host.stdout.on("data", (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= 4 && unread.length >= 4 + unread.readUInt32LE()) {
      const end = 4 + unread.readUInt32LE();
      waiting.shift()!(new Uint8Array(unread.subarray(4, end)));
      unread = unread.subarray(end);
    }
  });
  // If a write fails, the host has ended, and each waiting reply says why.
  host.stdin.on("error", () => {});
  const ended = once(host, "close");
  const reply = () =>
    new Promise<Uint8Array>((resolve, reject) => {
      waiting.push(resolve);
      ended.then(
        ([status, signal]) => reject(new Error(`The Vulkan host ended (${signal ?? status}). ${log}`)),
        reject,
      );
    });
  return { input: host.stdin, reply, ended };
}

const RENDERS = 0x80;
const BLENDS = 0x100;

/** Opens the driver that VK_ICD_FILENAMES names, or else SwiftShader. */
export async function openVulkan() {
  const host = startHost();
  const [dualSource, clipDistances, halves, ...formatFeatures] = new Uint32Array((await host.reply()).buffer);
  const optional = { "dual-source-blending": dualSource, "clip-distances": clipDistances, "shader-f16": halves };
  const can = (feature: number) => (format: string) => (formatFeatures[formatNumber(format)] & feature) !== 0;

  /** Gives each target's values, in the kind of array that it came in, and the bytes of storage by name. */
  async function run(job: VulkanJob) {
    host.input.write(encodeRequest(job));
    const targets = job.targets.map(async (target) => {
      const Values = target?.data.constructor as new (buffer: ArrayBufferLike) => Numbers;
      return target && new Values((await host.reply()).buffer);
    });
    const storage = setsOf(job)
      .flat()
      .filter(({ kind }) => kind.startsWith("storage"))
      .map(async ({ name }) => [name, (await host.reply()).buffer] as const);
    const results = await Promise.all([Promise.all(targets), Promise.all(storage)]);
    return { targets: results[0], storage: new Map(results[1]) };
  }

  return {
    /** By WebGPU's names. */
    features: ["core-features-and-limits", ...Object.entries(optional).flatMap(([name, has]) => (has ? [name] : []))],
    renders: can(RENDERS),
    blends: can(BLENDS),
    run,
    async close() {
      host.input.end();
      await host.ended;
    },
  };
}
