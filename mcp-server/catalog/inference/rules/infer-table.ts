import type { Join } from "@/core/contract/schema";
import { createBaseModel } from "@/core/semantic/base-model";
import type { Entity, Metric, Unit } from "@/core/semantic/semantic-model";
import type { Predicate } from "@/core/semantic/semantic-query";
import type { SqlExpression } from "@/core/sql/select-query";
import { createNewValueTest, createWarning, type InferredField, type TableEvidence } from "./evidence";
import { getHiddenSheetWarning } from "./import-warnings";
import { inferAmountFilter } from "./infer-amount-filter";
import { markBalances } from "./infer-balance";
import { addCurrencyFields } from "./infer-cents";
import { inferFields } from "./infer-fields";
import { createGroupedEntity, findDocumentKey, inferGrain, listNounSynonyms } from "./infer-grain";
import { parseCurrency } from "./infer-measure";
import { inferList } from "./infer-nested";
import { createNamePattern, inferTableLabel, toPhrase, toSingular } from "./names";
import { findSalesColumns, type SalesColumns } from "./sales-columns";
import { createFieldReference, inferLedgerMetrics, inferRates } from "./table-metrics";

/** How to find the values of a field, outside the sample, that contradict what was inferred about it. */
export interface FieldCheck {
  field: string;
  value: SqlExpression;
  mismatch: SqlExpression;
}

/** What one table means, apart from the other tables. It is plain JSON. */
export interface TableInference {
  entity: Entity;
  /** The table's coarser grain and its lists. */
  derivedEntities: Entity[];
  joins: Join[];
  metrics: Metric[];
  sales: SalesColumns;
  /** The column that gives each row's currency, and the unit of the amounts that it applies to. */
  currency?: { field: string; unit: Extract<Unit, { type: "currency" }> };
  /** Empty if the sample was the whole table. */
  checks: FieldCheck[];
}

const currencyName = createNamePattern("currency(?: (?:code|iso code))?$|^(?:ccy|curr)$", "币种|货币|币别");
const convertedName = createNamePattern("base|home|converted|reporting|local", "本位币|折合");
const totalName = createNamePattern(
  "^(?:grand )?total$|^(?:net|gross|value|tax|taxes|shipping|discount|sales|paid)$",
  "合计|总计",
);
const deletionName = createNamePattern(
  "^(?:is |soft |date |marked )?(?:deleted|discarded|trashed)(?: (?:at|on|date|time|flag))?$|^(?:is del|del flag|delete (?:flag|time)|isdeleted)$",
  "^(?:是否删除|已删除|删除时间|删除标[志记])$",
);
const mainTimeName = createNamePattern("^(?:date|day|time|timestamp|datetime|date time|ts|dt)$", "^(?:日期|时间)$");
const eventTimeName = createNamePattern(
  "order|transaction|sale|invoice|purchase|payment|event|posted|posting|occurred|placed",
  "下单|订单|交易|销售",
);
const startTimeName = createNamePattern(
  "created?|creation|start|started|opened|added|joined|signup|registered|hired?|released?|published",
  "创建|开始|注册|入职",
);
const otherTimeName = createNamePattern(
  "updated?|modified|modification|changed|edited|last|deleted|birth|birthday|dob|born|death|due|required|expires?|expiry|expiration|end|ended|to|until|termination|synced",
  "更新|修改|删除|出生|生日|到期|结束|离职",
);

export function inferTable(table: TableEvidence): TableInference {
  const { profile } = table;
  const [base] = createBaseModel({ tables: [profile], joins: [] }).entities as [Entity];
  const fields = inferFields(table, base.fields);
  const label = inferTableLabel(profile);
  const tablePhrase = label ?? toPhrase(profile.name);
  const entity: Entity = {
    ...base,
    label,
    fields: fields.map(({ field }) => field),
    timeField: chooseTimeField(tablePhrase, fields),
    defaultFilter: inferSoftDelete(profile.name, fields),
    assumption: getHiddenSheetWarning(profile),
  };
  const sales = findSalesColumns(table, entity, fields);
  markBalances(table, entity, fields);
  const grain = inferGrain(table, fields);
  const currency = markCurrencies(fields);
  const ledgerMetrics = inferLedgerMetrics(entity, fields);

  const grouped = grain && createGroupedEntity(entity, grain);
  if (grain && grouped) {
    entity.label = `${grain.noun} lines`;
    entity.synonyms = ["line items", "明细"];
    grouped.timeField = chooseTimeField(grain.noun, grain.documentFields);
  } else {
    markDocumentRows(table, entity, fields);
  }
  for (const owner of grouped ? [entity, grouped] : [entity]) addCurrencyFields(owner, currency?.unit);
  if (!grouped) entity.amountFilter = inferAmountFilter(entity, fields, sales);
  // The filter's assumption says which statuses count.
  if (entity.amountFilter) sales.reversalNote = undefined;
  const getOwner = (field: InferredField): Entity =>
    grouped && grain.documentFields.includes(field) ? grouped : entity;
  const rates = inferRates(
    fields.filter((field) => !isDeletionMarker(field)),
    getOwner,
  );
  const lists = fields.flatMap((field) => createListEntity(entity, field));
  const createJoin = (from: string, fromColumn: string, to: string, toColumn: string): Join => ({
    from: { table: from, columns: [fromColumn] },
    to: { table: to, columns: [toColumn] },
    inferred: true,
  });
  return {
    entity,
    derivedEntities: [...(grouped ? [grouped] : []), ...lists.map(({ list }) => list)],
    joins: [
      ...(grouped?.key.map((key) => createJoin(entity.name, key, grouped.name, key)) ?? []),
      ...lists.map(({ list, column }) => createJoin(list.name, "value", entity.name, column)),
    ],
    metrics: [...ledgerMetrics, ...rates],
    sales,
    currency,
    checks: fields.flatMap(({ field, evidence, mismatch }) =>
      mismatch && !evidence.isComplete ? { field: field.name, value: evidence.sql, mismatch } : [],
    ),
  };
}

/** The time of the event that a row records. A table with only a birth date or a last update has none. */
function chooseTimeField(tablePhrase: string, fields: InferredField[]): string | undefined {
  const noun = toSingular(tablePhrase).split(" ").at(-1) ?? "";
  const scores = fields.flatMap(({ field, evidence: { phrase, column } }) => {
    if (field.encoding?.type !== "time" || otherTimeName.test(phrase)) return [];
    const nameScore = [
      phrase.split(" ")[0] === noun,
      mainTimeName.test(phrase),
      eventTimeName.test(phrase),
      startTimeName.test(phrase),
      true,
    ].indexOf(true);
    const isYear = field.encoding.formats[0] === "year";
    return { name: field.name, cost: nameScore + (isYear ? 5 : 0) + (field.jsonPath ? 5 : 0) + 3 * column.nullShare };
  });
  return scores.sort((a, b) => a.cost - b.cost)[0]?.name;
}

function isDeletionMarker({ evidence }: InferredField): boolean {
  return deletionName.test(evidence.phrase);
}

function inferSoftDelete(entity: string, fields: InferredField[]): Entity["defaultFilter"] {
  for (const { field, evidence } of fields.filter(isDeletionMarker)) {
    const reference = createFieldReference(entity, field.name);
    const { encoding } = field;
    const isFlag = encoding?.type === "boolean";
    // With no value in the sample, only a name such as `deleted_at` shows that any value marks a deletion.
    const isTime =
      field.role === "time" || (evidence.values.length === 0 && /\b(?:at|on|date|time)\b|时间/.test(evidence.phrase));
    const hasDeletedRows = evidence.values.some(
      (value) => !isFlag || encoding.trueValues.includes(value) || evidence.hasNativeType,
    );
    if ((!isFlag && !isTime) || (evidence.isComplete && !hasDeletedRows)) continue;
    const predicate: Predicate = isFlag
      ? { type: "not", operands: [{ type: "in", values: [true], args: [reference] }] }
      : { type: "isMissing", args: [reference] };
    const message = `Deleted rows, where ${field.name} is ${isFlag ? "true" : "set"}, are left out.`;
    return { predicate, assumption: createWarning(message), isSoftDelete: true };
  }
  return undefined;
}

/** Gives each amount the currency of the table's currency column, unless the amount names its own. */
function markCurrencies(fields: InferredField[]): TableInference["currency"] {
  const columns = fields.filter(({ field, evidence }) => {
    const isCode = field.valueType === "text" ? currencyName.test(evidence.phrase) : false;
    return (isCode || /^currency id$/.test(evidence.phrase)) && !field.jsonPath;
  });
  const currencies = columns.map((column) => {
    const { values, phrase } = column.evidence;
    column.mismatch = createNewValueTest(column.evidence);
    const codes = new Set(
      values.map((value) => parseCurrency(String(value))?.code ?? String(value).trim().toLowerCase()),
    );
    const unit = codes.size > 1 ? { field: column.field.name } : { code: parseCurrency(String(values[0]))?.code };
    return {
      field: column.field.name,
      unit: { type: "currency", ...unit } as const,
      qualifier: phrase.replace(/ ?currency.*/, ""),
    };
  });
  const main =
    currencies.find(({ qualifier }) => qualifier === "") ??
    currencies.find(({ qualifier }) => !convertedName.test(qualifier));
  for (const { field, evidence } of fields) {
    const isAmount = field.unit
      ? field.unit.type === "currency" && !field.unit.code && !field.unit.codesBySymbol
      : totalName.test(evidence.phrase);
    const isMinorUnit = field.unit?.type === "other" && field.unit.label === "cents";
    const qualified = currencies.find(({ qualifier }) => qualifier !== "" && evidence.phrase.startsWith(qualifier));
    const unit = (qualified ?? (convertedName.test(evidence.phrase) ? undefined : main))?.unit;
    if (field.role === "measure" && unit && (isAmount || (isMinorUnit && "field" in unit))) field.unit = { ...unit };
  }
  return main && { field: main.field, unit: main.unit };
}

/** A table whose order number is unique has one order in each row, whatever the table is called. */
function markDocumentRows({ profile }: TableEvidence, entity: Entity, fields: InferredField[]): void {
  const key = findDocumentKey(profile);
  const { field, evidence } = (key && fields[key.columnIndex]) ?? {};
  if (!key || field?.role !== "identifier" || !evidence?.isComplete || evidence.values.length !== profile.rowCount)
    return;
  entity.uniqueKeys = [...(entity.uniqueKeys ?? []), [field.name]];
  entity.synonyms = listNounSynonyms(key.noun);
}

function createListEntity(owner: Entity, { field, evidence }: InferredField): { list: Entity; column: string }[] {
  // A connector gives a native array as JSON text.
  const isText = !evidence.hasNativeType || evidence.column.type.endsWith("[]");
  const isCandidate = field.valueType === "text" && !field.jsonPath && isText;
  const format = isCandidate ? inferList(evidence) : undefined;
  if (!format) return [];
  const { separator } = format;
  const list: Entity = {
    name: `${owner.name}.${field.name}`,
    label: evidence.phrase,
    source: { type: "elements", separator },
    key: [],
    fields: [
      {
        name: toSingular(evidence.phrase) || field.name,
        column: "value",
        role: "dimension",
        valueType: "text",
        encoding: separator ? { type: "trimmed" } : undefined,
      },
    ],
    assumption: {
      message: `${field.name} is read as a list${separator ? ` separated by "${separator}"` : ""}, and a row counts for each of its elements.`,
    },
  };
  return [{ list, column: field.name }];
}
