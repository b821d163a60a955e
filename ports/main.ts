// `npm run ports`: builds the gallery, and takes a picture of each program for its index page.
// `--picture docs/pictures/ports.png` also saves a picture of that page, for the manual.
import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { closeHosts } from "../test/support/lifetime.ts";
import { buildGallery, site } from "./build.ts";
import { programs } from "./programs.ts";
import { portrait, serve, visit } from "./visit.ts";

const { values } = parseArgs({ options: { serve: { type: "boolean" }, picture: { type: "string" } } });

console.error("Building GLU, GLUT's shapes, the demos and the game. The first run takes a few minutes.");
await buildGallery();

const server = await serve(site, values.serve ? 4173 : 0);
const [url] = server.resolvedUrls!.local;
const names = Object.keys(programs);
try {
  for (const [index, name] of names.entries()) {
    const [page, picture] = ["html", "png"].map((extension) => join(site, `${name}.${extension}`));
    if (existsSync(picture) && statSync(picture).mtimeMs > statSync(page).mtimeMs) continue;
    console.error(`Taking picture ${index + 1} of ${names.length}: ${name}`);
    writeFileSync(picture, await portrait(url, name));
  }
  if (values.picture) {
    const { page } = await visit(url);
    await page.locator("ul").screenshot({ path: values.picture });
  }
} finally {
  await closeHosts();
  if (!values.serve) await server.close();
}
console.log(values.serve ? `The gallery is at ${url}` : `The gallery is in ${site}. To play: npm run ports -- --serve`);
