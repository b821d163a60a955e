// Turns a page of the manual into HTML, from the tree of Prettier's Markdown parser.
import { parsers } from "prettier/plugins/markdown";

interface Node {
  type: string;
  children?: Node[];
  value?: string;
  url?: string;
  alt?: string;
  depth?: number;
  ordered?: boolean;
}

/** Where a link leads on the site, or nothing if the site lacks that file. */
export type Resolve = (url: string) => string | undefined;

const escaped = (text = "") => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const textOf = ({ value, children = [] }: Node): string => value ?? children.map(textOf).join("");

/** The anchor that GitHub gives a heading. */
const anchorOf = (heading: Node) =>
  textOf(heading)
    .toLowerCase()
    .replace(/[^\p{L}\d _-]/gu, "")
    .replaceAll(" ", "-");

const plainTags: Record<string, string> = {
  paragraph: "p",
  emphasis: "em",
  strong: "strong",
  inlineCode: "code",
  code: "pre",
  blockquote: "blockquote",
  listItem: "li",
  table: "table",
  tableRow: "tr",
  tableCell: "td",
};

function htmlOf(node: Node, resolve: Resolve): string {
  const { type, children, value, depth } = node;
  const inside = children?.map((child) => htmlOf(child, resolve)).join("") ?? escaped(value);
  const url = node.url && escaped(resolve(node.url));
  if (type === "heading") return `<h${depth} id="${anchorOf(node)}">${inside}</h${depth}>`;
  if (type === "image") return `<img src="${url}" alt="${escaped(node.alt)}">`;
  if (type === "link" && url) return `<a href="${url}">${inside}</a>`;
  const tag = type === "list" ? (node.ordered ? "ol" : "ul") : plainTags[type];
  return tag ? `<${tag}>${inside}</${tag}>` : inside;
}

export async function renderMarkdown(markdown: string, resolve: Resolve) {
  const root: Node = await parsers.markdown.parse(markdown, {} as never);
  return { title: escaped(textOf(root.children![0])), body: htmlOf(root, resolve) };
}
