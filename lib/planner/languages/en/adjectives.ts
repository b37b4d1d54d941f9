/** An adjective for one end of a scale, and the names of the columns that hold the scale. */
export interface Adjective {
  comparative: string;
  superlative: string;
  high: boolean;
  columns?: RegExp;
  /** Its direction in time, if it applies to dates: older is earlier. */
  later?: boolean;
}

/** Each end is a list of comparatives. */
function createScale(highs: string, lows: string, columns?: RegExp, highIsLater?: boolean): Adjective[] {
  return [highs, lows].flatMap((end) =>
    end.split(", ").map((comparative) => ({
      comparative,
      superlative: comparative.replace(/er$/, "est").replace("more", "most").replace("less", "least"),
      high: end === highs,
      columns,
      later: highIsLater === undefined ? undefined : highIsLater === (end === highs),
    })),
  );
}

export const adjectives = [
  ...createScale("older", "younger", /\bage$/, false),
  ...createScale("newer, later, more recent, more recently, last", "earlier, first", undefined, true),
  ...createScale(
    "more expensive, pricier, more costly, costlier",
    "cheaper, less expensive",
    /\b(price|cost|fare|fee|rent)\b/,
  ),
  ...createScale("taller, higher", "shorter, lower", /\b(height|elevation)\b/),
  ...createScale("heavier", "lighter", /\bweight\b/),
  ...createScale(
    "longer",
    "shorter",
    /(?<!rental )\b(length|duration|runtime|distance|miles|km|hours?|days|nights|minutes?|seconds?|milliseconds|pages)\b/,
  ),
  ...createScale("wetter, rainier", "drier", /\b(precipitation|rain|rainfall)\b/),
  ...createScale("windier", "calmer", /\bwind\b/),
  ...createScale("farther, further", "nearer, closer", /\b(distance|miles|km)\b/),
  ...createScale("more popular", "less popular", /\bpopularity\b/),
  ...createScale("more populous", "less populous", /\bpopulation\b/),
  ...createScale("more valuable", "less valuable", /\b(value|amount)\b/),
  ...createScale("faster", "slower", /\bspeed\b/),
  ...createScale("warmer, hotter", "colder, cooler", /\btemp(erature)?\b/),
  ...createScale(
    "larger, bigger",
    "smaller",
    /^(area|total|capacity)\b|\b(size|square feet)\b|\b(amount|value)( usd| eur| gbp)?$/,
  ),
];
