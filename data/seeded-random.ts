export interface SeededRandom {
  /** From 0 up to, but not including, 1. */
  fraction(): number;
  between(low: number, high: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

/** The same sequence for the same seed on every machine (the Park-Miller generator). */
export function createSeededRandom(seed: number): SeededRandom {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  const fraction = (): number => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
  const between = (low: number, high: number): number => low + Math.floor(fraction() * (high - low + 1));
  const pick = <Item>(items: readonly Item[]): Item => items[between(0, items.length - 1)] as Item;
  return { fraction, between, pick };
}
