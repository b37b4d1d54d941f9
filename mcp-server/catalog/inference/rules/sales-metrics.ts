import type { Join } from "@/core/contract/schema";
import type { Field, Metric } from "@/core/semantic/semantic-model";
import type { Expression } from "@/core/semantic/semantic-query";
import { findCurrencyField } from "./infer-cents";
import type { TableInference } from "./infer-table";
import type { SalesColumns } from "./sales-columns";
import { createArithmetic, createFieldReference, createSum, replaceNullByZero } from "./table-metrics";

interface Term {
  expression: Expression;
  /** The formula in words. */
  text: string;
}

interface FieldTerm extends Term {
  field: Field;
}

export interface OwnedMetric extends Metric {
  /** The table that the metric was inferred for. */
  table: string;
}

type Role = Exclude<keyof SalesColumns, "isSales" | "reversalNote">;

function findTerm({ entity, sales }: TableInference, role: Role, isQualified = false): FieldTerm | undefined {
  const fieldName = findCurrencyField(entity, sales[role]);
  const field = entity.fields.find(({ name }) => name === fieldName);
  if (!field) return undefined;
  const text = isQualified ? `${entity.name}.${field.name}` : field.name;
  return { field, expression: createFieldReference(entity.name, field.name), text };
}

const multiply = (left: Term, right: Term): Term => ({
  expression: createArithmetic(left.expression, "*", right.expression),
  text: `${left.text} × ${right.text}`,
});

function applyDiscount(gross: Term, discount: FieldTerm | undefined): Term {
  if (!discount) return gross;
  const { unit, grainEntity } = discount.field;
  const value = replaceNullByZero(discount.expression);
  if (unit?.type === "percent") {
    const fraction = unit.scale === 1 ? value : createArithmetic(value, "/", 100);
    return multiply(gross, {
      expression: createArithmetic(1, "-", fraction),
      text: `(1 − ${discount.text}${unit.scale === 1 ? "" : "%"})`,
    });
  }
  // A discount on a whole order cannot be attributed to its lines.
  if (grainEntity) return { ...gross, text: `${gross.text}, before ${discount.text}` };
  // Some programs store a discount as a negative amount.
  const amount: Expression = { type: "function", name: "abs", args: [value] };
  return { expression: createArithmetic(gross.expression, "-", amount), text: `${gross.text} − ${discount.text}` };
}

/** `isExact` is false for a total with a general name, which is used only if no table gives a better revenue. */
function inferTableSales(
  table: TableInference,
  parents: TableInference[],
): { metrics: Metric[]; isExact: boolean } | undefined {
  /** A value of the product or of the order is used only if exactly one parent table has it. */
  function findInParents(
    role: Role,
    test: (term: FieldTerm, parent: TableInference) => boolean,
  ): FieldTerm | undefined {
    const terms = parents.flatMap((parent) =>
      [findTerm(parent, role, true) ?? []].flat().filter((term) => test(term, parent)),
    );
    return terms.length === 1 ? terms[0] : undefined;
  }
  const isProduct = (_: FieldTerm, parent: TableInference): boolean => !parent.sales.isSales;
  const [quantity, stored, total] = [findTerm(table, "quantity"), findTerm(table, "revenue"), findTerm(table, "total")];
  // What a row says was charged is better evidence than today's list price.
  const price = findTerm(table, "price") ?? (total ? undefined : findInParents("price", isProduct));
  const discount =
    findTerm(table, "discount") ??
    findInParents("discount", ({ field }, { sales }) => sales.isSales && field.unit?.type === "percent");
  const gross = quantity && price && multiply(quantity, price);
  const line = stored ?? (gross && applyDiscount(gross, discount)) ?? total;
  if (!line) return undefined;

  const revenue = createSum(line.expression);
  const reversalNote = [table, ...parents].map(({ sales }) => sales.reversalNote).find(Boolean);
  function createMetric(name: string, synonyms: string[], expression: Expression, text: string): Metric {
    // "Revenue is the sum of revenue" would say nothing.
    const definition =
      text.toLowerCase() !== `the sum of ${name}` && `${name[0]?.toUpperCase()}${name.slice(1)} is ${text}.`;
    const message = [definition, name === "revenue" && reversalNote].filter(Boolean).join(" ");
    return { name, synonyms, expression, assumption: message ? { message } : undefined };
  }
  const metrics = [
    createMetric("revenue", ["sales", "turnover", "销售额", "营收", "营业额"], revenue, `the sum of ${line.text}`),
  ];
  if (gross && discount) {
    metrics.push(
      createMetric("gross revenue", ["gross sales"], createSum(gross.expression), `the sum of ${gross.text}`),
    );
  }

  const ownCost = findTerm(table, "cost");
  const unitCost = ownCost ? ownCost.field.additivity === "non-additive" && ownCost : findInParents("cost", isProduct);
  const cost = unitCost ? quantity && multiply(quantity, unitCost) : ownCost;
  if (cost) metrics.push(createMetric("cost", ["cogs", "成本"], createSum(cost.expression), `the sum of ${cost.text}`));
  const storedProfit = findTerm(table, "profit");
  const profit: Term | undefined = storedProfit
    ? { expression: createSum(storedProfit.expression), text: `the sum of ${storedProfit.text}` }
    : cost && {
        expression: createArithmetic(revenue, "-", createSum(cost.expression)),
        text: `the sum of ${line.text}, less the sum of ${cost.text}`,
      };
  if (profit) {
    const margin = createArithmetic(createArithmetic(100, "*", profit.expression), "/", revenue);
    metrics.push(createMetric("profit", ["gross profit", "利润", "毛利"], profit.expression, profit.text), {
      ...createMetric(
        "margin",
        ["profit margin", "gross margin", "利润率", "毛利率"],
        margin,
        `profit (${profit.text}) as a percentage of revenue`,
      ),
      unit: { type: "percent", scale: 100 },
    });
  }
  return { metrics, isExact: line !== total || quantity !== undefined };
}

/** Revenue, cost, profit and margin. A price, a unit cost or a discount rate may come from a table that the sales refer to. */
export function inferSalesMetrics(tables: TableInference[], joins: Join[]): OwnedMetric[] {
  const tablesByName = new Map(tables.map((table) => [table.entity.name, table]));
  const joinsByTable = Map.groupBy(joins, ({ from }) => from.table);
  const results = tables
    .filter(({ sales }) => sales.isSales)
    .flatMap((table) => {
      const { name } = table.entity;
      const parents = (joinsByTable.get(name) ?? []).flatMap(
        ({ to }) => (to.table !== name && tablesByName.get(to.table)) || [],
      );
      const result = inferTableSales(table, parents);
      return result ? { ...result, name } : [];
    });
  const exactResults = results.filter(({ isExact }) => isExact);
  return (exactResults.length > 0 ? exactResults : results).flatMap(({ name, metrics }) =>
    metrics.map((metric) => ({ ...metric, table: name })),
  );
}
