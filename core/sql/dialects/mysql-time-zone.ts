/** Transitions are listed for the range of MySQL's TIMESTAMP type. */
const lastYear = 2037;

/**
 * SQL for a time zone's UTC offset in minutes at the UTC timestamp `time`. It lists the zone's transitions, because
 * CONVERT_TZ returns NULL on a server whose time zone tables have not been loaded.
 */
export function compileUtcOffset(time: string, timeZone: string): string {
  const offsets: number[] = [];
  const transitionMinutes: number[] = [];
  let current: Temporal.ZonedDateTime | null = new Temporal.ZonedDateTime(0n, timeZone);
  for (; current && current.year <= lastYear; current = current.getTimeZoneTransition("next")) {
    if (offsets.length > 0) transitionMinutes.push(Math.round(current.epochMilliseconds / 60_000));
    offsets.push(Math.round(current.offsetNanoseconds / 60e9));
  }
  if (offsets.length === 1) return String(offsets[0]);
  const index = `interval(timestampdiff(MINUTE, '1970-01-01', ${time}), ${transitionMinutes.join(",")})`;
  const isAlternating = offsets.every((offset, position) => offset === offsets[position % 2]);
  return isAlternating ? `if(${index} % 2, ${offsets[1]}, ${offsets[0]})` : `elt(1 + ${index}, ${offsets.join(",")})`;
}
