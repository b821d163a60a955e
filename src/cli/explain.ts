import type { Variant } from "../index.ts";

function table(title: string, rows: readonly (readonly string[])[]): string {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const lines = rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column])).join("  ")}`.trimEnd());
  return rows.length > 0 ? `${title}:\n${lines.join("\n")}\n` : "";
}

/** What went where and why, and what a caller must set up to draw with the variant. */
export function explain({ decisions, targets, bindings, uniforms, attributes, draw }: Variant): string {
  const origin = (added: boolean): string => (added ? "added" : "");
  const sections = [
    table(
      "State",
      decisions.map(({ field, where, reason }) => [field, where, reason]),
    ),
    table(
      "Hardware targets",
      targets.map((target, i) => [`${i}`, JSON.stringify(target)]),
    ),
    table(
      "Bindings",
      bindings.map(({ group, binding, name, kind, added }) => [
        `group ${group}, binding ${binding}`,
        name,
        kind,
        origin(added),
      ]),
    ),
    table(
      "Uniforms",
      uniforms.map(({ name, type, offset, added }) => [name, type, `offset ${offset}`, origin(added)]),
    ),
    table(
      "Attributes",
      attributes.map(({ location, name, type, added }) => [`location ${location}`, name, type, origin(added)]),
    ),
    table(
      "Draw",
      Object.entries(draw).flatMap(([key, value]) => (value === undefined ? [] : [[key, JSON.stringify(value)]])),
    ),
  ];
  return sections.filter(Boolean).join("\n");
}
