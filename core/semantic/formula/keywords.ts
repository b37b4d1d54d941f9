import { scalarFunctions } from "../semantic-query";

/** A name that equals one of these must be quoted. */
export const formulaKeywords = "where and or not in is between contains starts ends distinct per true false null".split(
  " ",
);

export const aggregateFunctions = "sum avg count min max median percentile stddev variance corr closing".split(" ");
const otherFunctions = ["if", "today", "days_between", "bucket", "part", "bin", "has_related"];
export const formulaFunctions = [...aggregateFunctions, ...scalarFunctions, ...otherFunctions];

export const textOperators = { anywhere: "contains", start: "starts with", end: "ends with" } as const;
