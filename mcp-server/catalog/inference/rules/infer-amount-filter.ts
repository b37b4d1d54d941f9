import type { Entity } from "@/core/semantic/semantic-model";
import { createNewValueTest, createWarning, type InferredField } from "./evidence";
import { findCurrencyField } from "./infer-cents";
import { createNamePattern, toPhrase } from "./names";
import type { SalesColumns } from "./sales-columns";
import {
  describeCountedRows,
  formatValues,
  listMatches,
  maxStatusCount,
  reversedStatus,
  statusName,
} from "./table-metrics";

const paymentTableName = createNamePattern(
  "payments?|charges|transactions?|payouts?|donations?",
  "支付|付款|收款|交易",
);
/** In a table of these, the reversed rows are the subject. */
const reversalTableName = createNamePattern("refunds?|returns?|disputes?|failed|failures?", "退款|失败");
const pendingStatus = /^(?:pending|processing|unpaid|authori[sz]ed|scheduled)$|^(?:待支付|未支付|处理中)$/;

/** In a table of payments, leaves the failed and reversed ones out of the totals of its amount. */
export function inferAmountFilter(
  entity: Entity,
  fields: InferredField[],
  { revenue, total }: SalesColumns,
): Entity["amountFilter"] {
  const tablePhrase = toPhrase(entity.name);
  if (!paymentTableName.test(tablePhrase) || reversalTableName.test(tablePhrase)) return undefined;
  const names = [revenue, total].flatMap((name) => [name, findCurrencyField(entity, name)]);
  const amountFields = [...new Set(names)].filter((name) => name !== undefined);
  if (amountFields.length === 0) return undefined;
  for (const status of fields) {
    const { field, evidence } = status;
    if (field.valueType !== "text" || !statusName.test(evidence.phrase) || evidence.values.length > maxStatusCount)
      continue;
    const excludedValues = listMatches(status, reversedStatus).toSorted();
    if (excludedValues.length === 0 || excludedValues.length === evidence.values.length) continue;
    status.mismatch = createNewValueTest(evidence);
    const pendingValues = listMatches(status, pendingStatus);
    const pendingNote = pendingValues.length > 0 ? ` ${describeCountedRows(field.name, pendingValues)}` : "";
    const message = `Rows whose ${field.name} is ${formatValues(excludedValues)} are left out of the amounts.${pendingNote}`;
    return { amountFields, statusField: field.name, excludedValues, assumption: createWarning(message) };
  }
  return undefined;
}
