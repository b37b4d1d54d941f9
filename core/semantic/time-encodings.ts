/** Each numeric encoding is linear: Unix seconds = value × `secondsPerUnit` + `epochSeconds`. */
export const numericTimeFormats = {
  unixSeconds: { secondsPerUnit: 1, epochSeconds: 0 },
  unixMilliseconds: { secondsPerUnit: 1e-3, epochSeconds: 0 },
  unixMicroseconds: { secondsPerUnit: 1e-6, epochSeconds: 0 },
  webkit: { secondsPerUnit: 1e-6, epochSeconds: -11_644_473_600 },
  coreData: { secondsPerUnit: 1, epochSeconds: 978_307_200 },
  dotnetTicks: { secondsPerUnit: 1e-7, epochSeconds: -62_135_596_800 },
  julianDay: { secondsPerUnit: 86_400, epochSeconds: -210_866_760_000 },
  excelSerial: { secondsPerUnit: 86_400, epochSeconds: -2_209_161_600 },
};

export type NumericTimeFormat = keyof typeof numericTimeFormats;

/** `native` is the engine's own date or timestamp type, `compact` is YYYYMMDD, and `year` is an integer. */
export type TimeFormat = NumericTimeFormat | "native" | "iso" | "compact" | "DMY" | "MDY" | "YMD" | "year";

export interface TimeEncoding {
  type: "time";
  /** Several for a column that mixes them. Numeric formats are then told apart by magnitude. */
  formats: [TimeFormat, ...TimeFormat[]];
  /** An instant is cut into periods in the user's time zone. A local time is taken as stored. */
  isInstant?: boolean;
  /** The column holds, or may hold, values that are not times, such as "TBD", empty text or 0. */
  hasOtherValues?: boolean;
}

export function isNumericTimeFormat(format: TimeFormat): format is NumericTimeFormat {
  return format in numericTimeFormats;
}

export function encodeUnixSeconds(seconds: number, format: NumericTimeFormat): number {
  const { secondsPerUnit, epochSeconds } = numericTimeFormats[format];
  const elapsed = seconds - epochSeconds;
  // The reciprocal is an integer, so multiplying by it is exact where dividing by 1e-3 is not.
  return secondsPerUnit < 1 ? elapsed * Math.round(1 / secondsPerUnit) : elapsed / secondsPerUnit;
}
