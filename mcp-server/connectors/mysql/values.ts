import mysql, { type FieldPacket } from "mysql2";
import { parseDecimal, shortenFloat, toExactInteger, type ValueConverter } from "../exact-values";

const { Types } = mysql;
const binaryCharacterSet = 63;

const typeNames = new Map([
  [Types.TINY, "tinyint"],
  [Types.SHORT, "smallint"],
  [Types.INT24, "mediumint"],
  [Types.LONG, "int"],
  [Types.LONGLONG, "bigint"],
  [Types.NEWDECIMAL, "decimal"],
  [Types.FLOAT, "float"],
  [Types.DOUBLE, "double"],
  [Types.DATE, "date"],
  [Types.DATETIME, "datetime"],
  [Types.TIMESTAMP, "timestamp"],
  [Types.TIME, "time"],
  [Types.YEAR, "year"],
  [Types.BIT, "bit"],
  [Types.JSON, "json"],
  [Types.GEOMETRY, "geometry"],
  [Types.NULL, ""],
]);

export function getTypeName({ columnType = Types.NULL, characterSet }: FieldPacket): string {
  return typeNames.get(columnType) ?? (characterSet === binaryCharacterSet ? "blob" : "varchar");
}

export function getValueConverter({ columnType }: FieldPacket): ValueConverter {
  switch (columnType) {
    case Types.LONGLONG:
      return toExactInteger;
    case Types.NEWDECIMAL:
      return parseDecimal;
    case Types.FLOAT:
      return shortenFloat;
    case Types.BIT:
      return (bytes: Buffer) => toExactInteger(`0x0${bytes.toString("hex")}`);
    case Types.GEOMETRY:
    case Types.VECTOR:
      return (value: object) => JSON.stringify(value);
    default:
      return undefined;
  }
}
