import { readFileSync } from "node:fs";
import { openPage } from "../test/support/browser.ts";
import { loadInputs, type Input } from "./inputs.ts";
import { figure, printTable, withSpread } from "./table.ts";
import { timeTranslations } from "./translate.js";
import { translatorNames, US } from "./translators/index.js";

const variantJobs = ["new variant", "new blend", "cache hit"];

const faster = (ours, peer) => `${figure(peer.median / ours.median)}×`;

function report(where: string, inputs: Input[], results) {
  const rows = inputs.map(({ name, language, lines }, i) => {
    const { times, fastest, variants } = results[i];
    const label = `${name.split("/")[1]}, ${lines} lines of ${language.toUpperCase()}`;
    return {
      first: [
        label,
        ...translatorNames.map((one) => (times[one] ? withSpread(times[one]) : "")),
        faster(times[US], times[fastest]),
      ],
      variants: [
        label,
        ...variantJobs.flatMap((job) => [withSpread(variants[job]), faster(variants[job], variants.peer)]),
      ],
    };
  });
  printTable(
    `First translation to WGSL in ${where}, ms`,
    ["Shader", ...translatorNames, "Faster by"],
    rows.map(({ first }) => first),
  );
  printTable(
    `Variants in ${where}, ms, against the fastest peer's translation`,
    ["Shader", "New variant", "Faster by", "New blend", "Faster by", "Cache hit", "Faster by"],
    rows.map(({ variants }) => variants),
  );
  inputs.forEach(({ name }, i) => {
    for (const [peer, why] of Object.entries(results[i].refusals)) console.log(`${peer} refuses ${name}: ${why}`);
  });
}

export async function translateInNode() {
  const inputs = await loadInputs();
  report(`Node ${process.versions.node}`, inputs, await timeTranslations(inputs));
}

export async function translateInChromium() {
  const [inputs, page] = [await loadInputs(), await openPage()];
  await page.route("**/project/**", (route) => {
    const path = new URL(route.request().url()).pathname.replace("/project/", "../");
    const contentType = path.endsWith(".wasm") ? "application/wasm" : "text/javascript";
    return route.fulfill({ contentType, body: readFileSync(new URL(path, import.meta.url)) });
  });
  const module = await page.evaluateHandle(`import("/project/bench/translate.js")`);
  const results = await module.evaluate((exports, given) => exports.timeTranslations(given), inputs);
  report(`Chromium ${page.context().browser().version()}`, inputs, results);
}
