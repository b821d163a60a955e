const consistsOf = (text: string, characters: string): boolean => [...text].every((one) => characters.includes(one));

/** The value of a decimal, octal or hexadecimal integer with no suffix, or NaN. */
export function integerValue(text: string): number {
  if (text[0] !== "0") return consistsOf(text, "0123456789") ? Number(text) : NaN;
  return Number(text[1] === "x" || text[1] === "X" ? text : `0o${text}`);
}

export const isUnsigned = (text: string): boolean => text.endsWith("u") || text.endsWith("U");

export const isFloat = (text: string): boolean =>
  text.includes(".") || (text[1] !== "x" && text[1] !== "X" && (text.includes("e") || text.includes("E")));
