import type { Entity } from "@/core/semantic/semantic-model";
import {
  createWarning,
  type InferredField,
  listNumbers,
  mergeAssumptions,
  type TableEvidence,
  toNumber,
} from "./evidence";
import { createNamePattern, toPhrase } from "./names";
import { describeReversedRows } from "./table-metrics";

/** The fields of a table that revenue and cost are computed from, by name. */
export interface SalesColumns {
  /** The rows are sales, as opposed to products, stock or purchases. */
  isSales: boolean;
  /** Says that cancelled or refunded rows count, if the table has any. */
  reversalNote?: string;
  quantity?: string;
  price?: string;
  discount?: string;
  /** The cost of one unit if the field is non-additive, and otherwise of the row. */
  cost?: string;
  /** A stored amount that is named as revenue. */
  revenue?: string;
  /** A stored amount with a general name, such as `total`. */
  total?: string;
  profit?: string;
}

const linePrefix = "(?:(?:line ?item|line|item|product|order|sales?) )?";
const currencySuffix = "(?: (?:usd|eur|gbp|cny|jpy|(?:in )?cents))?";
const createRolePattern = (english: string, chinese: string): RegExp =>
  new RegExp(`^${linePrefix}(?:${english})${currencySuffix}$|^(?:商品|产品)?(?:${chinese})$`);

const rolePatterns = {
  quantity: createRolePattern(
    "(?:quantity|qty|units)(?: (?:sold|ordered|purchased))?",
    "数量|销量|销售数量|购买数量|件数",
  ),
  price: createRolePattern("(?:(?:unit|selling|retail|list) )?price(?: (?:each|per unit))?", "单价|售价|价格|销售单价"),
  discount: createRolePattern("discount(?: (?:rate|pct|percent|percentage|amount))?", "折扣率|折扣金额|优惠金额|折扣"),
  cost: createRolePattern(
    "(?:(?:unit|total|standard) )?cost(?: (?:price|each|per unit))?|(?:buy|purchase) price|cogs",
    "成本|单位成本|成本价|进价|总成本",
  ),
  revenue: createRolePattern(
    "(?:(?:total|net) )?(?:revenue|sales)(?: amount)?|(?<=sales? )amount|(?<=line )(?:total|amount)|extended price",
    "销售额|销售金额|营业额|营收|销售收入",
  ),
  total: createRolePattern(
    "(?:grand )?total(?: (?:amount|price))?|amount(?: paid)?",
    "金额|总金额|订单金额|实付金额|总价|合计",
  ),
  profit: createRolePattern("(?:(?:gross|total) )?profit", "利润|毛利"),
};
const salesTableName = createNamePattern("sales?|orders?|invoices?|receipts?|bookings?|line ?items?", "销售|订单");
const otherTableName = createNamePattern(
  "purchase orders?|purchasing|po|suppliers?|supply|expenses?|refunds?|returns?|inventory|stock|carts?|quotes?|budgets?",
  "采购|库存|退货|费用",
);
const buyerName = createNamePattern(
  "customer|client|buyer|^(?:order|invoice|sale|receipt) (?:id|no|number|date)|lineitem|sold",
  "客户|订单|销售",
);

export function findSalesColumns(table: TableEvidence, entity: Entity, fields: InferredField[]): SalesColumns {
  const [quantity, price, discount, cost, revenue, total, profit] = Object.values(rolePatterns).map((pattern) =>
    fields.find(({ field, evidence }) => field.role === "measure" && pattern.test(evidence.phrase)),
  );
  const tablePhrase = toPhrase(entity.name);
  const hasBuyer = fields.some(({ evidence }) => buyerName.test(evidence.phrase));
  const hasSaleShape =
    quantity && price
      ? hasBuyer || entity.timeField !== undefined
      : hasBuyer && (quantity || /\b(?:payments?|purchases?)\b/.test(tablePhrase));
  const isProductList = /^(?:products?|items?|parts?|产品|商品)$/.test(tablePhrase) && !hasBuyer;
  const isSales =
    !otherTableName.test(tablePhrase) &&
    !isProductList &&
    Boolean(salesTableName.test(tablePhrase) || hasSaleShape || (revenue && (quantity || cost)));

  const readColumn = (inferred: InferredField): number[] =>
    table.rows.map((row) => toNumber(row[fields.indexOf(inferred)]));
  if (cost && price && !/total|cogs|总/.test(cost.evidence.phrase) && cost.field.additivity === "additive") {
    // The cost of a whole line grows with the quantity, and so exceeds the price of one unit.
    const [costs, prices, quantities] = [readColumn(cost), readColumn(price), quantity && readColumn(quantity)];
    const indexes = [...costs.keys()].filter((index) => (quantities?.[index] ?? 2) > 1);
    const lowerCount = indexes.filter((index) => (costs[index] as number) <= (prices[index] as number)).length;
    if (quantity && lowerCount >= indexes.length * 0.8) cost.field.additivity = "non-additive";
  }
  if (discount && isSales && !discount.field.unit) resolveDiscountUnit(discount);
  const getName = (inferred: InferredField | undefined): string | undefined => inferred?.field.name;
  return {
    isSales,
    reversalNote: isSales ? describeReversedRows(fields) : undefined,
    quantity: getName(quantity),
    price: getName(price),
    // In Chinese a 折扣 of 0.9 is the part that is paid, and in other exports the part that is not.
    discount:
      discount?.evidence.phrase === "折扣" && listNumbers(discount.evidence).every((value) => value >= 0.5)
        ? undefined
        : getName(discount),
    cost: getName(cost),
    revenue: getName(revenue),
    total: getName(total),
    profit: getName(profit),
  };
}

/** A bare `discount` of 10 may be 10% or an amount. Percentages are round numbers below 100. */
function resolveDiscountUnit({ field, evidence }: InferredField): void {
  const numbers = listNumbers(evidence);
  if (numbers.every((value) => value === 0)) return;
  const isPercent =
    /rate|率/.test(evidence.phrase) || numbers.every((value) => value >= 0 && value < 100 && value % 5 === 0);
  if (isPercent) Object.assign(field, { unit: { type: "percent", scale: 100 }, additivity: "non-additive" });
  const message = `${field.name} could be a percentage or an amount, and is read as ${isPercent ? "a percentage" : "an amount"}.`;
  field.assumption = mergeAssumptions(field.assumption, createWarning(message));
}
