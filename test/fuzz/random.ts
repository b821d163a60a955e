/** A small seeded generator. Equal seeds give equal sequences. */
export class Random {
  #state = 0;

  constructor(...seeds: number[]) {
    for (const seed of seeds) this.#state = this.#next() ^ seed;
  }

  #next() {
    let x = (this.#state = (this.#state + 0x9e3779b9) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x21f0aaad);
    x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
    return (x ^ (x >>> 15)) >>> 0;
  }

  below(count: number) {
    return this.#next() % count;
  }

  chance(probability: number) {
    return this.#next() < probability * 2 ** 32;
  }

  pick<Item>(items: ArrayLike<Item>) {
    return items[this.below(items.length)];
  }
}
