import type { TimeEncoding, TimeFormat } from "@/core/semantic/time-encodings";

export const timeFormatNames: Record<TimeFormat, string> = {
  unixSeconds: "Unix seconds",
  unixMilliseconds: "Unix milliseconds",
  unixMicroseconds: "Unix microseconds",
  webkit: "microseconds since 1601 (WebKit)",
  coreData: "seconds since 2001 (Core Data)",
  dotnetTicks: ".NET ticks",
  julianDay: "Julian days",
  excelSerial: "spreadsheet day numbers",
  compact: "YYYYMMDD",
  DMY: "day/month/year",
  MDY: "month/day/year",
  YMD: "year/month/day",
  iso: "ISO dates",
  native: "dates",
  year: "years",
};

/** The assumption that an answer states about a time column. Undefined for local times that need no decoding. */
export function describeTimeEncoding(name: string, { formats, isInstant }: TimeEncoding): string | undefined {
  const instantRemark = "in UTC, and shown in your time zone";
  if (formats.every((format) => format === "iso" || format === "native")) {
    return isInstant ? `${name} is stored ${instantRemark}.` : undefined;
  }
  const formatList = formats.map((format) => timeFormatNames[format]).join(" and ");
  return `${name} is read as ${formatList}${isInstant ? ` ${instantRemark}` : ""}.`;
}
