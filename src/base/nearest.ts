/** No valid name is longer, so the rest of a word cannot change which one is nearest. */
const LONGEST_COMPARED = 64;

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length];
}

/** The candidate spelt most like `word`, ignoring case, if it is at most `within` edits away. */
export function nearest(word: string, candidates: Iterable<string>, within = Infinity): string | undefined {
  const fold = (text: string): string => text.slice(0, LONGEST_COMPARED).toLowerCase();
  let best: string | undefined;
  for (const candidate of candidates) {
    const distance = editDistance(fold(word), fold(candidate));
    if (distance <= within) [best, within] = [candidate, distance - 1];
  }
  return best;
}

/** A sentence to append to a message, or nothing when no candidate is near enough. */
export function didYouMean(word: string, candidates: Iterable<string>, within = Infinity): string {
  const best = nearest(word, candidates, within);
  return best === undefined ? "" : ` Did you mean "${best}"?`;
}
