import { isDerivedField } from "@/core/semantic/semantic-model";
import { type Analysis, type AnalysisContext, createDeclinedAnalysis, type TitledResult } from "../analysis";
import { runTasks } from "../run-queries";
import { createCatalog } from "../subject";
import { joinSentences } from "../wording";
import { checkDates } from "./dates";
import { checkDuplicates } from "./duplicates";
import { checkMessages } from "./messages";
import { checkMissingValues } from "./missing";
import { checkOrphans } from "./orphans";
import { checkOutliers } from "./outliers";
import { checkSpellings } from "./spellings";
import { type CheckKind, type CheckOutcome, checkKinds, maxColumnCount, runSelectQuery, TableScan } from "./table-scan";

const maxTableCount = 20;
const maxResultCount = 15;
/** The grid loads further rows on request. */
const maxStoredRowCount = 100;

const checks: Record<CheckKind, (scan: TableScan) => Promise<CheckOutcome>> = {
  duplicates: checkDuplicates,
  orphans: checkOrphans,
  dates: checkDates,
  spellings: checkSpellings,
  outliers: checkOutliers,
  missing: checkMissingValues,
};

/** `describe(items)` as one sentence, or none if there are no items. */
function describeAny(items: string[], describe: (items: string[]) => string): string[] {
  return items.length > 0 ? [describe(items)] : [];
}

/** Checks every row of `tableName`, or of the largest tables. */
export async function checkData(context: AnalysisContext, tableName?: string): Promise<Analysis> {
  const { schema, locale } = context;
  const messages = checkMessages[locale];
  const requested = schema.tables.filter(({ name }) => tableName === undefined || name === tableName);
  const eligible = requested.filter(({ kind, error }) => !error && (kind === "table" || tableName !== undefined));
  const names = eligible.toSorted((a, b) => (b.rowCount ?? 0) - (a.rowCount ?? 0)).map(({ name }) => name);
  const scans = names.slice(0, maxTableCount).flatMap((name) => {
    const catalog = createCatalog(context, [name]);
    return catalog.hasTable(name) ? new TableScan(context, catalog, catalog.getTable(name), names.length === 1) : [];
  });
  const checkedNames = scans.map(({ table }) => table.name);
  if (scans.length === 0) return createDeclinedAnalysis(messages.noTable);

  const hasJoins = schema.joins.some(({ from }) => checkedNames.includes(from.table));
  const kinds = checkKinds.filter((kind) => kind !== "orphans" || hasJoins);
  const tasks = kinds.flatMap((kind) =>
    scans.filter(({ columns }) => columns.length > 0).map((scan) => ({ kind, scan })),
  );
  const { values: outcomes, failures } = await runTasks(context, tasks, ({ kind, scan }) => checks[kind](scan));
  const problems = outcomes.flatMap((outcome) => outcome.problems);
  const { values: results } = await runTasks(
    context,
    problems.slice(0, maxResultCount),
    async ({ title, query }): Promise<TitledResult> => {
      const { sql, ...output } = await runSelectQuery(context, query, maxStoredRowCount);
      return { input: { sql, title, chart: "none" }, output };
    },
  );

  const foundKinds = kinds.filter((kind) => problems.some((problem) => problem.kind === kind));
  const cleanKinds = kinds.filter(
    (kind) => !foundKinds.includes(kind) && !failures.some(({ item }) => item.kind === kind),
  );
  const omittedTitles = problems
    .map(({ title }) => title)
    .filter((title) => !results.some(({ input }) => input.title === title));
  const skippedColumns = scans.flatMap((scan) =>
    scan.table.columns
      .filter((column) => !isDerivedField(column.field) && !scan.columns.includes(column))
      .map((column) => scan.getName(column)),
  );
  const toKindNames = (selected: CheckKind[]): string[] => selected.map((kind) => messages.kinds[kind]);
  return {
    findings: [
      joinSentences([
        ...(failures.length > 0 ? [messages.incomplete] : []),
        ...describeAny(toKindNames(foundKinds), (kindNames) =>
          messages.describeProblemCount(problems.length, kindNames),
        ),
        ...describeAny(toKindNames(cleanKinds), messages.describeCleanKinds),
      ]),
      ...describeAny(omittedTitles, messages.describeMoreProblems),
      ...describeAny(
        outcomes.flatMap(({ optionalColumns = [] }) => optionalColumns),
        messages.describeOptional,
      ),
    ],
    scope: [
      messages.describeChecked(
        checkedNames,
        scans.reduce((sum, { columns }) => sum + columns.length, 0),
      ),
      ...(hasJoins ? [] : [messages.noJoins]),
      ...describeAny(
        names.filter((name) => !checkedNames.includes(name)),
        (tables) => messages.describeSkippedTables(tables, maxTableCount),
      ),
      ...describeAny(
        requested.filter((table) => !eligible.includes(table)).map(({ name }) => name),
        messages.describeViews,
      ),
      ...describeAny(skippedColumns, (columns) => messages.describeSkippedColumns(columns, maxColumnCount)),
      ...describeAny(
        outcomes.flatMap(({ uncheckedColumns = [] }) => uncheckedColumns),
        messages.describeUncheckedSpellings,
      ),
      ...failures.map(({ item, message }) =>
        messages.describeFailure(messages.kinds[item.kind], item.scan.table.name, message),
      ),
    ],
    results,
  };
}
