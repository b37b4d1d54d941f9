import type { ColumnProfile } from "@/core/contract/schema";
import { findByName } from "@/core/contract/similar-names";
import { type Metric, metricOps, type StructuredQuery, type TimeBucket } from "@/core/contract/structured-query";
import { createInvalidValueError, createValidationError, formatErrorValue } from "@/core/contract/validation-errors";
import { getProfileEncoding } from "@/core/semantic/column-values";
import { canRepeatRows } from "@/core/semantic/join-graph";
import { getModelIndex } from "@/core/semantic/model-index";
import type { Encoding, Field, SemanticModel } from "@/core/semantic/semantic-model";
import type { Expression, FieldReference } from "@/core/semantic/semantic-query";
import { getValueKind } from "@/core/sql/value-kind";
import type { FieldScope, QueryField } from "./scope";

export interface AggregateOutput {
  name: string;
  expression: Expression;
  /** The column, for a group of stored values. */
  column?: ColumnProfile;
}

/** The model's field for a column of times. */
export function findTimeField(model: SemanticModel, { table, column }: QueryField): Field | undefined {
  const { fields } = getModelIndex(model).getEntity(table.name);
  return fields.find(
    (field) => (field.column ?? field.name) === column.name && field.encoding?.type === "time" && !field.jsonPath,
  );
}

/** The groups and metrics of an AGGREGATE. Only a time bucket and a named metric read the model's own fields. */
export class AggregateOutputs {
  readonly groups: AggregateOutput[] = [];
  readonly metrics: AggregateOutput[] = [];
  private readonly plainFields: { entity: string; field: Field }[] = [];

  constructor(
    { group_by = [], metrics }: StructuredQuery["retrieval_params"],
    private readonly scope: FieldScope,
    private readonly model: SemanticModel,
  ) {
    for (const [position, group] of group_by.entries()) {
      const fieldPath = `retrieval_params.group_by[${position}]`;
      if (typeof group !== "string") {
        this.addOutput(this.groups, this.resolveBucket(group, fieldPath), fieldPath);
        continue;
      }
      const field = scope.get(group, fieldPath);
      this.groups.push({ name: field.name, expression: this.addPlainField(field), column: field.column });
    }
    const requestedMetrics: Metric[] = metrics?.length ? metrics : [{ op: "count" }];
    for (const [position, metric] of requestedMetrics.entries()) {
      const fieldPath = `retrieval_params.metrics[${position}]`;
      const { name, expression } =
        metric.metric === undefined
          ? this.resolveAggregate(metric, fieldPath)
          : this.resolveNamedMetric(metric, fieldPath);
      this.addOutput(this.metrics, { name: metric.as ?? name, expression }, fieldPath);
    }
  }

  /** The model, with a field for each column that an output reads with no inference. */
  extendModel(): SemanticModel {
    const entities = this.model.entities.map((entity) => {
      const added = this.plainFields.filter((item) => item.entity === entity.name).map(({ field }) => field);
      return added.length > 0 ? { ...entity, fields: [...entity.fields, ...added] } : entity;
    });
    return { ...this.model, entities };
  }

  private hasOutput(name: string): boolean {
    return [...this.groups, ...this.metrics].some((output) => output.name === name);
  }

  private addOutput(outputs: AggregateOutput[], output: AggregateOutput, fieldPath: string): void {
    if (this.hasOutput(output.name)) {
      throw createValidationError(
        `${fieldPath}.as`,
        `the result already has a field called ${formatErrorValue(output.name)}`,
      );
    }
    outputs.push(output);
  }

  private addPlainField({ table, column }: QueryField, encoding?: Encoding): FieldReference {
    const name = `${column.name} (${encoding ? "comparable" : "stored"})`;
    const field: Field = { name, column: column.name, role: "dimension", valueType: "unknown", encoding };
    this.plainFields.push({ entity: table.name, field });
    return { type: "field", entity: table.name, name };
  }

  private resolveBucket({ field: name, unit, as }: TimeBucket, fieldPath: string): AggregateOutput {
    const field = this.scope.get(name, `${fieldPath}.field`);
    const timeField = findTimeField(this.model, field);
    if (!timeField) {
      const allowed = this.scope.fields.filter((other) => findTimeField(this.model, other)).map((other) => other.name);
      throw createInvalidValueError(`${fieldPath}.field`, name, allowed, { what: "a field of dates" });
    }
    return {
      name: as ?? (this.hasOutput(field.name) ? `${field.name}_${unit}` : field.name),
      expression: {
        type: "timeBucket",
        unit,
        args: [{ type: "field", entity: field.table.name, name: timeField.name }],
      },
    };
  }

  private resolveNamedMetric({ metric: name = "", op, field }: Metric, fieldPath: string): AggregateOutput {
    if (op || field) throw createValidationError(fieldPath, "metric cannot be combined with op or field");
    const { metrics } = this.model;
    const normalizeName = (text: string): string => text.toLowerCase().replaceAll("_", " ");
    const metric =
      findByName(metrics, name) ??
      metrics.find((item) => [item.name, ...(item.synonyms ?? [])].map(normalizeName).includes(normalizeName(name)));
    if (metric) return { name, expression: { type: "metric", name: metric.name } };
    const allowed = metrics.map((item) => item.name);
    throw createInvalidValueError(`${fieldPath}.metric`, name, allowed, { what: "a metric of this database" });
  }

  private resolveAggregate({ op, field: name }: Metric, fieldPath: string): AggregateOutput {
    const { scope } = this;
    if (!op) throw createInvalidValueError(`${fieldPath}.op`, op, [...metricOps]);
    if (op === "count" && (!name || name === "*")) {
      return { name: op, expression: { type: "aggregate", name: op, args: [], entity: scope.base.name } };
    }
    if (!name) throw createValidationError(`${fieldPath}.field`, `${op} needs a field`);
    const field = scope.get(name, `${fieldPath}.field`);
    if ((op === "sum" || op === "avg") && !isNumeric(field)) {
      const allowed = scope.fields.filter(isNumeric).map((numeric) => numeric.name);
      throw createInvalidValueError(`${fieldPath}.field`, name, allowed, {
        what: `a field of numbers, which ${op} needs`,
      });
    }
    const argument = this.addPlainField(field, op.startsWith("count") ? undefined : getProfileEncoding(field.column));
    // These ignore repeated rows, so they can share a scan with the aggregates of the query's table.
    const sharesScan = ["min", "max", "count_distinct"].includes(op) && !canRepeatRows(scope.base.name, scope.steps);
    const entity = sharesScan ? scope.base.name : field.table.name;
    return {
      name: `${op}_${field.name}`,
      expression: { type: "aggregate", name: op === "count_distinct" ? "countDistinct" : op, args: [argument], entity },
    };
  }
}

function isNumeric({ column }: QueryField): boolean {
  return Boolean(column.numericText) || ["number", "unknown"].includes(getValueKind(column));
}
