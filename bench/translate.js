import { interleave } from "./timing.js";
import { loadTranslator, translatorNames, US } from "./translators/index.js";

const modes =
  "multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion hue saturation color luminosity";
const compares = "less equal less-equal greater not-equal greater-equal";
const options = { target: "wgsl", native: false };

/** The CSS blend modes with each alpha test, as distinct variants. */
const states = compares.split(" ").flatMap((compare) =>
  modes.split(" ").map((mode) => ({
    targets: [{ format: "rgba8unorm", blend: { mode } }],
    alphaTest: { compare, reference: 0.5 },
  })),
);

const formats = "rgba8unorm bgra8unorm rgba8unorm-srgb bgra8unorm-srgb rgb10a2unorm rgba16float rg8unorm r8unorm";

/** More blends than the compiler keeps functions for, so each has to be built when its turn comes. */
const rareStates = formats.split(" ").flatMap((format) =>
  ["uncorrelated", "conjoint", "disjoint"].flatMap((overlap) =>
    [0, 1, 2, 3].flatMap((straight) =>
      modes.split(" ").map((mode) => ({
        targets: [
          { format, blend: { mode, overlap, srcPremultiplied: straight < 2, dstPremultiplied: straight % 2 === 0 } },
        ],
        alphaTest: states[0].alphaTest,
      })),
    ),
  ),
);
let rareTurn = 0;

function variantJobs(createProgram, fragment) {
  const readProgram = () => {
    const program = createProgram({ fragment });
    program.lower({ targets: [{ format: "rgba8unorm" }] }, options);
    return program;
  };
  const warm = readProgram();
  const eachNew = (stateAt) => (count) => {
    const programs = Array.from({ length: Math.ceil(count / states.length) }, readProgram);
    return (i) => programs[Math.floor(i / states.length)].lower(stateAt(i), options).fragment.code;
  };
  return {
    "new variant": eachNew((i) => states[i % states.length]),
    "new blend": eachNew(() => rareStates[rareTurn++ % rareStates.length]),
    "cache hit": () => (i) => warm.lower(states[i % 4], options).fragment.code,
  };
}

/** Why a peer cannot translate an input, if it cannot. */
function refusal(translate, code) {
  try {
    return translate(code).includes("@fragment") ? undefined : "no entry point in its output";
  } catch (error) {
    return String(error.message ?? error)
      .trim()
      .split("\n")[0];
  }
}

/** The jobs of the translators that take an input, and why the others refuse it. */
function translationJobs(translators, { language, code, peerCode }) {
  const [jobs, refusals] = [{}, {}];
  for (const [name, { [language]: translate }] of Object.entries(translators)) {
    if (!translate) continue;
    const source = name === US ? code : peerCode;
    const refused = name !== US && refusal(translate, source);
    if (refused) refusals[name] = refused;
    else jobs[name] = () => () => translate(source);
  }
  return { jobs, refusals };
}

/**
 * For each input, the time of every translator, and then of our variants beside the fastest peer. It runs in Node and in
 * a page. Variants take their turns apart, since they stay alive, and the next job to allocate would pay for copying them.
 */
export async function timeTranslations(inputs) {
  const translators = {};
  for (const name of translatorNames) translators[name] = await loadTranslator(name);

  const translations = inputs.map((input) => {
    const { jobs, refusals } = translationJobs(translators, input);
    return { jobs, refusals, times: interleave(jobs) };
  });
  return translations.map(({ jobs, refusals, times }, i) => {
    const peers = Object.keys(jobs).filter((name) => name !== US);
    const [fastest] = peers.sort((a, b) => times[a].median - times[b].median);
    const variants = interleave({ peer: jobs[fastest], ...variantJobs(translators[US].createProgram, inputs[i].code) });
    return { times, fastest, variants, refusals };
  });
}
