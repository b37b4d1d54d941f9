import Database from "better-sqlite3";
import { quoteIdentifier } from "@/core/sql/quote";
import { quoteIdentifierIfNeeded } from "@/core/sql/quote-if-needed";
import { registerFunctions } from "./functions";
import { findFullScans, readQueryPlan, type StatementReferences } from "./query-plan";
import { listColumnNames } from "./tables";

interface Index {
  table: string;
  columns: string[];
}

/** An index that the planner chose, and how many of its columns narrow the search. */
interface IndexUsage {
  index: Index;
  terms: number;
}

type IndexEvaluator = (indexes: Index[]) => { scans: number; uses: IndexUsage[] };

/**
 * Creates a candidate index on each referenced column in an empty copy of the schema, and returns those that SQLite's
 * planner uses.
 */
export function suggestIndexes(
  database: Database.Database,
  sql: string,
  bindings: unknown[],
  references: StatementReferences,
): string[] {
  const sandbox = copySchema(database);
  const listReferencedColumns = (table: string): string[] =>
    listColumnNames(database, table).filter((column) => references.words.has(column.toLowerCase()));
  const evaluateIndexes: IndexEvaluator = (indexes) => {
    sandbox.exec("BEGIN");
    for (const [number, index] of indexes.entries())
      sandbox.exec(buildCreateIndexSql(index, `trial ${number}`, quoteIdentifier));
    const plan = readQueryPlan(sandbox, sql, bindings);
    sandbox.exec("ROLLBACK");
    return { scans: findFullScans(plan, references).length, uses: findIndexUsages(plan, indexes) };
  };

  try {
    const tables = [...new Set(references.tables.values())];
    const trial = evaluateIndexes(
      tables.flatMap((table) => listReferencedColumns(table).map((column) => ({ table, columns: [column] }))),
    );
    if (trial.scans >= evaluateIndexes([]).scans) return [];
    const requiredIndexes = dropRedundantIndexes(
      [...new Set(trial.uses.map(({ index }) => index))],
      trial.scans,
      evaluateIndexes,
    );
    return requiredIndexes
      .map((index) => extendIndex(index, requiredIndexes, listReferencedColumns(index.table), evaluateIndexes))
      .map((index) => buildCreateIndexSql(index, [index.table, ...index.columns].join("_"), quoteIdentifierIfNeeded));
  } catch {
    // The statement needs an object that could not be copied. Return no suggestions, so that the plan is still
    // reported.
    return [];
  } finally {
    sandbox.close();
  }
}

function copySchema(database: Database.Database): Database.Database {
  const copy = registerFunctions(new Database(":memory:")).exec("PRAGMA trusted_schema = OFF");
  const statements = database.prepare<[], string>(
    "SELECT sql FROM sqlite_schema WHERE type <> 'trigger' AND sql LIKE 'CREATE %'",
  );
  for (const statement of statements.pluck().all()) {
    try {
      copy.prepare(statement).run();
    } catch {
      // SQLite's own tables, and those that a virtual table has already made.
    }
  }
  return copy;
}

function buildCreateIndexSql({ table, columns }: Index, name: string, quote: (name: string) => string): string {
  return `CREATE INDEX ${quote(name)} ON ${quote(table)} (${columns.map((column) => quote(column)).join(", ")})`;
}

function findIndexUsages(plan: string[], indexes: Index[]): IndexUsage[] {
  return plan.flatMap((step) => {
    const [, number, terms = ""] = /^\s*SEARCH .* INDEX trial (\d+) \((.*)\)/s.exec(step) ?? [];
    const index = indexes[Number(number)];
    return index ? [{ index, terms: terms.split("?").length - 1 }] : [];
  });
}

/** The planner may choose a candidate over an existing index that is sufficient. */
function dropRedundantIndexes(indexes: Index[], scans: number, evaluateIndexes: IndexEvaluator): Index[] {
  return indexes.reduce((retained, index) => {
    const without = retained.filter((other) => other !== index);
    return evaluateIndexes(without).scans <= scans ? without : retained;
  }, indexes);
}

/** Adds columns to an index for as long as each narrows the search further. */
function extendIndex(index: Index, all: Index[], columns: string[], evaluateIndexes: IndexEvaluator): Index {
  const others = all.filter((other) => other !== index);
  const countTerms = (candidate: Index): number =>
    evaluateIndexes([...others, candidate]).uses.find((use) => use.index === candidate)?.terms ?? 0;
  const terms = countTerms(index);
  const extended = columns
    .filter((column) => !index.columns.includes(column))
    .map((column) => ({ ...index, columns: [...index.columns, column] }))
    .find((candidate) => countTerms(candidate) > terms);
  return extended ? extendIndex(extended, others, columns, evaluateIndexes) : index;
}
