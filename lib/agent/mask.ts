import type { ErrorBody } from "@/core/contract/errors";
import { type Finding, tieNoticePrefix } from "@/core/contract/findings";
import type { FlatQuery } from "@/core/contract/flat-queries";
import { tabulateResults } from "@/core/contract/hits";
import type { Exposure } from "@/core/contract/lineage";
import { isSecretValue, maskSecretMembers } from "@/core/contract/secrets";
import type { Results } from "@/core/contract/tools/search";
import type { TitledResult } from "@/lib/analyses/analysis";
import { callTool } from "@/lib/mcp";
import type { QueryContext } from "@/lib/sources/checked-select";
import type { CheckedRows } from "@/lib/threads/chat-message";
import { type ChatToolOutput, maskedCell, maskNamedSecrets, summarizeToolOutput } from "@/lib/threads/summarize-output";

/** A tool call and its result. */
export interface ToolExchange {
  toolName: string;
  input: unknown;
  output: ChatToolOutput;
  /** The server's text for a search or a schema lookup, which it builds from non-secret columns only. */
  text?: string;
  findings?: Finding[];
  /** The results of an analysis, which `text` quotes. */
  results?: TitledResult[];
  /** The exchange belongs to an earlier turn, so the schema may have changed since. */
  isStored?: boolean;
}

export interface MaskedContent {
  text: string;
  /** The secret columns that the call read. Undefined if they could not be determined. */
  secretColumns?: string[];
  /** The masked rows or search results that `text` summarizes. */
  output?: CheckedRows | Results;
}

const maskedTie = `${tieNoticePrefix}; only the person sees the tied rows.`;
const maskedError = "The statement failed. Its error may quote a secret column, so only the person sees it.";
const maskedAnalysis = "The results are shown. They may quote a secret column, so only the person sees them.";
/** A column name such as `sk_customer_address_id` has the prefix of a key. */
const snakeCaseName = /^[a-z]+\d*(?:_[a-z]*\d*)+(?!\w)/i;
const noExposure: Exposure = { secretColumns: [], outputs: [] };

/**
 * The one function through which content from a source reaches a model provider. A string is prompt text or an earlier
 * answer. It fails closed: a result whose columns cannot be traced is masked whole.
 */
export async function maskForProvider(context: QueryContext, content: string | ToolExchange): Promise<MaskedContent> {
  const masked =
    typeof content === "string" ? { text: content, secretColumns: [] } : await maskExchange(context, content);
  return { ...masked, text: maskSecretValues(maskSecretMembers(masked.text, maskedCell)) };
}

/** A key or a hash can also occur as a word in the prose of a non-secret column. */
function maskSecretValues(text: string): string {
  return text.replace(/[^\s"'\\|()<>]{16,}/g, (word) =>
    isSecretValue(word) && !snakeCaseName.test(word) ? maskedCell : word,
  );
}

async function maskExchange(context: QueryContext, exchange: ToolExchange): Promise<MaskedContent> {
  const { output, findings = [], results, isStored } = exchange;
  if (results?.length) return maskAnalysis(context, exchange.text ?? "", results);
  // Null: the statement does not compile. Undefined: the server did not answer.
  const [exposure, ...findingExposures] = await fetchExposures(context, exchange).catch(() => []);
  const secretColumns = exposure?.secretColumns;
  const describe = (masked: ChatToolOutput): string => summarizeToolOutput(masked, isStored ? "earlier" : "current");

  if ("error" in output && typeof output.error === "object") {
    // A statement that does not compile has read no rows.
    const isSafe = secretColumns?.length === 0 || (exposure === null && !isStored);
    return { text: describe({ error: isSafe ? output.error : maskError(output.error) }), secretColumns };
  }
  if ("rows" in output) {
    const notices = isStored
      ? maskStoredNotices(output, exposure)
      : findings.map((finding, index) => maskFinding(finding, findingExposures[index]));
    const isSecret = flagSecretColumns(output.columns, exposure);
    const rows = output.rows.map((row) => row.map((cell, index) => (isSecret[index] ? maskedCell : cell)));
    const masked = maskNamedSecrets({ ...output, rows, notices });
    const advice = findings.map((finding) => finding.advice);
    return { text: [describe(masked), ...advice].join("\n"), secretColumns, output: masked };
  }
  if ("results" in output && secretColumns?.length !== 0) {
    const masked = maskResults(output, exposure);
    return { text: describe(masked), secretColumns, output: masked };
  }
  return { text: exchange.text ?? describe(output), secretColumns, output: "results" in output ? output : undefined };
}

/** An analysis selects no secret column, but a metric or a model's formula can read one. */
async function maskAnalysis(
  { actor, source, signal }: QueryContext,
  text: string,
  results: TitledResult[],
): Promise<MaskedContent> {
  const args = { database: source?.id, statements: results.map(({ input }) => input.sql) };
  const traced = await callTool(actor, "trace_statements", args, { signal }).catch(() => undefined);
  const isSafe = traced?.exposures.every((exposure) => exposure?.outputs.every(({ isSecret }) => !isSecret));
  return { text: isSafe ? text : maskedAnalysis };
}

/** The exposure of the call, then that of each finding. */
async function fetchExposures(
  { actor, source, signal }: QueryContext,
  exchange: ToolExchange,
): Promise<(Exposure | null)[]> {
  const { toolName, input, output, findings = [] } = exchange;
  const database = source?.id;
  if (toolName === "run_select" || toolName === "run_exec") {
    const { sql } = input as { sql: string };
    const statements = [sql, ...findings.map((finding) => finding.sql ?? sql)];
    return (await callTool(actor, "trace_statements", { database, statements }, { signal })).exposures;
  }
  const form = input as FlatQuery;
  // Searches return non-secret columns only.
  if (toolName !== "context_query" || form.intent === "SEARCH_ACROSS" || !("results" in output)) return [noExposure];
  const names = tabulateResults(output).columns.map(({ name }) => name);
  return [(await callTool(actor, "trace_form", { database, form, names }, { signal })).exposure];
}

function flagSecretColumns(columns: { name: string }[], exposure?: Exposure | null): boolean[] {
  // Other names mean that the schema has changed since the rows were read.
  const isCurrent =
    exposure?.outputs.length === columns.length &&
    columns.every(({ name }, index) => exposure.outputs[index]?.name === name);
  return columns.map((_, index) => !isCurrent || exposure.outputs[index]?.isSecret !== false);
}

function maskResults(output: Results, exposure?: Exposure | null): Results {
  const { columns } = tabulateResults(output);
  const isSecret = flagSecretColumns(columns, exposure);
  const masks = Object.fromEntries(columns.filter((_, index) => isSecret[index]).map(({ name }) => [name, maskedCell]));
  return { ...output, results: output.results.map((result) => ({ ...result, ...masks })) };
}

/** Asklite writes the messages of the other codes, and they quote no rows. */
function maskError(error: ErrorBody): ErrorBody {
  return ["sql_error", "internal", "bad_file"].includes(error.code)
    ? { code: error.code, message: maskedError }
    : error;
}

/** Only a finding with `sql` quotes rows. The others quote the statement and non-secret columns. */
function maskFinding({ sql, message }: Finding, exposure?: Exposure | null): string {
  return sql === undefined || exposure?.secretColumns.length === 0 ? message : maskedTie;
}

/** A stored notice does not record the statement that its values came from. */
function maskStoredNotices({ notices = [] }: CheckedRows, exposure?: Exposure | null): string[] {
  return notices.flatMap((notice) => {
    if (notice.startsWith(tieNoticePrefix)) return [maskedTie];
    return exposure?.secretColumns.length === 0 ? [notice] : [];
  });
}
