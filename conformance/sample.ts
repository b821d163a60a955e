import { createHash } from "node:crypto";
import type { Case } from "./suite.ts";

/** Up to `size` of the cases, the same ones for the same seed. A larger sample holds every smaller one. */
export function sample<Item extends Case>(cases: Item[], size: number, seed: string): Item[] {
  const ranked = cases.map((item) => ({ item, rank: createHash("sha1").update(`${seed} ${item.name}`).digest("hex") }));
  ranked.sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const chosen = new Set(ranked.slice(0, size).map(({ item }) => item));
  return cases.filter((item) => chosen.has(item));
}
