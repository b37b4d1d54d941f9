const units: [seconds: number, pattern: string][] = [
  [0.001, "milliseconds?|millis|ms|毫秒"],
  [1, "seconds?|secs?|s|秒"],
  [60, "minutes?|mins?|分钟?"],
  [3600, "hours?|hrs?|h|个?小时"],
  [86_400, "days?|天"],
  [604_800, "weeks?|周"],
];

/** The length in seconds of the unit that `text` starts with. */
export function parseLeadingDurationUnit(text: string): number | undefined {
  return units.find(([, pattern]) => new RegExp(`^[ -]?(?:${pattern})(?![a-z])`, "i").test(text))?.[0];
}

/** The lengths in seconds of the units that a column named `name` can be in. Empty if it is not a duration. */
export function listColumnDurationUnits(name: string): number[] {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  const unit = units.find(([, pattern]) => new RegExp(`(?<![a-z])(?:${pattern})(?![a-z])`, "i").test(words));
  if (unit) return [unit[0]];
  return /time|duration|length|elapsed|时长|用时|耗时/i.test(name) ? [0.001, 1, 60] : [];
}
