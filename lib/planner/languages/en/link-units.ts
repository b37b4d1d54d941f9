import type { Link, LinkContext, Token } from "../../links/link";
import type { MeasureUnit } from "../../request";
import { getPhysicalUnit } from "../../schema/convert-units";
import { findUnits } from "../../schema/units";
import { readNumber } from "./numbers";

/** The currency of a number that starts with its symbol: "$50". */
export function readCurrencyPrefix(token: Token | undefined): MeasureUnit | undefined {
  return findUnits(/^-?([$€£])/.exec(token?.folded ?? "")?.[1] ?? "")[0];
}

/** Links each number with a unit beside it ("2 kg", "500g", "EUR 50"), and each unit to convert to ("in miles"). */
export function linkUnits({ tokens, catalog }: LinkContext): Link[] {
  // Where each row has its own currency, "100 EUR" selects the rows with that code.
  const currencyFields = new Set(catalog.columns.map(({ unit }) => unit?.type === "currency" && unit.field));
  const storedCodes = catalog.columns
    .filter(({ name }) => currencyFields.has(name))
    .flatMap(({ samples }) => samples.map((value) => String(value).toLowerCase()));
  const listUnitsAt = (index: number): MeasureUnit[] => {
    const word = tokens[index]?.folded ?? "";
    return storedCodes.includes(word) ? [] : findUnits(word);
  };
  return tokens.flatMap((token, index): Link[] => {
    const createLinks = (from: number, to: number, value: number, units: MeasureUnit[]): Link[] =>
      units.map((measureUnit) => ({ from, to, terms: [{ kind: "number", value, measureUnit }], cost: -0.25 }));
    if (token.folded === "in")
      return listUnitsAt(index + 1)
        .filter(({ dimension }) => dimension !== "money")
        .map((measureUnit) => ({ from: index, to: index + 2, terms: [{ kind: "unit", measureUnit }], cost: 0.3 }));
    const number = readNumber(tokens.slice(index, index + 4));
    // "500m" is a length only if a column holds lengths. It also keeps its meaning of 500 million.
    const mayBeMetres =
      /\dm$/.test(token.folded) && catalog.columns.some((column) => getPhysicalUnit(column)?.dimension === "length");
    if (!number || mayBeMetres) {
      const [, digits = "", suffix = ""] = /^([\d.,]+)([a-z]+)$/.exec(token.folded) ?? [];
      const value = readNumber([{ ...token, folded: digits }])?.value;
      return value === undefined ? [] : createLinks(index, index + 1, value, findUnits(suffix));
    }
    const end = index + number.length;
    const currencies = listUnitsAt(index - 1).filter(({ dimension }) => dimension === "money");
    return [
      ...createLinks(index, end + 1, number.value, listUnitsAt(end)),
      ...createLinks(index - 1, end, number.value, currencies),
    ];
  });
}
