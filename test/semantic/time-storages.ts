import { Temporal } from "temporal-polyfill";
import type { TimeEncoding } from "@/core/semantic/time-encodings";
import type { SqlValue } from "@/core/sql/select-query";

const toSeconds = (time: string): number => Date.parse(`${time.replace(" ", "T")}Z`) / 1000;

export interface TimeStorage {
  encoding: Omit<TimeEncoding, "type">;
  columnType: "integer" | "real" | "text";
  encode(time: string, index: number): SqlValue;
  isDateOnly?: boolean;
}

function createNumericStorage(
  format: TimeEncoding["formats"][0],
  fromSeconds: (seconds: number) => number,
  columnType: "integer" | "real" = "integer",
): TimeStorage {
  const encoding: TimeStorage["encoding"] = { formats: [format], isInstant: format !== "excelSerial" };
  return { encoding, columnType, encode: (time) => fromSeconds(toSeconds(time)) };
}

export const timeStorages = {
  unixSeconds: createNumericStorage("unixSeconds", (seconds) => seconds),
  unixMilliseconds: createNumericStorage("unixMilliseconds", (seconds) => seconds * 1e3),
  unixMicroseconds: createNumericStorage("unixMicroseconds", (seconds) => seconds * 1e6),
  webkit: createNumericStorage("webkit", (seconds) => (seconds + 11_644_473_600) * 1e6),
  coreData: createNumericStorage("coreData", (seconds) => seconds - 978_307_200),
  dotnetTicks: createNumericStorage("dotnetTicks", (seconds) => (seconds + 62_135_596_800) * 1e7),
  julianDay: createNumericStorage("julianDay", (seconds) => seconds / 86_400 + 2_440_587.5, "real"),
  excelSerial: createNumericStorage("excelSerial", (seconds) => seconds / 86_400 + 25_569, "real"),
  isoInstant: {
    encoding: { formats: ["iso"], isInstant: true },
    columnType: "text",
    encode: (time, index) =>
      Temporal.Instant.from(`${time}Z`).toString(index % 2 ? { timeZone: "Asia/Kolkata" } : undefined),
  },
  compact: {
    encoding: { formats: ["compact"] },
    columnType: "integer",
    encode: (time) => Number(time.slice(0, 10).replaceAll("-", "")),
    isDateOnly: true,
  },
  dayFirst: {
    encoding: { formats: ["DMY"] },
    columnType: "text",
    encode: (time) => time.slice(0, 10).split("-").reverse().join("/"),
    isDateOnly: true,
  },
  mixed: {
    encoding: { formats: ["unixSeconds", "unixMilliseconds", "iso"], isInstant: true, hasOtherValues: true },
    columnType: "text",
    encode: (time, index) =>
      [String(toSeconds(time)), String(toSeconds(time) * 1e3), `${time.replace(" ", "T")}Z`][index % 3] ?? null,
  },
} satisfies Record<string, TimeStorage>;

/** One test case for each storage, each with its own seed. */
export const storageCases = Object.keys(timeStorages).map((storage, index) => ({
  storage: storage as keyof typeof timeStorages,
  seed: index + 1,
}));
