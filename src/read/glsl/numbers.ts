const isHexadecimal = (text: string): boolean => text[1] === "x" || text[1] === "X";

/** The value of a decimal, octal or hexadecimal integer with no suffix, or NaN. */
export function integerValue(text: string): number {
  return isFloat(text) ? NaN : Number(text[0] !== "0" || isHexadecimal(text) ? text : `0o${text}`);
}

export const isUnsigned = (text: string): boolean => text.endsWith("u") || text.endsWith("U");

export const isFloat = (text: string): boolean =>
  text.includes(".") || (!isHexadecimal(text) && (text.includes("e") || text.includes("E")));
