/** Three significant digits. */
export const figure = (value: number) =>
  Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 6 });

export const withSpread = ({ median, spread }: { median: number; spread: number }) =>
  `${figure(median)} ±${Math.round(50 * spread)}%`;

/** Prints a Markdown table, as the docs have them. */
export function printTable(title: string, header: string[], rows: string[][]) {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column].length)));
  const line = (row: string[], fill = " ") =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column], fill)).join(" | ")} |`;
  console.log(
    [
      `\n${title}\n`,
      line(header),
      line(
        header.map(() => ""),
        "-",
      ),
      ...rows.map((row) => line(row)),
    ].join("\n"),
  );
}
