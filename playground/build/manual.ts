// Puts the README and docs/ on the site under manual/, so that the page's link works wherever the site is served.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import type { Plugin } from "vite";
import { renderMarkdown } from "./markdown.ts";

const root = new URL("../../", import.meta.url);
const filesIn = (folder: string, ending: string) =>
  readdirSync(new URL(folder, root)).flatMap((name) => (name.endsWith(ending) ? [posix.join(folder, name)] : []));

const sources = () => [...filesIn(".", ".md"), ...filesIn("docs", ".md"), ...filesIn("docs/pictures", ".png")];
const siteName = (source: string) => source.replace(/\.md$/, ".html");

async function contentOf(source: string) {
  const bytes = readFileSync(new URL(source, root));
  if (!source.endsWith(".md")) return bytes;
  const [folder, known] = [posix.dirname(source), sources()];
  const { title, body } = await renderMarkdown(bytes.toString(), (url) => {
    const [path, anchor = ""] = url.split(/(?=#)/);
    if (/^(https?:|#)/.test(url)) return url;
    return known.includes(posix.join(folder, path)) ? siteName(path) + anchor : undefined;
  });
  const top = posix.relative(folder, ".") || ".";
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>${readFileSync(new URL("playground/build/manual.css", root), "utf8")}</style>
<nav><a href="${top}/README.html">Manual</a> <a href="${top}/../index.html">Playground</a></nav>${body}`;
}

export const manual: Plugin = {
  name: "manual",
  configureServer({ middlewares }) {
    middlewares.use("/manual", (request, response, next) => {
      const source = sources().find((name) => request.url === `/${siteName(name)}`);
      if (!source) return next();
      response.setHeader("content-type", source.endsWith(".md") ? "text/html" : "image/png");
      contentOf(source).then((content) => response.end(content), next);
    });
  },
  async generateBundle() {
    for (const source of sources())
      this.emitFile({ type: "asset", fileName: `manual/${siteName(source)}`, source: await contentOf(source) });
  },
};
