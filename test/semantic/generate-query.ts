import * as fc from "fast-check";
import type { Expression, Output, Predicate, SemanticQuery, Stage } from "@/core/semantic/semantic-query";
import type { TimePeriod } from "@/core/semantic/time-period";
import { timeParts, timeUnits } from "@/core/sql/functions";
import { fieldValues } from "./dataset";

/** The fields of each group of joined entities, as `entity.field`. */
const subjects = {
  sales: {
    entities: ["customers", "orders", "items", "payments", "products"],
    texts: ["customers.region", "orders.status", "payments.method", "products.category", "tags.tag"],
    numbers: ["orders.amount", "items.quantity", "payments.amount", "products.price"],
    times: ["orders.ordered_at", "payments.paid_at"],
  },
  invoices: {
    entities: ["invoices", "invoice_lines"],
    texts: ["invoices.city", "invoices.channel", "invoice_lines.sku"],
    numbers: ["invoices.shipping", "invoice_lines.quantity"],
    times: [],
  },
  balances: {
    entities: ["balances"],
    texts: ["balances.account"],
    numbers: ["balances.balance"],
    times: ["balances.booked_on"],
  },
};

const periods: TimePeriod[] = [
  { type: "range", from: "2024-01-01", until: "2024-02-01" },
  { type: "range", from: "2024-04-01" },
  { type: "range", until: "2024-01-01" },
  { type: "range", from: "2024-01-01T03:00", until: "2024-03-10T07:30" },
  { type: "calendar", unit: "year", offset: -1 },
  { type: "calendar", unit: "month", offset: 0, count: 2 },
  { type: "trailing", unit: "day", count: 45 },
];

/** A column of the result so far. Only exact values are compared or sorted, since engines round differently. */
interface ResultColumn {
  name: string;
  isDimension: boolean;
  isNumber?: boolean;
  isExact: boolean;
  isBucket?: boolean;
}

function toField(path: string): Extract<Expression, { type: "field" }> {
  const [entity = "", name = ""] = path.split(".");
  return { type: "field", entity, name };
}

class QueryGenerator {
  private readonly subject;
  private columns: ResultColumn[] = [];
  private readonly usedNames = new Set<string>();
  private nameCount = 0;

  constructor(private readonly generate: fc.GeneratorValue) {
    this.subject = subjects[this.pick(["sales", "sales", "sales", "sales", "invoices", "balances"] as const)];
  }

  generateQuery(): SemanticQuery {
    const isList = this.isChosen(6);
    const dimensions = this.repeat(isList ? 1 : 0, 2, () => this.generateDimension());
    const measures = isList ? [] : this.repeat(1, 3, () => this.generateMeasure());
    const entity = isList || this.isChosen(5) ? this.pick(this.subject.entities) : undefined;
    const filter = this.isChosen(2) ? this.generatePredicate(2) : undefined;
    const hasFilter = filter !== undefined || JSON.stringify(measures).includes('"filter"');
    return {
      entity,
      dimensions,
      measures,
      filter,
      distinct: isList && this.isChosen(2),
      dropUnmatched: !hasFilter && this.isChosen(3),
      ignoreDefaultFilters: this.isChosen(8),
      stages: this.repeat(0, 4, () => this.generateStages()).flat(),
    };
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[this.generate(generateIndex) % items.length] as Item;
  }

  private isChosen(oneIn: number): boolean {
    return this.generate(generateIndex) % oneIn === oneIn - 1;
  }

  private repeat<Item>(min: number, max: number, create: () => Item): Item[] {
    return Array.from({ length: min + (this.generate(generateIndex) % (max - min + 1)) }, create);
  }

  /** Some names are those of stored columns, which an alias must not capture. */
  private addColumn(column: Omit<ResultColumn, "name">): string {
    const candidate = this.pick(["amount", "status", "id", "value", "order", "", "", ""]);
    const name = candidate && !this.usedNames.has(candidate) ? candidate : `column_${++this.nameCount}`;
    this.usedNames.add(name);
    this.columns.push({ ...column, name });
    return name;
  }

  private generateDimension(): Output {
    const { texts, numbers, times } = this.subject;
    const kind = this.pick(times.length > 0 ? ["text", "text", "bucket", "bucket", "part", "bin"] : ["text", "bin"]);
    const isNumber = kind === "bin" || kind === "part";
    const name = this.addColumn({ isDimension: true, isExact: true, isNumber, isBucket: kind === "bucket" });
    if (kind === "text") return { name, expression: toField(this.pick(texts)) };
    if (kind === "bin") return { name, expression: { type: "bin", width: 10, args: [toField(this.pick(numbers))] } };
    const path = this.pick(times);
    const args: [Expression] = [toField(path)];
    if (kind === "part") return { name, expression: { type: "timePart", part: this.pick(timeParts), args } };
    return { name, expression: { type: "timeBucket", unit: this.pick([...timeUnits, "month", "month"]), args } };
  }

  private generateAggregate(): { expression: Expression; isExact: boolean } {
    const { entities, texts, numbers } = this.subject;
    const filter = this.isChosen(4) ? this.generatePredicate(1) : undefined;
    const special = this.subject === subjects.balances ? "closing" : this.subject === subjects.sales ? "metric" : "sum";
    const name = this.pick([
      "rows",
      "rows",
      "sum",
      "sum",
      "avg",
      "min",
      "max",
      "count",
      "countDistinct",
      special,
    ] as const);
    const isExact = name !== "avg";
    if (name === "metric") return { isExact, expression: { type: "metric", name: "revenue", filter } };
    if (name === "rows") {
      return {
        isExact,
        expression: { type: "aggregate", name: "count", args: [], entity: this.pick(entities), filter },
      };
    }
    const args = [toField(this.pick(name === "countDistinct" ? texts : numbers))];
    return { isExact, expression: { type: "aggregate", name, args, filter } };
  }

  private generateMeasure(): Output {
    let { expression, isExact } = this.generateAggregate();
    if (this.isChosen(5)) {
      const [operator, right] = [this.pick(["+", "-", "*", "/"] as const), this.generateAggregate()];
      expression = { type: "arithmetic", operator, args: [expression, right.expression] };
      isExact &&= right.isExact && operator !== "/";
    }
    return { name: this.addColumn({ isDimension: false, isNumber: true, isExact }), expression };
  }

  private generateComparison(left: Expression): Predicate {
    const operator = this.pick(["=", "<>", "<", "<=", ">", ">="] as const);
    return { type: "compare", operator, args: [left, { type: "literal", value: this.pick([0, 1, 2, 10]) }] };
  }

  private generatePredicate(depth: number): Predicate {
    const { texts, numbers, times } = this.subject;
    const kind = this.pick([
      ...["in", "in", "compare", "isMissing", "matchText"],
      ...(times.length > 0 ? ["inPeriod", "inPeriod"] : []),
      ...(this.subject === subjects.sales ? ["isDeleted"] : []),
      ...(depth > 0 ? ["and", "and", "or", "not", "not"] : []),
    ]);
    const text = toField(this.pick(texts));
    switch (kind) {
      case "and":
      case "or":
        return { type: kind, operands: this.repeat(2, 3, () => this.generatePredicate(depth - 1)) };
      case "not":
        return { type: "not", operands: [this.generatePredicate(depth - 1)] };
      case "compare":
        return this.generateComparison(toField(this.pick(numbers)));
      case "isMissing":
        // The evaluator has no rule for an empty list, so the list field, which is the fifth, is left out.
        return { type: "isMissing", args: [toField(this.pick([...texts.slice(0, 4), ...numbers, ...times]))] };
      case "isDeleted":
        return {
          type: "in",
          values: [this.isChosen(2)],
          args: [toField(this.pick(["items.is_deleted", "customers.is_deleted"]))],
        };
      case "inPeriod":
        return { type: "inPeriod", period: this.pick(periods), args: [toField(this.pick(times))] };
      case "matchText": {
        const pattern = {
          text: this.pick(["A", "o", "s", "%"]),
          position: this.pick(["start", "end", "anywhere"] as const),
        };
        return { type: "matchText", pattern, args: [text] };
      }
      default: {
        const values = this.repeat(1, 2, () => this.pick(fieldValues[text.name as keyof typeof fieldValues]));
        return { type: "in", values, args: [text] };
      }
    }
  }

  private generateStages(): Stage[] {
    const { columns } = this;
    const dimensions = columns.filter(({ isDimension }) => isDimension);
    const numbers = columns.filter(({ isNumber, isExact }) => isNumber && isExact);
    const buckets = columns.filter(({ isBucket }) => isBucket);
    const exactColumns = columns.filter(({ isExact }) => isExact);
    if (exactColumns.length === 0) return [];
    const type = this.pick([
      ...(["page", "rank"] as const),
      ...(numbers.length > 0 ? (["filter", "derive", "share", "aggregate"] as const) : []),
      ...(numbers.length > 0 && buckets.length > 0 ? (["change", "change", "running", "running"] as const) : []),
    ]);
    const key = { name: this.pick(exactColumns).name, descending: this.isChosen(2) };
    const partitionBy = dimensions.filter(() => this.isChosen(3)).map(({ name }) => name);
    const addNumber = (isExact: boolean): string => this.addColumn({ isDimension: false, isNumber: true, isExact });
    if (type === "rank") return [{ type, name: addNumber(true), partitionBy, orderBy: [key] }];
    if (type === "page") {
      // Every exact column breaks ties, so that the page is determined.
      const keys = [key, ...exactColumns.filter(({ name }) => name !== key.name).map(({ name }) => ({ name }))];
      const limit: Stage = { type: "limit", count: this.pick([1, 3, 8]), offset: this.pick([0, 0, 2]) };
      return this.isChosen(3) ? [{ type: "sort", keys }] : [{ type: "sort", keys }, limit];
    }
    const measure = this.pick(numbers).name;
    const output: Expression = { type: "output", name: measure };
    switch (type) {
      case "filter": {
        const predicate = this.generateComparison(output);
        return [{ type, predicate: this.isChosen(3) ? { type: "not", operands: [predicate] } : predicate }];
      }
      case "derive": {
        const args: [Expression, Expression] = [output, { type: "output", name: this.pick(numbers).name }];
        return [{ type, name: addNumber(true), expression: { type: "arithmetic", operator: "-", args } }];
      }
      case "share":
        return [{ type, name: addNumber(false), measure, partitionBy }];
      case "change": {
        const form = this.pick(["previous", "difference", "percent"] as const);
        const [time, periodCount] = [this.pick(buckets).name, this.pick([1, 1, 2, 12])];
        return [{ type, name: addNumber(form !== "percent"), measure, time, periodCount, form }];
      }
      case "running": {
        const aggregate = this.pick(["sum", "avg", "min", "max"] as const);
        const [time, periodCount] = [this.pick(buckets).name, this.pick([undefined, 1, 3])];
        return [{ type, name: addNumber(aggregate !== "avg"), measure, time, aggregate, periodCount }];
      }
      case "aggregate": {
        this.columns = dimensions.filter(({ name }) => partitionBy.includes(name));
        const name = this.pick(["sum", "avg", "max", "count"] as const);
        return [
          {
            type,
            dimensions: partitionBy.map((name) => ({ name, expression: { type: "output", name } })),
            measures: [{ name: addNumber(name !== "avg"), expression: { type: "aggregate", name, args: [output] } }],
          },
        ];
      }
    }
  }
}

function generateIndex(): fc.Arbitrary<number> {
  return fc.noBias(fc.nat(27_719));
}

/** A valid query over the model of `generateDataset`. */
export function generateQuery(generate: fc.GeneratorValue): SemanticQuery {
  return new QueryGenerator(generate).generateQuery();
}
