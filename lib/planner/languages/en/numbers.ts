import type { Token } from "../../links/link";

/** A value parsed from the start of a token list, and the number of tokens that it spans. */
export interface Parsed<Value> {
  value: Value;
  length: number;
}

const numberWords = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const otherNumbers = new Map(
  Object.entries({ single: 1, thirty: 30, ninety: 90, once: 1, twice: 2, fifteen: 15, twenty: 20, fifty: 50 }),
);
const exponents = new Map(Object.entries({ hundred: 2, thousand: 3, k: 3, million: 6, m: 6, billion: 9, bn: 9, b: 9 }));

/** In "1 to 2 million", the 1 is a million too. */
function getSharedExponent(low: number, word: Token | undefined, [high, scale]: Token[]): number {
  const [, digits, suffix] = /^[$€£]?([\d.]+)([a-z]*)$/.exec(high?.folded ?? "") ?? [];
  const isRange = /^(and|to)$/.test(word?.folded ?? "") && low < Number(digits);
  return (isRange && exponents.get(suffix || (scale?.folded ?? ""))) || 0;
}

/** Reads "five", "1,200", "$1.5m" and "100 million". */
export function readNumber([first, second, ...rest]: Token[]): Parsed<number> | undefined {
  if (!first) return undefined;
  const named = numberWords.includes(first.folded) ? numberWords.indexOf(first.folded) : otherNumbers.get(first.folded);
  const written = String(named ?? first.folded).replace(/[$€£,]/g, "");
  const [, digits, suffix] = /^(-?\d*\.?\d+)([a-z]*)$/.exec(written) ?? [];
  if (!digits || (suffix && !exponents.has(suffix))) return undefined;
  const scaleWord = suffix || second?.folded.length === 1 ? undefined : exponents.get(second?.folded ?? "");
  const exponent = scaleWord ?? exponents.get(suffix ?? "") ?? getSharedExponent(Number(digits), second, rest);
  const value = Number(`${digits}e${exponent}`);
  // A longer number would be rounded, and match another row.
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? undefined : { value, length: scaleWord ? 2 : 1 };
}

export const ordinalWords = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
