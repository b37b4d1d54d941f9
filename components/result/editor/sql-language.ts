import { type Completion, type CompletionContext, type CompletionSource, ifNotIn } from "@codemirror/autocomplete";
import {
  keywordCompletionSource,
  MySQL,
  PostgreSQL,
  type SQLDialect,
  SQLite,
  type SQLNamespace,
  StandardSQL,
  schemaCompletionSource,
} from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";
import { type DialectName, quoteTableId } from "@/core/sql/dialect";
import { getDialectByName } from "@/core/sql/dialect-registry";
import type { TableId } from "@/core/sql/select-query";

export interface CompletionSchema {
  dialect?: DialectName;
  tables: (TableId & { columns: string[] })[];
}

const languages: Record<DialectName, SQLDialect> = {
  sqlite: SQLite,
  duckdb: PostgreSQL,
  postgres: PostgreSQL,
  mysql: MySQL,
  trino: StandardSQL,
};

const splitWords = (text: string): string[] => text.toUpperCase().split(/\s+/);
const commonKeywords =
  splitWords(`select from where group order by having limit join left inner on as and or not null is
  in like between case when then else end distinct with union desc asc over partition interval`);
const commonFunctions = `count sum avg min max round abs floor ceil coalesce nullif cast lower upper length trim replace
  substr concat row_number rank dense_rank lag lead ntile`;
const dialectFunctions: Record<DialectName, string> = {
  sqlite: "date datetime strftime julianday unixepoch iif ifnull instr group_concat json_extract median",
  duckdb:
    "date_trunc date_part date_diff extract strftime strptime now string_agg split_part median quantile_cont unnest",
  postgres: `date_trunc date_part extract to_char to_date to_timestamp now age string_agg array_agg split_part
    percentile_cont generate_series greatest least unnest`,
  mysql:
    "date_format date_add date_sub datediff timestampdiff str_to_date extract now year month ifnull group_concat json_extract",
  trino:
    "date_trunc date_add date_diff date_format date_parse extract now array_agg split_part approx_percentile try_cast",
};

/** The rank of equally good matches. */
const boosts = { name: 60, commonKeyword: 40, function: 20, keyword: 0 };

/** Whether the word at the cursor follows FROM or JOIN, or a comma in a list of tables. */
function isTablePosition({ state, pos }: CompletionContext): boolean {
  const text = state.sliceDoc(Math.max(0, pos - 500), pos).replace(/[\w\u00c0-\uffff."`]*$/, "");
  const isOperand = /(?:\b(?:extract|substring|trim)\s*\([^()]*|\bdistinct\s+)from\s+$/i.test(text);
  return !isOperand && /\b(?:from|join)\s+(?:[\w."`]+(?:\s+(?:as\s+)?\w+)?\s*,\s*)*$/i.test(text);
}

/** Highlighting, and completion of names, keywords and functions. */
export function createLanguageExtension({ tables, dialect: dialectName = "sqlite" }: CompletionSchema): Extension {
  const dialect = getDialectByName(dialectName);
  const language = languages[dialectName];
  const createCompletion = (name: string, type: string): Completion => ({
    label: name,
    type,
    boost: boosts.name,
    apply: dialect.quoteIdentifier(name),
  });
  const createColumnCompletions = (names: string[]): Completion[] =>
    names.map((name) => createCompletion(name, "property"));
  // A dot in a key separates a schema from its table.
  const schema: SQLNamespace = Object.fromEntries(
    tables.map(({ schema: schemaName, name, columns }) => [
      [schemaName ?? [], name]
        .flat()
        .map((part) => part.replaceAll(".", "\\."))
        .join("."),
      { self: createCompletion(name, "type"), children: createColumnCompletions(columns) },
    ]),
  );

  // CodeMirror merges equal options, so a function that is also a keyword is listed once.
  const functionNames = splitWords(`${commonFunctions} ${dialectFunctions[dialectName]}`);
  const createWordCompletion = (label: string, type: string): Completion =>
    functionNames.includes(label)
      ? { label, type: "function", boost: boosts.function }
      : { label, type, boost: commonKeywords.includes(label) ? boosts.commonKeyword : boosts.keyword };
  const keywordSource = keywordCompletionSource(language, true, createWordCompletion);

  // The library offers a column, or a table of a named schema, only after its qualifier and a dot.
  const qualifiedTables = tables
    .filter((table) => table.schema !== undefined)
    .map((table) => ({
      ...createCompletion(table.name, "type"),
      detail: table.schema,
      apply: quoteTableId(dialect, table),
    }));
  const operands = [
    ...createColumnCompletions([...new Set(tables.flatMap(({ columns }) => columns))]),
    ...functionNames.map((name) => createWordCompletion(name, "function")),
  ];
  const completeUnqualified: CompletionSource = (context) => {
    const word = context.matchBefore(/[\w\u00c0-\uffff."'`]+/);
    if (!word || /[."'`]/.test(word.text)) return null;
    return { from: word.from, options: isTablePosition(context) ? qualifiedTables : operands };
  };
  const sources: CompletionSource[] = [
    schemaCompletionSource({ dialect: language, schema }),
    ifNotIn(["String", "LineComment", "BlockComment"], completeUnqualified),
    (context) => (isTablePosition(context) ? null : keywordSource(context)),
  ];
  return [language, sources.map((autocomplete) => language.language.data.of({ autocomplete }))];
}
