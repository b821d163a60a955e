/** A node of a trie of punctuators. */
export interface Punctuator<Word> {
  /** Those that are one character longer than this one, by that character's code. */
  longer: (Word | undefined)[] | undefined;
}

const ASCII_CODES = 128;

/** Each group has its punctuators with spaces between them. Whatever starts a punctuator must be one itself. */
export function punctuatorTrie<Word extends Punctuator<Word>>(
  groups: readonly string[],
  create: (text: string, group: number) => Word,
): Word {
  const root = create("", 0);
  const all = groups.flatMap((texts, group) => texts.split(" ").map((text) => ({ text, group })));
  for (const { text, group } of all.sort((a, b) => a.text.length - b.text.length)) {
    let node = root;
    for (let i = 0; i < text.length; i++) {
      node = (node.longer ??= new Array<Word | undefined>(ASCII_CODES))[text.charCodeAt(i)] ??= create(text, group);
    }
  }
  return root;
}

export function longestAt<Word extends Punctuator<Word>>(
  root: Word,
  codes: Uint8Array,
  offset: number,
): Word | undefined {
  let found = root.longer![codes[offset]];
  while (found?.longer?.[codes[++offset]]) found = found.longer[codes[offset]];
  return found;
}
