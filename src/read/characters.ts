/** What an ASCII character can be in either language. */
export const Character = { other: 0, blank: 1, digit: 2, letter: 3 } as const;

const classes = new Uint8Array(128)
  .fill(Character.blank, 9, 14)
  .fill(Character.blank, 32, 33)
  .fill(Character.digit, 48, 58)
  .fill(Character.letter, 65, 91)
  .fill(Character.letter, 95, 96)
  .fill(Character.letter, 97, 123);

/** An underscore is a letter, and a line end is a blank. */
export const classOf = (code: number): number => (code < 128 ? classes[code] : Character.other);

/** Reading past the end would make the engine drop its fast code, so this gives 0 there. */
export const codeAt = (text: string, offset: number): number => (offset < text.length ? text.charCodeAt(offset) : 0);

/** The length of a text, less the NULs that a C string may bring at its end. */
export function trimmedLength(text: string): number {
  let length = text.length;
  while (length > 0 && text.charCodeAt(length - 1) === 0) length--;
  return length;
}

/** Where the match of a sticky pattern that starts at `offset` ends. It must always match. */
export function endOfMatch(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  pattern.test(text);
  return pattern.lastIndex;
}

/** A list with room for the tokens that a text usually has, since growing it would copy them again and again. */
export const tokenList = <Item>(text: string): Item[] => new Array<Item>((text.length >> 2) + 16);
