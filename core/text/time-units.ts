export const dayMs = 86_400_000;

export const durationUnits = ["millisecond", "second", "minute", "hour", "day"] as const;
export type DurationUnit = (typeof durationUnits)[number];
