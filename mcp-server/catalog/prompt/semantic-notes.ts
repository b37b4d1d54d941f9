import { hasImportAnnotation } from "@/core/contract/import-annotations";
import type { TableProfile } from "@/core/contract/schema";
import { decodeValue } from "@/core/semantic/decode-value";
import { findFormulaTable, formatFormula } from "@/core/semantic/formula/format-formula";
import { lowerSemanticQuery } from "@/core/semantic/lower-query";
import { getModelIndex } from "@/core/semantic/model-index";
import type { Entity, Field, Metric, SemanticModel } from "@/core/semantic/semantic-model";
import type { Expression } from "@/core/semantic/semantic-query";
import { listAggregates } from "@/core/semantic/traverse-query";
import { compileQuery } from "@/core/sql/compile-query";
import type { Dialect } from "@/core/sql/dialect";
import { createColumn, createValueTest } from "@/core/sql/expressions";
import type { SqlExpression } from "@/core/sql/select-query";
import type { TableNotes } from "./table-text";

const maxListedKeyCount = 20;

/** Says what the model knows about each table that its DDL does not show, in few tokens. */
export class SemanticNoteWriter {
  private readonly metricsByTable: Map<string | undefined, Metric[]>;

  constructor(
    private readonly model: SemanticModel,
    private readonly dialect: Dialect,
  ) {
    const metrics = model.metrics.filter((metric) => !metric.problem && !this.isFlagRate(metric));
    this.metricsByTable = Map.groupBy(metrics, (metric) => this.findMetricTable(metric));
  }

  describeTable(table: TableProfile): TableNotes {
    const index = getModelIndex(this.model);
    if (!index.hasEntity(table.name)) return { columns: new Map(), lines: [] };
    const entity = index.getEntity(table.name);
    const steps = index.graph.listSteps(entity.name).map((step) => ({ step, related: index.getEntity(step.to) }));
    const grouped = steps.find(({ related }) => related.source.type === "grouped")?.related;
    const lists = new Map(
      steps.flatMap(({ step, related: { source } }) =>
        source.type === "elements" ? [[step.join.to.columns[0], source.separator] as const] : [],
      ),
    );
    const jsonFields = Map.groupBy(
      entity.fields.filter(({ jsonPath }) => jsonPath),
      ({ column }) => column,
    );
    const fieldsByName = new Map(entity.fields.map((field) => [field.name, field]));

    const dividedFields = new Map(entity.fields.flatMap((field) => (field.divisor ? [[field.column, field]] : [])));

    const columns = new Map<string, string[]>();
    for (const { name, comment, secret } of table.columns) {
      const field = fieldsByName.get(name);
      if (!field || secret) continue;
      const separator = lists.get(name);
      const keys = jsonFields.get(name)?.slice(0, maxListedKeyCount);
      const divided = dividedFields.get(name);
      const notes = [
        divided && `${divided.name} is this / ${divided.divisor}.0`,
        this.describeEncoding(field, comment),
        ...this.describeAmount(field, comment),
        lists.has(name) && (separator ? `list separated by '${separator}'` : "JSON array"),
        keys && `JSON with ${keys.map(({ jsonPath = [] }) => jsonPath.join(".")).join(", ")}`,
      ];
      columns.set(
        name,
        notes.flatMap((note) => note || []),
      );
    }
    const lines = [
      grouped && this.describeGrain(grouped, entity),
      this.describeDefaultFilter(entity),
      this.describeAmountFilter(entity),
      ...(this.metricsByTable.get(entity.name) ?? []).map((metric) => this.describeMetric(metric, entity, grouped)),
    ];
    return { columns, lines: lines.flatMap((line) => line || []) };
  }

  private formatSql(expression: SqlExpression): string {
    return compileQuery({ select: [{ expression }] }, this.dialect).replace(/^SELECT /, "");
  }

  private formatNames(names: string[]): string {
    return names.map((name) => this.dialect.quoteIdentifier(name)).join(", ");
  }

  private describeEncoding(field: Field, comment: string | undefined): string | undefined {
    const { encoding } = field;
    if (!encoding) return undefined;
    const getSql = (): string => this.formatSql(decodeValue({ sql: createColumn(field.name), storedAs: field }, "UTC"));
    switch (encoding.type) {
      case "time": {
        const isReadable = encoding.formats.every((format) => /^(?:iso|native|year)$/.test(format));
        if (!isReadable) return `${encoding.isInstant ? "UTC time" : "time"}: ${getSql()}`;
        return encoding.isInstant && !hasImportAnnotation(comment, "utc") ? `UTC time: ${getSql()}` : undefined;
      }
      case "number":
        return encoding.removedText ? `number: ${getSql()}` : undefined;
      case "duration":
        return `hours: ${getSql()}`;
      case "trimmed":
        return encoding.spellings
          ? "letter case varies: group and compare by lower(trim())"
          : "has padded values: use trim()";
      case "boolean": {
        const { trueValues, falseValues } = encoding;
        const isPlain = trueValues.length + falseValues.length === 2 && trueValues[0] !== -1;
        return isPlain
          ? undefined
          : `true is ${trueValues.map((value) => this.dialect.formatLiteral(value)).join(" or ")}`;
      }
    }
  }

  private describeAmount(
    { unit, additivity, seriesFields = [], signField }: Field,
    comment?: string,
  ): (string | false)[] {
    const series = seriesFields.length > 0 ? ` of each ${this.formatNames(seriesFields)}` : "";
    const currency = unit?.type === "currency" && unit.field !== undefined && [unit.entity ?? [], unit.field].flat();
    return [
      unit?.type === "percent" && unit.scale === 1 && !hasImportAnnotation(comment, "percentFraction") && "0.25 is 25%",
      currency &&
        `several currencies: group by ${currency.map((name) => this.dialect.quoteIdentifier(name)).join(".")}`,
      unit?.type === "currency" &&
        unit.codesBySymbol !== undefined &&
        `several currencies: group by its symbol (${Object.keys(unit.codesBySymbol).join(" ")})`,
      additivity === "semi-additive" && `a level: take the latest${series}, never a sum over time`,
      signField !== undefined && `unsigned: ${this.formatNames([signField])} says debit or credit`,
    ];
  }

  private describeGrain({ key, label, source }: Entity, lines: Entity): string {
    const repeatedColumns = (source.type === "grouped" && source.repeatedColumns) || [];
    const { repeated, filledOnce } = Object.groupBy(
      lines.fields.flatMap(({ name, grainEntity }) => (grainEntity ? name : [])),
      (name) => (repeatedColumns.includes(name) ? "repeated" : "filledOnce"),
    );
    const keyName = this.formatNames(key);
    return [
      `One row is a line item: count ${label} with count(DISTINCT ${keyName}).`,
      repeated && `Repeated on each line, so add once for each ${keyName}: ${this.formatNames(repeated)}.`,
      filledOnce && `Set on one line for each ${keyName}, and empty on the others: ${this.formatNames(filledOnce)}.`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  private describeDefaultFilter({ name, defaultFilter }: Entity): string | undefined {
    if (!defaultFilter) return undefined;
    const expression: Expression = { type: "aggregate", name: "count", args: [], entity: name };
    const query = { dimensions: [], measures: [{ name: "row_count", expression }], stages: [] };
    const calendar = { today: new Date().toISOString().slice(0, 10), timeZone: "UTC" };
    const { from, where } = lowerSemanticQuery(this.model, query, calendar).query;
    const alias = from?.alias ? `with ${this.formatNames([name])} AS ${from.alias}, ` : "";
    return where && `Unless asked otherwise, ${alias}use only rows where ${this.formatSql(where)}`;
  }

  private describeAmountFilter({ amountFilter, fields }: Entity): string | undefined {
    if (!amountFilter) return undefined;
    const { amountFields, statusField, excludedValues } = amountFilter;
    const columns = fields.flatMap(({ name, divisor }) => (amountFields.includes(name) && !divisor ? name : []));
    const test = this.formatSql(createValueTest(createColumn(statusField), excludedValues));
    return `Unless asked otherwise, aggregate ${this.formatNames(columns)} without the rows where ${test}`;
  }

  /** A flag's rate is plain to any reader of its column. */
  private isFlagRate({ expression, unit }: Metric): boolean {
    const [aggregate, other] = listAggregates(expression);
    const [argument] = aggregate?.args ?? [];
    if (
      other ||
      unit?.type !== "percent" ||
      aggregate?.name !== "avg" ||
      aggregate.filter ||
      argument?.type !== "field"
    )
      return false;
    return getModelIndex(this.model).getField(argument).valueType === "boolean";
  }

  private findMetricTable(metric: Metric): string | undefined {
    const index = getModelIndex(this.model);
    const entity = findFormulaTable(metric.expression);
    if (entity === undefined) {
      // A formula over other metrics alone goes with the first table, since it names none.
      return this.model.entities[0]?.name;
    }
    return index.getEntity(entity).source.type === "table" ? entity : index.graph.listSteps(entity)[0]?.to;
  }

  private describeMetric({ name, expression }: Metric, entity: Entity, grouped: Entity | undefined): string {
    const isPerGroup = grouped !== undefined && findFormulaTable(expression) === grouped.name;
    const formula = formatFormula(expression, isPerGroup ? grouped.name : entity.name);
    return `Metric ${name} = ${formula}${isPerGroup ? `, counting ${grouped.label}` : ""}`;
  }
}
