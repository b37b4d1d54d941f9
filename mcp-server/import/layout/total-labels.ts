import type { RawCell } from "../raw-table";

const totalWords = [
  "(?:grand |sub-? ?|sous-)?total[set]?|sum|(?:zwischen|end|gesamt)?summe|gesamt(?:ergebnis|betrag)?|(?:sub|eind)?totaal",
  "(?:del)?summ?a|delsum|somme|razem|celkem|yhteensä|toplam|összesen|итого|всего|合计|总计|小计|合計|總計|小計|합계",
].join("|");
const totalLabelPattern = new RegExp(`^(?:${totalWords}) ?[:：]?$`, "i");
const containsTotalPattern = new RegExp(
  `^(?:${totalWords}|all|overall)(?:$|[ :：(])| (?:(?:sub)?totals?|ergebnis|summe):?$`,
  "i",
);
const groupTotal = /^(?:(?:sub)?total(?: for)?|summe) (.+)|^(.+) (?:(?:sub)?totals?|ergebnis|summe)$/i;
const averageWords = "average|avg|mean|durchschnitt|mittelwert|moyenne|promedio|média|gemiddelde|平均值?";
export const averageLabelPattern = new RegExp(`^(?:${averageWords})[.:]?$`, "i");
/** Also `Average sales` and `Monthly average`. These can be names, so the row's numbers must confirm them. */
export const averagePhrasePattern = new RegExp(`^(?:${averageWords})(?:$|[ .:(])| (?:average|avg|mean):?$`, "i");
export const statisticLabelPattern = new RegExp(
  `^(?:${averageWords}|median|min(?:imum)?|max(?:imum)?|count)[.:]?$`,
  "i",
);
export const grandTotalPattern = /^(?:grand total|gesamtergebnis|total général|total general|总计|總計):?$/i;
export const balanceLabelPattern =
  /^(?:(?:opening|closing|beginning|starting|ending) balance|balance (?:brought|carried) forward|(?:anfangs|end)saldo)\b/i;
const anyLabel = new RegExp(
  [containsTotalPattern, statisticLabelPattern, balanceLabelPattern].map(({ source }) => source).join("|"),
  "i",
);
const resultWords = [
  String.raw`(?:net|gross|operating|pre-?tax)(?: \w+)? (?:income|profit|loss|earnings|result|margin)`,
  "net(?: (?:sales|revenues?|pay|cash ?flow|assets|worth|savings|change|surplus|balance|amount|total))?",
  String.raw`total(?: \w+)? (?:income|revenues?|sales|expenses?|expenditures?|costs?|spending|credits|debits)`,
  String.raw`(?:income|profit|earnings) (?:before|after) [\w ]+|profit(?: margin)?|surplus|deficit|difference|ebit(?:da)?`,
  "gewinn|(?:jahres)?überschuss|(?:betriebs|jahres)?ergebnis|résultat(?: net)?|bénéfice|beneficio(?: neto)?|净利润",
].join("|");
const resultLabelPattern = new RegExp(
  String.raw`^(?:${resultWords})(?: ?[/(] ?\(?(?:loss|deficit|%)\)?| %)?[:：]?$`,
  "i",
);
const incomeLabelPattern =
  /revenue|sales|income|turnover|salary|gross|umsatz|erlös|einnahme|ventes|chiffre d|ingreso|ventas|收入/i;

/** Whether `cell` labels a row that a financial statement derives from other rows. */
export function isResultLabel(cell: RawCell | undefined): cell is string {
  return typeof cell === "string" && !isNumericText(cell) && resultLabelPattern.test(cell);
}

/** Whether `cell` labels a row at which a statement's calculation can start. */
export function isIncomeLabel(cell: RawCell | undefined): boolean {
  return typeof cell === "string" && (incomeLabelPattern.test(cell) || resultLabelPattern.test(cell));
}

export function hasAggregateLabel(cell: RawCell | undefined): boolean {
  return typeof cell === "string" && !isNumericText(cell) && anyLabel.test(cell);
}

/** Whether `cell` may label a row of totals, averages or other statistics. */
export function hasSummaryLabel(cell: RawCell | undefined): boolean {
  return typeof cell === "string" && !isNumericText(cell) && (anyLabel.test(cell) || averagePhrasePattern.test(cell));
}

/** A prefilter, so that the label patterns do not run on most ids, amounts and dates. */
function isNumericText(text: string): boolean {
  return text.charCodeAt(0) <= 57 && text.charCodeAt(text.length - 1) <= 57;
}

export function isTotalLabel(cell: RawCell | undefined): boolean {
  return totalLabelPattern.test(String(cell));
}

/** The group that a label such as `East Total` or `Total for East` closes. */
export function parseSubtotalGroup(cell: RawCell | undefined): string | undefined {
  const match = typeof cell === "string" ? groupTotal.exec(cell) : null;
  return match?.[1] ?? match?.[2];
}
