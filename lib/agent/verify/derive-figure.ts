import type { CellReference } from "@/lib/threads/cell-reference";
import { comparisonPattern, type Operand } from "./list-operands";
import { isInRange, type Quantity } from "./parse-figures";

export type Operation = "sum" | "average" | "difference" | "ratio" | "change" | "product";

export interface Derivation {
  origin: Operation;
  cells: CellReference[];
}

/**
 * Every candidate is a chance for a wrong figure to match. An operation that a sentence cannot state without naming it
 * is tried only if the sentence has one of its words.
 */
const cuePatterns = {
  average:
    /\b(?:averag|avg|mean|typical|usual|normal|per\b|each\b|every\b|ratio|an? (?:day|week|month|quarter|year)\b)|\/|[均每]|单价|比值/i,
  remainder:
    /\b(?:rest|other|remain|outside|exclud|without|apart|besides|non-|not\b|else)|其[余他它]|剩|以外|之外|[非未]/i,
  proportion:
    /(?:%|percent|half|thirds?|quarters?|fifths?) (?:of|as)\b(?! (?:all|the total|total)\b)|\b(?:conver|ret[ae]|rate|ratio)|相当|率|(?<!总.{0,3})的 ?[\d一]/i,
  share: /\b(?:of|share|rate|account|ma[kd]e|represent|in)\b|[占率]/i,
  // A change has too many verbs to list, so the constructions that state one count too.
  change: new RegExp(
    String.raw`${comparisonPattern.source}|%\W* \w+er\b|\b(?:by|an?) (?:\w+ )?\W*[\d.,]+ ?(?:%|percent)|\b(?:yoy|mom|qoq|year.on|month.on|shr[aiu]nk|surg|soar|plung|cut|improv|wors|sav|under|short|off)|[-−]\d|[滑缩超落长快慢贵省]`,
    "i",
  ),
  quotient: /\b(?:points?|pp|relative)\b|百分点/i,
  weighted: /\b(?:weighted|overall|blended)|加权|整体|总体/i,
  compound: /\b(?:compound|CAGR|annuali[sz]ed)|复合|年均/i,
  sum: /\b(?:together|combin|total|both|sum|plus|add|between them|and|includ|overall|altogether|all\b)|[合共总加和与及、]/i,
};

type Candidate = [operation: Operation, value: number, cue?: keyof typeof cuePatterns];

/** By the words for a period, how many such periods a value's own period can hold. */
const periodCounts: [RegExp, number[]][] = [
  [/\b(?:a|per|each|every) month|monthly|\/ ?mo|[每]个?月|月均/i, [12, 3]],
  [/\b(?:a|per|each|every) quarter|quarterly|每个?季|季均/i, [4]],
  [/\b(?:a|per|each|every) week|weekly|每周|周均/i, [52]],
  [/\b(?:a|per|each|every) day|daily|每[天日]|日均/i, [365, 366, 31, 30, 7]],
  [/\b(?:a|per) year|annual|每年|一年|年化/i, [1 / 12]],
];

/** Bounds the quadratic search on a wide result. */
const maxOperands = 200;

/** Finds one operation on one or two of `allOperands` whose result is `quantity`, a figure of `sentence`. */
export function deriveQuantity(quantity: Quantity, sentence: string, allOperands: Operand[]): Derivation | undefined {
  const quotients = cuePatterns.quotient.test(sentence) ? listQuotients(allOperands.slice(0, maxOperands)) : [];
  const operands = [...allOperands, ...quotients].slice(0, maxOperands);
  const findOperation = (candidates: Candidate[]): Operation | undefined =>
    candidates.find(([operation, value, cue]) => {
      if (!isInRange(quantity, value)) return false;
      // A rise from 80 to 100 is 25%, although the fall from 100 to 80 is 20%.
      if (operation === "change" && quantity.direction === -Math.sign(value)) return false;
      return !cue || cuePatterns[cue].test(sentence) || (cue === "change" && quantity.direction !== undefined);
    })?.[0];
  const divisors = periodCounts.flatMap(([pattern, counts]) => (pattern.test(sentence) ? counts : []));

  for (const operand of operands) {
    const operation = findOperation(listUnaryCandidates(quantity, operand, divisors));
    if (operation) return { origin: operation, cells: operand.cells };
  }
  for (const first of operands) {
    for (const second of operands) {
      const operation = first !== second && findOperation(listBinaryCandidates(quantity, first, second));
      if (operation) return { origin: operation, cells: [...first.cells, ...second.cells] };
    }
  }
  return undefined;
}

/** The rates that a result gives only as two columns, such as buyers and visitors, so that two rows' can be compared. */
function listQuotients(operands: Operand[]): Operand[] {
  if (operands.some(({ isRate, position }) => isRate && position)) return [];
  const singleRows = operands.filter(({ cells, position }) => cells.length === 1 && position);
  return singleRows.flatMap(({ value, cells, position }) =>
    singleRows.flatMap((whole) => {
      const isSameRow = position && position.step === whole.position?.step && position.rowSet === whole.position.rowSet;
      if (!isSameRow || value >= whole.value) return [];
      const quotientPosition = { ...position, column: `${position.column}/${whole.position?.column}` };
      return {
        value: value / whole.value,
        cells: [...cells, ...whole.cells],
        position: quotientPosition,
        isRate: true,
        isQuotient: true,
      };
    }),
  );
}

function listUnaryCandidates({ unit }: Quantity, operand: Operand, divisors: number[]): Candidate[] {
  const { value, cells, isRate, isTotal, isQuotient, isAverage } = operand;
  if (unit === "multiple" || isQuotient) return [];
  const aggregates: Candidate[] = [];
  if (cells.length > 1)
    aggregates.push(["sum", value, isAverage ? "sum" : undefined], ["average", value / cells.length, "average"]);
  if (unit !== "percent") {
    const periodDivisors = isAverage || operand.isImplicit ? [] : divisors;
    return [...aggregates, ...periodDivisors.map((divisor): Candidate => ["average", value / divisor])];
  }
  if (!isRate) return isTotal ? [["ratio", 100]] : [];
  return withPercentScales([...aggregates, ["difference", (Math.abs(value) <= 1 ? 1 : 100) - value]]);
}

/** A rate is stored either as a fraction or as a percentage. */
function withPercentScales(candidates: Candidate[]): Candidate[] {
  return candidates.flatMap(([operation, value, cue]) => [
    [operation, value, cue],
    [operation, value * 100, cue],
  ]);
}

function listBinaryCandidates(quantity: Quantity, first: Operand, second: Operand): Candidate[] {
  const { unit, direction } = quantity;
  const isSameStep = first.position !== undefined && first.position.step === second.position?.step;
  const isSameColumn = isSameStep && first.position?.column === second.position?.column;
  const isSameRowSet = isSameStep && first.position?.rowSet === second.position?.rowSet;
  if ((isSameStep && !isSameColumn && !isSameRowSet) || (isSameColumn && first.isTotal)) return [];
  if ((first.isQuotient || second.isQuotient) && !isSameColumn) return [];
  const relations = [first.relation, second.relation];
  if (relations.includes("adjacent") && !relations.includes("anchor")) return [];
  if (isSameColumn && second.isTotal) return listTotalCandidates(quantity, first.value, second);

  const [a, b] = [first.value, second.value];
  const areRates = first.isRate && second.isRate;
  if (unit === "multiple") return [["ratio", a / b]];
  const candidates: Candidate[] = [];
  if (isSameRowSet && first.isTotal && first.cells.length === second.cells.length) {
    const weightedSum = first.cells.reduce(
      (sum, { value }, index) => sum + value * (second.cells[index]?.value ?? 0),
      0,
    );
    const average: Candidate[] = [["average", weightedSum / b, "weighted"]];
    candidates.push(...(unit === "percent" ? withPercentScales(average) : average));
  }
  if (unit === "percent") {
    const periodCount = isSameColumn ? (first.cells[0]?.row ?? 0) - (second.cells[0]?.row ?? 0) : 0;
    if (periodCount > 1) candidates.push(["change", 100 * ((a / b) ** (1 / periodCount) - 1), "compound"]);
    // A loss that shrinks can be worded as a rise or as a fall.
    const changes = b < 0 ? [a - b, b - a] : [a - b];
    candidates.push(...changes.map((change): Candidate => ["change", (100 * change) / b, "change"]));
    const isQuotedPart = first.isQuoted && second.isQuoted && a < b;
    // A change can also be a column of differences divided by its base.
    if (!direction || (!isSameColumn && a < b))
      candidates.push(["ratio", (100 * a) / b, isSameColumn && !isQuotedPart ? "proportion" : undefined]);
    if (areRates) candidates.push(...withPercentScales([["difference", a - b]]));
    if (!isSameColumn) candidates.push(["ratio", (100 * a) / (a + b), "share"]);
    return candidates;
  }
  candidates.push(["difference", a - b]);
  const areNamed = !isSameColumn || !(first.isImplicit || second.isImplicit);
  if (areNamed && new Set(first.cells).isDisjointFrom(new Set(second.cells))) candidates.push(["sum", a + b, "sum"]);
  // "3.2 points" between two fractions.
  if (areRates && Math.max(a, b) <= 1) candidates.push(["difference", 100 * (a - b)]);
  if (!isSameColumn) candidates.push(["ratio", a / b, "average"], ["product", a * b]);
  if (!isSameColumn && second.isRate && !first.isRate) {
    const rate = b <= 1 ? b : b / 100;
    candidates.push(["product", a * rate], ["product", a * (1 - rate), "remainder"]);
  }
  return candidates;
}

/** What `part` can be compared with in its column: the total, the rest of it, or the mean. */
function listTotalCandidates(
  { unit, direction }: Quantity,
  part: number,
  { value: total, cells }: Operand,
): Candidate[] {
  const mean = total / cells.length;
  if (unit === "multiple") return [["ratio", part / mean, "average"]];
  if (unit !== "percent") {
    return [
      ["difference", total - part, "remainder"],
      ["difference", part - mean, "average"],
    ];
  }
  const change: Candidate = ["change", 100 * (part / mean - 1), "average"];
  if (direction) return [change];
  return [["ratio", (100 * part) / total], ["ratio", 100 - (100 * part) / total, "remainder"], change];
}
