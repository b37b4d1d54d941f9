import type { Finding } from "@/core/contract/findings";
import { getHiddenSheetWarning, listImportWarnings } from "../catalog/inference/rules/import-warnings";
import { traceStatementsJob } from "../query/jobs";
import type { CheckContext } from "./check-context";

/** Repeats what import reported about the tables and columns that the statement reads, such as a hidden sheet. */
export async function* checkImportWarnings({ call, catalog, query, statement }: CheckContext): AsyncGenerator<Finding> {
  const tables = new Set(statement.selects.flatMap(({ sources }) => sources.flatMap(({ table }) => table ?? [])));
  const warnings = [...tables].flatMap((table) => getHiddenSheetWarning(table) ?? []);
  const columns = [...tables].flatMap((table) =>
    table.columns.flatMap((column) => (listImportWarnings(column).length > 0 ? { table, column } : [])),
  );
  if (columns.length > 0) {
    const [lineage] = await call.run(traceStatementsJob, {
      location: catalog.source.location,
      statements: [query.sql],
    });
    for (const { table, column } of columns) {
      const isRead = lineage?.reads.some((read) => read.table === table.name && read.column === column.name) ?? true;
      if (isRead) warnings.push(...listImportWarnings(column));
    }
  }
  for (const { message } of warnings)
    yield { kind: "import", message, advice: "Do not query again. Say this in the answer." };
}
