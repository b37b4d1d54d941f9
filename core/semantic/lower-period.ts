import { Temporal } from "temporal-polyfill";
import { combineConditions, createBinary, createCall, createLiteral } from "../sql/expressions";
import type { TimeUnit } from "../sql/functions";
import type { SqlExpression } from "../sql/select-query";
import { decodeTime, decodeValue } from "./decode-value";
import type { LoweredValue, UserCalendar } from "./lowering-context";
import { createQueryError } from "./model-index";
import { encodeUnixSeconds, isNumericTimeFormat } from "./time-encodings";
import { getBucketLabel, resolvePeriod, type TimePeriod } from "./time-period";

/** Compares the stored form with the period's bounds where it can, so that an index on the column applies. */
export function lowerPeriodTest(value: LoweredValue, period: TimePeriod, calendar: UserCalendar): SqlExpression {
  const range = resolvePeriod(period, calendar.today);
  const encoding = value.storedAs?.encoding?.type === "time" ? value.storedAs.encoding : undefined;
  const timeZone = encoding?.isInstant ? calendar.timeZone : "UTC";
  const [from, until] = [range.from, range.until].map((text) => {
    return text === undefined
      ? undefined
      : Temporal.PlainDateTime.from(text).toZonedDateTime(timeZone).withTimeZone("UTC");
  });
  const compareBounds = (
    sql: SqlExpression,
    encode: (time: Temporal.ZonedDateTime) => SqlExpression | number,
  ): SqlExpression =>
    combineConditions("and", [
      from && createBinary(sql, ">=", encode(from)),
      until && createBinary(sql, "<", encode(until)),
    ]);

  const { bucket } = value;
  if (bucket) {
    const getLabel = (time: Temporal.ZonedDateTime): string | number => getBucketLabel(time.toPlainDateTime(), bucket);
    const splitsBucket = [from, until].some(
      (time) => time && getLabel(time) === getLabel(time.subtract({ seconds: 1 })),
    );
    if (splitsBucket && bucket !== "week")
      throw createQueryError(`The period starts or ends inside a ${bucket}, and the data has only the ${bucket}.`);
    return compareBounds(decodeValue(value, timeZone), (time) => createLiteral(getLabel(time)));
  }
  const [format, otherFormat] = encoding?.formats ?? [];
  if (format && !otherFormat && isNumericTimeFormat(format) && (!encoding?.hasOtherValues || (from && until))) {
    return compareBounds(value.sql, (time) => encodeUnixSeconds(time.epochMilliseconds / 1000, format));
  }
  if (format === "native" && encoding?.isInstant) {
    return compareBounds(value.sql, (time) =>
      createCall("instant", [], time.toPlainDateTime().toString().replace("T", " ")),
    );
  }
  const formatTime = (time: Temporal.ZonedDateTime): string =>
    time.toPlainDateTime().toString().replace("T", " ").replace(" 00:00:00", "");
  let time = encoding ? decodeTime(value.sql, encoding) : value.sql;
  // Stored ISO text has either separator, so it compares correctly only with a date.
  const hasTimeOfDay = [from, until].some((bound) => bound && formatTime(bound).includes(" "));
  if (hasTimeOfDay && format === "iso" && !encoding?.isInstant) time = createCall("parseTime", [time], "isoInstant");
  return compareBounds(time, (bound) => createCall("timestamp", [], formatTime(bound)));
}

/** An integer that grows by 1 from each period of `unit` to the next. `label` is a result of `truncateTime`. */
export function getPeriodIndex(label: SqlExpression, unit: TimeUnit): SqlExpression {
  const readDigits = (start: number, length: number): SqlExpression =>
    createCall("toInteger", [createCall("substring", [label, start, length])]);
  const days = createCall("subtractTimes", [
    createCall("parseTime", [label], "iso"),
    createCall("timestamp", [], "1970-01-05"),
  ]);
  switch (unit) {
    case "year":
      return label;
    case "decade":
      return createCall("divideSafely", [label, 10]);
    case "quarter":
      return createBinary(createBinary(readDigits(1, 4), "*", 4), "+", readDigits(7, 1));
    case "month":
      return createBinary(createBinary(readDigits(1, 4), "*", 12), "+", readDigits(6, 2));
    case "week":
      return createCall("round", [createCall("divideSafely", [days, 7])]);
    case "day":
      return createCall("round", [days]);
    case "hour":
      return createCall("round", [createBinary(days, "*", 24)]);
  }
}
