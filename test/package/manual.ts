// Reads the manual's pages, and the samples, links and sections in them.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const codeBlock = /^```(\w*)\n([^]*?)^```/gm;

export const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export const read = (path: string) => readFileSync(path, "utf8");

export const samples = pages.flatMap((page) =>
  [...read(page).matchAll(codeBlock)].map(([, language, code], i) => ({
    name: `${page.replace(/\W/g, "-")}-${i}`,
    page,
    language,
    code,
  })),
);

export const samplesIn = (...languages: string[]) => samples.filter(({ language }) => languages.includes(language));

/** The links in some text of a page that stay within the project. */
export const linksIn = (page: string, text = read(page)) =>
  [...text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    page,
    path: path ? join(dirname(page), path) : page,
    anchor,
  }));

const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

/** The prose under a heading, with its subsections, or all of a page's if there is no anchor. */
export function sectionAt({ path, anchor }: { path: string; anchor: string }) {
  const text = read(path).replace(codeBlock, "");
  if (!anchor) return text;
  const headings = [...text.matchAll(/^(#+) (.*)/gm)];
  const start = headings.find(([, , heading]) => anchorOf(heading) === anchor);
  const end = start && headings.find((next) => next.index > start.index && next[1].length <= start[1].length);
  return start && text.slice(start.index, end?.index);
}
