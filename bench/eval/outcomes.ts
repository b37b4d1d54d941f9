import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AskResponse } from "@/lib/agent/ask";
import { computeMedian, computePercentile } from "../harness/measure";
import { type Verdict, verdicts } from "./judge";
import type { EvalCase } from "./question-set";

export interface EvalOutcome
  extends Pick<EvalCase, "database" | "question" | "sql">,
    Pick<AskResponse, "answer" | "usage"> {
  model: string;
  verdict: Verdict;
  /** For a declined question: the first offered choice whose answer is right. */
  rightChoice?: string;
  /** The query that the agent ran last. */
  answerSql?: string;
}

export function getCaseKey({ database, question, sql }: Pick<EvalCase, "database" | "question" | "sql">): string {
  return JSON.stringify([database, question, sql]);
}

function toJsonLines(outcomes: EvalOutcome[]): string {
  return outcomes.map((outcome) => `${JSON.stringify(outcome)}\n`).join("");
}

/** A run's outcomes, written as they come so that it can be resumed. */
export class OutcomeLog {
  readonly byCase = new Map<string, EvalOutcome>();
  readonly #path: string;

  constructor(
    private readonly outputDirectory: string,
    resume: boolean,
  ) {
    mkdirSync(outputDirectory, { recursive: true });
    this.#path = join(outputDirectory, "outcomes.jsonl");
    // The last element is empty, or a line truncated by a killed process.
    const lines = resume && existsSync(this.#path) ? readFileSync(this.#path, "utf8").split("\n").slice(0, -1) : [];
    // Failed cases, such as those that hit a provider's rate limit, are retried.
    const retained = lines.map((line): EvalOutcome => JSON.parse(line)).filter(({ verdict }) => verdict !== "failed");
    for (const outcome of retained) this.byCase.set(getCaseKey(outcome), outcome);
    writeFileSync(this.#path, toJsonLines(retained));
  }

  add(outcome: EvalOutcome): void {
    this.byCase.set(getCaseKey(outcome), outcome);
    appendFileSync(this.#path, toJsonLines([outcome]));
  }

  /** Writes every outcome that is not correct to failures.jsonl, and returns its path. */
  writeFailures(outcomes: EvalOutcome[]): string {
    const path = join(this.outputDirectory, "failures.jsonl");
    writeFileSync(path, toJsonLines(outcomes.filter(({ verdict }) => !verdict.startsWith("right"))));
    return path;
  }
}

export function summarizeOutcomes(outcomes: EvalOutcome[]): string {
  const judgedCount = outcomes.filter(({ verdict }) => verdict !== "broken reference").length;
  const counts = verdicts.map((verdict) => {
    const count = outcomes.filter((outcome) => outcome.verdict === verdict).length;
    const percentage =
      verdict === "broken reference" || judgedCount === 0 ? "" : `${((100 * count) / judgedCount).toFixed(1)}%`;
    return `${verdict.padEnd(26)}${String(count).padStart(6)}${percentage.padStart(8)}`.trimEnd();
  });
  const answerable = outcomes.filter(({ sql, verdict }) => sql !== null && verdict !== "broken reference");
  const rightCount = answerable.filter(({ verdict }) => verdict.startsWith("right")).length;
  const choiceCount = answerable.filter(({ rightChoice }) => rightChoice !== undefined).length;
  const formatShare = (count: number): string => `${((100 * count) / (answerable.length || 1)).toFixed(1)}%`;
  const formatTotal = (metric: keyof EvalOutcome["usage"]): string =>
    outcomes.reduce((sum, { usage }) => sum + usage[metric], 0).toLocaleString("en");
  const times = outcomes.map(({ usage }) => usage.elapsedMs);
  return [
    ...counts,
    "",
    `Of ${answerable.length} answerable questions, ${formatShare(rightCount)} are right at once, and ${formatShare(rightCount + choiceCount)} at once or after one offered choice.`,
    `Model calls: ${formatTotal("modelCalls")}. Tokens: ${formatTotal("inputTokens")} in, ${formatTotal("outputTokens")} out.`,
    `Time for a question: median ${Math.round(computeMedian(times))} ms, 95th percentile ${Math.round(computePercentile(times, 0.95))} ms.`,
  ].join("\n");
}
