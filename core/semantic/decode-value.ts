import { combineConditions, createBinary, createCall, createLiteral, createValueTest } from "../sql/expressions";
import type { SqlExpression } from "../sql/select-query";
import type { LoweredValue } from "./lowering-context";
import type { Encoding, Unit } from "./semantic-model";
import { mergeSpellings } from "./spellings";
import {
  encodeUnixSeconds,
  isNumericTimeFormat,
  type NumericTimeFormat,
  numericTimeFormats,
  type TimeEncoding,
  type TimeFormat,
} from "./time-encodings";

/** 1975 to 2100. Unix seconds, milliseconds and microseconds do not overlap in this range. */
const mixedColumnSeconds = { min: 157_766_400, max: 4_102_444_800 };

/** The value as it is compared, sorted and aggregated. A time is a timestamp in `timeZone`. */
export function decodeValue({ sql, storedAs }: LoweredValue, timeZone: string): SqlExpression {
  const encoding = storedAs?.encoding;
  if (encoding?.type !== "time") return encoding ? decodeScalar(sql, encoding) : sql;
  const time = decodeTime(sql, encoding);
  return encoding.isInstant && timeZone !== "UTC" ? createCall("toTimeZone", [time], timeZone) : time;
}

/** The value as a dimension shows it: as stored, unless that is unreadable, in another time zone, or would split a group. */
export function toDisplayValue(value: LoweredValue, timeZone: string): LoweredValue {
  const encoding = value.storedAs?.encoding;
  const isDecodedTime =
    encoding?.type === "time" &&
    ((encoding.isInstant && timeZone !== "UTC") ||
      encoding.formats.some((format) => !/^(?:iso|native|year)$/.test(format)));
  const hasVariants = encoding?.type === "boolean" && encoding.trueValues.length + encoding.falseValues.length > 2;
  if (!isDecodedTime && !hasVariants && encoding?.type !== "trimmed") return value;
  return { sql: decodeValue(value, timeZone), unit: value.unit };
}

/** The code of the currency symbol in an amount's text, or NULL if it has none. */
export function decodeCurrency(stored: SqlExpression, unit: Unit | undefined): SqlExpression {
  const codesBySymbol = (unit?.type === "currency" && unit.codesBySymbol) || {};
  const branches = Object.entries(codesBySymbol).map(([text, code]) => ({
    condition: createCall("matchText", [stored], { text, position: "anywhere" }),
    result: createLiteral(code),
  }));
  return { type: "case", branches };
}

function decodeScalar(stored: SqlExpression, encoding: Exclude<Encoding, TimeEncoding>): SqlExpression {
  const replaceText = (sql: SqlExpression, text: string, replacement: string): SqlExpression =>
    createCall("replace", [sql, createLiteral(text), createLiteral(replacement)]);
  switch (encoding.type) {
    case "trimmed":
      return mergeSpellings(createCall("trim", [stored]), encoding);
    case "duration":
      return createCall("parseDuration", [stored]);
    case "number": {
      if (encoding.castType) return createCall("castToType", [stored], encoding.castType);
      if (encoding.ignoresText) return createCall("nullIfText", [stored]);
      const signed = encoding.hasParentheses ? replaceText(replaceText(stored, "(", "-"), ")", "") : stored;
      const digits = (encoding.removedText ?? []).reduce((sql, text) => replaceText(sql, text, ""), signed);
      return createCall("toNumber", [encoding.hasDecimalComma ? replaceText(digits, ",", ".") : digits]);
    }
    case "boolean":
      return {
        type: "case",
        branches: [
          { condition: createValueTest(stored, encoding.trueValues), result: createLiteral(1) },
          { condition: createValueTest(stored, encoding.falseValues), result: createLiteral(0) },
        ],
      };
  }
}

/** A timestamp: in UTC for an instant, and as stored for a local time. A year stays an integer. */
export function decodeTime(stored: SqlExpression, encoding: TimeEncoding): SqlExpression {
  const [format, otherFormat] = encoding.formats;
  const number = createCall("toNumber", [stored]);
  if (!otherFormat) {
    const checked = encoding.hasOtherValues ? createCall("nullif", [number, 0]) : stored;
    if (format === "year") return checked;
    return isNumericTimeFormat(format) ? decodeNumericTime(checked, format) : decodeTimeText(stored, format, encoding);
  }
  const branches = encoding.formats.filter(isNumericTimeFormat).map((numericFormat) => ({
    condition: combineConditions("and", [
      createBinary(number, ">=", encodeUnixSeconds(mixedColumnSeconds.min, numericFormat)),
      createBinary(number, "<", encodeUnixSeconds(mixedColumnSeconds.max, numericFormat)),
    ]),
    result: decodeNumericTime(number, numericFormat),
  }));
  const texts = encoding.formats
    .filter((textFormat) => !isNumericTimeFormat(textFormat))
    .map((textFormat) => decodeTimeText(stored, textFormat, { ...encoding, hasOtherValues: true }));
  const otherwise = texts.length > 1 ? createCall("coalesce", texts) : texts[0];
  return branches.length === 0 && otherwise ? otherwise : { type: "case", branches, otherwise };
}

function decodeNumericTime(number: SqlExpression, format: NumericTimeFormat): SqlExpression {
  const { secondsPerUnit, epochSeconds } = numericTimeFormats[format];
  let seconds = number;
  if (secondsPerUnit < 1) seconds = createCall("divideSafely", [number, Math.round(1 / secondsPerUnit)]);
  // A day number is a binary fraction, which can fall just short of the second that it represents.
  if (secondsPerUnit > 1) seconds = createCall("round", [createBinary(number, "*", secondsPerUnit)]);
  if (epochSeconds !== 0) seconds = createBinary(seconds, epochSeconds < 0 ? "-" : "+", Math.abs(epochSeconds));
  return createCall("fromUnixSeconds", [seconds]);
}

function decodeTimeText(stored: SqlExpression, format: TimeFormat, encoding: TimeEncoding): SqlExpression {
  if (format === "compact" || format === "DMY" || format === "MDY" || format === "YMD") {
    return createCall("parseTime", [stored], format);
  }
  if (format !== "iso") return encoding.isInstant ? createCall("parseTime", [stored], "nativeInstant") : stored;
  const isoFormat = encoding.isInstant ? "isoInstant" : "iso";
  return createCall("parseTime", [stored], encoding.hasOtherValues ? `${isoFormat}Checked` : isoFormat);
}
