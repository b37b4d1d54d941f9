import type { Entity, Metric } from "@/core/semantic/semantic-model";
import type { Expression, FieldReference, Predicate } from "@/core/semantic/semantic-query";
import { createNewValueTest, type InferredField, type SampledValue } from "./evidence";
import { createNamePattern, toPhrase } from "./names";

export const statusName = createNamePattern("(?:status|state|stage|outcome|result)$", "状态|阶段|结果");
export const maxStatusCount = 25;
/** Each outcome's pattern matches a whole status, so that "not refunded" and "refund requested" do not count. */
const outcomes: { name: string; synonyms: string[]; pattern: RegExp; opposite?: RegExp }[] = [
  {
    name: "win rate",
    synonyms: ["赢单率"],
    pattern: /^(?:closed )?won$|^win$|^赢单$/,
    opposite: /^(?:closed )?lost$|^loss$|^[输丢]单$/,
  },
  { name: "refund rate", synonyms: ["退款率"], pattern: /^refunded$|^已?退款$/ },
  { name: "return rate", synonyms: ["退货率"], pattern: /^returned$|^已?退货$/ },
  { name: "cancellation rate", synonyms: ["cancel rate", "取消率"], pattern: /^cancell?ed$|^已?取消$/ },
  { name: "churn rate", synonyms: ["流失率"], pattern: /^churned$|^已?流失$/ },
  { name: "conversion rate", synonyms: ["转化率"], pattern: /^converted$|^已?转化$/ },
  { name: "completion rate", synonyms: ["完成率"], pattern: /^completed?$|^已?完成$/ },
  { name: "success rate", synonyms: ["成功率"], pattern: /^(?:success|successful|succeeded)$|^成功$/ },
  { name: "failure rate", synonyms: ["失败率"], pattern: /^(?:failed|failure|fail)$|^失败$/ },
];

/** The money of a row with such a status was never received, or was paid back. */
export const reversedStatus =
  /^(?:cancell?ed|refunded|returned|void(?:ed)?|reversed|charged back|(?:payment )?(?:failed|failure|declined)|rejected)$|^已?(?:取消|退款|退货|作废)$|^(?:支付)?失败$/;

const debitText = /^(?:debit|dr|d|withdrawal|expense|out|outflow|支出|支|借|借方)$/;
const creditText = /^(?:credit|cr|c|deposit|income|in|inflow|收入|收|贷|贷方)$/;
const signName = createNamePattern(
  "type|kind|direction|side|flow|dr|cr|debit|credit|dc|indicator",
  "类型|收支|借贷|方向",
);
/** "Debit" and "credit" are also kinds of card. */
const cardName = createNamePattern("card|payment|funding|method|account", "卡|支付");
const amountName = createNamePattern(
  "^(?:(?:transaction|txn|net) )?(?:amount|amt|value)(?: [a-z]{3})?$",
  "^(?:交易)?金额$",
);
const debitName = createNamePattern(
  "^(?:debits?|withdrawals?|(?:money|paid) out|outflow)(?: amount)?$",
  "^(?:支出|借方)(?:金额)?$",
);
const creditName = createNamePattern(
  "^(?:credits?|deposits?|(?:money|paid) in|inflow)(?: amount)?$",
  "^(?:收入|贷方)(?:金额)?$",
);
const ledgerName = createNamePattern(
  "transactions?|statements?|ledger|bank|checking|payee|merchant|balance|description|memo",
  "流水|账单|摘要|余额",
);

export const createFieldReference = (entity: string, name: string): FieldReference => ({ type: "field", entity, name });

export function createArithmetic(
  left: Expression | number,
  operator: "+" | "-" | "*" | "/",
  right: Expression | number,
): Expression {
  const toExpression = (value: Expression | number): Expression =>
    typeof value === "number" ? { type: "literal", value } : value;
  return { type: "arithmetic", operator, args: [toExpression(left), toExpression(right)] };
}

export const createSum = (value: Expression, filter?: Predicate): Expression => ({
  type: "aggregate",
  name: "sum",
  args: [value],
  filter,
});

export const replaceNullByZero = (value: Expression): Expression => ({
  type: "function",
  name: "coalesce",
  args: [value, { type: "literal", value: 0 }],
});

export const listMatches = ({ evidence }: InferredField, pattern: RegExp): SampledValue[] =>
  evidence.values.filter((value) => pattern.test(toPhrase(String(value))));

export const formatValues = (values: SampledValue[]): string =>
  values.map((value) => JSON.stringify(value)).join(" or ");

/** The sentence that says which cancelled or refunded rows a total of these fields' table includes, if it has any. */
export function describeReversedRows(fields: InferredField[]): string | undefined {
  for (const inferred of fields) {
    const { field, evidence } = inferred;
    const values =
      field.valueType === "text" && statusName.test(evidence.phrase) ? listMatches(inferred, reversedStatus) : [];
    if (values.length > 0) return describeCountedRows(field.name, values);
  }
  return undefined;
}

export function describeCountedRows(statusField: string, values: SampledValue[]): string {
  return `Rows whose ${statusField} is ${formatValues(values.toSorted())} count unless a filter excludes them.`;
}

/** The percentage of rows with each well-known status, and with each flag set. `getOwner` gives the entity to count. */
export function inferRates(fields: InferredField[], getOwner: (field: InferredField) => Entity): Metric[] {
  return fields.flatMap((inferred): Metric[] => {
    const { field, evidence } = inferred;
    const owner = getOwner(inferred);
    const reference = createFieldReference(owner.name, field.name);
    const unit = { type: "percent", scale: 100 } as const;
    if (field.valueType === "boolean") {
      const flag = evidence.phrase.replace(/^(?:is|has|was) |^是否| (?:flag|yn)$/g, "");
      const outcome = outcomes.find(({ pattern }) => pattern.test(flag));
      const name = outcome?.name ?? (/\p{sc=Han}/u.test(flag) ? `${flag}率` : `${flag} rate`);
      const expression = createArithmetic(100, "*", { type: "aggregate", name: "avg", args: [reference] });
      const message = `The ${name} is the percentage of rows where ${field.name} is true, of those where it has a value.`;
      return [{ name, synonyms: outcome?.synonyms, expression, unit, assumption: { message } }];
    }
    if (field.valueType !== "text" || !statusName.test(evidence.phrase) || evidence.values.length > maxStatusCount)
      return [];
    const countRows = (values?: SampledValue[]): Expression => ({
      type: "aggregate",
      name: "count",
      args: [],
      entity: owner.name,
      filter: values && { type: "in", values, args: [reference] },
    });
    return outcomes.flatMap(({ name, synonyms, pattern, opposite }) => {
      const values = listMatches(inferred, pattern);
      if (values.length === 0) return [];
      inferred.mismatch = createNewValueTest(evidence);
      const opposites = opposite ? listMatches(inferred, opposite) : [];
      const decided = opposites.length > 0 ? [...values, ...opposites] : undefined;
      const expression = createArithmetic(createArithmetic(100, "*", countRows(values)), "/", countRows(decided));
      const base = decided ? `those where it is ${formatValues(decided)}` : "all";
      const message = `The ${name} is the percentage of ${owner.source.type === "grouped" ? owner.label : "rows"} whose ${field.name} is ${formatValues(values)}, of ${base}.`;
      return { name, synonyms, expression, unit, assumption: { message } };
    });
  });
}

interface Flow {
  expression: Expression;
  description: string;
}

function isSignColumn(inferred: InferredField): boolean {
  const { phrase, values } = inferred.evidence;
  if (
    inferred.field.valueType !== "text" ||
    !signName.test(phrase) ||
    cardName.test(phrase) ||
    values.length > maxStatusCount
  )
    return false;
  const [debits, credits] = [listMatches(inferred, debitText), listMatches(inferred, creditText)];
  const hasOnlyLetters = values.every((value) => String(value).length === 1);
  return (
    debits.length > 0 &&
    credits.length > 0 &&
    (debits.length + credits.length) * (hasOnlyLetters ? 1 : 2) >= values.length
  );
}

/** Money out and money in, from a debit/credit column, from a column for each, or from the sign of the amount. */
function findFlows(entity: Entity, fields: InferredField[]): [spending: Flow, income: Flow] | undefined {
  const findMeasure = (pattern: RegExp): InferredField | undefined =>
    fields.find(({ field, evidence }) => field.role === "measure" && pattern.test(evidence.phrase));
  const toReference = ({ field }: InferredField): FieldReference => createFieldReference(entity.name, field.name);
  const toMagnitude = (value: Expression): Expression => ({ type: "function", name: "abs", args: [value] });
  const [debit, credit, amount] = [findMeasure(debitName), findMeasure(creditName), findMeasure(amountName)];
  if (debit && credit) {
    const toFlow = (side: InferredField): Flow => ({
      expression: toMagnitude(createSum(toReference(side))),
      description: `the sum of ${side.field.name}`,
    });
    return [toFlow(debit), toFlow(credit)];
  }
  if (!amount) return undefined;
  const { name } = amount.field;
  const hasNegatives = amount.evidence.values.some((value) => /^\W*[-(]/.test(String(value)));
  const sign = fields.find(isSignColumn);
  if (sign) {
    sign.mismatch = createNewValueTest(sign.evidence);
    if (!hasNegatives) amount.field.signField = sign.field.name;
    const toFlow = (values: SampledValue[]): Flow => ({
      expression: toMagnitude(createSum(toReference(amount), { type: "in", values, args: [toReference(sign)] })),
      description: `the sum of ${name} where ${sign.field.name} is ${formatValues(values)}`,
    });
    return [toFlow(listMatches(sign, debitText)), toFlow(listMatches(sign, creditText))];
  }
  const isLedger = [toPhrase(entity.name), ...fields.map(({ evidence }) => evidence.phrase)].some((phrase) =>
    ledgerName.test(phrase),
  );
  // In a list of sales, and on a card statement, the negative amounts are a few refunds.
  const negativeRatio =
    amount.evidence.sample.filter((value) => /^\W*[-(]/.test(String(value))).length / amount.evidence.sample.length;
  if (!isLedger || !entity.timeField || negativeRatio < 0.3) return undefined;
  const sumWhere = (operator: "<" | ">"): Expression =>
    createSum(toReference(amount), {
      type: "compare",
      operator,
      args: [toReference(amount), { type: "literal", value: 0 }],
    });
  return [
    {
      expression: toMagnitude(sumWhere("<")),
      description: `the sum of the negative values of ${name}, without its sign`,
    },
    { expression: sumWhere(">"), description: `the sum of the positive values of ${name}` },
  ];
}

export function inferLedgerMetrics(entity: Entity, fields: InferredField[]): Metric[] {
  const [spending, income] = findFlows(entity, fields) ?? [];
  if (!spending || !income) return [];
  const net = createArithmetic(replaceNullByZero(income.expression), "-", replaceNullByZero(spending.expression));
  return [
    {
      name: "spending",
      synonyms: ["spend", "spent", "expenses", "支出"],
      expression: spending.expression,
      assumption: { message: `Spending is ${spending.description}.` },
    },
    {
      name: "income",
      synonyms: ["earnings", "earned", "收入"],
      expression: income.expression,
      assumption: { message: `Income is ${income.description}.` },
    },
    {
      name: "net cash flow",
      synonyms: ["cash flow", "净收入"],
      expression: net,
      assumption: { message: `Net cash flow is ${income.description}, less ${spending.description}.` },
    },
  ];
}
