import { getBrowser } from "../test/support/browser.ts";
import { loadInputs, type Input } from "./inputs.ts";
import { callInNewPage } from "./project-page.ts";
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
    `Translation to WGSL once warm, in ${where}, ms`,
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
  const inputs = await loadInputs();
  const results = await callInNewPage("translate.js", "timeTranslations", inputs);
  report(`Chromium ${(await getBrowser()).version()}`, inputs, results);
}
