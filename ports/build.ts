// Builds the gallery from Debian's sources. Each step is skipped when an earlier run has done it.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { debianSource, digest, emscriptenEnvironment, make, root } from "../scripts/toolchain.ts";
import { demos, programs } from "./programs.ts";

export const site = join(root, "out/ports");

async function fetchSources() {
  for (const name of ["libglu", "freeglut", "gltron", "zlib", "libpng1.6"]) await debianSource("bookworm", name);
  return dirname(await debianSource("trixie", "mesa-demos"));
}

/** Every build of the package rewrites the library, so make is shown a file that changes only when its text does. */
function stampLibrary(stamp: string) {
  const folder = join(root, "dist/emscripten");
  const text = digest(...readdirSync(folder).map((file) => readFileSync(join(folder, file), "utf8")));
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== text) writeFileSync(stamp, text);
}

function indexPage() {
  const cards = Object.entries(programs).map(
    ([name, about]) => `<li><a href="${name}.html"><img src="${name}.png" alt="" />${name}</a>: ${about}</li>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width" />
<title>Ports · unfixed</title>
<link rel="stylesheet" href="style.css" />
<h1>OpenGL programs in a page</h1>
<p>GLtron (GPL) and Mesa's demos, built from Debian's sources with no change to how they draw.</p>
<ul>
${cards.join("\n")}
</ul>
</html>
`;
}

/** `names` are the programs to build. */
export async function buildGallery(names = Object.keys(programs)) {
  const env = emscriptenEnvironment();
  const objects = join(root, `.cache/ports-${process.env.EMSCRIPTEN_VERSION ?? 3}`);
  for (const folder of [objects, site]) mkdirSync(folder, { recursive: true });
  stampLibrary(join(objects, "unfixed.stamp"));
  const flags = execFileSync(process.execPath, [join(root, "dist/node/cli/main.js"), "emcc-flags"], { cwd: objects });
  const variables = {
    SOURCES: await fetchSources(),
    SITE: site,
    DEMOS: Object.keys(demos).join(" "),
    UNFIXED_FLAGS: `${flags}`.trim(),
  };
  const targets = names.map((name) => join(site, `${name}.html`));
  await make("ports/Makefile", objects, [...Object.entries(variables).map((pair) => pair.join("=")), ...targets], env);
  copyFileSync(join(root, "ports/style.css"), join(site, "style.css"));
  writeFileSync(join(site, "index.html"), indexPage());
}
